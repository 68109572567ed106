"""The list of the examples."""

from impprob.core.errors import check_choice
from impprob.gallery import classics, counterexamples
from impprob.gallery.entry import BUILDERS, Example

_KINDS = {"classic": classics, "counterexample": counterexamples}


def names(kind: str | None = None) -> list[str]:
    """The names of the examples, or of those of the kind ``"classic"`` or ``"counterexample"``."""
    if kind is not None:
        check_choice(kind, _KINDS, "kind of example")
    return sorted(name for name in BUILDERS if kind is None or hasattr(_KINDS[kind], name))


def load(name: str) -> Example:
    """The example of this name.

    >>> load("ellsberg").model.bounds("black")
    (Fraction(0, 1), Fraction(2, 3))
    """
    check_choice(name, names(), "example")
    return BUILDERS[name]()
