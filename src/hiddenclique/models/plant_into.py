"""Hiding a clique or a dense set in a given graph, whose labels, sides, weights and times stay."""

from typing import Any

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.core.seeds import Seed, resolve_seed, stream
from hiddenclique.graph import tiles_kernel
from hiddenclique.graph.adjacency import Adjacency, all_edges, empty_bits
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, adjacency_of, side_titles_of, table_of, with_side_titles
from hiddenclique.io.objects import as_graph
from hiddenclique.models.background import random_bits
from hiddenclique.models.planted import Instance, hidden_set, with_block
from hiddenclique.native.bits import pack_into, unpack
from hiddenclique.native.keys import edge_keys


def plant_into(graph: Any, k: int, q: float = 1.0, *, rng: Seed = None) -> Instance:
    """Copy `graph`, and redraw the pairs inside a random set of k vertices as edges with probability q.

    The copy keeps the labels, the sides, the weights and the times. In a two-sided graph each side gives half of the
    set, and only pairs across the sides are drawn. Each edge inside the set gets the weight, the repeats and the times
    of a random edge of the graph, so that those do not give the set away.

    >>> import networkx as nx
    >>> plant_into(nx.empty_graph("abcde"), 3, rng=0).graph.m
    3
    """
    graph = as_graph(graph)
    k = checks.set_size(k, graph.n, least=0)
    q = checks.inner_density(q)
    seed = resolve_seed(rng)
    # Its own stream: with the seed that made `graph`, the set must not land on the one already hidden there.
    generator = stream(seed, "model/added")
    if graph.sides is None:
        planted, block = hidden_set(graph.n, k, q, generator)
    else:
        planted, block = _two_sided_set(graph.sides, k, q, generator)
    adjacency = _overwritten(adjacency_of(graph), planted, block)
    table = table_of(graph)
    if table is not None:
        table = _overwritten_rows(table, planted, block, generator)
        if len(table) == 0:
            table = None  # A graph keeps a table only if that says more than the graph does.
    copy = Graph(adjacency, graph.labels, sides=graph.sides, vertex_weights=graph.vertex_weights, table=table)
    copy = with_side_titles(copy, side_titles_of(graph))
    return Instance(copy, planted, seed)


def _overwritten(graph: Adjacency, planted: Vertices, block: Bits) -> Adjacency:
    """A copy in which the edges among `planted` are those of `block`."""
    if graph.lists_at_hand:
        return with_block(graph.n, *all_edges(graph), planted, block)
    bits = empty_bits(graph.n)
    bits[:] = graph.to_bits()
    tiles_kernel.overwrite(bits, planted, block)
    return DenseAdjacency(bits)


def _overwritten_rows(table: Edges, planted: Vertices, block: Bits, rng: np.random.Generator) -> Edges:
    """The same for a table. Each edge of `block` gets a copy of the rows of a random edge."""
    outside = table.rows(~(np.isin(table.tails, planted) & np.isin(table.heads, planted)))
    block_tails, block_heads = all_edges(DenseAdjacency(block))
    rows, copies = _rows_of_random_edges(table, len(block_tails), rng)
    return Edges(
        table.labels,
        np.concatenate([outside.tails, np.repeat(planted[block_tails], copies)], dtype=np.int32),
        np.concatenate([outside.heads, np.repeat(planted[block_heads], copies)], dtype=np.int32),
        {name: np.concatenate([outside.columns[name], values[rows]]) for name, values in table.columns.items()},
        table.time_problem,
    )


def _rows_of_random_edges(table: Edges, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Draw `count` edges with replacement. Return all their rows, edge after edge, and how many rows each edge has."""
    keys = edge_keys(table.tails, table.heads)
    # In this order the rows of each edge stand together.
    order = np.argsort(keys, kind="stable")
    _, starts, lengths = np.unique(keys[order], return_index=True, return_counts=True)
    drawn = rng.integers(len(starts), size=count)
    copies = lengths[drawn]
    first_copies = np.cumsum(copies) - copies
    places_in_edge = np.arange(copies.sum()) - np.repeat(first_copies, copies)
    return order[np.repeat(starts[drawn], copies) + places_in_edge], copies


def _two_sided_set(sides: Array, k: int, q: float, rng: np.random.Generator) -> tuple[Vertices, Bits]:
    """Random vertices, half from each side as far as it has them, and the bit matrix of the edges across."""
    smaller, larger = sorted([np.flatnonzero(sides == 0), np.flatnonzero(sides == 1)], key=len)
    from_smaller = rng.choice(smaller, min(k // 2, len(smaller)), replace=False)
    from_larger = rng.choice(larger, k - len(from_smaller), replace=False)
    planted = np.sort(np.concatenate([from_smaller, from_larger]))
    block = random_bits(k, q, rng)
    across = sides[planted, None] != sides[planted]
    pack_into(block, unpack(block, k) & across)
    return planted, block
