"""Densities relative to a reference, by which a posterior ranks its points."""

from collections.abc import Callable
from typing import Any

import numpy as np

from impprob.continuous.evaluation import evaluate
from impprob.core.errors import InputError, InputTypeError
from impprob.core.integers import FloatArray

TIE = 1e-10  # log densities this close count as equal

Surprise = Callable[[FloatArray, bool], FloatArray]


def relative_to(log_density: Any, reference: Any) -> Surprise:
    """The log of a density over a reference density. Either is a function, or its values.

    The second argument of the result says that the points have posterior mass, so that a reference
    of 0 there is an error.
    """
    if not (reference is None or callable(reference) or hasattr(reference, "logpdf")):
        raise InputTypeError(
            f"the reference is a density or a SciPy distribution, not {reference!r:.40}"
        )

    def surprise(points: FloatArray, has_mass: bool) -> FloatArray:
        def at_points(function: Any) -> FloatArray:
            return evaluate(function, points, is_partial=not has_mass).astype(float)

        values = at_points(log_density) if callable(log_density) else log_density
        if reference is not None:
            with np.errstate(all="ignore"):
                is_scipy = hasattr(reference, "logpdf")
                logs = at_points(reference.logpdf) if is_scipy else np.log(at_points(reference))
                is_bad = ~(logs > -np.inf)
                if has_mass and np.any(is_wrong := is_bad & (values > -np.inf)):
                    raise InputError(
                        f"the reference is 0 or undefined at {points[is_wrong][0].tolist()}, where"
                        " the posterior has mass; it must be positive there (a SciPy distribution,"
                        " in place of its pdf, does not underflow)"
                    )
                values = np.where(is_bad, -np.inf, values - logs)
        return (
            values
            if has_mass and reference is None
            else np.where(np.isnan(values), -np.inf, values)
        )

    return surprise
