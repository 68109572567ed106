"""Imprecise statistical models, and the checks of any rule."""

import itertools
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

import impprob as ip
from impprob import im

THETA, SEEN = ip.Frame(["u", "v", "w"]), ip.Frame([0, 1, 2])
WEIGHTS = st.lists(st.integers(0, 3), min_size=3, max_size=3).filter(any)
TEST = im.FiniteModel(["ill", "well"], ["+", "-"], [[0.9, 0.1], [0.2, 0.8]])


def pmfs(frame):
    return WEIGHTS.map(lambda weights: ip.Pmf(frame, weights, normalize=True))


def members(frame):
    return st.lists(pmfs(frame), min_size=1, max_size=2)


@settings(max_examples=25)
@given(st.lists(members(SEEN), min_size=3, max_size=3), members(THETA))
def test_imprecise_rows_and_their_joint_model_match_equation_12(rows, prior):
    cells = list(itertools.product(THETA, SEEN))
    joints = [
        {(x, y): weights[x] * picked[THETA.index(x)][y] for x, y in cells}
        for weights in prior
        for picked in itertools.product(*rows)
    ]
    upper = {cell: max(joint[cell] for joint in joints) for cell in cells}
    order = {
        (x, y): upper[x, y] and upper[x, y] / max(upper[t, y] for t in THETA) for x, y in cells
    }
    table = im.ImpreciseModel(THETA, SEEN, [ip.CredalSet.from_vertices(SEEN, row) for row in rows])
    beliefs = ip.CredalSet.from_vertices(THETA, prior)
    whole = im.JointModel(
        ip.CredalSet.from_vertices(ip.Frame.product(theta=THETA, y=SEEN), joints), "theta"
    )
    by_rows, at_once = im.InferentialModel(table, beliefs, "joint"), im.InferentialModel(whole)
    for x, y in cells:
        if any(upper[t, y] for t in THETA):
            expected = max(
                sum(joint[c] for c in cells if order[c] <= order[x, y]) for joint in joints
            )
            assert by_rows.infer(y)[x] == at_once.infer(y)[x] == expected
    assert by_rows.is_strongly_valid().verify()
    assert im.InferentialModel(table, beliefs, "fixed-parameter").is_strongly_valid()
    for verdicts in (im.check(table, by_rows.infer, beliefs), im.check(whole, at_once.infer)):
        assert all(verdict for name, verdict in verdicts.items() if name != "condition 20")


def test_missing_values_are_not_assumed_to_be_missing_at_random():
    table = im.families.Binomial(1).on_grid([0.1, 0.5, 0.9])
    cautious = im.InferentialModel(im.with_missing(table, 4))
    ignoring = im.InferentialModel(
        im.with_missing(table, 4, 0.5), ancillary=lambda data: data.count(None)
    )
    # If every failure is hidden, the data are successes and gaps.
    for engine, is_valid in ((cautious, True), (ignoring, False)):
        values = [engine.infer(data)[0.5] for data in itertools.product([1, None], repeat=4)]
        assert (
            all(Fraction(sum(x <= alpha for x in values), 16) <= alpha for alpha in values)
            == is_valid
        )


def test_coarse_reports():
    model = im.coarsened(TEST, {"+": "+", "-": "-", "unclear": {"+", "-"}})
    assert model["well"].bounds("+") == (0, Fraction(1, 5))
    assert im.InferentialModel(model).infer("unclear").values == (1, 1)
    with pytest.raises(ip.InputError, match="no report covers"):
        im.coarsened(TEST, {"+": "+"})


def test_a_statistic_that_is_not_ancillary():
    with pytest.raises(ip.InputError, match="not ancillary"):
        im.InferentialModel(TEST, ancillary=lambda result: result)


@pytest.mark.parametrize(
    ("rule", "prior", "failed"),
    [
        (im.generalised_bayes(TEST), None, set()),
        (
            im.generalised_bayes(TEST, ip.Pmf(TEST.parameters, [0.5, 0.5])),
            [0.5, 0.5],
            {"strong validity"},
        ),
        (
            lambda _: [1, 0.1],
            [0.5, 0.5],
            {"validity", "strong validity", "half-coherence", "condition 20", "no sure loss"},
        ),
        ({"+": [1, 1], "-": [0.1, 1]}.get, [0.5, 0.5], {"condition 20"}),
    ],
)
def test_each_check_can_fail(rule, prior, failed):
    verdicts = im.check(TEST, rule, prior and ip.Pmf(TEST.parameters, prior))
    assert {name for name, verdict in verdicts.items() if not verdict} == failed
    assert all(verdict.verify() and str(verdict) for verdict in verdicts.values())


def test_conditioning_in_place_of_focusing():
    # The likelihoods rank 0.1 < 0.2 < 0.8 < 0.9, so the joint contour is 0.1, 0.2, 1 and 1.
    infer = im.by_conditioning(TEST)
    assert (infer("+").values, infer("-").values) == ((1, Fraction(1, 5)), (Fraction(1, 10), 1))
    assert im.generalised_bayes(TEST)("+").bounds("ill") == (0, 1)
