"""Inferential models: possibility contours for a parameter that are valid by construction."""

from impprob.im.finite_model import FiniteModel
from impprob.im.inferential_model import InferentialModel
from impprob.im.validity import is_strongly_valid

__all__ = ["FiniteModel", "InferentialModel", "is_strongly_valid"]
