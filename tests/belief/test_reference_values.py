"""Examples from the literature, and inputs on which other libraries go wrong."""

import math
import random
from fractions import Fraction as F
from functools import reduce

import pytest

import impprob as ip
from impprob import belief, capacities
from impprob.belief.combination import RULES
from tests import oracles
from tests.belief.naive import plain

ABC = ip.Frame(list("abc"))


def m(**masses):
    return ip.MassFunction(ABC, {tuple(key.strip("_")): mass for key, mass in masses.items()})


def read(pairs):
    return {
        frozenset(tuple(x) if isinstance(x, list) else x for x in key): F(value)
        for key, value in pairs
    }


def by_outcome(values):
    return {frozenset([label]): value for label, value in values.items()}


def captain(case, check):
    joint, extended = ip.Frame.product(**case["variables"]), []
    for valuation in case["valuations"]:
        frame = ip.Frame.product(
            **{name: case["variables"][name] for name in valuation["variables"]}
        )
        extended.append(
            ip.vacuous_extension(ip.MassFunction(frame, read(valuation["masses"])), joint)
        )
    return {
        frozenset(map(str, key)): mass
        for key, mass in ip.marginal(ip.combine(extended), check["variable"]).items()
    }


def answer(case, check):
    frame, operation = ip.Frame(case["frame"]), check["operation"]
    kind = ip.Capacity if case.get("input_kind") == "capacity" else ip.MassFunction
    inputs = [kind(frame, read(pairs)) for pairs in case["inputs"]]
    if operation in RULES:
        return plain(ip.combine(*inputs, rule=operation))
    return {
        "dempster_conditioning": lambda: plain(
            ip.condition(inputs[0], set(check["given"]), "dempster")
        ),
        "fagin_halpern_interval": lambda: list(
            map(str, inputs[0].bounds(set(check["event"]), set(check["given"])))
        ),
        "conflict": lambda: str(belief.conflict(inputs)),
        "dempster_then_conditioning": lambda: plain(
            ip.condition(ip.combine(inputs), set(check["given"]), "dempster")
        ),
        "conjunctive_weights": lambda: plain(belief.weights(inputs[0])),
        "pignistic": lambda: by_outcome(belief.pignistic(inputs[0])),
        "plausibility_transform": lambda: by_outcome(belief.plausibility_transform(inputs[0])),
        "dsmp": lambda: by_outcome(belief.dsmp(inputs[0], check["epsilon"])),
        "jousselme_distance_squared": lambda: str(belief.jousselme_distance(*inputs, squared=True)),
        "gbt": lambda: plain(belief.from_likelihoods(frame, case["likelihoods"])),
        "gbt_unnormalised": lambda: plain(
            belief.from_likelihoods(frame, case["likelihoods"], normalize=False)
        ),
        "moebius": lambda: plain(inputs[0].mobius()),
        "shapley": lambda: by_outcome(capacities.shapley(inputs[0])),
        "shapley_interaction": lambda: {
            pair: capacities.interaction(inputs[0], pair)
            for pair in oracles.subsets(frame)
            if len(pair) == 2
        },
        "choquet": lambda: str(inputs[0].choquet(check["gamble"])),
        "dempster_then_marginal": lambda: captain(case, check),
        "dempster_alternating": lambda: plain(ip.combine(inputs * check["repeat_each"])),
    }[operation]()


@pytest.mark.parametrize(
    ("case", "check"),
    [
        pytest.param(case, check, id=f"{case['id']}-{check['operation']}")
        for case in oracles.load_cases("belief")
        for check in case["checks"]
    ],
)
def test_the_literature(case, check):
    expected = check["expected"]
    assert answer(case, check) == (read(expected) if isinstance(expected[0], list) else expected)


def test_peter_john_and_mary():
    joint = ip.combine(m(ab="4/5", abc="1/5"), m(bc="3/5", abc="2/5"))
    assert joint == m(b="12/25", ab="8/25", bc="3/25", abc="2/25")
    assert [joint.belief(set(key)) for key in ("b", "ab", "bc")] == [F(12, 25), F(4, 5), F(3, 5)]
    assert [joint.plausibility(x) for x in ABC] == [F(2, 5), 1, F(1, 5)]
    assert belief.pignistic(joint).values == (F(14, 75), F(109, 150), F(13, 150))


def test_zadehs_doctors_discounted():
    doctors = [belief.discount(one, rate=0.1) for one in (m(a=0.99, b=0.01), m(b=0.01, c=0.99))]
    assert ip.combine(doctors) == m(
        a="89100/190081", b="1881/190081", c="89100/190081", abc="10000/190081"
    )


def test_a_school_assignment():
    pair = m(a="3/5", abc="2/5"), m(b="1/2", abc="1/2")
    assert [
        ip.combine(pair, rule=rule) for rule in ("dempster", "conjunctive", "yager", "dubois_prade")
    ] == [
        m(a="3/7", b="2/7", abc="2/7"),
        m(_=0.3, a=0.3, b=0.2, abc=0.2),
        m(a=0.3, b=0.2, abc=0.5),
        m(a=0.3, b=0.2, ab=0.3, abc=0.2),
    ]


class TestWhereFloatsGoWrong:
    @pytest.mark.parametrize("k", [15, 17, 50, 400])
    def test_long_chains(self, k):
        a, b = m(a=0.9, abc=0.1), m(b=0.9, abc=0.1)
        for joint in (reduce(ip.combine, [a, b] * k), ip.combine([a] * k + [b] * k)):
            assert joint.mass("a") == joint.mass("b") == F(10**k - 1, 2 * 10**k - 1)

    def test_a_thousand_simple_sources(self):
        rng, frame = random.Random(0), ip.Frame(range(10))
        drawn = [(rng.randrange(1, 1023), F(rng.randint(1, 30), 100)) for _ in range(1000)]
        joint = ip.combine(
            [belief.simple(frame, ip.Event.from_mask(frame, mask), s) for mask, s in drawn]
        )
        doubts = [math.prod(1 - s for mask, s in drawn if not mask >> x & 1) for x in range(2)]
        assert joint.plausibility(0) / joint.plausibility(1) == doubts[0] / doubts[1]
        assert joint.belief(frame.whole) == 1

    @pytest.mark.parametrize("doubt", ["1e-3", "1e-7", "1e-10", "1e-13"])
    def test_nearly_total_conflict(self, doubt):
        assert ip.combine(m(a=1 - F(doubt), b=doubt), m(c=1 - F(doubt), b=doubt)) == m(b=1)

    def test_total_conflict(self):
        for frame in (ABC, ip.Frame(["rain", "sun"])):
            with pytest.raises(ip.TotalConflictError, match="sources 1, 2"):
                ip.combine(*(ip.MassFunction(frame, {label: 1}) for label in frame.labels[:2]))

    def test_the_rules_are_not_swapped(self):
        assert [ip.combine(m(ab=1), m(bc=1), rule=r) for r in ("conjunctive", "disjunctive")] == [
            m(b=1),
            m(abc=1),
        ]
        assert ip.combine(m(a=1), m(ab=1), rule="dubois_prade") == m(a=1)

    @pytest.mark.parametrize(
        ("a", "b", "cause"),
        [(0.3, 0.2, "total"), (0.7, 0.7, "total"), (math.nan, 1, "nan"), (-0.5, 1.5, "negative")],
    )
    def test_bad_masses(self, a, b, cause):
        with pytest.raises(ip.InputError, match=cause):
            m(a=a, b=b)

    def test_values_stay_exact(self):
        assert m(a=0.1, b=0.2, c=0.7).belief({"a", "b"}) == F(3, 10)
        assert m(a=F(1, 10**20 + 1), b=F(10**20, 10**20 + 1)).mass("a") == F(1, 10**20 + 1)
        assert belief.lp_distance(m(a=0.7, b=0.3), m(a=0.3, b=0.7), 1) == F(4, 5)
        assert sum(plain(belief.from_counts(ABC, [5, 3, 2])).values()) == 1

    def test_plausibility_with_mass_on_the_empty_set(self):
        table = belief.table(m(_=0.3, a=0.7), "plausibility")
        assert [table["b"], table[set()], table["a"]] == [0, 0, F(7, 10)]

    def test_the_cautious_rule(self):
        source = m(ab=0.3, bc=0.5, abc=0.2)
        assert ip.combine(source, source, rule="cautious") == source
        with pytest.raises(ip.InputError, match="source 1 is dogmatic"):
            ip.combine(m(a=0.5, ab=0.5), m(c=0.5, abc=0.5), rule="cautious")
        with pytest.raises(ip.InputError, match="dogmatic"):
            belief.weights(m(a=0.5, b=0.5))

    def test_a_table_that_is_no_belief_function(self):
        with pytest.raises(ip.NotRepresentableError) as caught:
            belief.from_array(ABC, [0, 0, 0, 0.5, 0, 0.5, 0.5, 1], "belief")
        assert caught.value.witness == (ABC.whole, F(-1, 2))

    def test_simple_support_for_the_whole_frame_and_a_wide_frame(self):
        assert belief.simple(ABC, ABC.whole, 0.3) == m(abc=1)
        assert belief.pignistic(ip.Vacuous(range(40))) == ip.Pmf.uniform(range(40))

    def test_the_dense_kernel_invents_no_focal_sets(self):
        rng, frame = random.Random(0), ip.Frame(range(12))
        masks = [{rng.randrange(1, 2**12) for _ in range(200)} for _ in range(2)]
        pair = [
            ip.MassFunction(
                frame, {ip.Event.from_mask(frame, k): rng.random() for k in one}, normalize=True
            )
            for one in masks
        ]
        assert {e.mask for e, _ in ip.combine(pair).items()} == {
            a & b for a in masks[0] for b in masks[1]
        } - {0}

    def test_discounting_goes_by_keyword(self):
        assert (
            belief.discount(m(a=1), reliability=0.9)
            == belief.discount(m(a=1), rate=0.1)
            == m(a=0.9, abc=0.1)
        )
        with pytest.raises(TypeError):
            belief.discount(m(a=1), 0.9)

    def test_labels(self):
        one = ip.MassFunction(["x1", "x10", "New York"], {"x10": 0.5, ("x1", "New York"): 0.5})
        other = ip.MassFunction(["New York", "x10", "x1"], {("x10", "New York"): 1})
        assert plain(ip.combine(one, other)) == {
            frozenset(["x10"]): 0.5,
            frozenset(["New York"]): 0.5,
        }
        assert ip.MassFunction(["rain", "sun"], {"rain": 0.6, "sun": 0.4}).plausibility(
            "rain"
        ) == F(3, 5)

    def test_sources_in_one_call_cost_no_more_than_in_turn(self):
        assert ip.combine([m(a=0.2, ab=0.3, abc=0.5)] * 200).mass(ABC.whole) == F(1, 2**200)
