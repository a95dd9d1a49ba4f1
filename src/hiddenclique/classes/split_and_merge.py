"""Splitting one class while merging two others.

k-means would sooner cut a large class in two than set a small one apart. Moving single vertices cannot repair that, and
a split together with a merge can.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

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


class _ClassCounts:
    """The counts of vertices and edges in and between m classes. Edges are counted from both ends."""

    def __init__(self, graph: Adjacency, classes: Array, m: int) -> None:
        self.classes = classes
        self.neighbours = neighbours_by_class(graph, classes, m)
        self.sizes = np.bincount(classes, minlength=m).astype(np.float64)
        self.edges = np.array([np.bincount(classes, column, m) for column in self.neighbours.T])
        self.pairs = np.outer(self.sizes, self.sizes) - np.diag(self.sizes)


def rearrange(graph: Adjacency, fit: Fit, rng: np.random.Generator) -> Fit:
    """Split, merge and reassign for as long as that makes the graph likelier, and at most once for each class."""
    m = fit.beliefs.shape[1]
    known: dict[bytes, list[_Split]] = {}
    for _ in range(m):
        counts = _ClassCounts(graph, fit.classes, m)
        known = _splits_by_class(graph, counts, known, rng)
        for part in _promising(known):
            tried = reassign(graph, _exchanged(graph, counts, part), m)
            if tried.score > fit.score + _WORTHWHILE:
                fit = tried
                break
        else:
            return fit
    return fit


def _splits_by_class(
    graph: Adjacency, counts: _ClassCounts, known: dict[bytes, list[_Split]], rng: np.random.Generator
) -> dict[bytes, list[_Split]]:
    """The splits of each class, by its members. Most classes come through a change untouched, and keep the `known`."""
    splits = {}
    for a in range(len(counts.sizes)):
        members = np.flatnonzero(counts.classes == a).tobytes()
        splits[members] = known[members] if members in known else list(_splits(graph, counts, a, rng))
    return splits


def _promising(known: dict[bytes, list[_Split]]) -> Iterator[Vertices]:
    """The best split net of its cost, which finds a small clear class, and then the best before it, for a faint one."""
    splits = list(chain.from_iterable(known.values()))
    if not splits:
        return
    net = max(splits, key=lambda split: split.gain - split.cost)
    gross = max(splits, key=lambda split: split.gain)
    yield net.part
    if gross is not net:
        yield gross.part


def _splits(graph: Adjacency, counts: _ClassCounts, a: int, rng: np.random.Generator) -> Iterator[_Split]:
    """Order class a by degree, and by how its columns differ most. Cut off a half, a quarter, ... from either end."""
    members = np.flatnonzero(counts.classes == a)
    if len(members) < 2:
        return
    for values in graph.degrees()[members], _main_difference(graph, counts, a, rng)[members]:
        order = members[np.argsort(values, kind="stable")]
        for halvings in range(1, len(members).bit_length()):
            current().check()
            size = len(members) >> halvings
            for part in order[:size], order[-size:]:
                yield _scored(graph, counts, a, part)


def _main_difference(graph: Adjacency, counts: _ClassCounts, a: int, rng: np.random.Generator) -> Array:
    """The top singular vector of class a's columns, once their mean is taken off and each row has variance 1."""
    times_a = adjacency(graph)
    inside = counts.classes == a
    mean = probabilities(counts.edges[a], counts.pairs[a])[counts.classes]

    def times_gram(x: Array) -> Array:
        x = np.where(inside, x, 0)
        y = (times_a(x) - mean * (x.sum() - x)) / (mean * (1 - mean))
        return np.where(inside, times_a(y) - mean @ y + mean * y, 0)

    return np.asarray(top_singular_vectors(times_gram, graph.n, 1, rng)[0])


def _scored(graph: Adjacency, counts: _ClassCounts, a: int, part: Vertices) -> _Split:
    """The gain and cost of making `part` of class a into a new, last class."""
    new = len(counts.sizes)
    sizes = np.append(counts.sizes, len(part))
    sizes[a] -= len(part)

    # The edges to each class, from the part and from the rest of class a.
    part_edges = np.append(counts.neighbours[part].sum(axis=0), 2 * graph.edges_in(part))
    whole_edges = np.append(counts.edges[a], part_edges[a])
    part_edges[a] -= part_edges[new]
    whole_edges[a] -= whole_edges[new]
    rest_edges = whole_edges - part_edges

    # The same for the pairs. No vertex is paired with itself.
    part_pairs = sizes[new] * sizes
    part_pairs[new] -= sizes[new]
    rest_pairs = sizes[a] * sizes
    rest_pairs[a] -= sizes[a]

    gains = _gains_apart(rest_edges, rest_pairs, part_edges, part_pairs)
    gain = gains.sum() - (gains[a] + gains[new]) / 2
    return _Split(part, gain, _cost_apart(sizes[a], sizes[new]))


def _cost_apart(size: Any, other_size: Any) -> Any:
    """The log-likelihood that it costs to say which vertices are in which of two classes."""
    together = size + other_size
    return -log_share(size, together) - log_share(other_size, together)


def _gains_apart(edges: Array, pairs: Array, other_edges: Array, other_pairs: Array) -> Array:
    """The log-likelihood that two rows of counts gain by each having their own probabilities, column by column.

    The columns of the two classes themselves hold each pair twice, so callers count them half.
    """
    together = log_likelihood(edges + other_edges, pairs + other_pairs)
    return np.asarray(log_likelihood(edges, pairs) + log_likelihood(other_edges, other_pairs) - together)


def _exchanged(graph: Adjacency, counts: _ClassCounts, part: Vertices) -> Array:
    """The classes with `part` set apart, and with the two that are then most alike merged, unless that undoes it."""
    m = len(counts.sizes)
    classes = counts.classes.copy()
    parent = classes[part[0]]
    classes[part] = m
    losses = _merging_losses(_ClassCounts(graph, classes, m + 1))
    losses[parent, m] = np.inf
    a, b = np.unravel_index(losses.argmin(), losses.shape)
    # Merging b into a frees the number b for the new class.
    classes[classes == b] = a
    classes[classes == m] = b
    return classes


def _merging_losses(counts: _ClassCounts) -> Array:
    """For classes a < b, the log-likelihood that merging them loses. The other entries are infinite."""
    m = len(counts.sizes)
    losses = np.full((m, m), np.inf)
    for b in range(1, m):
        current().check()
        gains = _gains_apart(counts.edges[:b], counts.pairs[:b], counts.edges[b], counts.pairs[b])
        gain = gains.sum(axis=1) - (gains.diagonal() + gains[:, b]) / 2
        losses[:b, b] = gain - _cost_apart(counts.sizes[:b], counts.sizes[b])
    return losses
