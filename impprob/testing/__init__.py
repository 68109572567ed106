"""Hypothesis strategies for impprob's objects. They need the ``testing`` extra."""

from importlib.util import find_spec

if find_spec("hypothesis") is None:
    raise ModuleNotFoundError(
        "impprob.testing needs Hypothesis; install it with `pip install hypothesis`",
        name="hypothesis",
    )

from impprob.testing.strategies import (
    assessments,
    capacities,
    credal_sets,
    events,
    finite_models,
    frames,
    gambles,
    intervals,
    lower_probabilities,
    mass_functions,
    models,
    neighbourhoods,
    pboxes,
    pmfs,
    possibilities,
)

__all__ = [
    "assessments",
    "capacities",
    "credal_sets",
    "events",
    "finite_models",
    "frames",
    "gambles",
    "intervals",
    "lower_probabilities",
    "mass_functions",
    "models",
    "neighbourhoods",
    "pboxes",
    "pmfs",
    "possibilities",
]
