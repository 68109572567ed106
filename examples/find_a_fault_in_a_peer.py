"""The laws of Dempster's rule find a fault in pybelief 0.1.0.

It divides by one minus the conflict, not by the mass that survives. Rounding errors then grow
when the conflict is high, and with every source that is folded in.
"""

from importlib.metadata import version

from impprob import testing

try:
    from pybelief import MassFunction
except ModuleNotFoundError:
    raise SystemExit("This example needs pybelief: pip install pybelief==0.1.0") from None


def source(size, masses):
    named = {frozenset(map(str, event)): mass for event, mass in masses.items()}
    return MassFunction([str(x) for x in range(size)], named_focal_elements=named)


def plain(masses):
    focal = masses.focal_elements().items()
    return {frozenset(map(int, masses.mask_to_set(mask))): mass for mask, mass in focal}


def as_shipped(size, first, second):
    return plain(source(size, first).combine_dempster(source(size, second)))


def repaired(size, first, second):
    joint = plain(source(size, first).combine_conjunctive(source(size, second)))
    surviving = {event: mass for event, mass in joint.items() if event}
    if not surviving:
        raise ValueError("total conflict")
    return {event: mass / sum(surviving.values()) for event, mass in surviving.items()}


laws = testing.combination_laws(as_shipped, "dempster", tolerance=1e-6, max_size=3)
broken = laws.broken(examples=50)
print(f"pybelief {version('pybelief')} breaks {len(broken)} of {len(laws)} laws.")
for error in broken.values():
    print(f"\n{error}")
assert "high conflict" in broken

mended = testing.combination_laws(repaired, "dempster", tolerance=1e-12, max_size=3)
for name in broken:
    mended[name].check(examples=50)
print("\nDivided by the surviving mass, its conjunctive rule keeps those laws to 1e-12.")
