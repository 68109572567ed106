"""Sets of desirable gambles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from impprob.core import integers, matrix
from impprob.core.display import counted, show, show_label
from impprob.core.errors import NotRepresentableError, PartialLossError
from impprob.core.frame import Frame, as_frame
from impprob.core.frozen import ByContent
from impprob.core.gamble import Gamble
from impprob.core.integers import IntArray
from impprob.core.judgement import E
from impprob.core.rationals import Vector
from impprob.core.reading import read_gambles
from impprob.core.tables import Tabular
from impprob.core.verdict import Evidence, Verdict
from impprob.models import loss
from impprob.models.base import Model
from impprob.models.constraints import Constraints
from impprob.models.credal_set import CredalSet
from impprob.models.explanation import Explanation
from impprob.models.statements import as_model
from impprob.models.strict import StrictSystem
from impprob.polyhedra import MAX_VERTICES, LinearProgram, Optimum, irredundant_rows


@dataclass(frozen=True, eq=False)
class Desirability(Evidence):
    """The gamble's lower value decides. From 0 up, its ``stakes`` give a combination below it."""

    bound: Explanation

    @property
    def supports(self) -> bool:  # type: ignore[override]
        return self.bound.value >= 0 and any(self.bound.gamble.values)

    @property
    def stakes(self) -> tuple[Fraction, ...]:
        """How much of each desirable gamble to take."""
        return self.bound.stakes

    def verify(self) -> bool:
        return (self.bound.side, self.bound.given) == ("lower", None) and self.bound.verify()

    def __str__(self) -> str:
        if not any(self.bound.gamble.values):
            return "The zero gamble is not desirable."
        if self.supports:
            return f"It pays at least as much as a combination of desirable gambles. {self.bound}"
        return (
            f"Under ({self.bound.pmf}) no desirable gamble has a negative expectation, and this one"
            f" has {show(self.bound.value)}."
        )


class DesirableGambles(ByContent, Tabular):
    """Gambles that are strictly preferred to nothing, one per row.

    Their natural extension is the cone of all gambles, other than zero, that pay at least as much
    as some combination of them with non-negative stakes.

    >>> desired = DesirableGambles(["a", "b"], [[2, -1]])
    >>> desired.contains([5, -2]), desired.contains([1, -1]), desired.lower("a")
    (Verdict(True), Verdict(False), Fraction(1, 3))
    """

    def __init__(self, frame: Frame, gambles: Iterable[Any] = ()) -> None:
        self.frame = frame = as_frame(frame)
        self.gambles = tuple(Gamble.from_vector(frame, row) for row in read_gambles(frame, gambles))
        self._system = StrictSystem(frame, [E(gamble) > 0 for gamble in self.gambles])

    @classmethod
    def of(cls, model: Model, limit: int = MAX_VERTICES) -> "DesirableGambles":
        """The gambles, one for each facet, whose credal set is the model.

        A model that lies in a hyperplane makes a gamble and its negative both marginally
        acceptable. No coherent set of finitely many gambles gives it, and it is refused.
        """
        model = as_model(model)
        facets = Constraints.from_judgements(model.frame, model.credal_set().facets(limit))
        rows = integers.primitive(matrix.dense(facets.polytope.rows))
        made = cls(model.frame, [Gamble.from_vector(model.frame, Vector(row)) for row in rows])
        if not (verdict := made.avoids_partial_loss()):
            message = (
                f"the model has no interior, so its facets are not all desirable. {verdict.witness}"
            )
            raise NotRepresentableError(message, verdict.witness)
        return made

    def avoids_sure_loss(self) -> Verdict:
        """Whether no combination loses on every outcome."""
        return loss.avoids_sure_loss(self._system.closure)

    def avoids_partial_loss(self) -> Verdict:
        """Whether every combination gains somewhere, so that the natural extension is coherent."""
        return self._system.has_member

    def natural_extension(self) -> CredalSet:
        """The credal set of the cone: the pmfs that give none of its gambles a negative mean."""
        if not (verdict := self.avoids_partial_loss()):
            loss.refuse_loss(self._system.closure)
            raise PartialLossError(verdict.witness)
        return CredalSet.from_constraints(self._system.closure)

    credal_set = natural_extension

    def contains(self, gamble: Any) -> Verdict:
        """Whether a gamble is in the natural extension."""
        return Verdict.of(Desirability(self.natural_extension().explain(gamble)))

    def __contains__(self, gamble: Any) -> bool:
        return bool(self.contains(gamble))

    def rays(self) -> list[Gamble]:
        """The extreme rays of the natural extension, each in its smallest whole numbers."""
        rows = matrix.dense(self.natural_extension().constraints().polytope.rows)
        size = len(self.frame)
        rows, units = integers.primitive(rows[irredundant_rows(rows)]), np.eye(size, dtype=np.int64)
        needed = [unit for x, unit in enumerate(units) if _is_extreme(rows, x)]
        return [Gamble.from_vector(self.frame, Vector(row)) for row in [*rows, *needed]]

    def lower(self, gamble: Any, given: Any = None) -> Fraction:
        """The highest price at which buying the gamble is desirable, or marginally so."""
        return self.natural_extension().lower(gamble, given)

    def upper(self, gamble: Any, given: Any = None) -> Fraction:
        """The lowest price at which selling the gamble is desirable, or marginally so."""
        return self.natural_extension().upper(gamble, given)

    def _content(self) -> Any:
        return self.frame, self.gambles

    def _rows(self) -> Iterator[Sequence[Any]]:
        yield "gamble", *map(show_label, self.frame)
        yield from ((number, *gamble) for number, gamble in enumerate(self.gambles, 1))

    def __repr__(self) -> str:
        return f"DesirableGambles(on {self.frame}, from {counted(len(self.gambles), 'gamble')})"


def _is_extreme(rows: IntArray, outcome: int) -> bool:
    """Whether an outcome's unit gamble is extreme: the others allow it a negative mass."""
    flipped = rows * np.where(np.arange(rows.shape[1]) == outcome, -1, 1)
    weights = (np.arange(rows.shape[1]) == outcome).astype(np.int64)
    return isinstance(LinearProgram(flipped, weights).find_point(), Optimum)
