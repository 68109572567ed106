"""The ``impprob`` command."""

from impprob.cli.commands import command, main

__all__ = ["command", "main"]
