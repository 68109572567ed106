"""Functions from models to models or numbers."""

from impprob.algebra.conditioning import condition
from impprob.algebra.consonant import outer_consonant

__all__ = ["condition", "outer_consonant"]
