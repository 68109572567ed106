"""Example 2.5 of Reimann et al.: three of four balls, drawn from a box of ten, are blue."""

from math import comb

import impprob as ip
from impprob import plot, threeway

blue = ip.Frame(range(11))
# A binomial prior times a hypergeometric likelihood.
weights = [comb(10, count) * comb(count, 3) * comb(10 - count, 1) for count in blue]
posterior = ip.Pmf(blue, weights, normalize=True)

decide = threeway.gfbst(posterior, alpha=0.25)
print("Region:", decide.region, "with mass", posterior.lower(decide.region))
for least in (5, 6, 8):
    hypothesis = blue.where(lambda count, least=least: count >= least)
    e_value = threeway.e_value(posterior, hypothesis)
    print(f"At least {least} blue: e-value {e_value}, {decide(hypothesis)}")

if plot.is_available():
    plot.contour(threeway.e_values(posterior), alpha=0.25).set(xlabel="blue", ylabel="e-value")
    plot.verdicts(decide, {f"at least {least}": blue.between(least, 10) for least in (5, 6, 8)})
    plot.hexagon(decide, blue.between(6, 10), label="At least 6 blue")
    plot.show()
