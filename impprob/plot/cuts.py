"""The axes of a contour, and the cuts of a contour on one parameter."""

from fractions import Fraction
from typing import Any

import numpy as np

from impprob.core.errors import InputError
from impprob.core.integers import FloatArray
from impprob.plot.sheet import Axes, Sheet, axes
from impprob.plot.style import GREY, Options, Style


def contour_sheet(ax: Axes | None, kind: str, scale: Any) -> Sheet:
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


def runs(nodes: FloatArray, is_inside: Any) -> list[tuple[float, float]]:
    edges = np.flatnonzero(np.diff(np.concatenate([[0], is_inside, [0]])))
    return list(zip(nodes[edges[::2]], nodes[edges[1::2] - 1], strict=True))


def draw_level(sheet: Sheet, height: Fraction) -> None:
    if height not in sheet.shared.setdefault("levels", set()):
        sheet.shared["levels"].add(height)
        ax, symbol = sheet.ax, "α = " if sheet.kind == "contour" else ""
        ax.axhline(float(height), color=GREY, linestyle=":", linewidth=1, gid="level")
        place: Options = {"transform": ax.get_yaxis_transform(), "va": "center"}
        text = f"{symbol}{float(height):.3g}"
        ax.text(1.01, float(height), text, size=8.5, color=GREY, **place)


def draw_cut(sheet: Sheet, height: Fraction, pieces: Any, style: Style, true_ends: Any) -> None:
    """The level as a line, and the cut as a bar: under the axis, where overlays lie apart."""
    ax = sheet.ax
    draw_level(sheet, height)
    row = sheet.shared["bars"] = sheet.shared.get("bars", 0) + 1
    depth, look = -0.075 * row, style.line | {"linewidth": 2.2}
    for piece in pieces:
        ax.plot(piece, [depth, depth], gid="cut", **look)
        for end, arrow in zip(piece, "<>", strict=True):
            if end not in true_ends:  # the cut goes on, and the picture ends
                ax.plot(end, depth, **style.dots | {"marker": arrow, "markersize": 8})
                continue
            ax.plot([end, end], [depth, float(height)], color=style.colour, linewidth=0.5)
            ax.plot(end, depth, **style.dots)
    if pieces:
        beside: Options = {"textcoords": "offset points", "va": "center", "size": 8}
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
