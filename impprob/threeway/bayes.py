"""Expected losses, Bayes tests, and how they bear on coherence."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from impprob import continuous
from impprob.core.display import show, show_label
from impprob.core.errors import InputError, InputTypeError
from impprob.core.event import Event
from impprob.core.frame import MAX_EVENTS, Frame, as_frame
from impprob.core.frozen import Frozen
from impprob.core.gamble import Gamble
from impprob.core.verdict import Evidence, Verdict
from impprob.models import Pmf
from impprob.threeway.axioms import Decide, favour_of
from impprob.threeway.coherence import region_behind
from impprob.threeway.decision import BY_FAVOUR, Decision
from impprob.threeway.evalues import e_values
from impprob.threeway.field import Field, Space, read_space
from impprob.threeway.losses import ConstantLoss, GfbstLoss, HypothesisLoss, Loss, as_loss
from impprob.threeway.procedures import PosteriorTest, RegionTest, as_pmf, check_ties
from impprob.threeway.regions import from_contour

ACCEPT, AGNOSTIC, REJECT = Decision
MAX_HYPOTHESES = 2**16


def expected_losses(posterior: Pmf, loss: Any, hypothesis: Any) -> dict[Decision, Fraction]:
    """The posterior expected loss of each decision on a hypothesis."""
    pmf = as_pmf(posterior)
    costs = as_loss(loss).costs(pmf.frame.event(hypothesis), pmf)
    return {decision: pmf.lower(cost) for decision, cost in costs.items()}


def bayes_decisions(posterior: Pmf, loss: Any, hypothesis: Any) -> set[Decision]:
    """The decisions with the least expected loss."""
    losses = expected_losses(posterior, loss, hypothesis)
    return {decision for decision, value in losses.items() if value == min(losses.values())}


class BayesTest(Frozen):
    """The test that takes a decision of least expected loss on each hypothesis."""

    def __init__(self, posterior: Pmf, loss: Loss, ties: str) -> None:
        self.frame, self.posterior, self.loss, self.ties = posterior.frame, posterior, loss, ties

    def __call__(self, hypothesis: Any) -> Decision:
        best = bayes_decisions(self.posterior, self.loss, hypothesis)
        # Accepting and rejecting may tie with each other; staying agnostic is then fairest.
        if AGNOSTIC in best and (self.ties == "agnostic" or len(best) != 2):
            return AGNOSTIC
        return ACCEPT if ACCEPT in best else REJECT


class ProbabilityTest(Frozen):
    """The Bayes test of a constant loss, for a posterior on real parameters."""

    def __init__(self, posterior: continuous.Posterior, loss: ConstantLoss) -> None:
        self.posterior, self.loss, self.guarantee = posterior, loss, posterior.guarantee

    def __call__(self, hypothesis: Any) -> Decision:
        chance = self.posterior.probability(hypothesis)
        return BY_FAVOUR[(chance >= self.loss.reject_below) + (chance > self.loss.accept_above)]


def bayes_test(posterior: Any, loss: Any, *, ties: str = "agnostic") -> Any:
    """The test of least expected loss. Where that ties, it stays agnostic or, on request, decides.

    A `ConstantLoss` gives a `PosteriorTest`, and a `GfbstLoss` a region test. Both also take
    a continuous posterior.

    >>> posterior = Pmf(["a", "b"], [0.75, 0.25])
    >>> loss = GfbstLoss(b=7, v=1, c=1)
    >>> bayes_test(posterior, loss), bayes_test(posterior, loss, ties="decide")
    (RegionTest({a, b}), RegionTest({a}))
    """
    loss, ties = as_loss(loss), check_ties(ties)
    if isinstance(loss, GfbstLoss):
        contour = e_values(posterior, loss.reference, loss.field)
        if ties == "decide" or isinstance(contour, continuous.Contour):
            decide = from_contour(contour, loss.threshold)
        else:
            decide = RegionTest(contour.frame, contour.cut(loss.threshold))
        return decide if loss.field is None else decide.on(loss.field)
    if isinstance(loss, ConstantLoss):
        if not hasattr(posterior, "frame"):
            return ProbabilityTest(e_values(posterior), loss)
        return PosteriorTest(posterior, loss.reject_below, loss.accept_above, ties=ties)
    return BayesTest(as_pmf(posterior), loss, ties)


@dataclass(frozen=True, eq=False)
class Optimality(Evidence):
    """A ``hypothesis`` on which the test's decision is not the best, or None if there is none."""

    space: Space
    decide: Decide
    posterior: Pmf
    loss: Loss
    hypothesis: Event | None

    @property
    def supports(self) -> bool:  # type: ignore[override]
        return self.hypothesis is None

    def _is_best(self, hypothesis: Event) -> bool:
        decision = BY_FAVOUR[favour_of(self.decide, hypothesis)]
        return decision in bayes_decisions(self.posterior, self.loss, hypothesis)

    def verify(self) -> bool:
        if self.hypothesis is not None:
            return not self._is_best(self.hypothesis)
        return all(map(self._is_best, self.space.events(2 ** len(self.posterior.frame))))

    def __str__(self) -> str:
        if self.hypothesis is None:
            return "On every hypothesis its decision has the least expected loss."
        losses = expected_losses(self.posterior, self.loss, self.hypothesis)
        listed = ", ".join(f"{decision} {show(value)}" for decision, value in losses.items())
        said = self.decide(self.hypothesis)
        return f"On {self.hypothesis} it says {said}, and the expected losses are: {listed}."


def is_bayes(
    decide: Decide,
    posterior: Pmf,
    loss: Any,
    field: Field | None = None,
    limit: int = MAX_HYPOTHESES,
) -> Verdict:
    """Whether every decision has the least expected loss, on up to ``limit`` hypotheses."""
    pmf = as_pmf(posterior)
    found = Optimality(
        field or getattr(decide, "field", None) or pmf.frame, decide, pmf, as_loss(loss), None
    )
    worse = next((event for event in found.space.events(limit) if not found._is_best(event)), None)
    return Verdict.of(Optimality(found.space, decide, pmf, found.loss, worse))


@dataclass(frozen=True, eq=False)
class Properness(Evidence):
    """A ``hypothesis`` and a ``parameter`` at which the loss is improper, or None."""

    space: Space
    loss: Loss
    posterior: Pmf | None
    hypothesis: Event | None
    parameter: Any = None

    @property
    def supports(self) -> bool:  # type: ignore[override]
        return self.hypothesis is None

    def verify(self) -> bool:
        if self.hypothesis is None:
            return bool(
                is_proper(
                    self.space, self.loss, self.posterior, 2 ** len(read_space(self.space)[1])
                )
            )
        return self.parameter in _improper_at(self.loss, self.hypothesis, self.posterior)

    def __str__(self) -> str:
        if self.hypothesis is None:
            return "The right decision always costs least, and staying agnostic less than guessing."
        costs = self.loss.costs(self.hypothesis, self.posterior)
        listed = ", ".join(
            f"{decision} {show(cost[self.parameter])}" for decision, cost in costs.items()
        )
        return f"For {self.hypothesis} at {show_label(self.parameter)}, the losses are: {listed}."


def is_proper(
    space: Space, loss: Any, posterior: Pmf | None = None, limit: int = MAX_HYPOTHESES
) -> Verdict:
    """Whether the right decision costs less than staying agnostic, and that less than a guess.

    This is Definition A.1. The GFBST loss needs its ``posterior``.
    """
    space, loss = read_space(space)[0], as_loss(loss)
    if not isinstance(loss, ConstantLoss):  # its constructor checks just this
        for hypothesis in space.events(limit):
            if broken := _improper_at(loss, hypothesis, posterior):
                return Verdict.of(Properness(space, loss, posterior, hypothesis, broken[0]))
    return Verdict.of(Properness(space, loss, posterior, None))


def _improper_at(loss: Loss, hypothesis: Event, posterior: Pmf | None) -> list[Any]:
    costs, broken = loss.costs(hypothesis, posterior), []
    for x in hypothesis.frame:
        right, doubt, wrong = [costs[decision][x] for decision in Decision][
            :: 1 if x in hypothesis else -1
        ]
        if not right < doubt < (right + wrong) / 2:
            broken.append(x)
    return broken


def region_loss(posterior: Pmf, loss: Any, region: Any) -> Gamble:
    """The loss of reporting a region (Lemma A.3), as a function of the parameter.

    Each outcome in the region adds what staying agnostic on it costs more than rejecting it.
    """
    pmf, loss = as_pmf(posterior), as_loss(loss)
    costs = (loss.costs(Event(pmf.frame, [x]), pmf) for x in pmf.frame.event(region))
    return sum((cost[AGNOSTIC] - cost[REJECT] for cost in costs), Gamble(pmf.frame, set()))


def bayes_region(posterior: Pmf, loss: Any, *, ties: str = "agnostic") -> Event:
    """The region with the least expected `region_loss`. Tied outcomes are in, unless ties decide.

    For a proper loss whose Bayes test is coherent, it is that test's region.
    """
    pmf, is_inclusive = as_pmf(posterior), check_ties(ties) == "agnostic"
    gains = {x: pmf.lower(region_loss(pmf, loss, Event(pmf.frame, [x]))) for x in pmf.frame}
    return pmf.frame.where(lambda x: gains[x] < 0 or (is_inclusive and gains[x] == 0))


def rationalise(frame: Frame, decide: Decide, limit: int = MAX_EVENTS) -> tuple[Pmf, ConstantLoss]:
    """A posterior and a constant loss whose only Bayes test is this coherent one.

    It is Theorem 3.2, repaired: the paper's posterior does not add up to 1, and its loss
    leaves ties.

    >>> rationalise(["a", "b"], RegionTest(["a", "b"], "a"))[0]
    Pmf(a: 11/12, b: 1/12)
    """
    frame = as_frame(frame)
    region = region_behind(frame, decide, limit)
    price = max(len(frame) + 1, 3)
    masses = Gamble(frame, region) * Fraction(2 * price - 1, len(region)) + Fraction(1, len(frame))
    loss = ConstantLoss(
        false_accept=price, false_reject=price, agnostic_if_true=1, agnostic_if_false=1
    )
    return Pmf(frame, masses / (2 * price)), loss


def incoherent_posterior(frame: Frame, loss: ConstantLoss | HypothesisLoss) -> Pmf:
    """A posterior under which every Bayes test of an error-wise constant loss is incoherent.

    It exists on three or more outcomes (Theorem 3.4). It makes the first two outcomes break
    monotonicity or union consonance.
    """
    frame = as_frame(frame)
    if not isinstance(loss, ConstantLoss | HypothesisLoss):
        raise InputTypeError("the theorem is about a ConstantLoss or a HypothesisLoss")
    if len(frame) < 3:
        raise InputError("the theorem needs at least three outcomes")
    first, second, both = (
        loss.for_hypothesis(Event.from_mask(frame, mask)).reject_below for mask in (1, 2, 3)
    )
    if first < both:
        masses = [(first + both) / 2, Fraction(0)]
    elif second < both:
        masses = [Fraction(0), (second + both) / 2]
    else:
        total = (both + min(Fraction(1), first + second)) / 2
        masses = [total * one / (first + second) for one in (first, second)]
    return Pmf(frame, [*masses, 1 - sum(masses)] + [0] * (len(frame) - 3))
