"""Reading data."""

from typing import Any

import numpy as np

from impprob.continuous.evaluation import Names, read_floats
from impprob.core.display import counted
from impprob.core.errors import InputError
from impprob.core.integers import FloatArray


def read_sample(data: Any, least: int = 1, columns: int | None = None) -> FloatArray:
    """A list of numbers, or rows of ``columns`` numbers. Missing values are never dropped."""
    sample = np.atleast_1d(read_floats(_as_rows(data), "the data"))
    if columns is None and sample.shape[1:] == (1,):
        sample = sample[:, 0]
    if sample.size and sample.shape[1:] != (() if columns is None else (columns,)):
        wanted = "one column" if columns is None else f"rows of {columns} numbers"
        raise InputError(f"the data must be {wanted}, not of shape {sample.shape}")
    if len(sample) < least:
        raise InputError(
            f"this family needs {counted(least, 'observation')} or more, not {len(sample)}"
        )
    return sample


def read_counts(data: Any, most: Any = np.inf, least: int = 0) -> FloatArray:
    """Whole numbers within limits."""
    counts = read_sample(data)
    is_good = (counts % 1 == 0) & (counts >= least) & (counts <= most)
    require(
        is_good,
        counts,
        f"a whole number from {least}{', up to the trials' if np.min(most) < np.inf else ''}",
    )
    return counts


def require(is_good: Any, sample: FloatArray, wanted: str) -> None:
    """Name the first observation that is outside the support."""
    if not np.all(is_good):
        row = int(np.argwhere(~is_good)[0][0])
        raise InputError(
            f"observation {row + 1} is {sample[row].tolist()}, which is outside the support; it"
            f" must be {wanted}"
        )


def read_design(predictors: Any, *, intercept: bool) -> tuple[FloatArray, Names]:
    """A matrix of full rank, and the name of each column's coefficient."""
    matrix = np.atleast_1d(read_floats(_as_rows(predictors), "the predictors"))
    matrix = matrix.reshape(len(matrix), -1)
    if getattr(predictors, "ndim", 2) == 2 and hasattr(predictors, "keys"):
        names = tuple(predictors.keys())
    elif matrix.shape[1] == 1:
        names = (getattr(predictors, "name", None) or "slope",)
    else:
        names = tuple(f"x{number}" for number in range(1, matrix.shape[1] + 1))
    if intercept:
        matrix, names = np.column_stack([np.ones(len(matrix)), matrix]), ("intercept", *names)
    lengths = np.linalg.norm(matrix, axis=0)
    if not lengths.all() or np.linalg.matrix_rank(matrix / lengths) < len(names):
        raise InputError(
            "there are too few observations, or a predictor is constant or fixed by the others"
        )
    return matrix, names


def _as_rows(data: Any) -> Any:
    if isinstance(data, dict):
        return read_floats(list(data.values()), "the columns", by_columns=True)
    return data
