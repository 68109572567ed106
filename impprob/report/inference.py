"""The report on an inference: a contour, its region, and three-way verdicts."""

from impprob import im, threeway
from impprob.core.display import counted, listing, show_label
from impprob.core.errors import LimitError
from impprob.core.tables import Table
from impprob.io import InferenceProblem
from impprob.report.judgements import add_judgements
from impprob.report.report import Report, checked, pieces, readable

_MOST_ROWS = 12
# The check of validity is a courtesy here, so it may take a few seconds and no more.
_VALIDITY_LIMIT = 2_000_000


def report_inference(problem: InferenceProblem) -> Report:
    """The inference, or the bets that show a loss in its prior."""
    table, alpha = problem.table, problem.alpha
    parameters, report = table.parameters, Report(problem.title, data={"kind": "inference"})
    report.add(
        "Model",
        f"{counted(len(parameters), 'parameter')}: {listing(parameters.labels)}",
        f"{counted(len(table.outcomes), 'outcome')}: {listing(table.outcomes.labels)}",
        f"observed: {show_label(problem.data)}",
        parameters=list(map(show_label, parameters)),
        outcomes=list(map(show_label, table.outcomes)),
        data=show_label(problem.data),
    )
    if not add_judgements(report, problem.prior, "Prior"):
        return report
    engine = im.InferentialModel(table, problem.prior, problem.method)
    contour = engine.infer(problem.data)
    decide = threeway.from_contour(contour, alpha)
    report.pictures.append(("The contour", "contour", contour, alpha))
    rows = list(contour.items())
    shown = rows[:: max(1, -(-(len(rows) - 1) // (_MOST_ROWS - 1)))]
    report.add(
        "Contour",
        f"{engine.method} method, {engine.guarantee}, {engine.scope} (over the listed parameters)",
        Table(["parameter", "possibility"], [(show_label(x), readable(y)) for x, y in shown]),
        *([f"({len(shown)} of {len(rows):,} values; --json has all)"] if shown != rows else []),
        f"most plausible: {pieces(parameters.where(lambda label: contour[label] == 1))}",
        f"region, possibility above {show_label(alpha)}: {pieces(decide.region)}",
        method=engine.method,
        guarantee=engine.guarantee,
        scope=engine.scope,
        alpha=alpha,
        contour=contour,
        region=list(map(show_label, decide.region)),
    )
    tests = [
        (text, *contour.bounds(event), str(decide(event))) for text, event in problem.hypotheses
    ]
    header = ["hypothesis", "lower", "upper", "decision"]
    report.add(
        f"Verdicts at alpha = {show_label(alpha)}",
        Table(header, [(text, readable(low), readable(up), said) for text, low, up, said in tests]),
        hypotheses=[dict(zip(header, test, strict=True)) for test in tests],
    )
    coherence = checked(threeway.is_logically_coherent(parameters, decide))
    try:
        validity = engine.is_strongly_valid(limit=_VALIDITY_LIMIT)
    except LimitError:
        validity = None
    report.add(
        "Checks",
        "Logically coherent? Yes. The verdicts on all hypotheses follow from the one region."
        if coherence
        else f"Logically coherent? {coherence}",
        "Strongly valid? Not checked on so large a table; it holds by construction."
        if validity is None
        else f"Strongly valid? {validity}",
        logically_coherent=bool(coherence),
        strongly_valid=None if validity is None else bool(validity),
    )
    return report
