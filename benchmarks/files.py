"""Reading tables at two sizes, and refusals past the limits. Run: python benchmarks/files.py"""

import contextlib
import platform
import random
import tempfile
from functools import partial
from pathlib import Path

from measuring import best_times, duration

import impprob as ip
from impprob import io

OUTCOMES = [f"x{number}" for number in range(20)]
SMALL, LARGE = 2_000, 20_000


def events(count, rng):
    for mask in rng.sample(range(1, 2**20), count):
        yield '"{' + ", ".join(x for bit, x in enumerate(OUTCOMES) if mask >> bit & 1) + '}"'


def tables(count):
    rng = random.Random(0)
    return {
        "bounds": ["event,lower,upper", *(f"{x},0,{rng.random():.3f}" for x in events(count, rng))],
        "masses": ["event,mass", *(f"{x},1/{count}" for x in events(count, rng))],
        "pmf": ["outcome,probability", *(f"x{n},1/{count}" for n in range(count))],
        "gambles": ["gamble,a,b", *(f"g{n},{n},{rng.random():.3f}" for n in range(count))],
        "data": ["x,y", *(f"{rng.random()},{rng.gauss():.4f}" for _ in range(count))],
    }


def files(folder, count):
    paths = {}
    for name, lines in tables(count).items():
        paths[f"{name}, CSV"] = folder / f"{name}{count}.csv"
        paths[f"{name}, CSV"].write_text("\n".join(lines))
    for suffix in ("xlsx", "json"):
        paths[f"masses, {suffix}"] = folder / f"masses{count}.{suffix}"
        io.save(io.load(paths["masses, CSV"]), paths[f"masses, {suffix}"])
    return paths


def refuse(path):
    with contextlib.suppress(ip.LimitError):
        io.read_problem(path)
        raise AssertionError(f"{path.name} was not refused")


def main(folder):
    print(f"Python {platform.python_version()}, {platform.machine()}\n")
    print(
        f"| table | {SMALL:,} rows | {LARGE:,} rows | growth (10× is linear) |\n|---|---|---|---|"
    )
    small, large = files(folder, SMALL), files(folder, LARGE)
    for name in small:
        few, many = best_times(*(partial(io.load, one[name]) for one in (small, large)), seconds=1)
        print(f"| {name} | {duration(few)} | {duration(many)} | {many / few:.1f}× |", flush=True)
    print("\n| past a limit | refused in |\n|---|---|")
    for name, suffix, text in (
        ("1e999999999 in a table", "csv", "event,lower\na,1e999999999"),
        ("1e999999999 in a problem", "toml", 'outcomes = [1]\njudgements = "P(1) <= 1e999999999"'),
        ("100,000 digits", "csv", "event,lower\na,0." + "1" * 10**5),
        ("100,000 outcomes", "csv", "event,lower\n" + "".join(f"x{n},0\n" for n in range(10**5))),
        ("1,000,000 nested lists", "json", "[" * 10**6),
        ("51 MB", "csv", "0" * 51 * 10**6),
    ):
        (path := folder / f"large.{suffix}").write_text(text)
        print(f"| {name} | {duration(*best_times(partial(refuse, path), seconds=0.2))} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
