"""Run the entries and print their standings. The exit status is 1 if any entry fails."""

import argparse

from theory import table
from theory.entries import sources


def main() -> int:
    known = sources()
    parser = argparse.ArgumentParser(prog="python -m theory", description=__doc__)
    parser.add_argument("source", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--deep", action="store_true", help="try larger frames and more cases")
    parser.add_argument("--markdown", action="store_true", help="print Markdown tables")
    asked = parser.parse_args()
    if unknown := set(asked.source) - set(known):
        parser.error(f"there is no source {min(unknown)!r}; choose from {', '.join(known)}")
    render, has_failed = table.markdown if asked.markdown else table.plain, False
    for name in asked.source or known:
        outcomes = [entry.run(asked.deep) for entry in known[name].entries]
        print(*render(known[name], outcomes), sep="\n", flush=True)
        has_failed |= any(outcome.faults for outcome in outcomes)
    return int(has_failed)


if __name__ == "__main__":
    raise SystemExit(main())
