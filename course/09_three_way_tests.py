# %% [markdown]
# # 9. Three-way tests
#
# **If you test several hypotheses on the same data, can the conclusions contradict each other?**
#
# A *three-way* test accepts a hypothesis, rejects it, or stays agnostic. The obvious one rejects
# below a probability of 1/10, and accepts above 9/10. Here it judges which of five sources
# polluted a river.

# %%
import impprob as ip
from impprob import plot, threeway

sources = ip.Frame(["farm", "mill", "mine", "road", "town"])
posterior = ip.Pmf(sources, ["0.50", "0.29", "0.08", "0.07", "0.06"])
cutoffs = threeway.PosteriorTest(posterior, reject_below="0.1", accept_above="0.9")
for hypothesis in ({"road"}, {"town"}, {"road", "town"}):
    print(sources.event(hypothesis), cutoffs(hypothesis))

# %% [markdown]
# It was not the road, and it was not the town, but it may have been the road or the town. No reader
# of the report can make sense of that. A *logically coherent* test obeys the rules of "and", "or"
# and "not", and this one does not. The checker finds the same fault in the complements: "not the
# road" and "not the town" are accepted, but not both together.

# %%
print(threeway.is_logically_coherent(sources, cutoffs))

# %% [markdown]
# ## Test with a region
#
# Choose one region of plausible values, once. Accept a hypothesis that covers the region, reject
# one that misses it, and otherwise stay agnostic. Such a test is always coherent, and on a finite
# frame every coherent test is of this kind.
#
# The generalised full Bayesian significance test (GFBST) takes its region from lesson 8. The
# *e-value* of an outcome is its height on the posterior's contour, and the region is where that
# exceeds α.

# %%
gfbst = threeway.gfbst(posterior, alpha="0.1")
print(threeway.is_logically_coherent(sources, gfbst))
plot.contour(ip.outer_consonant(posterior), alpha="0.1")
plot.show()

# %%
hypotheses = [
    {"town"},
    {"road"},
    {"road", "town"},
    {"farm", "mill", "mine"},
    ~sources.event("town"),
]
ax = plot.verdicts(cutoffs, hypotheses, label="cut-offs")
plot.verdicts(gfbst, hypotheses, ax=ax, label="GFBST")
plot.show()

# %% [markdown]
# Coherence has a price. The GFBST will not reject the road, although its probability is only 7%,
# because the road and the town together have more than 10%.
#
# The three decisions behave as "necessary", "impossible" and "contingent" do in logic. The hexagon
# of oppositions shows what else each commits you to. Here it is for the road.

# %%
plot.hexagon(gfbst, {"road"})
plot.show()

# %% [markdown]
# ## Exercises
#
# 1. What is the least α at which the GFBST rejects the road? What does it then say of "the road or
#    the town"?
# 2. Could a coherent test never be agnostic? What would its region be?
# 3. Run `impprob exercise incoherent-test`.
#
# <details><summary>Answers</summary>
#
# 1. 13/100, the road's e-value. It then rejects the union too.
# 2. Only if the region is a single outcome: the test would treat an estimate as the truth.
#
# </details>
