"""Rounds of HiGHS on magnified faults, each of which may stand for many exact pivots."""

from impprob.polyhedra.certificates import Basis
from impprob.polyhedra.corners import Corner, Prices
from impprob.polyhedra.highs import Proposer
from impprob.polyhedra.zooming import View, closer, zoom

_LEAST_SIZE, _MOST_IDLE = 12, 2
_STRIDE, _LEAST_STRIDE = 32, 8  # steps
_LOPSIDED = 30  # bits between the greatest mass and the least
_CALM, _WILD = 1e3, 1e5  # a move, in multiples of the fault that caused it


class Refinement:
    """It serves one program and one cost. Nothing rests on it but speed."""

    def __init__(self, proposer: Proposer, cost: list[int]) -> None:
        self._proposer, self._cost = proposer, cost
        self._seen: set[int] = set()
        self._stride = _STRIDE

    def __call__(self, corner: Corner, prices: Prices) -> tuple[Corner, Prices]:
        """Go on until the corner is optimal, or seems impossible, or rounds stop paying."""
        size, idle = min(corner.tableau.width, corner.tableau.height), 0
        while size >= _LEAST_SIZE and corner.basis.suspect is None and idle <= _MOST_IDLE:
            is_feasible = min(corner.slacks) >= 0
            if (is_feasible and min(prices.each) >= 0) or not self._is_new(corner.basis, size):
                break
            moved = self._descend(corner, prices) if is_feasible and _is_lopsided(corner) else None
            if (moved := moved or self._mend(corner, prices)) is None:
                break
            idle = idle + 1 if _distance(corner.basis, moved.basis) < 2 else 0
            corner, prices = moved, moved.express(self._cost)
        return corner, prices

    def _is_new(self, basis: Basis, most: int) -> bool:
        count = len(self._seen)
        self._seen.add(hash((*basis.support, *basis.tight)))
        return count < len(self._seen) <= most

    def _descend(self, corner: Corner, prices: Prices) -> Corner | None:
        """Steps that stay feasible, with each mass in its own unit. Too many outgrow the units."""
        if not self._stride:
            return None
        view = zoom(self._proposer.layout, corner.slacks, prices.each, is_relative=True)
        while self._stride > 1:
            reached = self._proposer.explore(view, corner.basis, self._stride, is_primal=True)
            moved = corner.tableau.corner(reached.basis, repair=False)
            if moved and min(moved.slacks) >= 0 and _distance(corner.basis, moved.basis):
                self._stride += self._stride // 2
                return moved
            self._stride = min(self._stride, reached.steps) // 4
        return None

    def _mend(self, corner: Corner, prices: Prices) -> Corner | None:
        """Steps in the program's own units, magnified afresh for as long as floats show a fault."""
        view: View | None = zoom(self._proposer.layout, corner.slacks, prices.each)
        basis, stride, slices = None, _STRIDE, corner.tableau.width
        while view and (slices := slices - 1) >= 0:
            reached = self._proposer.explore(view, None if basis else corner.basis, stride)
            basis = reached.basis or basis
            if reached.basis is None or reached.values is None:
                break
            is_cut = reached.steps >= stride
            # Masses may also grow from step to step, and then a long run leaves what floats hold.
            if (move := view.move(reached.values)) > _WILD:
                stride = (stride + _LEAST_STRIDE) // 2
            elif move < _CALM and is_cut:
                stride += stride // 2
            view = closer(view, reached.values) or (view if is_cut else None)
        moved = corner.tableau.corner(basis)
        is_smooth = moved and min(corner.slacks) >= 0 and min(moved.slacks) >= 0
        is_far = moved and _distance(corner.basis, moved.basis) > _LEAST_STRIDE
        self._stride = 0 if is_smooth and is_far else _STRIDE
        return moved


def _is_lopsided(corner: Corner) -> bool:
    bits = [mass.bit_length() for mass in corner.slacks[: corner.tableau.width] if mass]
    return bool(max(bits) - min(bits) > _LOPSIDED)


def _distance(one: Basis, other: Basis) -> int:
    """How many pivots, at least, lead from one to the other."""
    return len({*other.support} - {*one.support}) + len({*one.tight} - {*other.tight})
