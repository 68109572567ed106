"""Table 1 of Martin's paper: coverage and length of the 95% region for a correlation.

The paper takes 1,000 data sets for each entry. Raise REPEATS to match it.
"""

import numpy as np

from impprob import im, plot

REPEATS = 100
engine = im.InferentialModel(im.families.Correlation(standardise=False), draws=10_000, rng=0)
grid = np.sin(np.linspace(-1.55, 1.55, 101))

print("n   theta  coverage     length")
for size in (10, 25):

    def simulate(rho, rng, size=size):
        return rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], size)

    for rho in (0.05, 0.25, 0.5, 0.75, 0.9):
        study = im.coverage_study(engine.infer, simulate, rho, repeats=REPEATS, grid=grid, rng=0)
        print(
            f"{size}  {rho:<5}", *(f"{value:.2f} ± {value.error:.2f}" for value in study), sep="  "
        )

if plot.is_available():
    sample = simulate(0.5, np.random.default_rng(0))
    plot.contour(engine.infer(sample)).set_title("One data set with n = 25 and theta = 0.5")
    plot.show()
