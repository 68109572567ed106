import dataclasses
import math
import pickle
from fractions import Fraction as F

import pandas as pd
import pytest
from hypothesis import given, strategies as st

import impprob as ip
from impprob import P, im, testing
from tests import oracles
from tests.oracles import fractions

TENTHS = ip.Frame.grid("1/10", "9/10", 9)
EIGHT = im.FiniteModel.binomial(8, TENTHS)
CASES = {case["id"]: case for case in oracles.load_cases("binomial_tables")}
METHODS = {"reduced": "fixed-parameter", "conditional": "fixed-data"}
PARAMETERS = st.shared(testing.frames(max_size=3))


def prior_of(case):
    if "q" in case:
        return ip.Possibility(TENTHS, case["q"])
    if "prior" in case:
        return ip.Pmf(TENTHS, case["prior"])
    if "base_prior" in case:
        lows = [F(mass) * (1 - F(case["epsilon"])) for mass in case["base_prior"]]
        return ip.LowerProbability(TENTHS, dict(zip(TENTHS, lows, strict=True)))
    return None


def contours(engine):
    return [engine.infer(outcome).values for outcome in engine.table.outcomes]


@pytest.mark.parametrize("name", CASES)
def test_reference_tables(name):
    method = next((METHODS[word] for word in METHODS if word in name), "joint")
    engine = im.InferentialModel(EIGHT, prior_of(CASES[name]), method)
    assert contours(engine) == list(map(fractions, CASES[name]["contours"]))
    assert engine.is_strongly_valid()
    assert engine.is_strongly_valid().verify()


def test_a_parameter_that_the_prior_rules_out_gets_zero():
    prior = ip.Possibility(TENTHS, [1] * 6 + [0] * 3)
    expected = fractions(
        [1, "87521/390625", "3447011/50000000", "6817/390625", "1/256", "256/390625", 0, 0, 0]
    )
    for method in ("fixed-parameter", "joint"):
        assert im.InferentialModel(EIGHT, prior, method).infer(0).values == expected


def test_the_prior_as_a_judgement_in_another_order():
    backwards = ip.Frame(TENTHS.labels[::-1])
    said = ip.Assessment(backwards, [P(backwards.between(0, 0.6)) >= 0.9])
    expected = list(map(fractions, CASES["partial_choquet_q01"]["contours"]))
    assert contours(im.InferentialModel(EIGHT, said)) == expected


def test_three_of_ten():
    table = im.FiniteModel.binomial(10, ip.Frame.grid(0, 1, 11))
    contour = im.InferentialModel(table).infer(3)
    assert contour.values[1:6] == fractions(
        ["87738533/1250000000", "1363301/1953125", 1, "5356633/9765625", "11/32"]
    )
    assert contour.region("1/20") == table.parameters.between(0.1, 0.6)
    assert contour.lower(table.parameters.between(0, 0.5)) == F(8778132, 9765625)


def test_the_default_method_goes_by_the_priors_value():
    frame = ip.Frame(["a", "b"])
    table = im.FiniteModel(frame, [0, 1], [[0.5, 0.5], [0.1, 0.9]])
    for prior, method, scope in [
        (None, "fixed-parameter", "valid at every parameter"),
        (ip.CredalSet.from_vertices(frame, [[1, 0], [0, 1]]), "fixed-parameter", "every parameter"),
        (ip.Assessment(frame, [P("a") == 0.3]), "fixed-data", "valid relative to its prior"),
        (ip.Possibility(frame, [1, 0]), "fixed-data", "its prior"),
        (ip.Possibility(frame, [1, 0.5]), "joint", "its prior"),
    ]:
        engine = im.InferentialModel(table, prior)
        assert engine.method == method
        assert method in str(engine)
        assert scope in str(engine)


def by_definition(table, points, method, outcome):
    rows = [table[parameter].values for parameter in table.parameters]
    uppers = [max(column) for column in zip(*points, strict=True)]

    def eta(t, y):
        best = max(row[y] * upper for row, upper in zip(rows, uppers, strict=True))
        return rows[t][y] * uppers[t] / best if best else 0

    def value(t):
        level, every = eta(t, outcome), range(len(rows))
        tails = [sum(mass for y, mass in enumerate(rows[s]) if eta(s, y) <= level) for s in every]
        if method == "fixed-parameter":
            return tails[t] if uppers[t] else 0
        if method == "joint":
            return oracles.upper(points, tails)
        return oracles.upper(
            points, [eta(s, outcome) <= level for s in every], [row[outcome] for row in rows]
        )

    return (
        tuple(map(value, range(len(rows))))
        if any(eta(t, outcome) for t in range(len(rows)))
        else None
    )


@given(
    testing.finite_models(PARAMETERS),
    testing.models(PARAMETERS),
    st.sampled_from(["joint", "fixed-parameter", "fixed-data"]),
)
def test_any_prior_and_method_match_the_definition(table, prior, method):
    engine = pickle.loads(pickle.dumps(im.InferentialModel(table, prior, method)))
    points = [vertex.values for vertex in prior.vertices()]
    for column, outcome in enumerate(table.outcomes):
        expected = by_definition(table, points, method, column)
        if expected is None:
            with pytest.raises(ip.ImpossibleConditionError, match="cannot happen"):
                engine.infer(outcome)
        else:
            assert engine.infer(outcome).values == expected
            assert max(expected) == 1
    verdict = engine.is_strongly_valid()
    assert verdict
    assert verdict.verify()


@given(testing.finite_models(PARAMETERS, 3), testing.models(PARAMETERS), st.data())
def test_the_check_of_validity_matches_the_definition(table, prior, data):
    rule = {y: data.draw(testing.possibilities(table.parameters)) for y in table.outcomes}
    points = [vertex.values for vertex in prior.vertices()]

    def rate(alpha):
        chances = [sum(table[t][y] for y in rule if rule[y][t] <= alpha) for t in table.parameters]
        return oracles.upper(points, chances)

    verdict = im.is_strongly_valid(table, rule.get, prior)
    assert verdict == all(rate(a) <= a for contour in rule.values() for a in contour.values)
    assert verdict.verify()
    assert str(verdict)


def test_tampered_validity_evidence_fails():
    engine = im.InferentialModel(EIGHT, ip.Possibility(TENTHS, CASES["partial_choquet_q01"]["q"]))
    valid, invalid = (
        engine.is_strongly_valid().witness,
        im.is_strongly_valid(EIGHT, engine.infer).witness,
    )
    assert invalid.rate > invalid.alpha
    for witness, change in [
        (valid, {"prior": invalid.prior}),
        (valid, {"levels": valid.levels[1:], "rates": valid.rates[1:]}),
        (invalid, {"alpha": invalid.alpha / 2}),
        (invalid, {"prior": valid.prior}),
    ]:
        assert witness.verify()
        assert not dataclasses.replace(witness, **change).verify()


@pytest.mark.parametrize("through_logs", [False, True])
def test_computed_floats_keep_their_ties(through_logs):
    def mass(y, chance):
        if through_logs:
            return math.exp(
                math.log(math.comb(8, y)) + y * math.log(chance) + (8 - y) * math.log(1 - chance)
            )
        return math.comb(8, y) * chance**y * (1 - chance) ** (8 - y)

    table = im.FiniteModel(
        TENTHS, range(9), [[mass(y, k / 10) for y in range(9)] for k in range(1, 10)]
    )
    as_pmfs = [ip.Pmf(range(9), [mass(y, k / 10) for y in range(9)]) for k in range(1, 10)]
    assert not im.FiniteModel(TENTHS, range(9), as_pmfs).is_exact
    engine = im.InferentialModel(table)
    assert (table.is_exact, EIGHT.is_exact, engine.guarantee) == (False, True, "exact to rounding")
    for found, expected in zip(contours(engine), CASES["vacuous_reduced"]["contours"], strict=True):
        assert all(abs(a - F(b)) < 1e-14 for a, b in zip(found, expected, strict=True))
    assert engine.is_strongly_valid()


def test_rows_align_by_label():
    expected = im.FiniteModel(["a", "b"], ["x", "y"], [[0.1, 0.9], [1 / 3, 2 / 3]])
    keyed = {"b": {"y": "2/3", "x": "1/3"}, "a": [0.1, 0.9]}
    frame = pd.DataFrame({"y": [2 / 3, 0.9], "x": [1 / 3, 0.1]}, index=["b", "a"])
    for rows in (keyed, frame):
        table = im.FiniteModel(["a", "b"], ["x", "y"], rows)
        assert table.is_exact
        assert [table[t] for t in "ab"] == [expected[t] for t in "ab"]


def test_bad_input():
    for make, cause in [
        (
            lambda: im.FiniteModel(["a", "b"], [0, 1], [[1, 0], [0.5, 0.4]]),
            "parameter b: the total",
        ),
        (lambda: im.FiniteModel(["a", "b"], [0, 1], [[1, 0]]), "rows.*wrong length"),
        (lambda: im.FiniteModel(["a"], [0], pd.DataFrame([[1], [1]], ["a", "a"])), "duplicate"),
        (lambda: im.is_strongly_valid(EIGHT, lambda y: [100] * 9), "between 0 and 1"),
        (lambda: im.FiniteModel.binomial(8, [0.5, 1.5]), "1.5 is not between"),
        (lambda: im.FiniteModel.binomial(2.5, [0.5]), "trials"),
        (lambda: im.InferentialModel(EIGHT, method="bayes"), "no method"),
        (lambda: im.InferentialModel(EIGHT, ip.Pmf.uniform([0, 1])), "prior: the frames"),
        (lambda: im.InferentialModel(EIGHT).infer(9), "observation: 9 is not"),
    ]:
        with pytest.raises(ip.InputError, match=cause):
            make()
    with pytest.raises(ip.LimitError):
        im.FiniteModel.binomial(10**5, ip.Frame.grid(0, 1, 11))
    with pytest.raises(ip.LimitError, match="limit="):
        im.InferentialModel(EIGHT).is_strongly_valid(limit=100)


def test_p_values_with_ties_and_near_ties():
    def no_more_likely(successes, trials, chance):
        return ip.outer_consonant(im.FiniteModel.binomial(trials, [chance])[chance])[successes]

    assert (no_more_likely(0, 2, 0.5), no_more_likely(2, 3, 0.75)) == (F(1, 2), 1)
    assert no_more_likely(0, 2, F(1, 3)) == 1
    near = no_more_likely(0, 2, F(1, 3) + F(1, 10**9))
    assert near == F(2499999997000000009, 4500000000000000000)
    table = im.FiniteModel.binomial(2, [0, F(1, 3), 0.5, 1])
    assert im.InferentialModel(table).infer(0)[F(1, 3)] == F(5, 9)
    chances = ip.Frame([0.1, 0.15, 0.2, 0.25])
    contour = ip.Possibility(chances, [no_more_likely(0, 6, chance) for chance in chances])
    assert contour.values == fractions([1, "19221287/32000000", "9481/15625", "1423/4096"])
    assert contour.region("121/200") == {0.1, 0.2}


def test_tables_of_counts_are_products_of_chances():
    table = im.families.TwoBinomials(2, 3).on_grid([(F(1, 3), F(1, 4)), (0, 1)])
    assert table.probability((F(1, 3), F(1, 4)), (1, 2)) == F(4, 9) * F(9, 64)
    assert table.probability((0, 1), (0, 3)) == 1
    table = im.families.Multinomial(3, trials=4).on_grid([(0.5, 0.3, 0.2)])
    assert table.probability((0.5, 0.3, 0.2), (2, 1, 1)) == 12 * F(1, 4) * F(3, 10) * F(1, 5)
    table = im.families.DiscreteUniform(2).on_grid([2, 3])
    assert [table[top].values for top in (2, 3)] == [
        (F(1, 4), F(3, 4), 0),
        (F(1, 9), F(3, 9), F(5, 9)),
    ]


def test_a_family_refuses_a_long_table_before_it_builds_it():
    chances = [(F(k, 100), 1 - F(k, 100)) for k in range(101)]
    for family, grid in [
        (im.families.Multinomial(2, trials=3000), chances),
        (im.families.Multinomial(100, trials=4), [(F(1, 100),) * 100]),
        (im.families.DiscreteUniform(1000), range(1, 2001)),
    ]:
        with pytest.raises(ip.LimitError, match="512 MiB"):
            family.on_grid(grid)
