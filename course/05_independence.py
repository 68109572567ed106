# %% [markdown]
# # 5. Independence
#
# **Two pumps each work with a probability from 3/5 to 4/5. How likely is it that both work, or
# that they do the same?**
#
# For single pmfs, "independent" has one meaning: multiply. For sets it splits into several, from
# the weakest assumption to the strongest.
#
# | kind | it assumes |
# |---|---|
# | `"unknown"` | nothing but the two ranges |
# | `"irrelevance"` | seeing the first pump leaves your bounds for the second as they were |
# | `"independence"` | that, and the same the other way round |
# | `"strong"` | each pump has one true chance in its range, and the chances multiply |

# %%
import impprob as ip
from impprob import P, plot

pump = ip.CredalSet(["works", "fails"], P("works").between("3/5", "4/5"))
kinds = ["unknown", "irrelevance", "independence", "strong"]
joints = {kind: ip.product(kind, first=pump, second=pump) for kind in kinds}

pairs = joints["strong"].frame
first, second = pairs.where(first="works"), pairs.where(second="works")
events = {"both work": first & second, "they do the same": (first & second) | (~first & ~second)}
ax = None
for kind, joint in joints.items():
    ax = plot.intervals(joint, events, ax=ax, label=kind)
plot.show()

# %% [markdown]
# With unknown dependence the pumps may fail together or in turn, and the bounds are wide. For "both
# work" the other three kinds agree: the bounds multiply. For "they do the same" they need not.
#
# Why not? Under irrelevance the second pump's chance must stay in its range whatever the first
# does, but it may sit at a *different place* in that range in each case. Look at the pmf that makes
# agreement least likely.

# %%
worst = joints["irrelevance"].explain(events["they do the same"]).pmf
print("the second works, if the first works:", worst.lower(second, given=first))
print("the second works, if the first fails:", worst.lower(second, given=~first))

# %% [markdown]
# ## Irrelevance goes one way
#
# For a single pmf, if one event tells you nothing about another, the reverse holds too. For sets it
# does not. Here is what the second pump tells you about the first.

# %%
for kind, joint in joints.items():
    low, high = joint.bounds(first, given=second)
    print(f"{kind:13} from {low} to {high}")

# %% [markdown]
# Choose the kind by what you know. Pumps from two factories, on two power lines, may be strongly
# independent. If you only know of no link between them, that is a weaker claim.
#
# ## Exercises
#
# 1. The plant runs if at least one pump works. Find the lower probability of that under unknown
#    dependence, and under strong independence.
# 2. Give both pumps the single chance 7/10. Which of the four kinds still differs from the others?
#
# <details><summary>Answers</summary>
#
# 1. 3/5 and 21/25. With unknown dependence, the second pump may add nothing.
# 2. Only `"unknown"`, under which both work with a probability from 2/5 to 7/10.
#
# </details>
