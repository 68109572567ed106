"""Laws for another implementation, which an adapter on plain Python data stands for.

Outcomes are the positions from 0. A pmf or a gamble is a list, an event a frozenset, and a mass
function a dict from frozensets. Numbers are floats, or fractions if the tolerance is 0.
"""
