"""The exact inferential model on finite frames."""

from functools import cached_property
from typing import Any

import numpy as np

from impprob.algebra.conditioning import bayes
from impprob.core import integers
from impprob.core.display import show_label
from impprob.core.errors import ImpossibleConditionError, InputError, InputTypeError, naming
from impprob.core.frozen import Frozen
from impprob.core.rationals import Vector
from impprob.core.verdict import Verdict
from impprob.im import validity
from impprob.im.finite_model import FiniteModel
from impprob.im.ranking import Tails, plausibility_ranks
from impprob.models import Model, Possibility, Statement

METHODS = ("joint", "fixed-parameter", "fixed-data")


class InferentialModel(Frozen):
    """Turns an observation into a possibility contour for the parameter, which is strongly valid.

    Pairs of an outcome and a parameter are ranked by likelihood times prior upper probability,
    relative to the best listed parameter for that outcome. The contour is the chance of ranking no
    higher than the observed pair, and ``method`` says which chance:

    - ``"joint"``: the upper probability over outcome and parameter (equation 12);
    - ``"fixed-parameter"``: the probability under that parameter (sections 6.2 and 6.4);
    - ``"fixed-data"``: the posterior probability (section 6.3), or its upper value if the prior is
      imprecise.

    ``prior`` is any model or statement on the parameters. The default method goes by its value:
    fixed-parameter for none or a vacuous one, fixed-data for a precise one, otherwise joint.

    >>> table = FiniteModel(["ill", "well"], ["+", "-"], [[0.9, 0.1], [0.2, 0.8]])
    >>> InferentialModel(table).infer("+")
    Possibility(ill: 1, well: 1/5)

    See Martin, *Valid and efficient imprecise-probabilistic inference with partial priors, II*.
    Unlike section 6.4 as printed, a parameter that the prior rules out gets 0, not 1.
    """

    def __init__(
        self, table: FiniteModel, prior: Model | Statement | None = None, method: str | None = None
    ) -> None:
        if not isinstance(table, FiniteModel):
            raise InputTypeError(f"expected a FiniteModel, not {table!r:.60}")
        if method is not None and method not in METHODS:
            raise InputError(f"{method!r} is no method; use one of {', '.join(METHODS)}")
        self.table = table
        self.prior = validity.prior_on(table, prior)
        self._uppers = uppers = self.prior.outcome_uppers()
        if np.all(uppers.numerators == uppers.denominator):
            default = "fixed-parameter"
        else:
            is_precise = integers.total(uppers.numerators) == uppers.denominator
            default = "fixed-data" if is_precise else "joint"
        self.method = method or default

    @cached_property
    def _tails(self) -> Tails:
        return Tails(self.table, plausibility_ranks(self.table, self._uppers.numerators))

    def infer(self, outcome: Any) -> Possibility:
        """The contour for the parameter, given the observed outcome."""
        with naming("the observation"):
            column = self.table.outcomes.index(outcome)
        contour = self._contour(column)
        if contour is None:
            raise ImpossibleConditionError(
                f"the observation {show_label(outcome)} cannot happen under any parameter that the"
                " prior allows; check the data, the table and the prior"
            )
        return contour

    def _contour(self, column: int) -> Possibility | None:
        likelihood, is_allowed = self.table.numerators[:, column], self._uppers.numerators > 0
        if not np.any(likelihood[is_allowed] > 0):
            return None
        observed = self._tails.ranks[:, column]
        levels, places = np.unique(observed, return_inverse=True)
        if self.method == "fixed-parameter":
            contour = Vector(self._tails.at(observed) * is_allowed, self.table.denominator)
        elif self.method == "joint":
            uppers = self._tails.upper(self.prior, levels)
            contour = Vector.from_ratios(value.as_integer_ratio() for value in uppers).take(places)
        else:
            posterior = bayes(self.prior, likelihood)
            assert posterior is not None, "the observation can happen"
            contour = posterior.chain_uppers(places).take(places)
        return Possibility.from_vector(self.table.parameters, contour)

    def is_strongly_valid(self, limit: int = validity.MAX_WORK) -> Verdict:
        """The exact check of strong validity, over the whole table; see `is_strongly_valid`."""
        validity.check_work(self.table, limit)
        contours = [self._contour(column) for column in range(len(self.table.outcomes))]
        return validity.check_contours(self.table, self.prior, contours)

    @property
    def guarantee(self) -> str:
        """``"exact"``, or ``"exact to rounding"`` for a table of computed floats."""
        return "exact" if self.table.is_exact else "exact to rounding"

    @property
    def scope(self) -> str:
        """Where the error rates hold: at every parameter, or relative to the prior."""
        uppers = self._uppers
        if np.all(uppers.numerators == uppers.denominator) or (
            self.method == "fixed-parameter" and np.all(uppers.numerators > 0)
        ):
            return "valid at every parameter"
        return "valid relative to its prior"

    def __repr__(self) -> str:
        return f"InferentialModel({self.method} method, {self.guarantee}, {self.scope})"
