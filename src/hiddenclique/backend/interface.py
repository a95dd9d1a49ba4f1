"""NetworkX's functions for cliques, with its arguments, results and errors."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import count, islice
from typing import Any

import networkx as nx
import numpy as np

import hiddenclique as hc
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.graph.sparse import from_edges

#: The seconds that an approximation may search.
_SECONDS = 2.0
#: Listing this many cliques takes about as long as one search.
_LISTED_PER_NODE = 200
#: The edges from which we are quicker than NetworkX, for its searches and for its lists of cliques.
_WORTH_TAKING = {"max_weight_clique": 200, "max_clique": 0, "maximum_independent_set": 0}
_WORTH_LISTING = 500


def _converted(source: Any) -> Graph:
    """Our graph. To these functions an edge is an edge, whatever its weight."""
    number = {node: v for v, node in enumerate(source)}
    ends = np.fromiter((number[node] for edge in source.edges() for node in edge), np.int32)
    return Graph(from_edges(len(number), ends[0::2], ends[1::2]), list(number))


class Interface:
    """What NetworkX looks up by name."""

    @staticmethod
    def convert_from_nx(graph: Any, *_: Any, **__: Any) -> Any:
        """The graph itself, which each function converts afresh.

        NetworkX keeps this in the graph's cache. An object of ours could go stale there, and would be pickled with it.
        """
        return graph

    @staticmethod
    def convert_to_nx(result: Any, **_: Any) -> Any:
        return result

    @staticmethod
    def should_run(name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool | str:
        """Whether a call that names no backend is worth taking, or else the reason."""
        graph = arguments[0] if arguments else keywords["G"]
        least_edges = _WORTH_TAKING.get(name, _WORTH_LISTING)
        return graph.number_of_edges() >= least_edges or "NetworkX is quicker on so small a graph"

    @staticmethod
    def max_weight_clique(G: Any, weight: str | None = "weight", threads: int | None = None) -> tuple[list[Any], int]:
        weights = _node_weights(G, weight)
        given = False if weight is None else weights
        try:
            result = hc.find(_converted(G), weights=given, prove=True, time_limit=None, threads=threads)
        except hc.InputError as error:
            if "64 bits" not in str(error):
                raise
            # This lets NetworkX fall back on its own search, whose integers have no limit.
            raise NotImplementedError(str(error)) from None
        return [node for node in result.vertices if weights[node]], int(result.weight)

    @staticmethod
    def find_cliques(G: Any, nodes: Iterable[Hashable] | None = None, threads: int | None = None) -> Iterator[Any]:
        graph = _converted(G)
        if graph.n == 0:
            return
        nodes = [] if nodes is None else list(nodes)
        known = all(node in G for node in nodes) and len(set(nodes)) == len(nodes)
        if not known or adjacency_of(graph).missing_edge(vertices_of(graph, nodes)):
            raise ValueError(f"The given `nodes` {nodes} do not form a clique")
        yield from hc.maximal_cliques(graph, containing=nodes, threads=threads)

    find_cliques_recursive = find_cliques

    @staticmethod
    def enumerate_all_cliques(G: Any, threads: int | None = None) -> Iterator[Any]:
        graph = _converted(G)
        for size in count(1):
            found = hc.cliques(graph, size, threads=threads)
            first = next(found, None)
            if first is None:
                return
            yield first
            yield from found

    @staticmethod
    def node_clique_number(
        G: Any,
        nodes: Any = None,
        cliques: Any = None,
        separate_nodes: bool = False,
        threads: int | None = None,
    ) -> Any:
        wanted = _nodes_named(G, nodes)
        if cliques is None:
            if G.is_directed():
                raise nx.NetworkXNotImplemented("not implemented for directed type")
            for node in wanted:
                if node not in G:
                    raise nx.NodeNotFound(f"Source {node} is not in G")
            cliques = _largest_cliques(_converted(G), wanted, threads)
        sizes: dict[Hashable, int] = defaultdict(int)
        for clique in cliques:
            for node in clique:
                sizes[node] = max(sizes[node], len(clique))
        if nodes is None:
            return sizes
        if nodes in G:
            return sizes[nodes]
        return {node: sizes[node] for node in wanted}

    @staticmethod
    def max_clique(G: Any, time_limit: float | None = _SECONDS, threads: int | None = None) -> set[Hashable]:
        return set(hc.find(_converted(G), time_limit=time_limit, threads=threads).vertices)

    @staticmethod
    def large_clique_size(G: Any, time_limit: float | None = _SECONDS, threads: int | None = None) -> int:
        return len(Interface.max_clique(G, time_limit, threads))

    @staticmethod
    def maximum_independent_set(G: Any, time_limit: float | None = _SECONDS, threads: int | None = None) -> set[Any]:
        return set(hc.find_independent_set(_converted(G), time_limit=time_limit, threads=threads).vertices)


def _node_weights(source: Any, attribute: str | None) -> dict[Hashable, int]:
    """Each node's weight, which is 1 if no attribute is named."""
    if attribute is None:
        return dict.fromkeys(source, 1)
    weights = {}
    for node, data in source.nodes(data=True):
        if attribute not in data:
            raise KeyError(f"vertex {node!r} has no attribute {attribute!r}")
        if not isinstance(data[attribute], int):
            raise ValueError(f"the {attribute!r} of vertex {node!r} is not an integer")
        # A vertex of negative weight is in no heaviest clique.
        weights[node] = max(0, data[attribute])
    return weights


def _nodes_named(source: Any, nodes: Any) -> list[Hashable]:
    """NetworkX's argument `nodes` as a list. It may be one node, several, or None for all."""
    if nodes is None:
        return list(source)
    if nodes in source:
        return [nodes]
    return list(nodes)


def _largest_cliques(graph: Graph, nodes: list[Hashable], threads: int | None) -> Iterator[list[Hashable]]:
    """Cliques among which each of the nodes has a largest one of its own.

    Listing the maximal cliques serves all nodes at once. If they are too many, each node gets a search.
    """
    if len(nodes) == graph.n:
        found = hc.maximal_cliques(graph, threads=threads)
        yield from islice(found, _LISTED_PER_NODE * graph.n)
        more = next(found, None)
        if more is None:
            return
        yield more
    for v in vertices_of(graph, nodes).tolist():
        around = graph.neighbours(v)
        neighbourhood = Graph(adjacency_of(graph).subgraph(around))
        inner = hc.find(neighbourhood, prove=True, time_limit=None, threads=threads).vertices
        yield labels_of(graph, np.append(around[np.array(inner, np.int64)], v))
