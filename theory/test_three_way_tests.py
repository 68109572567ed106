"""Reimann et al., "Logical coherence in Bayesian simultaneous three-way hypothesis tests"."""

import itertools

import impprob as ip
from impprob.threeway import Decision, RegionTest

ACCEPT, AGNOSTIC, REJECT = Decision
FAVOUR = {REJECT: 0, AGNOSTIC: 1, ACCEPT: 2}
FRAME = ip.Frame(["a", "b"])
EVENTS = list(FRAME.events())
EVERY_TEST = [dict(zip(EVENTS, row, strict=True)) for row in itertools.product(Decision, repeat=4)]
REGION_TESTS = [
    {event: RegionTest(FRAME, region)(event) for event in EVENTS} for region in EVENTS[1:]
]


def meets_the_printed_axioms(decide):
    accepted = [event for event in EVENTS if decide[event] is ACCEPT]
    return (
        FRAME.whole in accepted
        and all(FAVOUR[decide[a]] <= FAVOUR[decide[b]] for a in EVENTS for b in EVENTS if a <= b)
        and all(a & b in accepted for a in accepted for b in accepted)
        and all(decide[~event] is REJECT for event in accepted)
    )


def test_theorem_2_6_is_false_as_printed():
    rejects_all_but_the_frame = {event: REJECT if ~event else ACCEPT for event in EVENTS}
    assert meets_the_printed_axioms(rejects_all_but_the_frame)
    assert rejects_all_but_the_frame not in REGION_TESTS


def test_theorem_2_6_holds_when_invertibility_goes_both_ways():
    for decide in EVERY_TEST:
        is_mirrored = all(decide[~event] is ACCEPT for event in EVENTS if decide[event] is REJECT)
        assert (meets_the_printed_axioms(decide) and is_mirrored) == (decide in REGION_TESTS)
