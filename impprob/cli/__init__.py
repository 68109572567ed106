"""The ``impprob`` command."""

from impprob.cli.commands import main

__all__ = ["main"]
