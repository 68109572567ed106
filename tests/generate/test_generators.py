import numpy as np
import pytest

import impprob as ip
from impprob import generate, im, threeway

ARGUMENTS = {"likelihood_rows": [2, 3], "loss_constants": [], "gfbst_constants": []}


@pytest.mark.parametrize("name", generate.__all__)
def test_the_seed_fixes_the_result(name):
    def shown(rng):
        made = getattr(generate, name)(*ARGUMENTS.get(name, [4]), rng=rng)
        if isinstance(made, ip.DesirableGambles):
            return repr(made.gambles)
        return repr(made.vertices() if isinstance(made, ip.Model) else made)

    assert shown(5) == shown(5) == shown(np.random.default_rng(5))
    assert len({shown(seed) for seed in range(10)}) > 3


@pytest.mark.parametrize("seed", range(5))
def test_plain_data_fit_their_constructors(seed):
    rows = generate.likelihood_rows(2, 3, rng=seed)
    assert im.FiniteModel([0, 1], rows[0].frame, rows)[1] == rows[1]
    loss = threeway.ConstantLoss(**generate.loss_constants(rng=seed))
    assert 0 < loss.reject_below < loss.accept_above < 1
    assert 0 < threeway.GfbstLoss(**generate.gfbst_constants(rng=seed)).threshold < 1
    for kind in ("coherent", "incoherent"):
        table = generate.decision_table(range(6), kind, rng=seed)
        verdict = threeway.is_logically_coherent(
            range(6), lambda h, t=table: threeway.Decision(t[h])
        )
        assert verdict == (kind == "coherent")


def test_larger_frames_keep_the_promise():
    lower = generate.k_monotone(10, 3, strict=True, rng=0)
    assert (ip.is_k_monotone(lower, 3), ip.is_k_monotone(lower, 4)) == (True, False)
    assert not ip.is_k_monotone(generate.not_two_monotone(8, rng=0), 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: generate.not_two_monotone(3), "needs 4 outcomes"),
        (lambda: generate.k_monotone(3, 3, strict=True), "needs 4 outcomes"),
        (lambda: generate.k_monotone(3, 1), "from 2"),
        (lambda: generate.k_monotone(11), "up to 10 outcomes"),
        (lambda: generate.decision_table(40), "limit"),
        (lambda: generate.decision_table(3, "sure-loss"), "no kind of three-way test"),
        (lambda: generate.assessment(3, "fine"), "no kind of assessment"),
        (lambda: generate.mass_function(3, include="all"), "include is"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ip.ImpprobError, match=message):
        call()
