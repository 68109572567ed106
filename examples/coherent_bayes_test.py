"""Example 3.3 of Reimann et al.: a coherent test that is Bayes, until the posterior changes."""

import impprob as ip
from impprob import plot, threeway

frame = ip.Frame([1, 2, 3, 4])
by_region = threeway.SimultaneousTest.from_regions(frame, [0, 1], {0: {1, 2}, 1: {3, 4}})
print("Coherent?", by_region.is_logically_coherent())
print("Observations that accept {1, 2}:", by_region.positive({1, 2}))

loss = threeway.ConstantLoss.from_thresholds(reject_below=0.3, accept_above=0.7)
for observation, masses in enumerate([[0.4, 0.4, 0.1, 0.1], [0.1, 0.1, 0.4, 0.4]]):
    verdict = threeway.is_bayes(by_region.at(observation), ip.Pmf(frame, masses), loss)
    print(f"Bayes after observing {observation}?", verdict)

awkward = threeway.incoherent_posterior(frame, loss)
decide = threeway.bayes_test(awkward, loss)
print(f"Union consonant under {awkward}?", threeway.check_axiom(frame, decide, "union consonance"))

if plot.is_available():
    hypotheses = [{1}, {2}, {1, 2}, {3, 4}]
    ax = plot.verdicts(by_region.at(0), hypotheses, label="by region")
    plot.verdicts(decide, hypotheses, ax=ax, label="Bayes, awkward posterior")
    plot.show()
