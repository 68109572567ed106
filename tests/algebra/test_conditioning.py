import pytest
from hypothesis import given, strategies as st

import impprob as ip
from impprob import testing
from tests import oracles

FRAMES = st.shared(testing.frames(max_size=4))


@given(testing.models(FRAMES), testing.events(FRAMES), testing.gambles(FRAMES))
def test_regular_extension_is_bayes_rule_on_each_vertex(model, event, gamble):
    points, inside = [vertex.values for vertex in model.vertices()], event.indicator.tolist()
    updated = [[p * flag for p, flag in zip(point, inside, strict=True)] for point in points]
    updated = [row for row in updated if any(row)]
    if not updated:
        with pytest.raises(ip.ImpossibleConditionError, match="cannot happen"):
            ip.condition(model, event)
        return
    posterior = ip.condition(model, event)
    assert posterior.lower(gamble) == oracles.lower(points, gamble.values, inside)
    assert posterior.credal_set().lower(gamble) == posterior.lower(gamble)
    assert posterior.explain(gamble).verify()
    expected = ip.CredalSet.from_vertices(model.frame, updated, normalize=True)
    assert posterior.vertices() == expected.vertices()
    assert posterior.equals(expected).verify()


def test_an_unknown_rule():
    with pytest.raises(ip.InputError, match="'bayes' is no conditioning rule"):
        ip.condition(ip.Pmf.uniform([0, 1]), 0, rule="bayes")
