"""The examples of Joyce's essay, each in a fresh process, beside the import of SymPy.

    python benchmarks/committees.py

"Answers" is the time of the example's own lines once the libraries are loaded.
"""

import contextlib
import io
import subprocess
import sys
from pathlib import Path

from measuring import best_times, heading, row

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("joyce_*.py"))


# The figures are left out.
SCRIPT = "import runpy, sys; sys.modules['matplotlib'] = None; runpy.run_path(sys.argv[1])"


def process(*arguments):
    return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def answers(script):
    import runpy

    with contextlib.redirect_stdout(io.StringIO()):
        runpy.run_path(str(script))


if __name__ == "__main__":
    sys.modules["matplotlib"] = None
    heading("sympy", "python-flint")
    for script in EXAMPLES:
        whole, own, theirs = best_times(
            process("-c", SCRIPT, script),
            lambda script=script: answers(script),
            process("-c", "import sympy"),
        )
        row(f"three examples of `{script.name}`, answers", own, "import sympy", theirs, 1)
        row("the same, as a whole process", whole, "import sympy", theirs)
