"""Tests that accept, reject or stay agnostic about every hypothesis, and their coherence."""

from impprob.threeway.coherence import is_logically_coherent
from impprob.threeway.decision import Decision
from impprob.threeway.procedures import PosteriorTest, RegionTest, from_contour, gfbst

__all__ = [
    "Decision",
    "PosteriorTest",
    "RegionTest",
    "from_contour",
    "gfbst",
    "is_logically_coherent",
]
