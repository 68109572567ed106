"""Game Show, the two urns and the three-sided die of Joyce's essay."""

from fractions import Fraction

import impprob as ip
from impprob import P, committee, plot

print("Game Show")
balls = ip.Frame.product(host=[0, 500, 1000], you=[0, 500, 1000])
acts = {"stand": ip.Gamble(balls, lambda drawn: drawn[0] + 500), "draw": ip.Gamble(balls, sum)}
ignorant = ip.Committee(balls)
print(" ", {name: ignorant.range(act) for name, act in acts.items()})
print("  undominated:", sorted(committee.maximal(ignorant, acts)))

print("Two urns: heads, given a black ball")
frame = ip.Frame.product(n=range(1, 6), side=["heads", "tails"], ball=["black", "grey"])
heads, black = frame.where(side="heads"), frame.where(ball="black")
urns = ip.Committee(
    frame,
    [
        P(black, given=frame.where(n=n, side=side)) == Fraction(n - fewer, 5)
        for n in range(1, 6)
        for fewer, side in enumerate(["heads", "tails"])
    ],
)
biased = urns.restrict([P(heads, given=frame.where(n=n)) > "1/2" for n in range(1, 6)])
print("  biased whatever the urns hold:", biased.range(heads, given=black))
print("  biased on the whole:", urns.restrict(P(heads) > "1/2").range(heads, given=black))
print("  by discarding members:", biased.discard_doubters(black).range(heads))

for title, said in (
    ("as printed", [P("Z") >= "1/2"]),
    ("repaired", [P("X") <= "1/2", P("Y") <= "1/2"]),
):
    print("Three-sided die,", title)
    wide = ip.Committee(["X", "Y", "Z"], said)
    narrow = wide.restrict(P("X") == P("Y"))
    print("  same ranges for events?", committee.same_probability_ranges(wide, narrow))
    print("  and for gambles?", committee.same_expectation_ranges(wide, narrow))

if plot.is_available():
    ax = plot.triangle(ip.CredalSet(["X", "Y", "Z"], said), label="wide")
    plot.triangle(ip.CredalSet(["X", "Y", "Z"], [*said, P("X") == P("Y")]), ax=ax, label="narrow")
    plot.show()
