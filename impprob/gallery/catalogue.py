"""The list of the examples."""

from impprob.core.errors import InputError
from impprob.gallery import classics, counterexamples
from impprob.gallery.entry import BUILDERS, Example

_KINDS = {"classic": classics, "counterexample": counterexamples}


def names(kind: str | None = None) -> list[str]:
    """The names of the examples, or of those of the kind ``"classic"`` or ``"counterexample"``."""
    if kind not in (None, *_KINDS):
        raise InputError(f"{kind!r} is no kind of example; use one of {', '.join(_KINDS)}")
    return sorted(name for name in BUILDERS if kind is None or hasattr(_KINDS[kind], name))


def load(name: str) -> Example:
    """The example of this name.

    >>> load("ellsberg").model.bounds("black")
    (Fraction(0, 1), Fraction(2, 3))
    """
    if name not in names():
        raise InputError(f"there is no example {name!r}; choose from {', '.join(names())}")
    return BUILDERS[name]()
