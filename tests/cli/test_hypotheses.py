import json

import pytest

import impprob as ip
from impprob.gallery import problem_text
from impprob.io import parse_problem
from impprob.report import solve


def answer(text):
    return json.loads(solve(parse_problem(text)).json())


def test_a_posterior_and_a_level():
    found = answer(problem_text("gfbst"))
    assert [row["decision"] for row in found["hypotheses"]] == ["accept", "agnostic", "reject"]
    assert (found["region"], found["hypotheses"][2]["e_value"]) == (["5", "6", "7"], "7/32")


@pytest.mark.parametrize(("ties", "region"), [("agnostic", ["1", "2"]), ("decide", ["1"])])
@pytest.mark.parametrize(
    "masses", ["{1 = 0.75, 2 = 0.25}", "{2 = 0.25, 1 = 0.75}\noutcomes = [1, 2]"]
)
def test_the_gfbst_loss(masses, ties, region):
    found = answer(f"posterior = {masses}\nties = '{ties}'\nloss = {{b = 7, v = 1, c = 1}}")
    assert (found["threshold"], found["region"]) == ("1/4", region)


def test_a_constant_loss_and_its_incoherence():
    found = answer(problem_text("loss"))
    assert (found["reject_below"], found["accept_above"]) == ("3/10", "7/10")
    assert found["violation"]["hypotheses"][-1] == ["allergy"]


def test_a_few_decisions():
    clash = answer(problem_text("reported"))["clash"]
    assert [row["decision"] for row in clash] == ["accept", "reject", "agnostic"]
    listed = "outcomes = [1, 2, 3]\n[decisions]\naccept = ['{1, 2}']\nAgnostic = ['1']"
    assert answer(listed)["region"] == ["1", "2"]


def test_a_table_of_all_decisions_gets_each_axiom():
    found = answer("outcomes = [1, 2]\n[decisions]\nreject = ['{}', '1', '2']\n'{1, 2}' = 'accept'")
    broken = {axiom for axiom, verdict in found["axioms"].items() if not verdict["holds"]}
    assert broken == {"invertibility", "union consonance"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("posterior = [0.5, 0.5]", "'outcomes' is missing"),
        ("posteriors = {a = 1}", "did you mean 'posterior'"),
        ("[posterior]\na = 0.95\nalpha = 0.05", "belongs above"),
        ("posterior = {a = 1}\nalpha = 0.1\nloss = {b = 3, v = 1, c = 1}", "either alpha or"),
        ("posterior = {a = 1}\nloss = {b = 3, v = 1}", "'c' is missing"),
        ("posterior = {a = 1}\nreference = [0]", "zero, although"),
        ("outcomes = ['a']\ndecisions = {a = 'yes'}", "is no decision"),
    ],
)
def test_bad_files(text, message):
    with pytest.raises(ip.InputError, match=message):
        answer(text)
