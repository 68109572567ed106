"""Tables that could mean two things."""

from fractions import Fraction

import openpyxl
import pytest

import impprob as ip
from impprob import io

ROWS = "event,lower,upper\nwin,.2,.5\ndraw,.1,.3\nloss,,\n1,,\n2,,\n"


@pytest.mark.parametrize(
    "event",
    [
        "(win or draw)",
        '"win, draw, or loss"',
        "either win or draw",
        "¬win",
        "~win",
        "win^c",
        "win given not loss",
        ">=2",
        "1-2",
        "2 or more",
    ],
)
def test_an_event_in_words_is_no_new_outcome(event):
    with pytest.raises(ip.InputError, match="line 7"):
        io.loads(f"{ROWS}{event},.6,\n", "csv")


def test_footnotes_and_numbered_remarks():
    with pytest.raises(ip.InputError, match="remark"):
        io.loads(f"{ROWS}Estimates by Anna,,\n", "csv")
    with pytest.raises(ip.InputError, match="may be an outcome"):
        io.loads("gamble,a,b,id,lower\nx,1,2,7,3\n", "csv")


def test_odd_labels_are_kept():
    assert io.loads("event,lower\n2024/25,.2\nA,.1\nA-,.1\n", "csv").frame.labels == (
        "2024/25",
        "A",
        "A-",
    )
    labels = ["id", "a", "a and a", "more", Fraction(2023, 24), "2023/24"]
    for model in (
        ip.Vacuous(labels).credal_set(),
        ip.MassFunction(labels, dict.fromkeys(labels, "1/6")),
    ):
        assert io.loads(io.dumps(model, "csv"), "csv") == model


def test_a_merged_condition(tmp_path):
    book = openpyxl.Workbook()
    for row in (["event", "given", "lower"], ["a", "a,b", 0.1], ["b", None, 0.2], ["c"]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "merged.xlsx")
    with pytest.raises(ip.InputError, match="B2:B3"):
        io.load(tmp_path / "merged.xlsx")
