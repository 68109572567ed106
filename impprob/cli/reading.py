"""The options of every command that reads a file."""

import argparse
from typing import Any


def add_to(parser: argparse.ArgumentParser) -> None:
    """Add them to a command's parser."""
    parser.add_argument(
        "--outcomes",
        metavar="A,B,...",
        type=lambda text: text.split(","),
        help="all outcomes of a table or a cdd file",
    )
    parser.add_argument("--sheet", help="the sheet of a workbook")
    parser.add_argument("--encoding", help="of text that is not Unicode, such as cp1251")


def chosen(options: argparse.Namespace) -> dict[str, Any]:
    """Their values, as keywords of `io.load` and `io.read_problem`."""
    return {name: getattr(options, name) for name in ("outcomes", "sheet", "encoding")}
