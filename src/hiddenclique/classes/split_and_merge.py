"""Splitting one class while merging two others.

k-means would sooner cut a large class in two than set a small one apart. Moving single vertices cannot repair that, and
a split together with a merge can.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hiddenclique.classes.likelihood import (
    Fit,
    log_likelihood,
    log_share,
    neighbours_by_class,
    probabilities,
    reassign,
)
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.linear_algebra import adjacency, top_singular_vectors

#: A change must raise the log-likelihood by this much. Less can come from merely letting the beliefs settle further.
_WORTHWHILE = 2.0


class _Split(NamedTuple):
    """Some vertices of one class that might be a class of their own."""

    part: Vertices
    #: What the log-likelihood of the edges gains, and what it costs to say which vertices are in the part.
    gain: float
    cost: float


class _Table:
    """The counts of vertices and edges in and between m classes. Edges are counted from both ends."""

    def __init__(self, graph: Adjacency, classes: Array, m: int) -> None:
        self.classes, self.neighbours = classes, neighbours_by_class(graph, classes, m)
        self.sizes = np.bincount(classes, minlength=m).astype(np.float64)
        self.edges = np.array([np.bincount(classes, column, m) for column in self.neighbours.T])
        self.pairs = np.outer(self.sizes, self.sizes) - np.diag(self.sizes)


def rearrange(graph: Adjacency, fit: Fit, rng: np.random.Generator) -> Fit:
    """Split, merge and reassign for as long as that makes the graph likelier, and at most once for each class."""
    m = fit.beliefs.shape[1]
    # The splits of each class, by its members. Most classes come through a change untouched, and keep theirs.
    known: dict[bytes, list[_Split]] = {}
    for _ in range(m):
        table = _Table(graph, fit.classes, m)
        keys = [np.flatnonzero(table.classes == a).tobytes() for a in range(m)]
        known = {key: known.get(key) or list(_splits(graph, table, a, rng)) for a, key in enumerate(keys)}
        tries = (reassign(graph, _exchanged(graph, table, part), m) for part in _promising(known))
        better = next((tried for tried in tries if tried.score > fit.score + _WORTHWHILE), None)
        if better is None:
            break
        fit = better
    return fit


def _promising(known: dict[bytes, list[_Split]]) -> Iterator[Vertices]:
    """The best split net of its cost, which finds a small clear class, and then the best before it, for a faint one."""
    if splits := [split for own in known.values() for split in own]:
        net, gross = max(splits, key=lambda split: split.gain - split.cost), max(splits, key=lambda split: split.gain)
        yield net.part
        if gross is not net:
            yield gross.part


def _splits(graph: Adjacency, table: _Table, a: int, rng: np.random.Generator) -> Iterator[_Split]:
    """Order class a by degree, and by how its columns differ most. Cut off a half, a quarter, ... from either end."""
    members = np.flatnonzero(table.classes == a)
    if len(members) < 2:
        return
    for values in graph.degrees()[members], _main_difference(graph, table, a, rng)[members]:
        order = members[np.argsort(values, kind="stable")]
        for halvings in range(1, len(members).bit_length()):
            current().check()
            size = len(members) >> halvings
            for part in order[:size], order[-size:]:
                yield _scored(graph, table, a, part)


def _main_difference(graph: Adjacency, table: _Table, a: int, rng: np.random.Generator) -> Array:
    """The top singular vector of class a's columns, once their mean is taken off and each row has variance 1."""
    times_a, inside = adjacency(graph), table.classes == a
    mean = probabilities(table.edges[a], table.pairs[a])[table.classes]

    def times_gram(x: Array) -> Array:
        x = inside * x
        y = (times_a(x) - mean * (x.sum() - x)) / (mean * (1 - mean))
        return np.asarray(inside * (times_a(y) - mean @ y + mean * y))

    return np.asarray(top_singular_vectors(times_gram, graph.n, 1, rng)[0])


def _scored(graph: Adjacency, table: _Table, a: int, part: Vertices) -> _Split:
    """The gain and cost of making `part` of class a into a new, last class."""
    sizes = np.append(table.sizes, len(part))
    sizes[a] -= len(part)
    edges = np.array([np.append(table.edges[a], 0), np.append(table.neighbours[part].sum(axis=0), 0)])
    edges[:, -1] = edges[1, a], 2 * graph.edges_in(part)
    edges[:, a] -= edges[:, -1]
    edges[0] -= edges[1]
    two = [a, len(sizes) - 1]
    pairs = np.outer(sizes[two], sizes)
    pairs[[0, 1], two] -= sizes[two]
    gains = _gains_apart(edges[0], pairs[0], edges[1], pairs[1])
    return _Split(part, gains.sum() - gains[two].sum() / 2, -log_share(sizes[two], table.sizes[a]).sum())


def _gains_apart(edges: Array, pairs: Array, other_edges: Array, other_pairs: Array) -> Array:
    """The log-likelihood that two rows of a table gain by each having their own probabilities, column by column.

    The columns of the two classes themselves hold each pair twice, so callers count them half.
    """
    together = log_likelihood(edges + other_edges, pairs + other_pairs)
    return np.asarray(log_likelihood(edges, pairs) + log_likelihood(other_edges, other_pairs) - together)


def _exchanged(graph: Adjacency, table: _Table, part: Vertices) -> Array:
    """The classes with `part` set apart, and with the two that are then most alike merged, unless that undoes it."""
    m, classes = len(table.sizes), table.classes.copy()
    parent, classes[part] = classes[part[0]], m
    wider, losses = _Table(graph, classes, m + 1), np.full((m + 1, m + 1), np.inf)
    for b in range(1, m + 1):
        current().check()
        gains = _gains_apart(wider.edges[:b], wider.pairs[:b], wider.edges[b], wider.pairs[b])
        sizes = wider.sizes[:b], wider.sizes[b]
        cost = -log_share(sizes[0], sum(sizes)) - log_share(sizes[1], sum(sizes))
        losses[:b, b] = gains.sum(axis=1) - (gains.diagonal() + gains[:, b]) / 2 - cost
    losses[parent, m] = np.inf
    a, b = divmod(int(losses.argmin()), m + 1)
    classes[classes == b] = a
    classes[classes == m] = b
    return classes
