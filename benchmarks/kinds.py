"""Each job on each kind of model, on 100 and 1,000 outcomes. Arguments choose kinds or jobs."""

import sys
from fractions import Fraction
from functools import partial

from measuring import duration
from refusals import in_child, load_packages
from scaling import blocks, gambles, hull, pmf

import impprob as ip
from impprob import E, P, decision


def judged(centre):
    rows = gambles(10, len(centre))
    return ip.CredalSet(centre.frame, [E(row) >= int(centre.lower(row)) - 1 for row in rows])


def hazards(centre):
    frame, size = centre.frame, len(centre)
    said = [P(k, given=frame.between(k, size)) <= Fraction(3, size - k + 2) for k in range(size)]
    return ip.CredalSet(frame, said[:-1])


def steady_hazards(centre):
    frame, size = centre.frame, len(centre)
    said = [P(k, given=frame.between(k, size)).between("0.1", "0.2") for k in range(size - 1)]
    return ip.CredalSet(frame, said)


def odds(centre):
    said = [P(k, given={k, k + 1}).between("0.4", "0.6") for k in range(len(centre) - 1)]
    return ip.CredalSet(centre.frame, said)


def two_orders(centre):
    return ip.intersection(ip.outer_consonant(centre), hazards(centre))


def spread_masses(centre):
    size = len(centre)
    runs = {frozenset(range(k, min(k + 3, size))): 1 + k % 7 for k in range(size)}
    return ip.MassFunction(centre.frame, runs, normalize=True)


KINDS = {
    "pmf": lambda centre: centre,
    "contamination": lambda centre: ip.Contamination(centre, 0.3),
    "pari-mutuel": lambda centre: ip.PariMutuel(centre, 0.3),
    "total variation": lambda centre: ip.TotalVariation(centre, 0.1),
    "odds ratio": lambda centre: ip.ConstantOddsRatio(centre, 0.3),
    "p-box": lambda centre: ip.outer_pbox(ip.TotalVariation(centre, 0.1)),
    "possibility": ip.outer_consonant,
    "mass function": spread_masses,
    "20 pmfs": lambda centre: hull(20, len(centre)),
    "10 judgements": judged,
    "hazards": hazards,
    "two orders": two_orders,
    "steady hazards": steady_hazards,
    "odds": odds,
}


def half(model):
    return set(range(0, len(model.frame), 2))


def one_gamble(model):
    return gambles(1, len(model.frame))[0]


def member(model):
    return model.explain(one_gamble(model)).pmf


JOBS = {
    "bounds": lambda model: model.bounds(one_gamble(model)),
    "given": lambda model: model.bounds(one_gamble(model), given=half(model)),
    "explain": lambda model: model.explain(one_gamble(model)).verify(),
    "contains": lambda model: model.contains(member(model)).verify(),
    "inside": lambda model: model <= ip.Vacuous(model.frame),
    "intersection": lambda model: ip.intersection(model, judged(member(model))).lower(half(model)),
    "hull": lambda model: ip.convex_hull(model, pmf(len(model.frame))).lower(half(model)),
    "condition": lambda model: ip.condition(model, half(model)).explain(0).verify(),
    "image": lambda model: ip.image(model, lambda x: x % 4).lower_table(),
    "jeffrey": lambda model: ip.jeffrey(model, blocks(len(model.frame)), [0.2] * 5).lower(0),
    "variance": lambda model: ip.upper_variance(model, one_gamble(model)),
    "admissible": lambda model: decision.e_admissible(model, gambles(5, len(model.frame))),
    "nearest": lambda model: ip.distance(model, pmf(len(model.frame)), "nearest"),
    "entropy": ip.upper_entropy,
    "sample": partial(ip.sample, rng=0),
    "classify": lambda model: str(ip.classify(model)),
}


def main(words):
    load_packages()
    kinds = [name for name in KINDS if name in words] or list(KINDS)
    print("| job |", " | ".join(kinds), "|\n" + "|---" * (len(kinds) + 1) + "|")
    for name in [name for name in JOBS if name in words] or JOBS:
        cells = []
        for make in map(KINDS.get, kinds):
            ends = [
                in_child(partial(lambda f, n: [f(pmf(n))], make, size), JOBS[name], seconds=10)
                for size in (100, 1000)
            ]
            if failed := [end.outcome for end in ends if end.outcome != "done"]:
                print(name, failed[0], file=sys.stderr)
            growth = ends[1].seconds / ends[0].seconds
            cells.append("failed" if failed else f"{duration(ends[1].seconds)} ({growth:.0f}×)")
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
