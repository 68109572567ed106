"""``python -m impprob``."""

import sys

from impprob.cli import command

if __name__ == "__main__":
    sys.exit(command())
