"""The calculus of possibility measures. `Possibility` itself has necessity and cuts."""

from impprob.possibility.calculus import condition, consistency, extend, fuse
from impprob.possibility.transforms import from_probability, specificity, to_probability

__all__ = [
    "condition",
    "consistency",
    "extend",
    "from_probability",
    "fuse",
    "specificity",
    "to_probability",
]
