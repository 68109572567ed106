"""The coins of Joyce's essay: black and grey coins, Complementarity, and Coin Game."""

from sympy import symbols

import impprob as ip
from impprob import P, committee, plot

print("Black and grey coins")
uniform = committee.BetaMixture()
print("  uniform prior, fewer than 17 black in 100:", uniform.probability(range(17), 100))
print("  black again after one black:", uniform.update(1, 1).mean)
print("  all Beta priors, after 500 in 1000:", committee.beta_committee(500, 1000).range("success"))
weak = committee.beta_committee(500, 1000, strength=2)
print("  those of strength up to 2:", weak.range("success"))
stubborn = committee.BetaMixture([("49/89", 100_000, 900_000), ("40/89", 990_000, 10_000)])
print(f"  sharpening fails: {stubborn.mean} becomes {float(stubborn.update(500, 1000).mean):.4f}")

frame = ip.Frame.product(colour=["black", "grey"], side=["heads", "tails"])
black, heads = frame.where(colour="black"), frame.where(side="heads")
b, h = symbols("b h")


def tosses(heads_if_black, heads_if_grey, *where):
    masses = [
        b * heads_if_black,
        b * (1 - heads_if_black),
        (1 - b) * heads_if_grey,
        (1 - b) * (1 - heads_if_grey),
    ]
    return ip.Committee.from_family(frame, masses, [b > 0, b < 1, *where])


print("Complementarity")
you, me = tosses(h, h, h > 0, h < 1), tosses(h, 1 - h, h > 0, h < 1)
print("  same expectations?", committee.same_expectation_ranges(you, me))
print("  same beliefs?", committee.same_members(you, me))
for name, one in (("you", you), ("me", me)):
    print(f"  independence, for {name}:", one.vote(committee.independent(heads, black)).status)

print("Coin Game")
game, same = tosses(ip.exact("1/2"), ip.exact("1/2")), (heads & black) | (~heads & ~black)
print("  dilation?", committee.dilates(game, heads, [same, ~same]))
print(
    "  member by member:", game.formula(heads, given=same), "and", game.formula(heads, given=~same)
)
print("  their sum:", game.range(P(heads, given=same) + P(heads, given=~same)))

if plot.is_available():
    fair = [P(heads, given=black) == "1/2", P(heads, given=~black) == "1/2"]
    plot.dilation(ip.Assessment(frame, fair), heads, [same, ~same]).set_title("Heads in Coin Game")
    plot.show()
