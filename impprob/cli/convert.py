"""The command `impprob convert`."""

from typing import Any


def add_to(commands: Any) -> None:
    """Add its parser."""
