"""Expected losses, and the tests and regions that make them least."""

from fractions import Fraction
from typing import Any

from impprob import continuous
from impprob.core.event import Event
from impprob.core.frozen import Frozen
from impprob.core.gamble import Gamble
from impprob.models import Pmf
from impprob.threeway.decision import BY_FAVOUR, Decision
from impprob.threeway.evalues import e_values
from impprob.threeway.losses import ConstantLoss, GfbstLoss, HypothesisLoss, Loss, as_loss
from impprob.threeway.procedures import PosteriorTest, RegionTest, as_pmf, check_ties
from impprob.threeway.regions import from_contour

ACCEPT, AGNOSTIC, REJECT = Decision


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

    def __init__(self, posterior: continuous.Posterior, loss: ConstantLoss, ties: str) -> None:
        self.posterior, self.loss, self.ties = posterior, loss, ties
        self.guarantee = posterior.guarantee

    def __call__(self, hypothesis: Any) -> Decision:
        chance = self.posterior.probability(hypothesis)
        low, high = float(self.loss.reject_below), float(self.loss.accept_above)
        below, above = self.posterior.slack(low), self.posterior.slack(high)
        if self.ties == "decide":
            return BY_FAVOUR[(chance > low + below) + (chance >= high - above)]
        return BY_FAVOUR[(chance >= low - below) + (chance > high + above)]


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
        if ties == "decide":
            decide = from_contour(contour, loss.threshold)
        elif isinstance(contour, continuous.Contour):
            # Just below the threshold, so that all that ties with it stays in the region.
            threshold = float(loss.threshold)
            decide = from_contour(contour, Fraction(threshold - 2 * contour.slack(threshold)))
        else:
            decide = RegionTest(contour.frame, contour.cut(loss.threshold))
        return decide if loss.field is None else decide.on(loss.field)
    if isinstance(loss, ConstantLoss):
        if not hasattr(posterior, "frame"):
            return ProbabilityTest(e_values(posterior), loss, ties)
        return PosteriorTest(posterior, loss.reject_below, loss.accept_above, ties=ties)
    return BayesTest(as_pmf(posterior), loss, ties)


def region_loss(posterior: Pmf, loss: Any, region: Any) -> Gamble:
    """The loss of reporting a region (Lemma A.3), as a function of the parameter.

    Each outcome in the region adds what staying agnostic on it costs more than rejecting it.
    """
    pmf = as_pmf(posterior)
    return as_loss(loss).region_costs(pmf.frame.event(region), pmf)


def bayes_region(posterior: Pmf, loss: Any, *, ties: str = "agnostic") -> Event:
    """The region with the least expected `region_loss`. Tied outcomes are in, unless ties decide.

    For a proper loss whose Bayes test is coherent, it is that test's region. A loss that is given
    as a function is called for every pair of outcomes.
    """
    pmf, loss, ties = as_pmf(posterior), as_loss(loss), check_ties(ties)
    # An outcome is worth its place just when the Bayes test does not reject it.
    if isinstance(loss, GfbstLoss):
        region: Event = bayes_test(pmf, loss, ties=ties).region
        return region
    if isinstance(loss, ConstantLoss):
        favours = bayes_test(pmf, loss, ties=ties).on_single_outcomes()[0]
        return Event.from_indicator(pmf.frame, favours > BY_FAVOUR.index(REJECT))

    def is_kept(outcome: Any) -> bool:
        single = Event(pmf.frame, [outcome])
        if isinstance(loss, HypothesisLoss):
            gain = pmf[outcome] - loss.for_hypothesis(single).reject_below
        else:
            gain = -pmf.lower(loss.region_costs(single, pmf))
        return gain > 0 or (ties == "agnostic" and gain == 0)

    return Event(pmf.frame, filter(is_kept, pmf.frame))
