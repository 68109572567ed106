"""Check that each vertex in one of Quaeghebeur's files (UAI 2010) is a coherent lower probability.

python benchmarks/extreme_points.py pset4.ine pset4.ext
"""

import re
import sys
from pathlib import Path

import impprob as ip

header, table = (Path(name).read_text() for name in sys.argv[1:])
indicators = re.findall(r"\(([01, ]+)\)", header)
events = [frozenset(i for i, bit in enumerate(one.split(",")) if int(bit)) for one in indicators]
frame = ip.Frame(sorted(frozenset().union(*events)))
rows = [
    line.split()[1:] for line in table.split("begin")[1].split("end")[0].strip().splitlines()[1:]
]
statements = [ip.LowerProbability(frame, dict(zip(events, row, strict=True))) for row in rows]
for check in (ip.LowerProbability.is_coherent, ip.is_k_monotone, ip.is_belief_function):
    verdicts = [check(said) for said in statements]
    assert all(verdict.verify() for verdict in verdicts)
    print(f"{check.__name__}: {sum(map(bool, verdicts))} of {len(statements)}")
