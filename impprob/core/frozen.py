"""Objects whose attributes are set once."""

from typing import Any

from impprob.core.errors import InputTypeError


class Frozen:
    """Refuses to rebind or delete an attribute."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__dict__ or hasattr(type(self), name):
            raise self._refusal(name)
        self.__dict__[name] = value

    def __delattr__(self, name: str) -> None:
        raise self._refusal(name)

    def _refusal(self, name: str) -> Exception:
        kind = type(self).__name__
        return _FrozenError(f"cannot change {name!r}: a {kind} is immutable, so build a new one")


class _FrozenError(InputTypeError, AttributeError):
    pass


class ByContent(Frozen):
    """Equal to another of its class with the same content."""

    def _content(self) -> Any:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ByContent) or type(other) is not type(self):
            return NotImplemented
        return self is other or bool(self._content() == other._content())

    def __hash__(self) -> int:
        return hash(self._content())
