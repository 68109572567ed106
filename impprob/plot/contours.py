"""Possibility contours with their cuts, and confidence curves."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from impprob.continuous import Contour, Intervals, geometry
from impprob.continuous.simulation import read_count
from impprob.core.display import listing
from impprob.core.errors import InputError, InputTypeError
from impprob.core.integers import FloatArray
from impprob.core.numbers import level as read_level
from impprob.models import Possibility
from impprob.plot.rows import MOST_ROWS
from impprob.plot.sheet import Axes, Sheet, axes
from impprob.plot.style import GREY, PLAIN, Style, check_count, floats, number, words
from impprob.plot.window import read_limits, values_on, window

_FEW = 12  # outcomes that are labelled one by one
_MOST_STEMS = 200


def contour(
    contour: Possibility | Contour,
    alpha: Any = 0.05,
    *,
    ax: Axes | None = None,
    label: Any = None,
    limits: Any = None,
    points: int | None = None,
) -> Axes:
    """A contour with its cut ``{contour > alpha}``; ``alpha`` may be a list of levels, or None.

    It takes a `Possibility`, or a continuous contour of one or two parameters. ``limits`` is
    ``(low, high)``, or one such pair for each of two parameters; by default it holds the widest
    cut. The contour is computed at ``points`` values of each parameter.
    """
    alphas = _read_levels(alpha, "alpha")
    if isinstance(contour, Possibility):
        return _finite(contour, alphas, ax, label, limits)
    if not isinstance(contour, Contour):
        raise InputTypeError(
            f"expected a Possibility or a continuous contour, not {contour!r:.60}; outer_consonant"
            " makes one from any model, and marginal or joint from a confidence fit"
        )
    if len(contour.names) > 2:
        raise InputError(
            f"a picture holds one or two parameters, not {listing(contour.names)}; draw a marginal"
        )
    if len(contour.names) == 2:
        return _surface(contour, alphas, ax, label, limits, points)
    return _curve(contour, alphas, ax, label, limits, points, is_confidence=False)


def confidence_curve(
    distribution: Any,
    level: Any = 0.95,
    *,
    ax: Axes | None = None,
    label: Any = None,
    limits: Any = None,
    points: int | None = None,
) -> Axes:
    """For each value, the confidence of the interval that ends there: 1 minus the contour.

    The interval at each ``level`` is marked. The other arguments are those of `contour`.
    """
    if not isinstance(distribution, Contour) or len(distribution.names) != 1:
        raise InputTypeError(
            f"expected the confidence distribution of one parameter, not {distribution!r:.60};"
            " a fit gives one by .marginal(name)"
        )
    levels = _read_levels(level, "level")
    if 0 in levels:
        raise InputError("a confidence level must be above 0, such as 0.95")
    alphas = sorted(1 - x for x in levels)
    return _curve(distribution, alphas, ax, label, limits, points, is_confidence=True)


def _read_levels(stated: Any, name: str) -> list[Fraction]:
    is_list = isinstance(stated, list | tuple | np.ndarray)
    levels = {read_level(x, name) for x in (stated if is_list else [stated]) if x is not None}
    check_count(levels, 8, "levels", "choose fewer")
    return sorted(levels)


def _read_points(points: int | None, default: int, most: int) -> int:
    return default if points is None else max(read_count(points, "points", most), 3)


def _is_slow(contour: Any) -> bool:
    """Whether each value takes a search or a simulation."""
    law = getattr(contour, "_law", None)
    return bool(law and (law.is_slow or (hasattr(contour, "_feature") and not contour._linear)))


def _listed(contour: Any) -> FloatArray | None:
    """The points of a posterior that has no values between them."""
    is_listed = hasattr(contour, "at_points") and contour._between is None
    return np.unique(contour.points, axis=0) if is_listed else None


def _curve(
    contour: Contour,
    alphas: list[Fraction],
    ax: Axes | None,
    label: Any,
    limits: Any,
    points: int | None,
    *,
    is_confidence: bool,
) -> Axes:
    count = _read_points(points, 41 if _is_slow(contour) else 401, 10**6)
    regions = {alpha: contour.region(alpha) for alpha in alphas}
    if limits is None:
        widest = next((x for x in alphas if x), Fraction(1, 20))
        region = regions[widest] if widest in regions else contour.region(widest)
        low, high = window(contour, float(widest), region)[0]
    else:
        low, high = read_limits(limits, 1)[0]
    nodes = np.linspace(low, high, count)
    is_whole = getattr(contour, "_is_integer", False) or type(contour).__name__ == "Lattice"
    if (listed := _listed(contour)) is not None:
        nodes = listed[:, 0] if limits is None else listed[(low <= listed) & (listed <= high)]
    elif is_whole:
        nodes = np.unique(np.rint(nodes))
    else:
        peaks = [getattr(contour, "median", low), *getattr(contour, "estimate", {}).values()]
        ends = [np.ravel(x) for x in regions.values() if isinstance(x, Intervals)]
        nodes = np.unique(np.clip(np.concatenate([nodes, peaks, *ends]), low, high))
    values, is_discrete = values_on(contour, nodes), is_whole or listed is not None
    kind = "confidence_curve" if is_confidence else "contour"
    sheet = _sheet(ax, kind, "numbers")
    ax, style = sheet.ax, sheet.layer()
    heights = 1 - values if is_confidence else values
    look = style.dots if is_discrete and len(nodes) <= _MOST_STEMS else style.line
    sheet.legend(ax.plot(nodes, heights, gid="contour", **look)[0], label)
    for alpha, region in regions.items():
        if is_discrete:
            region = _runs(nodes, values > float(alpha))
        elif not isinstance(region, Intervals):
            region = geometry.pieces_where(lambda x, a=alpha: values_on(contour, x) > a, nodes)  # type: ignore[misc]
        pieces = [(max(a, low), min(b, high)) for a, b in region if a <= high and b >= low]
        _draw_cut(sheet, 1 - alpha if is_confidence else alpha, pieces, style, np.ravel(region))
    ax.set_xlabel(words(contour.names[0]) if contour.names[0] != 0 else "parameter", **PLAIN)
    ax.set_ylabel("confidence" if is_confidence else "plausibility")
    ax.margins(x=0.06)
    if limits is not None:
        ax.set_xlim(low, high)
    return ax


def _sheet(ax: Axes | None, kind: str, scale: Any) -> Sheet:
    """``scale`` says what the horizontal axis holds, which overlays must agree on."""
    sheet = Sheet.on(axes(ax, (6.4, 4.4) if scale == "two parameters" else (6.4, 3.6)), kind)
    if sheet.shared.setdefault("scale", scale) != scale:
        raise InputError(
            f"these axes show {sheet.shared['scale']}, and this contour has {scale}; use new axes"
        )
    if scale != "two parameters" and not sheet.count:
        sheet.ax.set_ylim(0, 1.08)
        sheet.legend_left = 1.1 if kind == "confidence_curve" else 1.02
    return sheet


def _runs(nodes: FloatArray, is_inside: Any) -> list[tuple[float, float]]:
    edges = np.flatnonzero(np.diff(np.concatenate([[0], is_inside, [0]])))
    return list(zip(nodes[edges[::2]], nodes[edges[1::2] - 1], strict=True))


def _draw_level(sheet: Sheet, height: Fraction) -> None:
    if height not in sheet.shared.setdefault("levels", set()):
        sheet.shared["levels"].add(height)
        ax, symbol = sheet.ax, "α = " if sheet.kind == "contour" else ""
        ax.axhline(float(height), color=GREY, linestyle=":", linewidth=1, gid="level")
        place = {"transform": ax.get_yaxis_transform(), "va": "center"}
        text = f"{symbol}{float(height):.3g}"
        ax.text(1.01, float(height), text, size=8.5, color=GREY, **place)


def _draw_cut(sheet: Sheet, height: Fraction, pieces: Any, style: Style, true_ends: Any) -> None:
    """The level as a line, and the cut as a bar: under the axis, where overlays lie apart."""
    ax = sheet.ax
    _draw_level(sheet, height)
    row = sheet.shared["bars"] = sheet.shared.get("bars", 0) + 1
    depth, look = -0.075 * row, style.line | {"linewidth": 2.2}
    for piece in pieces:
        ax.plot(piece, [depth, depth], gid="cut", **look)
        for end in {*piece} & {*true_ends}:  # not those at which the picture ends
            ax.plot([end, end], [depth, float(height)], color=style.colour, linewidth=0.5)
            ax.plot(end, depth, **style.dots)
    if pieces:
        beside = {"textcoords": "offset points", "va": "center", "size": 8}
        (first, _), (_, last) = pieces[0], pieces[-1]
        digits = 3 + int(np.log10(max(abs(last) / ((last - first) or np.inf), 1)))
        if first in true_ends and first != last:
            ax.annotate(f"{first:.{digits}g}", (first, depth), (-6, 0), ha="right", **beside)
        if last in true_ends:
            ax.annotate(f"{last:.{digits}g}", (last, depth), (6, 0), **beside)
    if row == 1:
        ax.axhline(0, color=GREY, linewidth=0.6)
    ax.set_yticks(np.linspace(0, 1, 5))
    ax.set_ylim(depth - 0.06, 1.08)


def _finite(
    model: Possibility, alphas: list[Fraction], ax: Axes | None, label: Any, limits: Any
) -> Axes:
    frame, variables = model.frame, model.frame.variables
    is_grid = len(variables) == 2 and all(x.is_numeric and len(x) > 1 for x in variables.values())
    if is_grid and len(frame) > _FEW:
        sheet, places = _sheet(ax, "contour", "two parameters"), floats(frame.labels)
        cuts = [model.region(alpha).indicator for alpha in alphas]
        _draw_dots(sheet, places, floats(model.values), dict(zip(alphas, cuts, strict=True)), label)
        return _name_axes(sheet.ax, list(variables), limits)
    if not frame.is_numeric:
        check_count(frame, MOST_ROWS, "outcomes that are not numbers", "draw a marginal")
    sheet = _sheet(ax, "contour", "numbers" if frame.is_numeric else "named outcomes")
    ax, values = sheet.ax, model.values
    if frame.is_numeric:
        order = np.argsort(floats(frame.labels)).tolist()
        nodes = floats(frame.labels)[order]
    else:
        order, nodes = sheet.order(frame), np.arange(len(frame)) + 0.12 * sheet.count
        names = [words(outcome, 16) for outcome in sheet.frame or frame]
        is_tight = len(names) * max(map(len, names)) > 60
        ax.set_xticks(range(len(frame)), names, rotation=90 * is_tight, **PLAIN)
        ax.set_xlim(-0.5, len(frame) - 0.1 + 0.12 * sheet.count)
    style, heights = sheet.layer(), floats(values)[order]
    if len(frame) <= 40 or not frame.is_numeric:
        ax.vlines(nodes, 0, heights, **style.line)
        handle = ax.plot(nodes, heights, gid="contour", clip_on=False, **style.dots)[0]
    else:
        handle = ax.plot(nodes, heights, gid="contour", **style.line)[0]
    sheet.legend(handle, label)
    for alpha in alphas:
        is_inside = model.region(alpha).indicator[order]
        if frame.is_numeric:
            pieces = _runs(nodes, is_inside)
            _draw_cut(sheet, alpha, pieces, style, np.ravel(pieces))
        else:
            _draw_level(sheet, alpha)
    if alphas and not frame.is_numeric:  # outcomes outside the widest cut are hollow
        out = ~model.region(alphas[0]).indicator[order]
        ax.plot(nodes[out], heights[out], mfc="white", clip_on=False, gid="out", **style.dots)
    if len(frame) <= _FEW:
        for node, position in zip(nodes, order, strict=True):
            sheet.avoid([[node, 0], [node, float(values[position])]])
            sheet.note(number(values[position]), (node, float(values[position])))
        if frame.is_numeric:
            ax.margins(x=0.15)
            if sheet.count == 1:
                ax.set_xticks(nodes, [words(frame.labels[x], 12) for x in order], **PLAIN)
    if limits is not None:
        ax.set_xlim(*read_limits(limits, 1)[0])
    ax.set_ylabel("plausibility")
    return ax


def _surface(
    contour: Contour,
    alphas: list[Fraction],
    ax: Axes | None,
    label: Any,
    limits: Any,
    points: int | None,
) -> Axes:
    count = _read_points(points, 21 if _is_slow(contour) else 81, 1001)
    cutoffs = [float(alpha) for alpha in alphas]
    places = _listed(contour)
    if places is None and type(contour).__name__ == "Lattice":
        places = np.unique(contour.points, axis=0)  # type: ignore[attr-defined]
    if places is not None:
        sheet, heights = _sheet(ax, "contour", "two parameters"), contour(places)
        _draw_dots(sheet, places, heights, {x: heights > float(x) for x in alphas}, label)
        return _name_axes(sheet.ax, contour.names, limits)
    widest = next((x for x in cutoffs if x), 0.05)
    box = window(contour, widest) if limits is None else read_limits(limits, 2)
    across, up = np.linspace(*box.T, count).T
    values = values_on(contour, across, up).T
    sheet = _sheet(ax, "contour", "two parameters")
    ax, style = sheet.ax, sheet.layer()
    if sheet.count == 1:
        steps = [0.1, 0.25, 0.5, 0.75, 1.0001]
        tints = [(style.colour, share) for share in (0.12, 0.26, 0.42, 0.6)]
        shades = ax.contourf(across, up, values, steps, colors=tints)
        key = ax.inset_axes((0, 1.04, 0.4, 0.03))
        ax.figure.colorbar(shades, cax=key, orientation="horizontal", format="%.2g", ticklocation="top")  # fmt: skip
        key.tick_params(labelsize=8, length=2)
        ax.text(0.42, 1.04, "plausibility", transform=ax.transAxes, size=8.5)
    if drawn := [x for x in cutoffs if values.min() <= x < values.max()]:
        lines = ax.contour(across, up, values, drawn, colors=style.colour, linestyles=[style.dash])
        lines.set(gid="cut", linewidth=1.6)
        for cutoff, path in zip(drawn, lines.get_paths(), strict=True):
            sheet.avoid(path.vertices[::4])
            sheet.note(f"α = {cutoff:.3g}", path.vertices[path.vertices[:, 1].argmax()])
    sheet.legend(ax.plot([], [], **style.line)[0], label)
    boxes = sheet.shared["boxes"] = [*sheet.shared.get("boxes", []), box]
    whole = np.column_stack([np.min(boxes, axis=(0, 2)), np.max(boxes, axis=(0, 2))])
    return _name_axes(ax, contour.names, whole if limits is None else limits)


def _draw_dots(sheet: Sheet, places: FloatArray, heights: Any, cuts: Any, label: Any) -> None:
    """A dot for each point, whose area grows with the contour, and grey outside the widest cut."""
    ax, style = sheet.ax, sheet.layer()
    is_inside = next(iter(cuts.values()), heights > 0)
    sizes = min(60_000 / len(places), 300) * (0.06 + 0.94 * heights) / 1.5
    ax.scatter(*places[~is_inside].T, sizes[~is_inside], color="#bbbbbb", marker="x", linewidth=0.5)
    look = {"edgecolor": style.colour, "facecolor": (style.colour, 0.6 * (sheet.count == 1))}
    dots = ax.scatter(*places[is_inside].T, sizes[is_inside], marker=style.marker, **look)
    dots.set(gid="cut", linewidth=0.6)
    above = f"above {float(next(iter(cuts), 0)):.3g}"
    sheet.legend(dots, above if label is None else f"{words(label)}, {above}")


def _name_axes(ax: Axes, names: Sequence[Any], limits: Any) -> Axes:
    across, up = (f"parameter {x}" if type(x) is int else words(x) for x in names)
    ax.set_xlabel(across, **PLAIN)
    ax.set_ylabel(up, **PLAIN)
    if limits is not None:
        box = read_limits(limits, 2)
        ax.set(xlim=box[0], ylim=box[1])
    return ax
