"""The maximal belief of the intervals [U - omega U, U + omega (1 - U)] is at omega = 1/2.

It is found from the closed form, and again from nothing but the ends of the intervals.
"""

from impprob import plot, weak


def by_their_ends(omega):
    return weak.CustomSets(lambda u: (u - omega * u, u + omega * (1 - u)))


print("omega  chance of a bad miss  credible at 5%")
for omega in ("0", "1/4", "49/100", "1/2", "3/4", "1"):
    sets = weak.Intervals(omega)
    print(f"{omega:7}{sets.credibility(0.05)!s:22}{bool(sets.is_credible(0.05))}")

for name, family, options in [
    ("root of the closed form", weak.Intervals, {}),
    ("root on fixed draws", by_their_ends, {"draws": 200_000}),
    ("stochastic approximation", by_their_ends, {"method": "stochastic", "steps": 1000}),
]:
    print(f"{name}: omega = {weak.maximal_belief(family, 0.05, rng=0, **options).omega!r}")

if plot.is_available():
    ax = None
    for omega in ("1/2", "3/4", "9/10"):
        fit = weak.WeakBelief(weak.NormalMean(), weak.Intervals(omega)).infer(1.2)
        ax = plot.contour(fit, ax=ax, label=f"omega = {omega}")
    plot.show()
