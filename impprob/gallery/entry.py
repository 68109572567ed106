"""An entry of the gallery."""

import inspect
from collections.abc import Callable
from typing import Any

from impprob.core.frozen import Frozen


class Example(Frozen):
    """A ``name``, a ``summary`` of what it shows, a ``source``, and ``objects`` by name.

    Each object is an attribute too.
    """

    def __init__(self, name: str, summary: str, source: str, objects: dict[str, Any]) -> None:
        self.name, self.summary, self.source, self.objects = name, summary, source, objects

    def __getattr__(self, name: str) -> Any:
        objects = self.__dict__.get("objects", {})
        if name not in objects:
            raise AttributeError(f"the example has no {name!r}; it has {', '.join(objects)}")
        return objects[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.objects]

    def __str__(self) -> str:
        listed = (f"  {name} = {value!r}" for name, value in self.objects.items())
        return "\n".join([f"{self.name}: {self.summary}", f"Source: {self.source}", *listed])

    def __repr__(self) -> str:
        return f"Example({self.name}: {', '.join(self.objects)})"


Builder = Callable[[], Example]
BUILDERS: dict[str, Builder] = {}


def entry(source: str) -> Callable[[Callable[[], dict[str, Any]]], Builder]:
    """List a function that returns the objects of an example. Its docstring is the summary."""

    def register(objects: Callable[[], dict[str, Any]]) -> Builder:
        name, summary = objects.__name__, inspect.getdoc(objects) or ""

        def build() -> Example:
            return Example(name, " ".join(summary.split()), source, objects())

        build.__name__, build.__qualname__, build.__module__ = name, name, objects.__module__
        build.__doc__ = f"{summary}\n\nSource: {source}"
        BUILDERS[name] = build
        return build

    return register


def second_hand(*works: str) -> str:
    """A citation of works that are known here only through others."""
    return f"{'; '.join(works)} (cited second-hand)."
