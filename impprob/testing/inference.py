"""Strategies for statistical models, losses and three-way tests."""

from collections.abc import Mapping
from typing import Any

from hypothesis import strategies as st

from impprob.core.event import Event
from impprob.core.frame import Frame
from impprob.generate import inference
from impprob.generate.preferences import Coherence
from impprob.generate.recipes import Draw
from impprob.im import FiniteModel
from impprob.testing.strategies import Frames, drawn_by, events, read_frames
from impprob.threeway import (
    ConstantLoss,
    GfbstLoss,
    HypothesisLoss,
    RegionTest,
    TabulatedTest,
)
from impprob.threeway.losses import Loss


def finite_models(
    parameters: Frames = None, outcomes: Frames = None
) -> st.SearchStrategy[FiniteModel]:
    """Statistical models, often with zeros and ties. Shrinks towards one certain outcome."""

    def build(draw: Draw, columns: Frame, rows: Frame) -> FiniteModel:
        return FiniteModel(rows, columns, inference.likelihood_rows(draw, rows, columns))

    return drawn_by(build, read_frames(outcomes), read_frames(parameters))


def constant_losses() -> st.SearchStrategy[ConstantLoss]:
    """Constant losses. Shrinks towards 3 for an error and 1 for staying agnostic."""
    return drawn_by(inference.loss_constants).map(lambda constants: ConstantLoss(**constants))


def hypothesis_losses(frame: Frames) -> st.SearchStrategy[HypothesisLoss]:
    """Losses whose constants differ between hypotheses. Shrinks towards a constant loss."""

    def on(frame: Frame) -> st.SearchStrategy[HypothesisLoss]:
        listed = st.lists(st.tuples(events(frame), constant_losses()), max_size=8).map(dict)
        return st.builds(HypothesisLoss, listed, constant_losses())

    return read_frames(frame).flatmap(on)


def gfbst_losses() -> st.SearchStrategy[GfbstLoss]:
    """GFBST losses with a uniform reference. Shrinks towards ``b=2, v=1, c=1``."""
    return drawn_by(inference.gfbst_constants).map(lambda given: GfbstLoss(**dict[str, Any](given)))


def losses(frame: Frames = None) -> st.SearchStrategy[Loss]:
    """Constant and GFBST losses, which suit any frame; given one, also `hypothesis_losses`.
    Shrinks towards the smallest constants.
    """
    on_any = constant_losses() | gfbst_losses()
    return on_any if frame is None else on_any | hypothesis_losses(frame)


def region_tests(frame: Frames = None) -> st.SearchStrategy[RegionTest]:
    """The tests of regions. Shrinks towards a region of one outcome."""
    return events(frame, empty=False).map(lambda region: RegionTest(region.frame, region))


def three_way_tests(
    frame: Frames = None, kind: Coherence = "any"
) -> st.SearchStrategy[TabulatedTest]:
    """Tests that are logically ``"coherent"``, ``"incoherent"``, or ``"any"``. Shrinks towards
    the test of a region of one outcome, with one decision changed if it must be incoherent.
    """
    return drawn_by(inference.decision_table, read_frames(frame), kind=kind).map(_tabulated)


def _tabulated(table: Mapping[Event, str]) -> TabulatedTest:
    frame = next(iter(table)).frame
    return TabulatedTest(frame, map(table.__getitem__, frame.events()))
