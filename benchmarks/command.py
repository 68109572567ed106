"""`impprob run` on each bundled problem, in a fresh process, beside the import of NumPy.

python benchmarks/command.py
"""

import compileall
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import best_times, heading, row

import impprob
from impprob.gallery import problem_text


def process(*arguments):
    return lambda: subprocess.run([sys.executable, *arguments], capture_output=True, check=False)


if __name__ == "__main__":
    compileall.compile_dir(Path(impprob.__file__).parent, quiet=1)  # as an installer does
    heading("numpy", "lark")
    with tempfile.TemporaryDirectory() as folder:
        files = {
            f"{x}.toml": problem_text(x)
            for x in ("football", "sure-loss", "prisoners", "decision", "gfbst", "binomial")
        }
        files["bounds.csv"] = "event,lower,upper\na,0.1,0.7\nb,0.2,0.4\nc,0.3,0.5\n"
        for name, text in files.items():
            (path := Path(folder, name)).write_text(text, encoding="utf-8")
            job = process("-m", "impprob", "run", path)
            assert job().returncode == (name == "sure-loss.toml")
            ours, theirs = best_times(job, process("-c", "import numpy"))
            row(name, ours, "`import numpy`", theirs, 0.333)
