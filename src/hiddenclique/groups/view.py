"""A graph as the search for groups sees it: its edges, the scores of their weights, and the null model."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.graph import sparse_kernel
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.sparse import SparseAdjacency, from_keys, require_room
from hiddenclique.groups.surprise_kernel import Network, NullConstants
from hiddenclique.native.keys import edge_keys, halves
from hiddenclique.theory.significance import fit_weights

#: The record of a vertex in a `Network`.
_VERTEX = np.dtype([("log", np.float32), ("mass", np.float32), ("side", np.int8), ("suspect", np.int8)], align=True)
#: The tangent in `surprise_kernel.py` touches at the graph's density, but no higher than this, as it is vertical at 1.
_DENSEST = 0.95
#: A vertex without edges has x = 0. This stands for it where a logarithm is taken.
LEAST_X = 1e-30


@dataclass(frozen=True)
class NullModel:
    """The null model of a graph, for all of its vertices or for some."""

    null: NullConstants
    #: For each vertex: its x, its side if the graph has two, and whether the search is around it.
    x: Array
    sides: Array | None
    suspects: Array

    @classmethod
    def fit(cls, degrees: Array, sides: Array | None, suspects: Array) -> "NullModel":
        """The model that expects these degrees. A graph with an empty side counts as one-sided."""
        n = len(degrees)
        second = 0 if sides is None else int(sides.sum())
        if 0 < second < n:
            ordered_pairs = 2 * (n - second) * second
        else:
            sides = None
            second = 0
            ordered_pairs = n * (n - 1)
        density = min(_DENSEST, int(degrees.sum()) / max(1, ordered_pairs))
        slope = 1 / (1 - density)
        base = -math.log1p(-density) - slope * density
        null = NullConstants(n - second, second, int(suspects.sum()), base, slope)
        return cls(null, fit_weights(degrees, sides), sides, suspects)

    @property
    def has_suspects(self) -> bool:
        """Whether the search is confined to the surroundings of suspects."""
        return self.null.suspects > 0

    def allows(self, vertices: Vertices) -> bool:
        """Whether a set may be listed. Around suspects, it must hold one."""
        return not self.has_suspects or bool(self.suspects[vertices].any())

    def of(self, vertices: Vertices) -> "NullModel":
        """The same model, for these vertices."""
        sides = None if self.sides is None else self.sides[vertices]
        return NullModel(self.null, self.x[vertices], sides, self.suspects[vertices])


@dataclass(frozen=True)
class View:
    """Some edges of a graph, on all of its vertices or on some."""

    model: NullModel
    #: The `edge_keys` in ascending order, and the normal score of each edge's weight if weights count.
    keys: Array
    scores: Array | None = None
    #: The same edges as sparse rows, if those are at hand.
    rows: SparseAdjacency | None = None

    def __post_init__(self) -> None:
        if self.scores is None:
            return
        # An unknown weight has no rank. It gets the mean score, which is evidence neither way.
        unknown = np.isnan(self.scores)
        if unknown.any():
            object.__setattr__(self, "scores", np.where(unknown, 0, self.scores))

    @classmethod
    def of(cls, graph: Adjacency, model: NullModel) -> "View":
        """All the edges of a graph, with no weights."""
        require_room(graph.n, graph.m, copies=2)
        keys = [np.empty(0, np.int64)]
        for tails, heads in graph.edges():
            current().check()
            keys.append(edge_keys(tails, heads))
        rows = graph if isinstance(graph, SparseAdjacency) else None
        return cls(model, np.concatenate(keys), rows=rows)

    @property
    def n(self) -> int:
        """The number of vertices."""
        return len(self.model.x)

    @property
    def ends(self) -> tuple[Array, Array]:
        """The smaller and the larger end of each edge."""
        return halves(self.keys)

    @cached_property
    def graph(self) -> SparseAdjacency:
        """The edges as sparse rows."""
        current().check()
        return from_keys(self.n, self.keys) if self.rows is None else self.rows

    @cached_property
    def network(self) -> Network:
        """The view as kernels take it."""
        model = self.model
        graph = self.graph
        vertices = np.zeros(self.n, _VERTEX)
        vertices["log"] = np.log(np.maximum(model.x, LEAST_X))
        vertices["mass"] = model.x if model.null.cohesive else np.minimum(model.x, 1)
        vertices["suspect"] = model.suspects
        if model.sides is not None:
            vertices["side"] = model.sides
        if self.scores is None:
            scores = np.empty(0, np.float32)
        else:
            scores = np.empty(len(graph.targets), np.float32)
            sparse_kernel.spread_values(self.keys, self.scores, graph.offsets.copy(), scores)
        return Network(graph.offsets, graph.targets, scores, vertices, model.null)

    def sums(self, values: Array) -> Array:
        """For each vertex, the sum of a value over its edges."""
        current().check()
        tails, heads = self.ends
        return np.asarray(np.bincount(tails, values, self.n) + np.bincount(heads, values, self.n))

    def on(self, vertices: Vertices) -> "View":
        """The edges among distinct `vertices`, under the same model. Its vertex i is `vertices[i]`."""
        current().check()
        places = np.full(self.n, -1, np.int32)
        places[vertices] = np.arange(len(vertices))
        tails, heads = self.ends
        tails, heads = places[tails], places[heads]
        # Where the vertices are only reordered, a slice keeps every edge without copying.
        kept = slice(None) if len(vertices) == self.n else (tails >= 0) & (heads >= 0)
        keys = edge_keys(tails[kept], heads[kept])
        if self.scores is None:
            keys.sort()
            return View(self.model.of(vertices), keys)
        order = np.argsort(keys)
        return View(self.model.of(vertices), keys[order], self.scores[kept][order])

    def under(self, model: NullModel) -> "View":
        """The same edges under another model."""
        return View(model, self.keys, self.scores, self.graph)

    def only(self, kept: Array) -> "View":
        """The edges that a mask keeps, with no weights, and with a model that is fitted to them alone."""
        keys = self.keys[kept]
        graph = from_keys(self.n, keys)
        model = NullModel.fit(graph.degrees(), self.model.sides, self.model.suspects)
        return View(model, keys, rows=graph)
