from fractions import Fraction as F

import numpy as np
import pytest

import impprob as ip
from impprob import E, P

FRAME = ip.Frame(["a", "b", "c"])


@pytest.mark.parametrize(
    ("judgement", "gamble"),
    [
        (P("a") >= "1/4", ["3/4", "-1/4", "-1/4"]),
        (P("a") <= 0.25, ["-3/4", "1/4", "1/4"]),
        (np.float64(0.25) <= P("a"), ["3/4", "-1/4", "-1/4"]),
        (P("c") == 0.1, ["-1/10", "-1/10", "9/10"]),
        (2 * P("a") <= P("b"), [-2, 1, 0]),
        (1 - P({"a", "b"}) / 2 >= P("c") + 0.5, [0, 0, "-1/2"]),
        (E([2, 0, -3]) >= 0, [2, 0, -3]),
        (P("a", given={"a", "b"}) >= 0.6, ["2/5", "-3/5", 0]),
        (P("a", given={"a", "b"}) <= E([5, 3, 9], given={"b", "a"}), [4, 3, 0]),
        (P("a", given={"a", "b", "c"}) >= P("b"), [1, -1, 0]),
    ],
)
def test_how_a_judgement_reads(judgement, gamble):
    constraints = ip.CredalSet(FRAME, [judgement]).constraints()
    assert constraints.gambles[0].fractions() == tuple(map(F, gamble))


def test_a_chain_cannot_drop_a_bound():
    with pytest.raises(ip.ImpprobError, match=r"P\(a\)\.between\(0\.2, 0\.5\)"):
        ip.Assessment(FRAME, [0.2 <= P("a") <= 0.5])
    assert ip.Assessment(FRAME, [P("a").between(0.2, 0.5)]).bounds("a") == (F(1, 5), F(1, 2))


def test_not_equal_is_refused():
    with pytest.raises(ip.ImpprobError, match="between"):
        _ = P("a") != 0.5


@pytest.mark.parametrize(
    ("judgement", "cause"),
    [
        (P("a") < 0.5, "strict"),
        (P("a") > P("b"), "strict"),
        (P("a") * P("b") >= 0.1, "multiplies"),
        (P("a", given={"a", "b"}) >= P("a"), "mixes the conditions"),
        (P("a", given=set()) >= 0.1, "cannot happen"),
        (P("d") >= 0.1, "'d' is not one of"),
        (E([1, 2]) >= 0, "wrong length"),
        (E((1, 2, 3)) >= 0, "tuple"),
    ],
)
def test_refused_judgements_are_named(judgement, cause):
    with pytest.raises(ip.InputError, match=f"judgement 2 .*{cause}"):
        ip.Assessment(FRAME, [P("a") >= 0, judgement])


@pytest.mark.parametrize("item", ["P(a) >= 0.5", True, P("a")])
def test_other_things_are_no_judgements(item):
    with pytest.raises(ip.InputError, match="not a judgement"):
        ip.Assessment(FRAME, [item])


def test_events_refuse_lists():
    for use in (P, lambda x: E([1, 2, 3], given=x), lambda x: ip.Pmf.uniform(FRAME).lower("a", x)):
        with pytest.raises(ip.InputError, match="set of labels"):
            use(["a", "b"])
