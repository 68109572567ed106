# %% [markdown]
# # 1. Betting and sure loss
#
# **How can we tell that someone's probabilities are wrong, without knowing the right ones?**
#
# A ticket on an event pays 1 if the event happens. Your *lower probability* is the most that you
# would pay for the ticket, and your *upper probability* is the least for which you would sell it.
# The two need not meet: at prices between them you simply decline to trade.
#
# Three horses race. Ann would buy a ticket on Arrow for 1/2, on Blaze for 2/5, and on Comet for
# 1/5. Each price looks harmless.

# %%
import impprob as ip
from impprob import E, P, plot

horses = ip.Frame(["Arrow", "Blaze", "Comet"])
ann = ip.Assessment(horses, [P("Arrow") >= "1/2", P("Blaze") >= "2/5", P("Comet") >= "1/5"])
print(ann.avoids_sure_loss())

# %% [markdown]
# Read the last row. She pays 11/10 for three tickets, of which exactly one pays 1. This is a
# *sure loss*, and we found it with no opinion about horses.
#
# There is a second way to see it. Each point of the triangle below is a probability mass function
# (a *pmf*): the nearer to a corner, the likelier that horse. A price keeps the pmfs on one side of
# a line. No point is on the allowed side of all three.

# %%
plot.triangle(ann)
plot.show()

# %% [markdown]
# The two views always agree: **prices avoid sure loss just when some pmf meets them all.** Bob
# bids less, and a whole set of pmfs is left. It is his *credal set*.

# %%
bob = ip.Assessment(horses, [P("Arrow") >= "2/5", P("Blaze") >= "1/5", P("Comet") >= "1/10"])
print(bool(bob.avoids_sure_loss()))
plot.triangle(bob)
plot.show()

# %% [markdown]
# ## Gambles
#
# A *gamble* pays a different amount on each outcome, and it can be priced as a ticket is. Bob now
# also offers 9/4 for the gamble that pays 0 on Arrow, 2 on Blaze and 4 on Comet. Equal stakes no
# longer do: the bets that beat him have to be weighed.

# %%
greedy = ip.Assessment(horses, [*bob.judgements, E([0, 2, 4]) >= "9/4"])
print(greedy.avoids_sure_loss())

# %% [markdown]
# ## Exercises
#
# 1. Ann keeps her prices for Arrow and Blaze. What is the most that she can offer for Comet
#    without a sure loss? What does her credal set look like then?
# 2. What is the most that Bob can offer for the gamble without a sure loss? Try each corner of his
#    credal set.
# 3. Run `impprob exercise sure-loss`, find the stakes by hand, and have them checked.
#
# <details><summary>Answers</summary>
#
# 1. 1/10. The set is then a single pmf.
# 2. 2, the gamble's expectation at the corner (2/5, 1/5, 2/5).
#
# </details>
