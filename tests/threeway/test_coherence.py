import dataclasses
import itertools

import numpy as np
import pytest
from hypothesis import given, strategies as st

import impprob as ip
from impprob import testing, threeway
from impprob.threeway import Decision, is_logically_coherent

CUTOFFS = st.lists(st.fractions(0, 1, max_denominator=6), min_size=2, max_size=2, unique=True)


@pytest.mark.parametrize(("size", "tests", "coherent"), [(1, 9, 1), (2, 81, 3), (3, 6561, 7)])
def test_the_number_of_coherent_tests(size, tests, coherent):
    frame = ip.Frame(range(size))
    verdicts = [
        is_logically_coherent(frame, lambda event, table=table: table[event.mask])
        for table in itertools.product(Decision, repeat=2**size)
    ]
    assert (len(verdicts), sum(map(bool, verdicts))) == (tests, coherent)
    assert all(verdict.verify() for verdict in verdicts)
    assert len({verdict.witness.region for verdict in verdicts if verdict}) == coherent


def test_invertibility_goes_both_ways():
    frame = ip.Frame([1, 2])
    verdict = is_logically_coherent(frame, lambda e: Decision.REJECT if ~e else Decision.ACCEPT)
    assert (verdict.witness.axiom, verdict.witness.hypotheses) == ("invertibility", ({1}, {2}))
    assert "invertibility" in str(verdict)
    assert "{1}: reject; {2}: reject" in str(verdict)


@pytest.mark.parametrize(
    ("masses", "low", "high", "axiom"),
    [
        (["1/3"] * 3, "2/5", "7/10", "invertibility"),
        (["1/5", "1/5", "3/5"], "3/10", "7/10", "intersection consonance"),
        (["1/2", "1/2"], 0, 1, "propriety"),
    ],
)
def test_incoherent_cutoff_tests(masses, low, high, axiom):
    posterior = ip.Pmf(range(len(masses)), masses)
    verdict = is_logically_coherent(posterior.frame, threeway.PosteriorTest(posterior, low, high))
    assert verdict.witness.axiom == axiom


def test_a_coherent_cutoff_test():
    posterior = ip.Pmf([1, 2, 3, 4], [0.4, 0.4, 0.1, 0.1])
    verdict = is_logically_coherent(posterior.frame, threeway.PosteriorTest(posterior, 0.3, 0.7))
    assert verdict.witness.region == {1, 2}


@given(testing.pmfs(), CUTOFFS.map(sorted), st.sampled_from(["agnostic", "decide"]), st.booleans())
def test_the_shortcut_agrees_with_enumeration(posterior, cutoffs, ties, is_symmetric):
    low, high = (cutoffs[0] / 2, 1 - cutoffs[0] / 2) if is_symmetric else cutoffs
    decide, frame = threeway.PosteriorTest(posterior, low, high, ties=ties), posterior.frame
    quick, slow = (
        is_logically_coherent(frame, decide),
        is_logically_coherent(frame, decide.__call__),
    )
    assert quick == slow
    assert quick.verify()
    assert slow.verify()


def test_large_frames():
    posterior = ip.Pmf(range(5000), np.arange(5000), normalize=True)
    frame = posterior.frame
    for decide, expected in (
        (threeway.gfbst(posterior), True),
        (threeway.PosteriorTest(posterior, 0.05, 0.95), False),
    ):
        verdict = is_logically_coherent(frame, decide)
        assert (verdict, verdict.verify()) == (expected, True)
    with pytest.raises(ip.LimitError):
        is_logically_coherent(frame, lambda event: Decision.ACCEPT)


def test_tampered_evidence_fails():
    frame = ip.Frame([1, 2, 3])
    good = threeway.RegionTest(frame, {1, 2})
    for decide in (good, good.__call__):
        witness = is_logically_coherent(frame, decide).witness
        assert not dataclasses.replace(witness, region=frame.event(1)).verify()
    bad = is_logically_coherent(frame, lambda event: Decision.ACCEPT).witness
    assert not dataclasses.replace(bad, decide=good).verify()
    assert not dataclasses.replace(bad, axiom="monotonicity").verify()


def test_a_function_that_returns_something_else():
    with pytest.raises(ip.InputError, match=r"returned True for \{\}"):
        is_logically_coherent([1, 2], lambda event: True)
