"""With n = 10, first-order 95% regions cover 83 to 89%, and higher-order ones 94 to 96%."""

import numpy as np

from impprob import confidence, plot

x = np.linspace(-1, 1, 10)
truth = {"intercept": 1, "x": 0.5, "square": -0.5, "precision": 2}
responses = np.random.default_rng(0).gamma(2, np.exp(1 + x / 2 - x**2 / 2) / 2)
fit = confidence.gamma_regression({"x": x, "square": x**2}, responses)

interests = {"precision": "precision", "slope": "x", "all coefficients": fit.names[:-1]}
print(f"{'':18}first order  higher order")
for label, interest in interests.items():
    first, higher = (
        fit.coverage(interest, method, at=truth, repeats=10_000, rng=1)
        for method in ("deviance", "skovgaard")
    )
    print(f"{label:18}{first:<13.3f}{higher:.3f}")

if plot.is_available():
    ax = plot.confidence_curve(fit.marginal("precision", "deviance"), label="first order")
    plot.confidence_curve(fit.marginal("precision", "skovgaard"), ax=ax, label="higher order")
    plot.show()
