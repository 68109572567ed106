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
