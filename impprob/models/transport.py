"""Moving the masses of sets to their subsets, as a maximum flow in integers."""

from typing import Any, NamedTuple

from impprob.core.errors import LimitError
from impprob.models.focal_sets import FocalSets

MAX_NESTED_PAIRS = 10**6


class Transport(NamedTuple):
    """Amounts from a set to a subset, over the product of the denominators.

    If there is no way, ``stuck`` lists subsets that need more than all their supersets have.
    """

    flows: dict[tuple[int, int], int]
    stuck: list[int]


def transport(large: FocalSets, small: FocalSets, limit: int = MAX_NESTED_PAIRS) -> Transport:
    """How the masses of ``large`` can move to subsets and give those of ``small``."""
    import networkx
    from networkx.algorithms.flow import shortest_augmenting_path

    masks, pairs, nested = large.arrays[0], 0, {}
    for mask in small.masses:
        nested[mask] = masks[masks & mask == mask]
        if (pairs := pairs + len(nested[mask])) > limit:
            raise LimitError(
                f"there are more than {limit:,} nested pairs of focal sets; pass a larger limit="
            )
    graph: networkx.DiGraph[Any] = networkx.DiGraph()
    for mask, mass in large.masses.items():
        graph.add_edge(("large", mask), "sink", capacity=mass * small.denominator)
    for mask, mass in small.masses.items():
        graph.add_edge("source", ("small", mask), capacity=mass * large.denominator)
        graph.add_edges_from((("small", mask), ("large", one)) for one in nested[mask].tolist())
    # On long chains of sets the default, preflow-push, is many times slower.
    flow: Any = shortest_augmenting_path(graph, "source", "sink")
    if flow.graph["flow_value"] < small.denominator * large.denominator:
        spare = networkx.subgraph_view(
            flow, filter_edge=lambda a, b: flow[a][b]["flow"] < flow[a][b]["capacity"]
        )
        side = networkx.descendants(spare, "source")
        return Transport({}, [mask for mask in small.masses if ("small", mask) in side])
    moves = (
        ((superset, mask), flow["small", mask]["large", superset]["flow"])
        for mask in small.masses
        for superset in nested[mask].tolist()
    )
    return Transport({pair: amount for pair, amount in moves if amount}, [])
