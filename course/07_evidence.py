# %% [markdown]
# # 7. Evidence
#
# **Two witnesses each clear one suspect, and neither accuses anybody. How strong is the case
# against the third?**
#
# Peter, John or Mary did it. A witness who is reliable with probability 4/5 saw a man. If she is
# reliable, it was Peter or John. If not, we have learned nothing, which is not the same as learning
# that it was Mary. A *mass function* says just that: 4/5 on the set {Peter, John}, and 1/5 on all
# three. A second witness, reliable with probability 3/5, gives Peter an alibi.

# %%
import impprob as ip
from impprob import belief, gallery, plot

suspects = ip.Frame(["Peter", "John", "Mary"])
saw_a_man = belief.simple(suspects, {"Peter", "John"}, "4/5")
alibi = belief.simple(suspects, {"John", "Mary"}, "3/5")

# %% [markdown]
# If the witnesses are reliable independently, multiply their masses and intersect their sets. That
# is *Dempster's rule*. Both are reliable with probability 12/25, and then only John is left.

# %%
both = ip.combine(saw_a_man, alibi)
plot.focal_sets(both)
plot.show()

# %% [markdown]
# The *belief* in an event is the mass of the sets that prove it. Its *plausibility* is the mass of
# those that allow it. They are the lower and upper probabilities of a credal set: all the ways to
# share each mass out within its set.

# %%
for name in suspects:
    print(f"{name:6} belief {both.belief(name)}, plausibility {both.plausibility(name)}")

# %% [markdown]
# ## When sources conflict
#
# Where two sets have nothing in common, Dempster's rule throws their mass away and rescales the
# rest. That can be nearly all of the mass. One doctor is 99% sure of meningitis, and another 99%
# sure of concussion. Each leaves 1% for a tumour.

# %%
doctors = gallery.zadeh().sources
print("conflict:", belief.conflict(*doctors))
for rule in ("dempster", "yager", "dubois_prade"):
    print(f"{rule:13}", ip.combine(doctors, rule=rule))

# %% [markdown]
# Dempster's rule is certain of what both think unlikely. It has done as it was told: each doctor
# ruled out the other's diagnosis *absolutely*. Yager's rule turns the conflict into ignorance, and
# Dubois and Prade's into "one of them is right". Or keep the rule and mend the inputs: *discount*
# each doctor, by allowing one chance in ten that the opinion is worthless.

# %%
doubted = [belief.discount(doctor, rate="1/10") for doctor in doctors]
ax = plot.intervals(ip.combine(doctors), label="as stated")
plot.intervals(ip.combine(doubted), ax=ax, label="discounted")
plot.show()

# %% [markdown]
# ## Exercises
#
# 1. By mistake, the first witness's statement is entered twice. What does Dempster's rule make of
#    the belief in {Peter, John}? Which assumption has failed?
# 2. A third witness, reliable with probability 1/2, accuses Mary. Find the conflict with the first
#    two, and the new belief in John's guilt.
#
# <details><summary>Answers</summary>
#
# 1. It rises from 4/5 to 24/25. The two sources are not independent.
# 2. The conflict is 2/5, and the belief falls to 2/5.
#
# </details>
