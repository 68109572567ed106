# %% [markdown]
# # 10. Inferential models and false confidence
#
# **Can worse data make you more sure of something false?**
#
# Two satellites collide if they pass within a distance of 1. Radar says that they will pass 5
# apart, with an error of spread `sd`. With a flat prior, Bayes' rule gives a probability of
# collision. Watch it as the radar gets worse.

# %%
import matplotlib.pyplot as plt
import numpy as np

import impprob as ip
from impprob import im, plot, threeway
from impprob.confidence import Conjunction

spreads = np.geomspace(1.2, 300, 60)
_, ax = plt.subplots(figsize=(6, 3.4), layout="constrained")
ax.loglog(spreads, [Conjunction(sd).probability(5) for sd in spreads], label="probability")
ax.loglog(spreads, [Conjunction(sd).plausibility(5) for sd in spreads], "--", label="plausibility")
ax.set(xlabel="spread of the radar's error", ylabel="support for a collision")
ax.legend(frameon=False)
plot.show()

# %% [markdown]
# With a bad enough radar, the probability says that all is well. It has to spread a total of 1 over
# a huge area, so little is left for a collision, and the rest counts as evidence of safety. That is
# *false confidence*. Suppose that the satellites are in truth heading straight for each other. How
# often does each measure fall below 1 in 1,000?

# %%
for sd in (2, 10, 30):
    radar = Conjunction(sd)
    rates = [radar.false_confidence(0.001, of=name) for name in ("probability", "plausibility")]
    print(f"sd {sd:2}: probability {rates[0]:.2%} of the time, plausibility {rates[1]:.2%}")

# %% [markdown]
# The plausibility is *valid*: it falls to α or below on a true hypothesis with a chance of at most
# α. It can do so because it need not add up. With poor data, a collision and a miss are both
# plausible.
#
# ## Building a valid method
#
# An *inferential model* applies lesson 8 to the data. For each value of the parameter, rank the
# possible data by their likelihood ratio. The contour is the chance, under that value, of data that
# rank no higher than yours. Here a treatment worked for 6 patients in 8.

# %%
theta = ip.Frame.grid(0, 1, 51)
trial = im.FiniteModel.binomial(8, theta)
engine = im.InferentialModel(trial)
contour = engine.infer(6)
print(
    "It works at most 3 times in 10:", threeway.from_contour(contour, 0.05)(theta.between(0, 0.3))
)

# %% [markdown]
# You may know something beforehand, without having a whole prior distribution. Say that you are 90%
# sure that the rate is at most 0.6. That one judgement is a credal set, and it can be the prior.

# %%
prior = ip.Assessment(theta, [ip.P(theta.between(0, 0.6)) >= 0.9])
informed = im.InferentialModel(trial, prior)
ax = plot.contour(contour, label="no prior")
plot.contour(informed.infer(6), ax=ax, label="90% sure of at most 0.6")
ax.set_xlabel("rate of success")
plot.show()

# %% [markdown]
# The prior lowers the contour above 0.6, and pays for that below. Its guarantee is weaker too: it
# holds on average under each prior in your credal set, not at every rate.
#
# On a finite grid, validity can be checked exactly. The worst chance that the contour at the truth
# is at most α must stay on or below the diagonal.

# %%
coarse = im.InferentialModel(im.FiniteModel.binomial(8, ip.Frame.grid(0, 1, 11)))
print("Valid:", bool(coarse.is_strongly_valid()))
plot.validity(coarse)
plot.show()

# %% [markdown]
# ## Exercises
#
# 1. With no prior, find the contour at the rate 1/2 by hand. Which counts rank no higher than 6?
# 2. Is the hypothesis that the rate is at most 1/2 accepted, rejected or left open at α = 0.05?
# 3. From which spread on is the probability of a collision below 1 in 1,000, whatever the radar
#    shows? See `Conjunction.blinding_sd`.
#
# <details><summary>Answers</summary>
#
# 1. 37/128: the chance of 0, 1, 2, 6, 7 or 8 successes.
# 2. The test is agnostic.
# 3. About 22.4.
#
# </details>
