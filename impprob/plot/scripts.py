"""For scripts that draw where they can, and run anywhere."""

import warnings
from importlib.util import find_spec

from impprob.core.extras import require


def is_available() -> bool:
    """Whether the ``plot`` extra is installed."""
    return all(find_spec(module) for module in ("matplotlib", "mpltern"))


def show() -> None:
    """Show pyplot's figures if there is a screen or a notebook, and then close them."""
    pyplot = require("matplotlib.pyplot", "plot")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is non-interactive")
        pyplot.show()
    pyplot.close("all")
