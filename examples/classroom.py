"""Twenty classroom tasks. Each stands alone, in ten lines or fewer with the import below.

tests/cases/classroom.json has their sources and their answers. Options are numbered from 1.
"""

import impprob as ip


def machinery_or_overtime():
    """Machinery, overtime or nothing: apply every decision criterion."""
    model = ip.CredalSet.from_vertices(["good", "bad"], [[0.5, 0.5], [0.8, 0.2]])
    options = {1: [440, 260], 2: [420, 300], 3: [370, 370]}
    rules = "gamma_maximin gamma_maximax hurwicz interval_dominance maximal e_admissible"
    chosen = {rule: getattr(ip.decision, rule)(model, options) for rule in rules.split()}
    at_vertices = {best for pmf in model.vertices() for best in ip.decision.maximal(pmf, options)}
    return [model.bounds(option) for option in options.values()], chosen, at_vertices


def after_market_research():
    """The same, after market research narrows the probability."""
    model = ip.CredalSet(["good", "bad"], ip.P("good").between(0.6, 0.65))
    options = {1: [440, 260], 2: [420, 300], 3: [370, 370]}
    rules = "gamma_maximin gamma_maximax hurwicz interval_dominance maximal e_admissible"
    chosen = {rule: getattr(ip.decision, rule)(model, options) for rule in rules.split()}
    at_vertices = {best for pmf in model.vertices() for best in ip.decision.maximal(pmf, options)}
    return [model.bounds(option) for option in options.values()], chosen, at_vertices


def four_investments():
    """Four investments: interval dominance against maximality."""
    model = ip.CredalSet.from_vertices(["a", "b", "c"], [[0, 0.6, 0.4], [0.3, 0.3, 0.4]])
    options = {1: [100, 50, -25], 2: [75, 50, 0], 3: [60, 55, 10], 4: [35, 35, 35]}
    rules = "gamma_maximin gamma_maximax hurwicz interval_dominance maximal e_admissible"
    chosen = {rule: getattr(ip.decision, rule)(model, options) for rule in rules.split()}
    at_vertices = {best for pmf in model.vertices() for best in ip.decision.maximal(pmf, options)}
    return [model.bounds(option) for option in options.values()], chosen, at_vertices


def offshore_boat():
    """Send a boat always, never, on a low reading or on a high one; then with a precise prior."""
    readings = {"L": ip.Pmf(["L", "H"], [0.9, 0.1]), "H": ip.Pmf(["L", "H"], [0.3, 0.7])}
    model = ip.marginal_extension(ip.Vacuous(["L", "H"]), readings, ["state", "reading"])
    options = {1: [3, 3, -1, -1], 2: [0, 0, 0, 0], 3: [3, 0, -1, 0], 4: [0, 3, 0, -1]}
    rules = "gamma_maximin gamma_maximax hurwicz interval_dominance maximal e_admissible"
    chosen = {rule: getattr(ip.decision, rule)(model, options) for rule in rules.split()}
    at_vertices = {best for pmf in model.vertices() for best in ip.decision.maximal(pmf, options)}
    prior = ip.Pmf(["L", "H"], [0.4, 0.6])
    boat = [ip.update(prior, chances).lower([3, -1]) for chances in ([0.9, 0.3], [0.1, 0.7])]
    return [model.bounds(option) for option in options.values()], chosen, at_vertices, *boat


def decision_tree():
    """Test and then act: the normal form, and the value of acting after each result."""
    rows = [[0.3, 0.1, 0.1, 0.5], [0.3, 0.1, 0.2, 0.4], [0.4, 0.2, 0.1, 0.3], [0.5, 0.1, 0.1, 0.3]]
    model = ip.CredalSet.from_vertices(["a", "b", "c", "d"], rows)
    options = {1: [-1, -1, -1, -1], 2: [-1, -1, -6, 10], 3: [-6, 10, -1, -1]}
    options |= {4: [-6, 10, -6, 10], 5: [0, 0, 0, 0], 6: [-5, 11, -5, 11]}
    rules = "gamma_maximin gamma_maximax hurwicz interval_dominance maximal e_admissible"
    chosen = {rule: getattr(ip.decision, rule)(model, options) for rule in rules.split()}
    at_vertices = {best for pmf in model.vertices() for best in ip.decision.maximal(pmf, options)}
    act = [model.bounds(options[4], given=result) for result in ({"a", "b"}, {"c", "d"})]
    return [model.bounds(option) for option in options.values()], chosen, at_vertices, *act


def football():
    """Turn three comparative judgements into a credal set."""
    win, draw, loss = ip.P("win"), ip.P("draw"), ip.P("loss")
    model = ip.CredalSet(["win", "draw", "loss"], [draw + loss >= win, win >= draw, draw >= loss])
    bounds = [model.bounds(asked) for asked in ("win", "draw", "loss", [3, 1, 0])]
    return model.vertices(), *bounds, model.bounds("win", given={"win", "draw"})


def three_prisoners():
    """The three prisoners, or Monty Hall, under three updating rules."""
    model = ip.MassFunction(["a", "b", "c", "d"], {("a", "b"): "1/3", "c": "1/3", "d": "1/3"})
    pardoned, told = {"a", "b"}, {"a", "c"}
    rules = "regular", "dempster", "geometric"
    updated = [ip.condition(model, told, rule).bounds(pardoned) for rule in rules]
    return model.bounds(pardoned), *updated, model.bounds({"c", "d"}, given=told)


def two_coins():
    """Two fair coins with unknown dependence: dilation."""
    coin = ip.Pmf(["H", "T"], [0.5, 0.5])
    model = ip.product("unknown", first=coin, second=coin)
    heads = model.frame.where(second="H")
    after = [model.bounds(heads, given=model.frame.where(first=side)) for side in "HT"]
    return model.vertices(), model.bounds(heads), *after


def two_prices():
    """Show that two prices incur a sure loss, and give the bets."""
    prices = [ip.E([1, 2, 3, 0]) >= 2.5, ip.E([3, 2, 1, 0]) >= 2.5]
    verdict = ip.Assessment(["a", "b", "c", "d"], prices).avoids_sure_loss()
    return bool(verdict), verdict.witness.stakes, verdict.witness.payoffs


def two_gambles():
    """Natural extension from two gambles, then the outcomes that are maximal to bet on."""
    model = ip.CredalSet([1, 2, 3, 4], [ip.E([4, 2, 1, 0]) >= 3, ip.E([4, 1, 2, 0]) <= 3])
    bets = {outcome: {outcome} for outcome in model.frame}
    return model.vertices(), model.bounds({1}), ip.decision.maximal(model, bets)


def probability_intervals():
    """Check that intervals are reachable, correct them, and list the vertices."""
    model = ip.ProbabilityIntervals(["a", "b", "c"], [0.1, 0.2, 0.3], [0.7, 0.4, 0.5])
    corrected = [model.bounds(outcome) for outcome in model.frame]
    return corrected, model.is_reachable(), model.vertices()


def frechet_bounds():
    """The Frechet bounds from two precise marginals."""
    frame = ip.Frame.product(A=["yes", "no"], B=["yes", "no"])
    a, b = frame.where(A="yes"), frame.where(B="yes")
    model = ip.CredalSet(frame, [ip.P(a) == 0.6, ip.P(b) == 0.7])
    return model.bounds(a & b), model.bounds(a | b), model.bounds(a, given=b)


def contamination_as_pbox():
    """Replace a contamination model by its p-box, and see what is lost."""
    model = ip.LowerProbability(["a", "b", "c"], {"a": 0.1, "b": 0.1, "c": 0.1}).natural_extension()
    box = ip.outer_pbox(model)
    return model.vertices(), box.vertices(), (model.lower("b"), box.lower("b"))


def peter_john_mary():
    """Combine two testimonies by Dempster's rule. Peter is a, John b and Mary c."""
    suspects = ip.Frame(["a", "b", "c"])
    first = ip.belief.simple(suspects, {"a", "b"}, 0.8)
    second = ip.belief.simple(suspects, {"b", "c"}, 0.6)
    both = ip.combine(first, second)
    beliefs = {group: both.belief(set(group)) for group in ("b", "ab", "bc", "abc")}
    return both, beliefs, [both.plausibility(one) for one in suspects], ip.belief.pignistic(both)


def two_doctors():
    """Zadeh's two doctors under several rules, and with discounting."""
    first = ip.MassFunction(["a", "b", "c"], {"a": 0.99, "b": 0.01})
    second = ip.MassFunction(["a", "b", "c"], {"b": 0.01, "c": 0.99})
    rules = "conjunctive", "dempster", "yager", "dubois_prade"
    combined = [ip.combine(first, second, rule=rule) for rule in rules]
    doubted = ip.combine([ip.belief.discount(doctor, rate=0.1) for doctor in (first, second)])
    said = [*first.credal_set().facets(), *second.credal_set().facets()]
    return *combined, doubted, bool(ip.Assessment(first.frame, said).avoids_sure_loss())


def ellsberg():
    """Ellsberg's urn: lower prices reproduce the usual preferences."""
    model = ip.CredalSet(["red", "black", "yellow"], [ip.P("red") == "1/3"])
    return [model.bounds(bet) for bet in ("red", "black", {"red", "yellow"}, {"black", "yellow"})]


def bag_of_marbles():
    """The imprecise Dirichlet model, after one red marble in six."""
    return [ip.ImpreciseDirichlet(["red", "other"], [1, 5], s).bounds("red") for s in (1, 2)]


def possibility_contour():
    """A contour as masses and as a credal set; the possibility measures around the football set."""
    contour = ip.Possibility(["a", "b", "c"], [1, 0.6, 0.2])
    said = [ip.P("a") <= 0.5, ip.P("a") >= ip.P("b"), ip.P("b") >= ip.P("c")]
    outer = ip.outer_possibilities(ip.CredalSet(contour.frame, said))
    masses = ip.convert(contour, ip.MassFunction)
    return masses, contour.vertices(), contour.bounds([1, 2, 4]), outer


def several_hypotheses():
    """The GFBST for several hypotheses at once."""
    posterior = ip.Pmf(["a", "b", "c", "d", "e"], [0.5, 0.3, 0.15, 0.04, 0.01])
    decide = ip.threeway.gfbst(posterior, alpha=0.05)
    decisions = {names: decide(set(names)) for names in ("a", "ab", "abc", "d", "de", "cd")}
    return [ip.threeway.e_value(posterior, x) for x in posterior.frame], decide.region, decisions


def binomial_contour():
    """An inferential model on a grid, after 3 successes in 10: contour, region and necessity."""
    theta = ip.Frame.grid(0, 1, 11)
    contour = ip.im.InferentialModel(ip.im.FiniteModel.binomial(10, theta)).infer(3)
    inner = [contour.upper(chance) for chance in theta.between(0.1, 0.9)]
    return inner, contour.region(0.05), contour.necessity(theta.between(0, 0.5))


TASKS = [
    machinery_or_overtime,
    after_market_research,
    four_investments,
    offshore_boat,
    decision_tree,
    football,
    three_prisoners,
    two_coins,
    two_prices,
    two_gambles,
    probability_intervals,
    frechet_bounds,
    contamination_as_pbox,
    peter_john_mary,
    two_doctors,
    ellsberg,
    bag_of_marbles,
    possibility_contour,
    several_hypotheses,
    binomial_contour,
]


def shown(answer):
    """Nested answers, with fractions as 1/3."""
    if isinstance(answer, dict):
        return "; ".join(f"{name}: {shown(value)}" for name, value in answer.items())
    if isinstance(answer, set | frozenset):
        return str(sorted(answer))
    if isinstance(answer, list | tuple):
        return f"({', '.join(map(shown, answer))})"
    return repr(answer) if isinstance(answer, ip.Model) else str(answer)


if __name__ == "__main__":
    for number, task in enumerate(TASKS, 1):
        print(f"{number}. {task.__doc__}", *map(shown, task()), sep="\n    ")
