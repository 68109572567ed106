"""Values that were computed apart from this library."""

from fractions import Fraction as F

import pytest

import impprob as ip
from impprob import E, P
from tests.oracles import fractions, load_cases


def build(model):
    frame = ip.Frame(range(model["n"]))
    if "pmfs" in model:
        return ip.CredalSet.from_vertices(frame, model["pmfs"])
    judgements = []
    for one in model["assessments"]:
        quantity = E(one["gamble"], given=set(one["given"]) if "given" in one else None)
        judgements += [quantity >= one["lower"]] if "lower" in one else []
        judgements += [quantity <= one["upper"]] if "upper" in one else []
    return ip.Assessment(frame, judgements)


def corners(model):
    model = model.natural_extension() if isinstance(model, ip.Statement) else model
    return [vertex.values for vertex in model.vertices()]


def bounds(model, query):
    if "given" in query:
        model = ip.condition(model, set(query["given"]), rule=query.get("rule", "natural"))
    return [str(value) for value in model.bounds(query["gamble"])]


def verified(verdict):
    assert verdict.verify()
    return verdict


def decide(model, query):
    choice = getattr(ip.decision, query["op"])(model, query["options"])
    assert all(choice.why(option).verify() for option in range(len(query["options"])))
    return sorted(choice)


CRITERIA = ("maximal", "gamma_maximin", "gamma_maximax", "interval_dominance", "e_admissible")
ANSWERS = {
    **dict.fromkeys(CRITERIA, decide),
    "mobius_by_bitmask": lambda model, _: list(map(str, ip.mobius(model).values())),
    "two_monotone": lambda model, _: verified(ip.is_k_monotone(model, 2)),
    "bounds": bounds,
    "vertices": lambda model, _: [list(map(str, vertex)) for vertex in corners(model)],
    "coherent": lambda model, _: verified(model.is_coherent()),
    "avoids_sure_loss": lambda model, _: verified(model.avoids_sure_loss()),
    "avoids_partial_loss": lambda model, _: verified(model.avoids_partial_loss()),
}


@pytest.mark.parametrize(
    ("model", "query"),
    [
        pytest.param(case["model"], query, id=f"{case['id']}-{query['op']}")
        for case in load_cases("credal")
        for query in case["queries"]
    ],
)
def test_credal_cases(model, query):
    assert ANSWERS[query["op"]](build(model), query) == query["expected"]


def test_football():
    match = ip.Frame(["win", "draw", "loss"])
    said = ip.Assessment(match, [P("win") <= "1/2", P("win") >= P("draw"), P("draw") >= P("loss")])
    assert said.is_coherent()
    expected = [["1/3", "1/3", "1/3"], ["1/2", "1/4", "1/4"], ["1/2", "1/2", "0"]]
    assert corners(said) == list(map(fractions, expected))
    assert said.bounds([3, 1, 0]) == (F(4, 3), 2)
    assert said.bounds("win", given={"win", "draw"}) == (F(1, 2), F(2, 3))


def test_the_bets_of_a_sure_loss():
    said = ip.Assessment(range(4), [E([1, 2, 3, 0]) >= "5/2", E([3, 2, 1, 0]) >= "5/2"])
    loss = said.avoids_sure_loss().witness
    assert (loss.stakes, loss.payoffs.values) == ((1, 1), (-1, -1, -1, -5))
    first = loss.bets[0]
    assert (first.action, first.price) == ("buy", F(5, 2))
    assert first.payoffs.values == fractions(["-3/2", "-1/2", "1/2", "-5/2"])


def test_interval_correction():
    lows, highs = ["1/10", "1/5", "3/10"], ["7/10", "2/5", "1/2"]
    said = ip.Assessment(range(3), [P(x).between(lows[x], highs[x]) for x in range(3)])
    loose = said.is_coherent().witness
    assert (loose.index, loose.stated, loose.implied) == (1, F(7, 10), F(1, 2))
    assert str(said.corrected().judgements[1]) == "P(0) <= 1/2"


class TestFaultsReportedAgainstOtherTools:
    def test_tiny_intervals_keep_their_vertices(self):
        said = ip.Assessment(["a", "b", "c"], [P(x).between(1e-6, 2e-6) for x in "ab"])
        small = [F(1, 10**6), F(2, 10**6)]
        assert corners(said) == [(a, b, 1 - a - b) for a in small for b in small]

    def test_a_loss_of_1e_8(self):
        said = ip.LowerProbability(["a", "b"], {"a": "1/2", "b": F(1, 2) + F(1, 10**8)})
        assert verified(said.avoids_sure_loss()).witness.amount == F(1, 10**8)

    @pytest.mark.parametrize("k", [1e-12, 1, 1e12])
    def test_scale_does_not_matter(self, k):
        assert corners(ip.Assessment(range(2), [E([k, -k]) >= 0])) == [(F(1, 2), F(1, 2)), (1, 0)]

    def test_typed_floats_and_their_binary_values(self):
        assert corners(ip.LowerProbability(range(2), {0: 0.1, 1: 0.9})) == [(F(1, 10), F(9, 10))]
        binary = ip.LowerProbability(range(2), {0: F(0.1), 1: F(0.9)})
        assert binary.avoids_sure_loss().witness.amount == F(1, 36028797018963968)

    def test_complete_ignorance(self):
        assert corners(ip.Assessment(range(2), [])) == [(0, 1), (1, 0)]

    def test_a_condition_of_lower_probability_zero(self):
        model = ip.CredalSet.from_vertices(["a", "b", "c"], [[1, 0, 0], [0, 0.5, 0.5]])
        assert model.bounds("b", given={"b", "c"}) == (F(1, 2), F(1, 2))
        assert ip.condition(model, {"b", "c"}, rule="natural").bounds("b") == (0, 1)

    def test_implicit_constraints(self):
        assert corners(ip.Assessment(["a", "b"], [P("a") == 0])) == [(0, 1)]

    def test_bounds_of_a_hull_on_four_outcomes(self):
        rows = [["1/2", "1/4", "1/8", "1/8"], ["1/4"] * 4, ["1/8", "1/2", "1/4", "1/8"]]
        model = ip.CredalSet.from_vertices(range(4), rows)
        expected = [["1/8", "1/2"], ["1/4", "1/2"], ["1/8", "1/4"], ["1/8", "1/4"]]
        assert [model.bounds(x) for x in range(4)] == list(map(fractions, expected))

    def test_an_inner_point_is_no_vertex(self):
        halves = [(0, F(1, 2), F(1, 2)), (F(1, 2), 0, F(1, 2)), (F(1, 2), F(1, 2), 0)]
        assert corners(ip.CredalSet.from_vertices(range(3), [*halves, [1 / 3] * 3])) == halves

    def test_an_impossible_precise_prevision(self):
        loss = verified(ip.Assessment(range(2), [E([1, 2]) == 0]).avoids_sure_loss()).witness
        assert (loss.amount, loss.stakes, loss.bets[0].action) == (1, (-1,), "sell")

    def test_distribution_function_from_a_mean(self):
        said = ip.Assessment(range(4), [E([0, 1, 2, 3]) == 1])
        found = [said.bounds(said.frame.between(0, x)) for x in range(3)]
        assert found == [(0, F(2, 3)), (F(1, 2), 1), (F(2, 3), 1)]


def test_the_upper_expectation_is_not_the_choquet_integral():
    model = ip.CredalSet.from_vertices(range(4), [[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]])
    assert model.upper([1, 0, 0.5, 0.5]) == F(1, 2)
