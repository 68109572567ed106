"""Sure and partial loss, told as bets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice

import numpy as np

from impprob import models
from impprob.core import integers, matrix, products
from impprob.core.display import show, show_label
from impprob.core.errors import PartialLossError, SureLossError
from impprob.core.event import Event
from impprob.core.gamble import Gamble
from impprob.core.integers import BoolArray, Indices
from impprob.core.judgement import Judgement
from impprob.core.rationals import Rows
from impprob.core.reading import read_values
from impprob.core.tables import Prose, Table
from impprob.core.verdict import Evidence, Verdict
from impprob.models import layers
from impprob.models.constraints import Constraints
from impprob.models.membership import Membership
from impprob.polyhedra import Infeasibility, LinearProgram, Optimum

_MOST_OUTCOMES_SHOWN = 8
_FEW_BETS = 32


@dataclass(frozen=True, eq=False)
class Bet:
    """One judgement acted on: buy or sell ``units`` of what it prices, at ``price`` each."""

    judgement: Judgement
    stake: Fraction
    constraints: Constraints = field(repr=False)
    index: int = field(repr=False)

    @cached_property
    def payoffs(self) -> Gamble:
        """The stake times the judgement's gamble: the net gain on each outcome."""
        table = self.constraints
        return self.stake * Gamble.from_vector(table.frame, table.gambles[self.index])

    @property
    def price(self) -> Fraction:
        """The price of one unit."""
        return self.judgement.price().amount

    @property
    def units(self) -> Fraction:
        """How many units change hands."""
        return abs(self.stake)

    @property
    def action(self) -> str:
        """``"buy"`` or ``"sell"``."""
        return "buy" if self.stake * self.judgement.price().sign > 0 else "sell"

    def __str__(self) -> str:
        subject = self.judgement.price().subject
        return f"{self.action} {show(self.units)} of {subject} at {show(self.price)}"


@dataclass(frozen=True, eq=False, repr=False)
class Loss(Evidence):
    """Stakes, one per judgement, whose bets lose on every outcome of ``given``.

    ``given`` is the whole frame for a sure loss. Outside it every bet is called off. The staked
    judgements are irreducible: without any one of them the rest incur no such loss.
    """

    supports = False
    constraints: Constraints
    stakes: tuple[Fraction, ...]
    given: Event

    @property
    def is_sure(self) -> bool:
        """Whether the bets lose whatever happens."""
        return self.given == self.constraints.frame.whole

    @cached_property
    def bets(self) -> tuple[Bet, ...]:
        """The bets whose stake is not zero."""
        table = self.constraints
        return tuple(
            Bet(table.judgements[row], stake, table, row)
            for row, stake in enumerate(self.stakes)
            if stake
        )

    @property
    def payoffs(self) -> Gamble:
        """The net gain of all bets together, on each outcome."""
        return Gamble.from_vector(
            self.constraints.frame, self.constraints.gambles.combine(self.stakes)
        )

    @property
    def amount(self) -> Fraction:
        """The least that the bets lose on ``given``."""
        return -max(self.payoffs.vector.take(np.flatnonzero(self.given.indicator)).fractions())

    def verify(self) -> bool:
        payoff = self.constraints.payoff(self.stakes)
        if payoff is None:
            return False
        inside = self.given.on(self.constraints.frame).indicator
        goes_ahead = self.constraints.reach([row for row, stake in enumerate(self.stakes) if stake])
        return bool(
            inside.any()
            and np.all(payoff.numerators[inside] < 0)
            and not np.any(goes_ahead & ~inside)
        )

    def __str__(self) -> str:
        loss = f"lose at least {show(self.amount)}"
        if self.is_sure:
            opening = (
                f"The judgements incur a sure loss: together these bets {loss}, whatever happens."
            )
        else:
            opening = (
                f"The judgements incur a partial loss: together these bets {loss} if {self.given}"
                " occurs, and are called off otherwise."
            )
        table, total = self.constraints, self.payoffs.vector
        gambles = table.gambles.take(np.array([bet.index for bet in self.bets], dtype=np.intp))
        kinds = list(islice(products.alike_columns(gambles.numerators), _MOST_OUTCOMES_SHOWN + 1))
        # Outcomes on which every bet pays the same share a column.
        labels = [[show_label(table.frame.labels[x]) for x in kind] for kind in kinds]
        header = [
            ", ".join(names) if len(names) < 4 else f"{names[0]}, ..., {names[-1]}"
            for names in labels[:_MOST_OUTCOMES_SHOWN]
        ]
        shown = [int(kind[0]) for kind in kinds[:_MOST_OUTCOMES_SHOWN]]
        gains = Rows(matrix.dense(gambles.numerators.take(shown, 1)), gambles.denominators)
        rows: list[list[str | Fraction]] = [
            [str(bet.judgement), str(bet), *(own * bet.stake).fractions()]
            for bet, own in zip(self.bets, gains, strict=True)
        ]
        rows.append(["", "total", *(total[x] for x in shown)])
        rest = ["(`payoffs` has the other outcomes.)"] * (len(kinds) > len(shown))
        return Prose.of(opening, Table(["judgement", "bet", *header], rows), *rest)

    def __repr__(self) -> str:
        return f"Loss({'; '.join(map(str, self.bets))})"


@dataclass(frozen=True, eq=False)
class Agreement(Evidence):
    """Each judgement holds under the first of ``pmfs`` that gives its condition a chance."""

    supports = True
    constraints: Constraints
    pmfs: tuple[models.Pmf, ...]

    def verify(self) -> bool:
        points = [read_values(self.constraints.frame, pmf).numerators for pmf in self.pmfs]
        is_reached, signs = layers.first_signs(self.constraints, points)
        return bool(is_reached.all()) and layers.agrees(self.constraints, signs)

    def __str__(self) -> str:
        listed = ", then ".join(f"({pmf})" for pmf in self.pmfs) or "any pmf"
        return f"Each judgement holds under the first pmf that can meet its condition: {listed}."


def avoids_sure_loss(constraints: Constraints) -> Verdict:
    """Whether some pmf agrees with every judgement."""
    found = constraints.polytope.program().find_point()
    if isinstance(found, Infeasibility):
        return Verdict(False, partial(_find_loss, constraints))
    pmf = models.Pmf.unchecked(constraints.frame, constraints.polytope.point_of(found))
    return Verdict.of(Membership(constraints, pmf, None))


def avoids_partial_loss(constraints: Constraints) -> Verdict:
    """Whether no bets lose on every outcome on which one of them goes ahead."""
    found = layers.peel(constraints)
    if len(found.remaining):
        return Verdict(False, partial(_find_loss, constraints))
    pmfs = tuple(models.Pmf.unchecked(constraints.frame, point) for point in found.points)
    return Verdict.of(Agreement(constraints, pmfs))


def refuse_loss(constraints: Constraints) -> None:
    """Raise `SureLossError` or `PartialLossError` if the judgements incur a loss."""
    if len(layers.peel(constraints).remaining):
        loss = _find_loss(constraints)
        raise (SureLossError if loss.is_sure else PartialLossError)(loss)


def _find_loss(constraints: Constraints) -> Loss:
    """A sure loss if there is one, else a partial loss, on an irreducible set of judgements."""
    rows = _sure_culprits(constraints, np.arange(len(constraints)))
    if rows is None:
        rows = _irreducible(partial(_partial_culprits, constraints), np.arange(len(constraints)))
    else:
        rows = _fewest_for_sure_loss(constraints, rows)
    inside = constraints.reach(rows)
    stakes = constraints.stakes_from_subset(rows, _best_stakes(constraints.subset(rows), inside))
    return Loss(constraints, stakes, Event.from_indicator(constraints.frame, inside))


def _sure_culprits(constraints: Constraints, rows: Indices) -> Indices | None:
    subset = constraints.subset(rows)
    found = subset.polytope.program().find_point()
    return _staked(subset, found, rows) if isinstance(found, Infeasibility) else None


def _fewest_for_sure_loss(constraints: Constraints, rows: Indices) -> Indices:
    suspects = constraints.subset(rows)
    if (box := suspects.polytope.program().box) is not None:  # a box names none to spare
        return _staked(suspects, box.obstacle(), rows)
    if len(rows) <= _FEW_BETS:
        return _irreducible(partial(_sure_culprits, constraints), rows)
    # One large program serves every subset: each row has a subsidy, which is free unless chosen.
    gains, owners = suspects.polytope.rows, np.append(rows, rows[suspects.equations])
    own, size = np.arange(len(gains)), gains.shape[1]
    subsidies = matrix.from_entries((len(own), len(own)), own, own, matrix.row_sizes(gains))
    is_mass = (np.arange(size + len(own)) < size).astype(np.int64)
    program = LinearProgram(matrix.beside([gains, subsidies]), is_mass, 1 - is_mass)

    last: Optimum | None = None

    def culprits(chosen: Indices) -> Indices | None:
        nonlocal last
        cost = np.append(0 * is_mass[:size], np.isin(owners, chosen))
        found = program.solve(cost) if last is None else program.solve_near(cost, last)
        assert isinstance(found, Optimum), "a large enough subsidy covers every bet"
        last = found if found.numerator else last
        return _staked(suspects, found, rows) if found.numerator else None

    return _irreducible(culprits, rows)


def _partial_culprits(constraints: Constraints, rows: Indices) -> Indices | None:
    found = layers.peel(constraints.subset(rows))
    if found.obstacle is None:
        return None
    rows = rows[found.remaining]
    return _staked(constraints.subset(rows), found.obstacle, rows)


def _staked(subset: Constraints, obstacle: Infeasibility | Optimum, rows: Indices) -> Indices:
    return rows[[bool(stake) for stake in subset.stakes(obstacle.multipliers)]]


def _irreducible(culprits: Callable[[Indices], Indices | None], rows: Indices) -> Indices:
    """Drop each judgement in turn if the rest still incur the loss."""
    kept = culprits(rows)
    assert kept is not None, "the judgements incur a loss"
    for row in kept[::-1].tolist():
        if row in kept and (fewer := culprits(kept[kept != row])) is not None:
            kept = fewer
    return kept


def _best_stakes(constraints: Constraints, inside: BoolArray) -> tuple[Fraction, ...]:
    """The whole-number stakes that lose most per unit staked: the solution of a matrix game."""
    bottoms = list(constraints.gambles.denominators)
    bottoms += [bottoms[row] for row in constraints.equations]
    gains = constraints.polytope.rows.take(np.flatnonzero(inside), 1)
    rows = matrix.beside([gains, integers.pack(bottoms)[:, None]])
    cost = (np.arange(rows.shape[1]) == rows.shape[1] - 1).astype(np.int64)
    optimum = LinearProgram(rows, 1 - cost).solve(cost)
    assert isinstance(optimum, Optimum), "a large enough subsidy covers every bet"
    return constraints.whole_stakes(optimum.multipliers)
