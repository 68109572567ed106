"""Reading back what is on an axes."""

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

import impprob as ip
from impprob import P

MATCH = ip.Frame(["win", "draw", "loss"])
JUDGEMENTS = [P("win") <= "1/2", P("win") >= P("draw"), P("draw") >= P("loss")]
SAID = ip.Assessment(MATCH, JUDGEMENTS)


def new(size=(7, 4.2)):
    figure = Figure(figsize=size)
    FigureCanvasAgg(figure)
    return figure.subplots()


def parts(ax, gid):
    return ax.findobj(lambda artist: artist.get_gid() == gid)


def texts(ax):
    return [x.get_text() for x in ax.findobj(Text) if x.get_text()]


def legend(ax):
    return [x.get_text() for x in ax.get_legend().get_texts()]


def rows(ax):
    return [x.get_text() for x in ax.get_yticklabels()]
