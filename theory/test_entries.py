"""Each claim stands and each false variant is caught. HYPOTHESIS_PROFILE=deep tries harder."""

import os

import pytest

from theory.entries import sources

ENTRIES = {f"{name}-{one.name}": one for name, each in sources().items() for one in each.entries}


@pytest.mark.parametrize("name", ENTRIES)
def test_entry(name):
    outcome = ENTRIES[name].run(deep=os.environ.get("HYPOTHESIS_PROFILE") == "deep")
    assert not outcome.faults, outcome.of_claim.counterexample
