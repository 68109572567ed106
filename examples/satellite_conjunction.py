"""Probability dilution and false confidence, beside confidence and a valid inferential model."""

from functools import partial

from impprob import plot
from impprob.confidence import Conjunction

print("Objects of combined radius 1 are seen 5 apart. As the data get worse:")
print(f"{'sd':>6}{'probability':>13}{'confidence':>13}{'plausibility':>14}")
for sd in (1, 2, 5, 10, 100, 1000):
    case = Conjunction(sd)
    print(
        f"{sd:6}{case.probability(5):13.2g}{case.confidence(5):13.3g}{case.plausibility(5):14.3g}"
    )

print("\nIn a true head-on collision, how often is each below 1 in 10,000?")
for sd in (2, 10, 20, 50, 71):
    measures = ("probability", "confidence", "plausibility")
    rates = (Conjunction(sd).false_confidence(1e-4, of=measure) for measure in measures)
    print(f"{sd:6}" + "".join(f"{rate:13.2g}" for rate in rates))
print(f"From an sd of {Conjunction(1).blinding_sd(1e-4):.1f} on, the probability always is.")

if plot.is_available():
    ax = None
    for measure in measures:
        ax = plot.validity(
            partial(Conjunction(2).false_confidence, of=measure), ax=ax, label=measure
        )
    plot.confidence_curve(Conjunction(2).distribution(5))
    plot.show()
