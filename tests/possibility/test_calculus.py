import itertools
import math

import pytest
from hypothesis import given, strategies as st

import impprob as ip
from impprob import possibility, testing

CONTOURS = testing.possibilities(4)


@given(CONTOURS, testing.events(4), st.fractions(0, 1, max_denominator=6))
def test_measures_and_cuts(contour, event, alpha):
    assert contour.possibility(event) == max((contour[x] for x in event), default=0)
    assert contour.necessity(event) == min((1 - contour[x] for x in ~event), default=1)
    assert contour.cut(alpha) == {x for x in contour.frame if contour[x] >= alpha}
    heights = [*sorted(contour.values, reverse=True), 0]
    assert possibility.specificity(contour) == sum(
        (heights[k] - heights[k + 1]) / (k + 1) for k in range(4)
    )


@given(st.lists(CONTOURS, min_size=1, max_size=3))
def test_fusion(contours):
    columns = list(zip(*contours, strict=True))
    height = max(map(min, columns))
    assert possibility.consistency(*contours) == height
    assert possibility.fuse(contours, rule="max").values == tuple(map(max, columns))
    adaptive = tuple(
        max(min(c) / height if height else 0, min(max(c), 1 - height)) for c in columns
    )
    assert possibility.fuse(*contours, rule="adaptive").values == adaptive
    for rule, join in (("min", min), ("product", math.prod)):
        raw = list(map(join, columns))
        if height < 1:
            with pytest.raises(
                ip.InputError, match="normalize=True" if height else "total conflict"
            ):
                possibility.fuse(*contours, rule=rule)
        if height:
            assert possibility.fuse(*contours, rule=rule, normalize=True).values == tuple(
                v / max(raw) for v in raw
            )


@given(CONTOURS, testing.events(4))
def test_conditioning(contour, event):
    if not (top := contour.possibility(event)):
        with pytest.raises(ip.ImpossibleConditionError):
            possibility.condition(contour, event, "min")
        return
    inside = [contour[x] * (x in event) for x in contour.frame]
    assert possibility.condition(contour, event).values == tuple(value / top for value in inside)
    assert possibility.condition(contour, event, "min").values == tuple(
        1 if v == top else v for v in inside
    )


@given(testing.possibilities([-1, 0, 1]), testing.possibilities([1, 2]))
def test_the_extension_principle(one, other):
    for rule, join in (("min", min), ("product", math.prod)):
        found = possibility.extend(lambda x, y: abs(x) * y, one, other, rule=rule)
        pairs = list(itertools.product(one.frame, other.frame))
        assert found.values == tuple(
            max(join([one[x], other[y]]) for x, y in pairs if abs(x) * y == z) for z in range(3)
        )


@given(testing.pmfs())
def test_transforms(pmf):
    optimal, betting, ratio = (
        possibility.from_probability(pmf, r) for r in ("optimal", "pignistic", "ratio")
    )
    assert optimal.values == tuple(sum(q for q in pmf if q <= p) for p in pmf)
    assert betting.values == tuple(sum(min(p, q) for q in pmf) for p in pmf)
    assert pmf <= optimal <= betting
    assert possibility.to_probability(betting) == possibility.to_probability(ratio, "ratio") == pmf
