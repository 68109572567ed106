# %% [markdown]
# # 3. The standard models
#
# **A credal set can have any number of corners. Which simple kinds will do, and what do they
# lose?**
#
# A machine makes 1, 2 or 3 faults in a day. An engineer's pmf is (1/2, 3/10, 1/5), and you trust it
# four times in five. The fifth time, anything could be true. That is a *contamination* model: a
# small copy of the triangle around the pmf.

# %%
import impprob as ip
from impprob import plot

faults = ip.Frame([1, 2, 3])
engineer = ip.Pmf(faults, ["1/2", "3/10", "1/5"])
doubted = ip.Contamination(engineer, "1/5")
ax = plot.triangle(doubted, label="contamination")
plot.triangle(engineer, ax=ax, label="the engineer", vertex_labels=False)
plot.show()

# %% [markdown]
# Other kinds are fixed by other numbers.
#
# | kind | you state | it suits |
# |---|---|---|
# | `ProbabilityIntervals` | bounds for each outcome | an expert's ranges |
# | `PBox` | bounds on the distribution function | ordered outcomes, and risk analysis |
# | `MassFunction` | masses on sets of outcomes | testimony (lesson 7) |
# | `Possibility` | how plausible each outcome is | nested intervals (lesson 8) |
# | `ImpreciseDirichlet` | counts | learning from few data |
#
# Any model has a smallest p-box around it. The p-box keeps the bounds of "at most 1" and "at most
# 2", and forgets the rest, so it lets in more pmfs.

# %%
box = ip.outer_pbox(doubted)
plot.pbox(box)
ax = plot.triangle(doubted, label="contamination", vertex_labels=False)
plot.triangle(box, ax=ax, label="its p-box")
plot.show()
print("exactly 2 faults:", *doubted.bounds(2), "and in the p-box:", *box.bounds(2))

# %% [markdown]
# A simpler model around yours is safe, since its bounds are wider and never wrong. The price is
# that you decline some bets that you would have taken.
#
# ## Imprecision that data remove
#
# The imprecise Dirichlet model adds two unseen days to those that you counted, and lets them be
# anything. With no data it says nothing. As the days add up, it closes in on the frequencies.

# %%
ax = None
for counts in ([2, 1, 0], [12, 6, 0], [64, 32, 2]):
    learned = ip.ImpreciseDirichlet(faults, counts, strength=2)
    ax = plot.intervals(learned, ax=ax, label=f"{sum(counts)} days")
ax.set_ylabel("faults")
plot.show()

# %% [markdown]
# A single pmf cannot tell "1/2, from a million tosses" from "1/2, for want of any idea". The width
# of an interval can.
#
# ## Exercises
#
# 1. Find the bounds on the expected number of faults under the contamination model, by hand.
# 2. After how many days is each interval of the Dirichlet model at most 1/20 wide?
# 3. Is `ip.ProbabilityIntervals(faults, [0.1, 0.2, 0.3], [0.7, 0.4, 0.5])` coherent? Ask its
#    `is_reachable()` when you have decided.
#
# <details><summary>Answers</summary>
#
# 1. From 39/25 to 49/25: four fifths of 17/10, and one fifth of 1 or of 3.
# 2. 38, since the width is 2/(n + 2).
# 3. No. The other two outcomes leave the first at most 1/2.
#
# </details>
