import dataclasses
import itertools
from fractions import Fraction as F

import numpy as np
import pytest

import impprob as ip
from impprob.models.inclusion import WithinDefinition


def closed_forms(seed):
    rng = np.random.default_rng(seed)
    weights = rng.integers(seed % 2, 6, 6) + np.eye(6, dtype=int)[0]
    base = ip.Pmf(range(6), weights, normalize=True)
    least = min(base.values)
    yield from (base, ip.outer_consonant(base), ip.Vacuous(range(6)))
    yield ip.ImpreciseDirichlet(range(6), weights, 1)
    yield ip.TotalVariation(ip.Pmf(range(6), weights + 1, normalize=True), F(1, 5))
    # A contamination of 1/5 reaches exactly this far.
    yield from (ip.TotalVariation(base, (1 - least) / 5 - less) for less in (0, F(1, 10**9)))
    for size in F(1, 5), 1 - least:
        for kind in ip.Contamination, ip.PariMutuel, ip.TotalVariation:
            yield (model := kind(base, size))
        yield from (ip.outer_pbox(model), ip.outer_intervals(model), ip.outer_consonant(model))
    yield ip.ConstantOddsRatio(base, F(1, 5))


@pytest.mark.parametrize("seed", range(3))
def test_closed_forms_compare_as_their_bounds_on_all_events_do(seed):
    models = list(closed_forms(seed))
    tables = [model.credal_set().lower_table().vector.fractions() for model in models]
    answers = set()
    for (inner, mine), (outer, theirs) in itertools.product(
        zip(models, tables, strict=True), repeat=2
    ):
        if isinstance(outer, ip.ConstantOddsRatio):
            continue  # events do not determine it
        verdict = inner <= outer
        assert verdict == all(map(F.__ge__, mine, theirs)), (inner, outer)
        assert verdict.verify()
        answers.add(type(verdict.witness))
        if not verdict:
            assert not WithinDefinition(inner, outer).verify()
    assert WithinDefinition in answers


def test_large_closed_forms_compare_without_a_table():
    base = ip.Pmf.uniform(range(20_000))  # a table for these would be refused
    near, far = ip.Contamination(base, 0.1), ip.TotalVariation(base, 0.1)
    for outer in far, ip.outer_pbox(far), ip.outer_intervals(far), ip.outer_consonant(far):
        assert (near <= outer).verify()
        assert near <= outer
        assert not outer <= near
        assert near != outer
    assert not dataclasses.replace((near <= far).witness, inner=ip.Vacuous(base.frame)).verify()
