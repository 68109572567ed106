"""Tests that accept, reject or stay agnostic about every hypothesis, and their coherence."""

from impprob.threeway.axioms import check_axiom, check_axioms
from impprob.threeway.bayes import (
    bayes_decisions,
    bayes_region,
    bayes_test,
    expected_losses,
    region_loss,
)
from impprob.threeway.coherence import is_logically_coherent, region_behind
from impprob.threeway.constructions import incoherent_posterior, rationalise
from impprob.threeway.decision import Decision, Modality
from impprob.threeway.evalues import (
    e_value,
    e_values,
    gfbst,
    hpd,
    standardised_e_value,
    tangent_set,
)
from impprob.threeway.field import Field
from impprob.threeway.loss_checks import is_bayes, is_proper
from impprob.threeway.losses import ConstantLoss, CustomLoss, GfbstLoss, HypothesisLoss
from impprob.threeway.procedures import PosteriorTest, RegionTest
from impprob.threeway.regions import ContinuousTest, from_contour, from_region, pairwise
from impprob.threeway.reported import is_consistent
from impprob.threeway.simultaneous import SimultaneousTest
from impprob.threeway.tabulated import TabulatedTest

__all__ = [
    "ConstantLoss",
    "ContinuousTest",
    "CustomLoss",
    "Decision",
    "Field",
    "GfbstLoss",
    "HypothesisLoss",
    "Modality",
    "PosteriorTest",
    "RegionTest",
    "SimultaneousTest",
    "TabulatedTest",
    "bayes_decisions",
    "bayes_region",
    "bayes_test",
    "check_axiom",
    "check_axioms",
    "e_value",
    "e_values",
    "expected_losses",
    "from_contour",
    "from_region",
    "gfbst",
    "hpd",
    "incoherent_posterior",
    "is_bayes",
    "is_consistent",
    "is_logically_coherent",
    "is_proper",
    "pairwise",
    "rationalise",
    "region_behind",
    "region_loss",
    "standardised_e_value",
    "tangent_set",
]
