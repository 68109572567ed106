"""Six successes in eight trials, with and without "90% sure that theta is at most 0.6".

Example 1 of Martin, "Valid and efficient imprecise-probabilistic inference with partial priors,
II. General framework", on a grid of 101 values.
"""

import impprob as ip
from impprob import P, im, plot, threeway

theta = ip.Frame.grid(0, 1, 101)
table = im.FiniteModel.binomial(8, theta)
prior = ip.Assessment(theta, [P(theta.between(0, 0.6)) >= "90%"])

for engine in (im.InferentialModel(table), im.InferentialModel(table, prior)):
    decide = threeway.from_contour(engine.infer(6), alpha=0.05)
    print(engine)
    print(f"  95% region: {float(min(decide.region))} to {float(max(decide.region))}")
    print("  theta <= 0.25:", decide(theta.between(0, 0.25)))
    print("  strongly valid:", bool(engine.is_strongly_valid()))
    print("  logically coherent:", bool(threeway.is_logically_coherent(theta, decide)))

if plot.is_available():
    contours = rates = None
    for name, known in (("no prior", None), ("partial prior", prior)):
        engine = im.InferentialModel(table, known)
        contours = plot.contour(engine.infer(6), ax=contours, label=name)
        rates = plot.validity(engine, ax=rates, label=name)
    plot.show()
