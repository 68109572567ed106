"""Linear descriptions that are put together from those of several models."""

import numpy as np

from impprob.core import integers
from impprob.core.frame import Frame
from impprob.core.integers import IntArray
from impprob.core.rationals import Rows
from impprob.models import Model
from impprob.models.constraints import Constraints, check_entries


class System:
    """Rows over non-negative variables. A model that is required may add some of its own."""

    def __init__(self, variables: int) -> None:
        self.variables = self.width = variables
        # For each requirement: its rows on the shared variables, and on its own from an offset.
        self._blocks: list[tuple[IntArray, int, IntArray]] = []
        self.height = 0

    def add(self, rows: IntArray, own: IntArray | None = None) -> slice:
        """Require ``rows @ y + own @ z >= 0`` for some new ``z``. Returns where the rows stand."""
        own = np.zeros((len(rows), 0), dtype=np.int64) if own is None else own
        self._blocks.append((rows, self.width, own))
        self.width, self.height = self.width + own.shape[1], self.height + len(rows)
        check_entries(self.height, range(self.width))
        return slice(self.height - len(rows), self.height)

    def add_from(self, start: int, rows: IntArray) -> None:
        """`add` rows that are on some of the shared variables, from ``start`` on."""
        check_entries(self.height + len(rows), range(self.width))
        placed = np.zeros((len(rows), self.variables), dtype=rows.dtype)
        placed[:, start : start + rows.shape[1]] = rows
        self.add(placed)

    def require(self, model: Model, masses: IntArray) -> slice:
        """Require that ``masses @ y`` be a multiple of a member."""
        polytope = model.constraints().polytope
        if polytope.mixing is None:
            return self.add(integers.dot(polytope.rows, masses))
        none = np.zeros((len(polytope.rows), self.variables), dtype=np.int64)
        own = np.concatenate([-polytope.mixing.T, polytope.mixing.T, polytope.rows])
        return self.add(np.concatenate([masses, -masses, none]), own)

    def rows(self) -> IntArray:
        """All rows, over all variables."""
        kind = np.result_type(
            np.int64, *(part for shared, _, own in self._blocks for part in (shared, own))
        )
        rows, top = np.zeros((self.height, self.width), dtype=kind), 0
        for shared, offset, own in self._blocks:
            rows[top : top + len(own), : self.variables] = shared
            rows[top : top + len(own), offset : offset + own.shape[1]] = own
            top += len(own)
        return rows

    def constraints(self, frame: Frame, mixing: IntArray | None = None) -> Constraints:
        """The pmfs that the shared variables stand for; by default they are its masses."""
        if self.width > self.variables:
            check_entries(self.width, frame)
            shared = np.eye(self.variables, dtype=np.int64) if mixing is None else mixing
            unseen = np.zeros((self.width - self.variables, len(frame)), dtype=np.int64)
            mixing = np.concatenate([shared, unseen])
        return Constraints(frame, Rows(self.rows(), [1] * self.height), mixing=mixing)


def accepted_gamble(model: Model, multipliers: IntArray) -> IntArray:
    """What multipliers on the rows of `System.require` come to, as a gamble on the outcomes."""
    polytope, size = model.constraints().polytope, len(model.frame)
    if polytope.mixing is None:
        return integers.dot(multipliers, polytope.rows)  # type: ignore[no-any-return]
    return integers.plus(multipliers[:size], -multipliers[size : 2 * size])
