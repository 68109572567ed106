"""A claim with the kinds of its arguments, and one call of it."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from impprob.core.errors import ImpossibleConditionError, InputError, InputTypeError
from impprob.core.frame import Frame
from impprob.verify import classes, kinds, logic
from impprob.verify.codes import Code, Kind
from impprob.verify.symbols import Formula, MisuseError

_KINDS: dict[str, Kind] = {
    "event": kinds.Events(),
    "gamble": kinds.Gambles(),
    "partition": kinds.Partitions(),
    "number": kinds.Numbers(),
    "count": kinds.Counts(),
    "frame": kinds.Frames(),
    "test": kinds.Tests(),
    "table": kinds.Tables(),
    "matrix": kinds.Matrices(),
}
_BY_TYPE = {
    "Event": "event",
    "Gamble": "gamble",
    "Fraction": "number",
    "float": "number",
    "int": "count",
    "Frame": "frame",
    "FiniteModel": "table",
    "TabulatedTest": "test",
    "Pmf": "pmf",
    "CredalSet": "coherent",
    "MassFunction": "belief",
    "Possibility": "possibility",
    "Capacity": "monotone",
    "Model": "model",
}
_BY_NAME = {
    r"(model|other|m)_?\d*": "model",
    r"[fgh]\d*|(gamble|act|option)_?\w*": "gamble",
    r"alpha|epsilon|level|weight": "number",
    r"partition": "partition",
    r"frame": "frame",
}


class Claim:
    """A kind comes from ``arguments``, an annotation or the name; else a model, then events."""

    def __init__(
        self, function: Callable[..., Any], over: str, arguments: Mapping[str, Any] | None
    ) -> None:
        if not callable(function):
            raise InputTypeError(
                f"a claim is a function of a model and events, not {function!r:.60}"
            )
        self.function, self.over, stated = function, over, dict(arguments or {})
        classes.require_class(over)
        found = [
            one
            for one in inspect.signature(function).parameters.values()
            if one.name in stated
            or (one.default is one.empty and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD))
        ]
        self.names = [one.name for one in found]
        if not found or stated.keys() - set(self.names):
            raise InputError(
                f"the claim needs named arguments, and all of {list(stated)} among them"
            )
        self.kinds = [
            self._kind(stated[one.name] if one.name in stated else _guessed(one, one is found[0]))
            for one in found
        ]

    def _kind(self, said: Any) -> Kind:
        if not isinstance(said, str) and hasattr(said, "__len__") and len(said):
            return kinds.Choices(list(said))
        if found := isinstance(said, str) and (
            _KINDS.get(said) or classes.read_class(self.over if said == "model" else said)
        ):
            return found
        raise InputError(
            f"{said!r:.40} is no kind; give a class, a list, or one of {', '.join(_KINDS)}"
        )

    def built(self, frame: Frame, codes: Sequence[Code]) -> list[Any]:
        return [kind.build(frame, code) for kind, code in zip(self.kinds, codes, strict=True)]

    def call(self, values: Sequence[Any], describe: Callable[[], str]) -> Formula:
        """Its truth, given what it assumes. ``describe`` names the arguments for an error."""
        try:
            return logic.evaluated(
                partial(self.function, **dict(zip(self.names, values, strict=True)))
            )
        except Exception as error:
            if isinstance(error, MisuseError):
                raise
            is_undefined = isinstance(error, ImpossibleConditionError | ZeroDivisionError)
            remedy = "verify.assume(model.upper(b) > 0)" if is_undefined else "verify.assume(...)"
            raise InputError(
                f"the claim raised {type(error).__name__}: {error}\nIt must return a truth value."
                f" To leave out such arguments, start it with a line like {remedy}; to change their"
                f" kinds, give arguments={{name: kind}}; for more outcomes, min_size=. {describe()}"
            ) from error

    def source(self, frame: Frame, values: Sequence[Any]) -> str:
        """A program that rebuilds the arguments."""
        lines = ["import impprob as ip", "", f"frame = ip.Frame({list(frame)})"]
        for name, kind, value in zip(self.names, self.kinds, values, strict=True):
            lines.append(f"{name} = {kind.source(value)}")
        if any("Fraction(" in line for line in lines):
            lines.insert(0, "from fractions import Fraction")
        return "\n".join(line for line in lines if line != "frame = frame")

    def on(self, frame: Frame, values: Sequence[Any]) -> Formula:
        """`call` on real objects."""
        return self.call(values, lambda: f"They were:\n{self.source(frame, values)}")


def _guessed(parameter: inspect.Parameter, is_first: bool) -> str:
    annotation = parameter.annotation
    name = annotation if isinstance(annotation, str) else getattr(annotation, "__name__", "")
    if (name := name.strip("'\"").rpartition(".")[2]) in _BY_TYPE:
        return _BY_TYPE[name]
    if name in _KINDS or classes.read_class(name):
        return name
    if is_first:
        return "frame" if parameter.name == "frame" else "model"
    found = (kind for pattern, kind in _BY_NAME.items() if re.fullmatch(pattern, parameter.name))
    return next(found, "event")
