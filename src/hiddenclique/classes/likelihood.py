"""Reassigning the vertices to the classes under which the graph is likeliest.

This is the mean-field EM algorithm for the planted partition. Each vertex holds a *belief* for each class: the
probability that it belongs there. The beliefs give estimates of the edge probabilities, those give new beliefs, and so
on. Beliefs do better than outright choices where the evidence on a single vertex is weak.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.graph.adjacency import Adjacency

#: The share of its old beliefs that a vertex keeps. All vertices move at once, and would otherwise swing to and fro.
_DAMPING = 0.3
#: Beliefs are whole multiples of this, because a product with a bit matrix pays for each order of magnitude in them.
_GRAIN = 2.0**-16
#: Beliefs have settled when no class's change by more than this share of its size.
_SETTLED = 2e-3
#: Clear classes settle in ten rounds and faint ones in some tens. Where there are none, beliefs drift without end.
_MOST_ROUNDS = 60


class Fit(NamedTuple):
    """An assignment of the vertices to classes."""

    #: A row for each vertex, and a column for each class.
    beliefs: Array
    #: A lower bound on the log-likelihood of the graph, by which two fits are compared.
    score: float

    @property
    def classes(self) -> Array:
        """Each vertex's likeliest class."""
        return np.asarray(self.beliefs.argmax(axis=1))

    @property
    def decisive_score(self) -> float:
        """The score without its reward for doubt, which is the entropy of the beliefs.

        With few edges, a fit that leaves every vertex undecided can score as well as one that finds the classes.
        """
        return self.score + float(log_share(self.beliefs, 1).sum())


class _ExpectedCounts(NamedTuple):
    """What the classes hold on average, if each vertex joins them according to its beliefs."""

    sizes: Array
    #: For each vertex and class: its neighbours there, and all the other vertices there.
    neighbours: Array
    others: Array
    #: For each two classes: the edges and the pairs between them.
    edges: Array
    pairs: Array


def neighbours_by_class(graph: Adjacency, classes: Array, m: int) -> Array:
    """For each vertex, a row with its number of neighbours in each of the m classes."""
    return np.column_stack([graph.count_in(np.flatnonzero(classes == a)) for a in range(m)]).astype(np.float64)


def probabilities(edges: Array, pairs: Array) -> Array:
    """The share of the pairs that are edges. Half an edge is added in one more pair, so that it is never 0 or 1."""
    return np.asarray((np.clip(edges, 0, pairs) + 0.5) / (pairs + 1))


def log_share(parts: Array, whole: Array | float) -> Array:
    """parts × ln(parts / whole), which is 0 where there are no parts."""
    return np.asarray(parts * np.log(np.where(parts > 0, parts, 1) / np.where(whole > 0, whole, 1)))


def log_likelihood(edges: Array, pairs: Array) -> Array:
    """The log-likelihood of so many edges among so many pairs, at the edge probability that suits them best."""
    return np.asarray(log_share(edges, pairs) + log_share(pairs - edges, pairs))


def reassign(graph: Adjacency, classes: Array, m: int) -> Fit:
    """Start from certainty in `classes`, and update the beliefs until they settle."""
    beliefs = np.eye(m)[classes]
    for _ in range(_MOST_ROUNDS):
        current().check()
        fresh = _fresh_beliefs(_expected_counts(graph, beliefs))
        changes = np.abs(fresh - beliefs).sum(axis=0)
        if (changes <= _SETTLED * np.maximum(beliefs.sum(axis=0), 1)).all():
            beliefs = _rounded(fresh)
            break
        beliefs = _rounded(_DAMPING * beliefs + (1 - _DAMPING) * fresh)
    counts = _expected_counts(graph, beliefs)
    # Each pair is counted from both of its ends.
    of_edges = log_likelihood(counts.edges, counts.pairs).sum() / 2
    of_classes = log_share(counts.sizes, graph.n).sum()
    entropy = -log_share(beliefs, 1).sum()
    return Fit(beliefs, float(of_edges + of_classes + entropy))


def _expected_counts(graph: Adjacency, beliefs: Array) -> _ExpectedCounts:
    sizes = beliefs.sum(axis=0)
    neighbours = graph.matvec(beliefs)
    others = sizes - beliefs
    return _ExpectedCounts(sizes, neighbours, others, edges=beliefs.T @ neighbours, pairs=beliefs.T @ others)


def _fresh_beliefs(counts: _ExpectedCounts) -> Array:
    """Each vertex's beliefs by Bayes's rule, from its edges and its non-edges to each class."""
    p = probabilities(counts.edges, counts.pairs)
    strangers = counts.others - counts.neighbours
    # An empty class has the prior ln 0, and stays empty.
    with np.errstate(divide="ignore"):
        evidence = np.log(counts.sizes) + counts.neighbours @ np.log(p) + strangers @ np.log1p(-p)
    beliefs = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    beliefs /= beliefs.sum(axis=1, keepdims=True)
    return np.asarray(beliefs)


def _rounded(beliefs: Array) -> Array:
    return np.asarray(np.rint(beliefs / _GRAIN) * _GRAIN)
