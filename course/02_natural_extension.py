# %% [markdown]
# # 2. Natural extension
#
# **You have said a few things about a football match. What else have you committed yourself to?**
#
# You think that a win is no likelier than not, that a win is at least as likely as a draw, and a
# draw at least as likely as a loss. Each judgement cuts the triangle of pmfs in two. The pmfs that
# survive every cut are the *natural extension*: all that follows from what you said, and no more.

# %%
import impprob as ip
from impprob import P, plot

match = ip.Frame(["win", "draw", "loss"])
said = ip.Assessment(match, [P("win") <= "1/2", P("win") >= P("draw"), P("draw") >= P("loss")])
beliefs = said.natural_extension()
plot.triangle(said)
plot.show()

# %% [markdown]
# The *lower expectation* of a gamble is its least expectation over this set, and the upper one is
# its greatest. Expectation is linear, so both are reached at corners. You never mentioned league
# points (3 for a win, 1 for a draw), yet you have priced them.

# %%
for outcome in match:
    print(outcome, *beliefs.bounds(outcome))
points = [3, 1, 0]
print("points", *beliefs.bounds(points))

# %% [markdown]
# ## Why that number?
#
# A bound has two halves to its proof. One pmf in the set attains it, so it cannot be higher. And
# bets that you have already accepted pay no more than buying at that price does, so it cannot be
# lower.

# %%
print(beliefs.explain(points))

# %% [markdown]
# Check it by hand. "A win is at least as likely as a draw" accepts the gamble (1, -1, 0), and the
# third judgement accepts (0, 1, -1). With the stakes 5/3 and 4/3 they add up to (5/3, -1/3, -4/3),
# which is just the points minus 4/3.
#
# ## Coherence
#
# Now you add that a loss has a probability of at most 2/5. This risks no sure loss. But it is not
# *coherent*: your other judgements already imply a better bound, so the stated one is not your
# real price. In the picture its line would miss the set.

# %%
more = ip.Assessment(match, [*said.judgements, P("loss") <= "2/5"])
print(more.is_coherent())
print(more.corrected().judgements[-1])

# %% [markdown]
# ## Exercises
#
# 1. From the three corners, find the bounds on the probability that you do not lose.
# 2. Add the lower probabilities of a draw and of a loss. Compare the sum with the lower probability
#    of "a draw or a loss". Why can the sum never be the greater?
# 3. Run `impprob exercise incoherent-bound`.
#
# <details><summary>Answers</summary>
#
# 1. From 2/3 to 1.
# 2. The sum is 1/4, and the lower probability 1/2. Whoever buys both tickets has bought a ticket on
#    the union.
#
# </details>
