"""The command `impprob convert`."""

import argparse
import os
from typing import Any

from impprob.cli import reading
from impprob.core.errors import InputError, NotRepresentableError, naming

_TYPES = {
    "credal-set": "CredalSet",
    "pmf": "Pmf",
    "masses": "MassFunction",
    "possibility": "Possibility",
    "intervals": "ProbabilityIntervals",
    "p-box": "PBox",
    "lower": "LowerProbability",
    "upper": "UpperProbability",
}


def add_to(commands: Any) -> None:
    """Add its parser."""
    parser = commands.add_parser(
        "convert",
        help="write a model or a table in another format",
        epilog="Formats: json, csv, tsv, xlsx, ine, ext, evidencelib-json, evidencelib-csv.",
    )
    parser.add_argument("source", metavar="IN", help="a saved model, a table or a cdd file")
    parser.add_argument("target", metavar="OUT", help="the new file; its suffix sets the format")
    parser.add_argument("--to", metavar="FORMAT", help="the format, if the suffix does not say")
    parser.add_argument(
        "--as", dest="kind", choices=_TYPES, help="write the same set of pmfs as this kind of model"
    )
    reading.add_to(parser)
    parser.add_argument("--force", action="store_true", help="replace OUT if it exists")
    parser.set_defaults(command=_convert)


def _convert(options: argparse.Namespace) -> tuple[str, int]:
    import impprob
    from impprob import io
    from impprob.core.display import listing

    if os.path.lexists(options.target) and not options.force:
        raise InputError(f"{options.target} exists; choose another name, or add --force")
    item = io.load(options.source, **reading.chosen(options))
    is_beliefs = isinstance(item, impprob.Model | impprob.Statement)
    if options.kind:
        with naming(f"--as {options.kind}"):
            if not is_beliefs:
                raise InputError(f"{options.source} holds no model or statement")
            item = impprob.convert(item, getattr(impprob, _TYPES[options.kind]))
    try:
        io.save(item, options.target, options.to)
    except NotRepresentableError as error:
        hint = " (--as changes the kind of model)" if is_beliefs and not options.kind else ""
        raise InputError(f"{error}{hint}") from None
    what = listing(list(item)) if isinstance(item, dict) else type(item).__name__
    where = f" on {item.frame}" if hasattr(item, "frame") else ""
    return f"Wrote {options.target}: {what}{where}.", 0
