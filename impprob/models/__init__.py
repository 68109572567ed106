"""Models, which are polytopes of pmfs, and statements, which are what somebody said."""

from impprob.models.base import Model
from impprob.models.credal_set import CredalSet
from impprob.models.pmf import Pmf
from impprob.models.possibility import Possibility
from impprob.models.stated_probabilities import LowerProbability, UpperProbability
from impprob.models.statements import Assessment, Statement, as_model

__all__ = [
    "Assessment",
    "CredalSet",
    "LowerProbability",
    "Model",
    "Pmf",
    "Possibility",
    "Statement",
    "UpperProbability",
    "as_model",
]
