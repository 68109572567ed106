"""``python -m impprob``."""

import sys

from impprob.cli import main

if __name__ == "__main__":
    sys.exit(main())
