"""Four ever finer ways to compare committees, and symmetry."""

import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from impprob.algebra.conditioning import read_partition
from impprob.committee import hulls, inclusion, nonlinear, polynomials
from impprob.committee.clock import Clock, UndecidedError
from impprob.committee.committee import Committee, or_unknown
from impprob.committee.evidence import finding
from impprob.committee.members import Member, as_expression, shown
from impprob.core import smt
from impprob.core.errors import FrameMismatchError, InputTypeError
from impprob.core.frame import Frame
from impprob.core.gamble import Gamble
from impprob.core.judgement import E
from impprob.core.verdict import Verdict
from impprob.models import CredalSet

MAX_EVENTS = 2**12


def _aligned(committee: Committee, other: Committee) -> Committee:
    """The second, with its outcomes in the order of the first's."""
    if not (isinstance(committee, Committee) and isinstance(other, Committee)):
        raise InputTypeError(
            "give two committees; Committee(frame, model.facets()) makes one of a model"
        )
    if set(committee.frame) != set(other.frame):
        raise FrameMismatchError(f"the committees are on {committee.frame} and on {other.frame}")
    if committee.frame.labels == other.frame.labels:
        return other
    return _regrouped(other, [[other.frame.index(x)] for x in committee.frame], committee.frame)


def _regrouped(committee: Committee, groups: Iterable[list[int]], frame: Frame) -> Committee:
    groups = list(groups)
    pieces = (
        x.weighted([sum(x.weights[at] for at in group) for group in groups])
        for x in committee.pieces
    )
    return committee._derived(pieces, frame)


def _difference(
    committee: Committee,
    other: Committee,
    subjects: Iterable[Any],
    clock: Clock,
    read: Callable[[Any], Any] = lambda x: x,
) -> Verdict | None:
    """The first event or gamble on which what is read from the two ranges differs."""

    def both(subject: Any, clock: Clock) -> list[Any]:
        return [
            read(x._range(as_expression(committee.frame, subject), clock))
            for x in (committee, other)
        ]

    for subject in subjects:
        mine, theirs = found = both(subject, clock)
        if mine != theirs:
            return finding(
                False,
                f"{as_expression(committee.frame, subject)} has {shown(mine)} in the first, and"
                f" {shown(theirs)} in the second.",
                lambda: both(subject, committee._clock()) == found,  # noqa: B023
                values=(mine, theirs),
                **{"gamble" if isinstance(subject, Gamble) else "event": subject},
            )
    return None


def _on_events(
    committee: Committee, other: Committee, limit: int, what: str, *read: Any
) -> Verdict:
    other = _aligned(committee, other)

    def search() -> Verdict | None:
        return _difference(
            committee, other, committee.frame.events(limit), committee._clock(), *read
        )

    if (found := search()) is not None:
        return found
    return finding(True, f"Every event has the same {what} in both.", lambda: search() is None)


@or_unknown
def same_lower_probabilities(
    committee: Committee, other: Committee, limit: int = MAX_EVENTS
) -> Any:
    """The essay's LP. If they differ, the witness has an ``event`` and its two ``values``."""
    return _on_events(committee, other, limit, "lower probability", lambda values: values.inf)


@or_unknown
def same_probability_ranges(committee: Committee, other: Committee, limit: int = MAX_EVENTS) -> Any:
    """The essay's PSET. If they differ, the witness has an ``event`` and its two ``values``."""
    return _on_events(committee, other, limit, "range")


@or_unknown
def same_expectation_ranges(committee: Committee, other: Committee) -> Any:
    """The essay's ESET. If they differ, the witness has a ``gamble`` and its two ``values``."""
    aligned = _aligned(committee, other)

    def search() -> Verdict | None:
        clock = committee._clock()
        if all(map(hulls.is_stated_outright, (committee, other))):
            gambles = _judged_gambles(committee, other)
        else:
            gambles = _telling_gambles(committee, aligned, clock)
        return _difference(committee, aligned, gambles, clock)

    if (found := search()) is not None:
        return found
    return finding(True, "Every gamble has the same range in both.", lambda: search() is None)


def _judged_gambles(committee: Committee, other: Committee) -> Iterator[Gamble]:
    """A member of just one breaks a judgement of the other, whose gamble then has a new value."""
    found = (
        Gamble(committee.frame, Gamble(one.frame, row))
        for one in (committee, other)
        for row, _ in hulls.stated_gambles(one.pieces[0])
    )
    return iter({gamble.values: gamble for gamble in found}.values())


def _telling_gambles(committee: Committee, other: Committee, clock: Clock) -> Iterator[Gamble]:
    """If any gamble tells the two apart, one of these does."""
    frame, generator = committee.frame, random.Random(0)
    if all(len(x.pieces) == 1 and hulls.is_connected(x.pieces[0]) for x in (committee, other)):
        try:
            polytopes = [hulls.closed_hull(x, clock) for x in (committee, other)]
        except UndecidedError:
            pass
        else:
            # Ranges are intervals. The hull fixes their ends, and faces that are met close them.
            rows = (tuple(row) for x in polytopes for row in hulls.sides(x.vertices())[0])
            yield from (Gamble(frame, list(row)) for row in dict.fromkeys(rows))
            yield from _exposing(committee, polytopes[0], clock)
            return
    if not any(piece.symbols for x in (committee, other) for piece in x.pieces):
        while _stranger(committee, other, clock) or _stranger(other, committee, clock):
            yield Gamble(frame, [generator.randrange(10**6) for _ in frame])
        return
    yield from (Gamble(frame, {label}) for label in frame)
    for size in (1, 1, 1, 2, 2, 5):
        yield Gamble(frame, [generator.randint(-size, size) for _ in frame])
    for mine, theirs in ((committee, other), (other, committee)):
        if _stranger(mine, theirs, clock):
            yield from _by_z3(mine, theirs, clock)


def _exposing(committee: Committee, hull: CredalSet, clock: Clock) -> Iterator[Gamble]:
    """Gambles that are least on just one face, until it is settled which faces have members."""
    rows, tight = hulls.sides(hull.vertices())
    faces = set(tight)
    for side in tight:
        clock.left()
        faces |= {face & side for face in faces}
    met, missed = list[frozenset[int]](), list[frozenset[int]]()
    # A vertex that is met settles the faces around it, and a large face that is missed its parts.
    for face in sorted(faces - {frozenset()}, key=lambda x: (len(x) > 1, -len(x), sorted(x))):
        if not (any(x <= face for x in met) or any(face <= x for x in missed)):
            chosen = [row for row, side in zip(rows, tight, strict=True) if face <= side]
            gamble = Gamble(committee.frame, list(map(sum, zip(*chosen, strict=True))))
            yield gamble
            (met if 0 in committee._range(E(gamble), clock) else missed).append(face)


def _by_z3(mine: Committee, theirs: Committee, clock: Clock) -> Iterator[Gamble]:
    """A gamble to which a member of the first gives expectation 0, and none of the second does."""
    gamble = nonlinear.unknowns("g", len(mine.frame))

    def fair(piece: Any, name: str) -> tuple[list[str], str, str]:
        names = nonlinear.unknowns(name, len(piece.symbols))
        weights = (nonlinear.term(weight, names) for weight in piece.weights)
        mean = smt.total(map(smt.product, gamble, weights))
        return names, nonlinear.all_of(piece.domain, names), f"(= {mean} 0)"

    denials = [smt.never(*fair(other, "y")) for other in theirs.pieces]
    for piece in mine.pieces:
        names, *said = fair(piece, "x")
        if found := nonlinear.find(gamble, [*said, *denials], clock, hidden=names, is_nested=True):
            if all(polynomials.number(x).is_Rational for x in found):
                yield Gamble(mine.frame, list(map(polynomials.fraction, found)))
            raise UndecidedError("they differ on a gamble, but no rational one was found")


def _stranger(committee: Committee, other: Committee, clock: Clock) -> Member | None:
    listed = {Member(committee.frame, x, []).values for x in other.pieces if not x.symbols}
    families = [x for x in other.pieces if x.symbols]
    for piece in committee.pieces:
        if piece.symbols or Member(committee.frame, piece, []).values not in listed:
            point = inclusion.stranger(piece, other.pieces if piece.symbols else families, clock)
            if point is not None:
                return Member(committee.frame, piece, point)
    return None


def _compared(pairs: list[tuple[Committee, Committee, str]], success: str) -> Verdict:
    def search() -> Iterator[tuple[Member, Committee, str]]:
        clock = pairs[0][0]._clock()
        for committee, other, text in pairs:
            if member := _stranger(committee, other, clock):
                yield member, other, text

    for member, other, text in search():
        return finding(
            False,
            text.format(f"({member.masses})"),
            lambda: member.verify() and not _has(other, member),  # noqa: B023
            member=member,
        )
    return finding(True, success, lambda: not any(search()))


def _has(committee: Committee, member: Member) -> bool:
    """An irrational member is pinned down by the minimal polynomials of its masses."""
    return committee._supporter(member.pinned(), committee._clock()) is not None


@or_unknown
def is_inside(committee: Committee, other: Committee) -> Any:
    """Whether the second has every member of the first. If not, the witness has a ``member``."""
    pair = committee, _aligned(committee, other), "{} is in the first only."
    return _compared([pair], "The second has every member of the first.")


@or_unknown
def same_members(committee: Committee, other: Committee) -> Any:
    """Whether they are the same set. If not, the witness has a ``member`` of just one."""
    other = _aligned(committee, other)
    pairs = [
        (committee, other, "{} is in the first only."),
        (other, committee, "{} is in the second only."),
    ]
    return _compared(pairs, "They have the same members.")


@or_unknown
def is_symmetric(committee: Committee, partition: Any = None) -> Any:
    """Whether each member's chances for the cells are, in any order, also some member's.

    The cells are the outcomes by default. A swap and a cycle give all orders, so they suffice.
    """
    frame = committee.frame
    if partition is not None:
        cells = read_partition(frame, partition)
        groups = [cell.indicator.nonzero()[0].tolist() for cell in cells]
        committee = _regrouped(committee, groups, frame := Frame(map(str, cells)))
    places = list(range(len(frame)))
    orders = [[*places[1::-1], *places[2:]], [*places[1:], 0]][: max(len(frame) - 1, 1)]
    pairs = [
        (
            _regrouped(committee, ([at] for at in order), frame),
            committee,
            "{} is a member in another order, but is none itself.",
        )
        for order in orders
    ]
    return _compared(pairs, "Each member is matched by one for every other order.")
