# %% [markdown]
# # 4. Updating and dilation
#
# **Can an observation leave you less sure, whichever way it comes out?**
#
# To update a credal set, apply Bayes' rule to each member that allows what you saw. Here are the
# football beliefs of lesson 2, after you hear that the match was not lost. Each pmf moves straight
# away from the corner "loss", until it meets the opposite side.

# %%
from fractions import Fraction

import matplotlib.pyplot as plt
from matplotlib.widgets import Slider

import impprob as ip
from impprob import P, gallery, plot

before = gallery.football().model
after = ip.condition(before, {"win", "draw"})
ax = plot.triangle(before, label="before")
plot.triangle(after, ax=ax, label="not lost")
plot.show()

# %% [markdown]
# ## The three prisoners
#
# One of three prisoners is pardoned at random. Prisoner 1 asks the guard to name one of the other
# two who is not. If both qualify, the guard chooses by a rule that nobody knows. Should the answer
# change the first prisoner's hope of 1/3? Three rules of updating disagree.

# %%
story = gallery.three_prisoners()
for rule in ("regular", "dempster", "geometric"):
    for named, cell in zip((2, 3), story.partition, strict=True):
        low, high = ip.condition(story.model, cell, rule).bounds(story.event)
        print(f"{rule:9} the guard names {named}: from {low} to {high}")

# %% [markdown]
# Under Dempster's rule he sells his ticket for 1/3 today, and is sure to buy it back for 1/2
# tomorrow: a sure loss. The geometric rule loses the other way round. Bayes' rule on every member
# ("regular") never does that. But the sharp 1/3 spreads out, whatever the guard says. This is
# *dilation*: the answer might matter a lot, and he does not know in which direction.
#
# ## Try it
#
# Two coins are fair, but may depend on each other. All that you know is a range for the
# probability that they agree. You see the first coin, and bet on heads for the second.

# %%
coins = ip.Frame.product(first=["H", "T"], second=["H", "T"])
first, second = coins.where(first="H"), coins.where(second="H")
agree = (first & second) | (~first & ~second)


def two_coins(centre, doubt):
    """Fair coins that agree with a probability within ``doubt`` of ``centre``."""
    agreement = P(agree).between(centre - doubt, centre + doubt)
    return ip.CredalSet(coins, [P(first) == "1/2", P(second) == "1/2", *agreement])


print(ip.dilates(two_coins(Fraction(1, 2), Fraction(1, 5)), second, "first"))

# %% [markdown]
# Move the sliders, and find out when both bars cross the dotted line. They work when you run this
# file as a script. In a notebook, install `ipympl` and run `%matplotlib widget` first.

# %%
figure = plt.figure(figsize=(7, 4))
bars = figure.add_axes((0.22, 0.38, 0.72, 0.52))
centre = Slider(figure.add_axes((0.3, 0.12, 0.55, 0.05)), "they agree (%)", 0, 100, valinit=50)
doubt = Slider(figure.add_axes((0.3, 0.04, 0.55, 0.05)), "give or take (%)", 0, 50, valinit=20)


def redraw(_value=None):
    model = two_coins(Fraction(round(centre.val), 100), Fraction(round(doubt.val), 100))
    bars.clear()
    plot.dilation(model, second, "first", ax=bars)
    bars.set_title("dilation" if ip.dilates(model, second, "first") else "no dilation")
    figure.canvas.draw_idle()


for slider in (centre, doubt):
    slider.valstep = 5
    slider.on_changed(redraw)
redraw()
plt.show()

# %% [markdown]
# ## Exercises
#
# 1. Set the doubt to 10%. For which centres is there dilation? Which special pmf is then inside the
#    credal set?
# 2. The guard is known to toss a fair coin when he has a choice. What is the first prisoner's hope
#    after he hears the answer?
# 3. Run `impprob exercise dilation`.
#
# <details><summary>Answers</summary>
#
# 1. Strictly between 40% and 60%. The set then holds independent coins, with dependence of both
#    signs around them.
# 2. Still 1/3.
#
# </details>
