import ast
import inspect
import runpy
from fractions import Fraction
from pathlib import Path

import pytest

import impprob as ip
from tests.oracles import load_cases

SCRIPT = Path(__file__).parent.parent / "examples" / "classroom.py"
TASKS = runpy.run_path(str(SCRIPT))["TASKS"]
CASES = load_cases("classroom")
RENAMED = {
    "hurwicz_half": "hurwicz",
    "interval_maximal": "interval_dominance",
    "E_admissible": "e_admissible",
}


def plain(value):
    """An answer in the notation of the reference file."""
    if isinstance(value, ip.MassFunction):
        return {"".join(event) or "empty": plain(mass) for event, mass in value.items()}
    if isinstance(value, ip.Event):
        labels = list(value)
        return "".join(labels) if isinstance(labels[0], str) else plain(labels)
    if isinstance(value, bool | ip.Verdict):
        return bool(value)
    if isinstance(value, str | int | Fraction | ip.threeway.Decision):
        return str(value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [
        plain(item) for item in (sorted(value) if isinstance(value, set | frozenset) else value)
    ]


def decisions(answer):
    chosen = {RENAMED.get(rule, rule): kept for rule, kept in answer.items()}
    bounds, at_points = chosen.pop("bounds"), chosen.pop("admissible_at_listed_points")
    return [bounds, chosen, at_points]


def expected(case):
    """The reference answer, in the order in which the task returns it."""
    answer = case["answer"]
    parts = [value for key, value in answer.items() if key not in ("why", "boundary_note")]
    match case["id"]:
        case "K01" | "K02" | "K03":
            return decisions(answer)
        case "K04" | "K05":
            return decisions(parts[0]) + parts[1:]
        case "K09":
            return [bool(answer["credal_set"]), *parts[1:]]
        case "K11":  # intervals that incur a sure loss are refused, so any answer shows the first
            assert answer["avoids_sure_loss"]
            return parts[1:]
    return parts


@pytest.mark.parametrize(
    ("task", "case"), list(zip(TASKS, CASES, strict=True)), ids=[case["id"] for case in CASES]
)
def test_a_task_gives_the_reference_answer(task, case):
    assert plain(task()) == plain(expected(case))


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.__name__)
def test_a_task_stands_alone_in_ten_lines_with_its_import(task):
    source = inspect.getsource(task)
    _docstring, *body = ast.parse(source).body[0].body
    lines = ["import impprob as ip", *source.splitlines()[body[0].lineno - 1 :]]
    assert len(lines) <= 10
    assert max(map(len, lines)) <= 100
    assert len({statement.lineno for statement in body}) == len(body)
    alone = {"ip": ip}
    exec(source, alone)
    assert plain(alone[task.__name__]()) == plain(task())
