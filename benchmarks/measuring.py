"""Timing side by side, and the table of ratios."""

import gc
import platform
import time
from importlib.metadata import version


def best_times(*jobs, seconds=1.5, repeats=3):
    """The least wall time of each job. The jobs take turns, so that they share any disturbance."""
    best = [float("inf")] * len(jobs)
    started, rounds = time.perf_counter(), 0
    while rounds < repeats or time.perf_counter() - started < seconds:
        for number, job in enumerate(jobs):
            gc.collect(0)
            before = time.perf_counter()
            job()
            best[number] = min(best[number], time.perf_counter() - before)
        rounds += 1
    return best


def duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= 0.9995 * scale or unit == "µs":
            return f"{seconds / scale:.3g} {unit}"
    raise AssertionError


def heading(*packages):
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    print(f"Python {platform.python_version()}, {platform.machine()}, {versions}\n")
    print("| job | impprob | peer | peer's time | ratio | target |\n|---|---|---|---|---|---|")


def row(job, ours, peer, theirs, target=None):
    ratio = theirs / ours
    goal = "" if target is None else f"{target:g}×{'' if ratio >= target else ' missed'}"
    shown = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2g}" if ratio < 1 else f"{ratio:.1f}"
    if target is not None and ratio < target <= float(shown.replace(",", "")) * 1.01:
        shown = f"{ratio:.3g}"  # a narrow miss should not round to its target
    print(
        f"| {job} | {duration(ours)} | {peer} | {duration(theirs)} | {shown}× | {goal} |",
        flush=True,
    )
