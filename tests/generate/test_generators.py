import numpy as np
import pytest
from hypothesis import find, given

import impprob as ip
from impprob import generate, testing


@pytest.mark.parametrize("name", generate.__all__)
def test_the_seed_fixes_the_result(name):
    def shown(rng):
        made = getattr(generate, name)(4, rng=rng)
        return repr(made.vertices() if isinstance(made, ip.Model) else made)

    assert shown(5) == shown(5) == shown(np.random.default_rng(5))
    assert len({shown(seed) for seed in range(10)}) > 3


@given(
    testing.assessments(kind="coherent", conditional=True),
    testing.assessments(kind="incoherent", conditional=True),
    testing.assessments(kind="sure-loss", conditional=True),
    testing.lower_probabilities(),
)
def test_kinds_keep_their_promise(coherent, incoherent, losing, lower):
    assert coherent.is_coherent()
    assert lower.is_coherent()
    assert incoherent.avoids_partial_loss()
    assert not incoherent.is_coherent()
    assert not losing.avoids_sure_loss()


def test_strategies_shrink_to_small_models():
    found = find(testing.pmfs(), lambda pmf: sum(mass > 0 for mass in pmf.values) > 1)
    assert found == ip.Pmf(["a", "b"], ["1/2", "1/2"])
