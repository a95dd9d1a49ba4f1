"""A graph as the search for groups sees it: its edges, the scores of their weights, and the null model."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.graph import sparse_kernel as csr
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.sparse import SparseAdjacency, from_keys, require_room
from hiddenclique.groups.surprise_kernel import Network, Null
from hiddenclique.native.keys import edge_keys
from hiddenclique.theory.significance import fit_weights

_VERTEX = np.dtype([("log", np.float32), ("mass", np.float32), ("side", np.int8), ("suspect", np.int8)], align=True)
#: The tangent in `groups/surprise_kernel.py` touches at the graph's density, but no higher than this.
_DENSEST = 0.95


@dataclass(frozen=True)
class NullModel:
    """The null model of a graph, for all of its vertices or for some."""

    null: Null
    #: For each vertex: its x, its side if the graph has two, and whether the search is around it.
    x: Array
    sides: Array | None
    suspects: Array

    @classmethod
    def fit(cls, degrees: Array, sides: Array | None, suspects: Array) -> "NullModel":
        """The model that expects these degrees."""
        second = 0 if sides is None else int(sides.sum())
        first = len(degrees) - second
        density = min(_DENSEST, int(degrees.sum()) / max(1, 2 * first * second if second else first * (first - 1)))
        slope = 1 / (1 - density)
        null = Null(first, second, int(suspects.sum()), -math.log1p(-density) - slope * density, slope)
        sides = sides if first and second else None
        return cls(
            null if first else null._replace(first=second, second=0), fit_weights(degrees, sides), sides, suspects
        )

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
        # An unknown weight has no rank. It gets the mean score, which is evidence neither way.
        if self.scores is not None and (unknown := np.isnan(self.scores)).any():
            object.__setattr__(self, "scores", np.where(unknown, 0, self.scores))

    @classmethod
    def of(cls, graph: Adjacency, model: NullModel) -> "View":
        """All the edges of a graph, with no weights."""
        require_room(graph.n, graph.m, copies=2)
        keys = [np.empty(0, np.int64)]
        for tails, heads in graph.edges():
            current().check()
            keys.append(edge_keys(tails, heads))
        return cls(model, np.concatenate(keys), rows=graph if isinstance(graph, SparseAdjacency) else None)

    @property
    def n(self) -> int:
        """The number of vertices."""
        return len(self.model.x)

    @property
    def ends(self) -> tuple[Array, Array]:
        """The smaller and the larger end of each edge."""
        halves = self.keys.view(np.int32).reshape(-1, 2)
        return halves[:, int(np.little_endian)], halves[:, 1 - np.little_endian]

    @cached_property
    def graph(self) -> SparseAdjacency:
        """The edges as sparse rows."""
        current().check()
        return self.rows or from_keys(self.n, self.keys)

    @cached_property
    def network(self) -> Network:
        """The view as kernels take it."""
        model, graph = self.model, self.graph
        vertices, most = np.zeros(self.n, _VERTEX), np.inf if model.null.cohesive else 1
        vertices["log"], vertices["mass"] = np.log(np.maximum(model.x, 1e-30)), np.minimum(model.x, most)
        vertices["side"], vertices["suspect"] = 0 if model.sides is None else model.sides, model.suspects
        scores = np.empty(0 if self.scores is None else len(graph.targets), np.float32)
        if self.scores is not None:
            csr.spread_values(self.keys, self.scores, graph.offsets.copy(), scores)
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
        tails, heads = (places[end] for end in self.ends)
        kept = slice(None) if len(vertices) == self.n else (tails >= 0) & (heads >= 0)
        keys = edge_keys(tails[kept], heads[kept])
        if self.scores is None:
            keys.sort()
            return View(self.model.of(vertices), keys)
        order = np.argsort(keys)
        return View(self.model.of(vertices), keys[order], self.scores[kept][order])

    def only(self, kept: Array) -> "View":
        """The edges that a mask keeps, with no weights, and with a model that is fitted to them alone."""
        graph = from_keys(self.n, keys := self.keys[kept])
        return View(NullModel.fit(graph.degrees(), self.model.sides, self.model.suspects), keys, rows=graph)
