"""The reports on a posterior with hypotheses, and on a table of decisions."""

from fractions import Fraction
from typing import Any

from impprob import threeway
from impprob.core.display import counted, listing, show, show_label
from impprob.core.tables import Table
from impprob.core.verdict import Verdict
from impprob.io import DecisionsProblem, PosteriorProblem
from impprob.report.report import Report, checked, pieces, readable


def report_posterior(problem: PosteriorProblem) -> Report:
    """The test, its decision on each hypothesis, and whether it is logically coherent."""
    posterior, rule = problem.posterior, problem.rule
    frame, report = posterior.frame, Report(problem.title, data={"kind": "posterior"})
    report.add(
        "Posterior",
        f"{counted(len(frame), 'outcome')}: {listing(frame.labels)}",
        outcomes=list(map(show_label, frame)),
        posterior=posterior,
    )
    decide = _add_test(report, problem)
    contour = threeway.e_values(posterior, problem.reference)
    report.pictures.append(
        (
            "The e-value of each outcome",
            "contour",
            contour,
            rule if isinstance(rule, Fraction) else None,
        )
    )
    rows = []
    for text, event in problem.hypotheses:
        row: dict[str, Any] = {"probability": posterior.lower(event)}
        if not isinstance(rule, threeway.ConstantLoss):
            row |= {"e_value": contour.upper(event), "e_value_against": contour.upper(~event)}
        if not isinstance(rule, Fraction):
            losses = threeway.expected_losses(posterior, rule, event)
            row |= {f"loss_{decision}": value for decision, value in losses.items()}
        rows.append({"hypothesis": text, **row, "decision": str(decide(event))})
    report.data["hypotheses"] = rows
    if rows:
        header = [key.replace("e_value", "e-value").replace("_", " ") for key in rows[0]]
        cells = [[x if isinstance(x, str) else readable(x) for x in row.values()] for row in rows]
        report.add("Verdicts", Table(header, cells))
    coherence = checked(threeway.is_logically_coherent(frame, decide))
    report.add(
        "Checks",
        f"Logically coherent? Yes. It is the test of the region {pieces(coherence.witness.region)}."
        if coherence
        else f"Logically coherent? {coherence}",
        logically_coherent=bool(coherence),
        region=list(map(show_label, coherence.witness.region)) if coherence else None,
        violation=_violation(coherence),
    )
    return report


def _add_test(report: Report, problem: PosteriorProblem) -> Any:
    rule = problem.rule
    if isinstance(rule, Fraction):
        said = f"The GFBST: reject an e-value up to {show_label(rule)}, and accept the complement."
        report.add("Test", said, test="gfbst", alpha=rule)
        return threeway.gfbst(problem.posterior, rule, problem.reference)
    if isinstance(rule, threeway.GfbstLoss):
        said = f"Reject an e-value below {show(rule.threshold)}, and accept the complement."
        data = {"test": "gfbst loss", "threshold": rule.threshold}
    else:
        low, high = rule.reject_below, rule.accept_above
        said = f"Reject a probability below {show(low)}, and accept one above {show(high)}."
        data = {"test": "constant loss", "reject_below": low, "accept_above": high}
    tied = "stay agnostic" if problem.ties == "agnostic" else "decide"
    report.add(
        "Test", f"The Bayes test of {rule}.", f"{said} On a tie, {tied}.", ties=problem.ties, **data
    )
    return threeway.bayes_test(problem.posterior, rule, ties=problem.ties)


def report_decisions(problem: DecisionsProblem) -> Report:
    """The region or the clash; for a table of all hypotheses, a verdict on each axiom too."""
    frame, report = problem.frame, Report(problem.title, data={"kind": "decisions"})
    listed = [{"hypothesis": text, "decision": str(said)} for text, _, said in problem.decisions]
    reported = [(event, said) for _, event, said in problem.decisions]
    report.add(
        "Decisions",
        f"{counted(len(listed), 'decision')} on {counted(len(frame), 'outcome')}:"
        f" {listing(frame.labels)}",
        outcomes=list(map(show_label, frame)),
        decisions=listed,
    )
    verdict, heading = (
        checked(threeway.is_consistent(frame, reported)),
        "Could a coherent test give them?",
    )
    if verdict:
        region = verdict.witness.region
        said = f"Yes. The largest region whose test does is {pieces(region)}."
        report.add(heading, said, consistent=True, region=list(map(show_label, region)), clash=None)
    else:
        clash = [listed[position] for position in verdict.witness.positions]
        report.add(
            heading,
            "No. These cannot stand together, and none of them is spare:",
            Table(["hypothesis", "decision"], [list(row.values()) for row in clash]),
            consistent=False,
            region=None,
            clash=clash,
        )
    report.data["axioms"], table = None, dict(reported)
    if len(table) == len(set(reported)) == 1 << len(frame):
        verdicts = threeway.check_axioms(frame, table.__getitem__)
        report.add(
            "Axioms",
            *(f"{axiom}? {checked(found)}" for axiom, found in verdicts.items()),
            axioms={
                axiom: {"holds": bool(found), "violation": _violation(found)}
                for axiom, found in verdicts.items()
            },
        )
    return report


def _violation(verdict: Verdict) -> dict[str, Any] | None:
    if verdict:
        return None
    return {
        "axiom": verdict.witness.axiom,
        "hypotheses": [list(map(show_label, event)) for event in verdict.witness.hypotheses],
        "decisions": list(map(str, verdict.witness.decisions)),
    }
