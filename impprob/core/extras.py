"""Libraries that come with an extra."""

import importlib
from typing import Any


def require(module: str, extra: str) -> Any:
    """Import a module, or say what to install."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"this needs {module}; install impprob with its `{extra}` extra, as in"
            f' `pip install ".[{extra}]"` in a clone',
            name=error.name,
        ) from None
