"""The report on judgements: whether they hang together, and what they imply."""

from fractions import Fraction
from typing import Any

from impprob.algebra.conditioning import condition
from impprob.core.display import counted, listing, show, show_label
from impprob.core.errors import naming
from impprob.core.tables import Table
from impprob.io import JudgementProblem
from impprob.io.questions import BoundsQuestion, ClassifyQuestion, DecisionQuestion
from impprob.models import Assessment, Model, Pmf
from impprob.models.loss import Loss
from impprob.report.report import Report, checked, readable

_MOST_REASONS = 20
_SIDES = ("lower", "upper")


def report_judgements(problem: JudgementProblem) -> Report:
    """Bounds with their evidence, or the bets that show a loss."""
    said, report = problem.assessment, Report(problem.title, data={"kind": "judgements"})
    frame = said.frame
    report.add(
        "Outcomes",
        listing(frame.labels),
        *problem.notes,
        outcomes=list(map(show_label, frame)),
    )
    report.data.update(answers=[], evidence=[], decisions=[], classification=None)
    if not add_judgements(report, said, "Judgements"):
        return report
    beliefs = said.natural_extension()
    report.pictures.append(("The bounds of each outcome", "intervals", beliefs))
    if bounds := [pair for pair in problem.questions if isinstance(pair[1], BoundsQuestion)]:
        _add_bounds(report, beliefs, bounds)
    for text, question in problem.questions:
        if isinstance(question, ClassifyQuestion):
            _add_classification(report, said)
        elif isinstance(question, DecisionQuestion):
            _add_decision(report, beliefs, text, question)
    return report


def _add_bounds(report: Report, beliefs: Model, questions: list[tuple[str, Any]]) -> None:
    answers: list[dict[str, Any]] = []
    evidence, reasons = [], []
    for text, question in questions:
        gamble, given = question.gamble, question.given
        with naming(f"ask ({text})"):
            # Only the regular rule is proved by bets on the judgements.
            has_stakes = given is None or question.rule == "regular"
            model = beliefs if has_stakes else condition(beliefs, given, question.rule)
            low, high = (checked(model.explain(gamble, given, side=side)) for side in _SIDES)
        answers.append({"ask": text, "lower": low.value, "upper": high.value})
        sides = {
            why.side: {"pmf": why.pmf, "stakes": why.stakes if has_stakes else None}
            for why in (low, high)
        }
        evidence.append({"ask": text, **sides})
        if len(evidence) <= _MOST_REASONS:
            reasons += _reason(f"{text} >= {show(low.value)}", **sides["lower"])
            reasons += _reason(f"{text} <= {show(high.value)}", **sides["upper"])
            claims = f"{text} >= {show(low.value)}", f"{text} <= {show(high.value)}"
            report.reasons += zip(claims, (low, high), strict=True)
    rows = [(one["ask"], readable(one["lower"]), readable(one["upper"])) for one in answers]
    report.add("Answers", Table(["ask", "lower", "upper"], rows), answers=answers)
    if len(evidence) > _MOST_REASONS:
        reasons.append(f"--json has the evidence for all {counted(len(evidence), 'answer')}.")
    if evidence:
        opening = "Each bound follows from the judgements, staked as shown, and a pmf attains it."
        report.add("Evidence", opening, *reasons, evidence=evidence)


def _add_classification(report: Report, said: Assessment) -> None:
    from impprob.algebra.classification import classify

    kinds = classify(said)
    found: dict[str, Any] = {
        name: {"holds": bool(one), "reason": str(one.witness)} for name, one in kinds.items()
    }
    found |= {name: {"holds": None, "reason": why} for name, why in kinds.skipped.items()}
    report.add("Classification", kinds.to_table(), classification=found)


def _add_decision(report: Report, beliefs: Model, text: str, question: DecisionQuestion) -> None:
    from impprob import decision

    settings = {} if question.optimism is None else {"optimism": question.optimism}
    choice = getattr(decision, question.criterion)(beliefs, question.options, **settings)
    reasons = {name: str(checked(choice.why(name)).witness) for name in question.options}
    rows = [(name, "yes" if name in choice else "no", why) for name, why in reasons.items()]
    report.add(f"Decision: {text}", Table(["option", "kept", "why"], rows))
    kept = [name for name in question.options if name in choice]
    report.data["decisions"].append({"ask": text, "kept": kept, "reasons": reasons})


def add_judgements(report: Report, said: Assessment, heading: str) -> bool:
    """List the judgements and judge them. Returns whether they avoid loss."""
    texts = list(map(str, said.judgements))
    lines = [f"[{number}] {text}" for number, text in enumerate(texts, start=1)]
    coherence = checked(said.is_coherent())
    loss = coherence.witness if isinstance(coherence.witness, Loss) else None
    corrections = []
    if loss is not None:
        lines.append(loss.__str__())
    elif not coherence:
        pairs = enumerate(zip(said.judgements, said.corrected().judgements, strict=True), start=1)
        corrections = [(number, str(new)) for number, (old, new) in pairs if new is not old]
        lines.append("They avoid sure loss but are not coherent, since they imply tighter bounds:")
        lines += [f"[{number}] {text}" for number, text in corrections]
    else:
        lines.append(
            "They avoid sure loss and are coherent." if texts else "None: vacuous beliefs."
        )
    report.incurs_loss = loss is not None
    report.add(
        heading,
        *lines,
        judgements=texts,
        avoids_sure_loss=loss is None or not loss.is_sure,
        avoids_partial_loss=loss is None,
        coherent=bool(coherence),
        corrections=[{"judgement": number, "corrected": text} for number, text in corrections],
        loss=None if loss is None else _loss(loss),
    )
    return loss is None


def _loss(loss: Loss) -> dict[str, Any]:
    bets = [
        {
            "judgement": str(bet.judgement),
            "action": bet.action,
            "stake": bet.stake,
            "price": bet.price,
            "payoffs": bet.payoffs,
        }
        for bet in loss.bets
    ]
    return {
        "given": list(map(show_label, loss.given)),
        "amount": loss.amount,
        "stakes": loss.stakes,
        "bets": bets,
        "payoffs": loss.payoffs,
    }


def _reason(claim: str, pmf: Pmf, stakes: tuple[Fraction, ...] | None) -> list[str]:
    masses = listing([f"{show_label(label)}: {show(mass)}" for label, mass in pmf.items() if mass])
    if stakes is None:
        return [claim, f"  attained, after conditioning, by: {masses}"]
    staked = [f"{show(stake)} on [{row}]" for row, stake in enumerate(stakes, 1) if stake]
    return [claim, f"  stakes:      {listing(staked) or 'none needed'}", f"  attained by: {masses}"]
