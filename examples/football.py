"""Three judgements on a match: their bounds, the proof of one, and a fourth that loses."""

import impprob as ip
from impprob import P, plot

match = ip.Frame(["win", "draw", "loss"])
judgements = [P("win") <= "1/2", P("win") >= P("draw"), P("draw") >= P("loss")]
said = ip.Assessment(match, judgements)
print("Coherent?", said.is_coherent())

beliefs = said.natural_extension()
print("Vertices:", *beliefs.vertices(), sep="\n  ")
print(beliefs.explain([2, 0, -3]))
print("As a possibility contour:", ip.outer_consonant(beliefs))

rash = ip.Assessment(match, [*judgements, P("loss") >= 0.4])
print("With a fourth judgement, no sure loss?", rash.avoids_sure_loss())

if plot.is_available():
    plot.triangle(said)
    plot.triangle(rash)
    ax = plot.triangle(beliefs, label="beliefs")
    plot.triangle(ip.outer_consonant(beliefs), ax=ax, label="possibility")
    plot.show()
