"""Martin, "Valid and efficient imprecise-probabilistic inference with partial priors, II"."""

from hypothesis import given, strategies as st

import impprob as ip
from impprob import im, testing

FRAMES = st.shared(testing.frames(max_size=4))


@given(testing.models(FRAMES), testing.gambles(FRAMES))
def test_proposition_1_every_ordering_gives_an_outer_approximation(model, order):
    assert model <= ip.outer_consonant(model, order)


@given(testing.models(FRAMES), testing.gambles(FRAMES))
def test_proposition_2_a_low_contour_value_is_improbable(model, order):
    contour = ip.outer_consonant(model, order)
    for alpha in set(contour.values) - {1}:
        assert model.upper(~contour.region(alpha)) <= alpha


@given(testing.possibilities())
def test_proposition_4_a_possibility_measure_is_its_own_approximation(model):
    assert ip.outer_consonant(model.credal_set()).values == model.values


@given(testing.finite_models(FRAMES), testing.models(FRAMES))
def test_theorem_1_the_joint_method_is_strongly_valid(table, prior):
    assert im.InferentialModel(table, prior, "joint").is_strongly_valid()
