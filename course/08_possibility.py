# %% [markdown]
# # 8. Possibility and consonant approximation
#
# **Can one number for each outcome stand in for a whole credal set?**
#
# A parcel takes 1 to 5 days. You are sure of that, at least 4/5 sure of 2 to 4 days, and at least
# 2/5 sure of exactly 3. Nested statements like these fit in one *contour*, which says how plausible
# each outcome is. The upper probability of an event is then the contour's greatest value on it.

# %%
import impprob as ip
from impprob import gallery, plot

days = ip.Possibility([1, 2, 3, 4, 5], ["1/5", "3/5", 1, "3/5", "1/5"])
plot.contour(days, alpha="1/5")
plot.show()
for alpha in ("0", "1/5", "3/5"):
    region = days.region(alpha)
    print(f"above {alpha}: {region}, with a probability of at least {days.lower(region)}")

# %% [markdown]
# The outcomes above the level α have a probability of at least 1 - α. So a contour is a family of
# nested regions, one for every level at once. As a mass function its sets are nested too, which is
# what *consonant* means.

# %%
plot.focal_sets(days)
plot.show()

# %% [markdown]
# ## A contour around any model
#
# Rank the outcomes from the most plausible to the least. Give each one the upper probability of all
# the outcomes that rank no higher. This is how a p-value is made: the chance of something at least
# this surprising. The result is the *outer consonant approximation*, and it contains the model.

# %%
football = gallery.football().model
outer = ip.outer_consonant(football, order=[3, 2, 1])
print(outer)
print("It contains the model:", bool(football <= outer))
ax = plot.triangle(football, label="football", vertex_labels=False)
plot.triangle(outer, ax=ax, label="its contour")
plot.show()

# %% [markdown]
# Much is lost: a contour always allows the pmf that is certain of its top outcome. What is kept is
# the guarantee about regions, which is all that the last two lessons need.
#
# Another ranking gives another contour, and often neither is inside the other. These are all the
# contours that cannot be tightened.

# %%
for contour in ip.outer_possibilities(football):
    print(contour)

# %% [markdown]
# ## Exercises
#
# 1. Find the bounds on the probability that the parcel takes at most 3 days.
# 2. Find the outer consonant approximation of the pmf (1/2, 3/10, 1/5), ranked by probability.
# 3. Dividing a pmf by its greatest mass also gives a contour. Show that for (2/5, 1/5, 1/5, 1/5) it
#    does not contain the pmf.
#
# <details><summary>Answers</summary>
#
# 1. From 2/5 to 1.
# 2. (1, 1/2, 1/5).
# 3. It gives the last three outcomes together at most 1/2, and their probability is 3/5.
#
# </details>
