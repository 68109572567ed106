# %% [markdown]
# # 6. Decisions
#
# **With one pmf you take the option with the greatest expectation. What do you do with many?**
#
# You can run one stall at a fair. The probability of rain is between 3/10 and 7/10, and each stall
# pays according to the weather.

# %%
import matplotlib.pyplot as plt

import impprob as ip
from impprob import P, decision, plot

weather = ip.CredalSet(["rain", "sun"], P("rain").between("3/10", "7/10"))
stalls = {
    "umbrellas": [10, 0],
    "ice cream": [0, 10],
    "books": [4, 4],
    "raincoats": [9, -1],
    "stamps": [2, 2],
}
plot.intervals(weather, stalls)
plot.show()

# %% [markdown]
# Each criterion keeps some of the options.
#
# - **Gamma-maximin** keeps the one with the best worst case.
# - **Interval dominance** drops an option whose whole bar lies below another bar.
# - **Maximality** drops an option if one rival is better under every pmf.
# - **E-admissibility** keeps an option only if it is the best under some pmf.

# %%
for criterion in (
    decision.gamma_maximin,
    decision.interval_dominance,
    decision.maximal,
    decision.e_admissible,
):
    print(f"{criterion.__name__:19}", ", ".join(sorted(criterion(weather, stalls))))

# %% [markdown]
# No bar lies wholly above that of raincoats, so interval dominance keeps them. Yet umbrellas pay 1
# more in any weather. Bars forget that the *same* pmf judges both options, and maximality does not.
# Its comparisons form a partial order: some options simply cannot be ranked.

# %%
plot.preferences(weather, stalls)
plot.show()

# %% [markdown]
# ## Unbeaten, but never best
#
# No stall beats books, and they have the best worst case. But draw each expectation against the
# probability of rain: the line for books is never on top.

# %%
_, ax = plt.subplots(figsize=(6, 3.4), layout="constrained")
chances = [0.3, 0.7]
for name, dashes in {"umbrellas": "-", "ice cream": "--", "books": "-."}.items():
    means = [float(ip.Pmf(weather.frame, [p, 1 - p]).lower(stalls[name])) for p in chances]
    ax.plot(chances, means, dashes, label=name)
ax.set(xlabel="probability of rain", ylabel="expectation")
ax.legend(frameon=False)
plot.show()
print(decision.e_admissible(weather, stalls).why("books"))

# %% [markdown]
# Tossing a coin between umbrellas and ice cream is worth 5, whatever the chance of rain. In
# general, an option fails to be E-admissible just when a mixture of the others beats it.
#
# ## Exercises
#
# 1. Books pay the same in any weather. From which payoff on are they E-admissible? From which are
#    they maximal?
# 2. A forecast narrows the probability of rain to between 3/5 and 7/10. Which stalls are maximal?
# 3. Run `impprob exercise maximal-not-e-admissible`.
#
# <details><summary>Answers</summary>
#
# 1. From 5, and from 3.
# 2. Only umbrellas.
#
# </details>
