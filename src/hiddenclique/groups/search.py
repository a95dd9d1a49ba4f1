"""One search for groups: its graph, in the order in which it is searched, and its limits."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import Budget
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.graph import Graph, adjacency_of, times_of
from hiddenclique.groups.edge_scores import marked_down, plain_scores_of
from hiddenclique.groups.louvain import partitions
from hiddenclique.groups.outside_ties import OutsideTies
from hiddenclique.groups.overlap import OverlapMeasure
from hiddenclique.groups.refiner import Refiner, Sizes
from hiddenclique.groups.timing.log import SortedRows, timed_rows
from hiddenclique.groups.vertex_order import by_label, by_shape
from hiddenclique.groups.view import NullModel, View
from hiddenclique.native.pool import both

#: A dense graph with more edges than this is turned into lists of neighbours only if it must be.
_MOST_LISTED = 5_000_000
#: The vertices that stand for the rest of such a graph.
_SAMPLE = 2000


@dataclass
class GroupSearch:
    """A search's vertex i is the vertex `order[i]` of the caller's graph `source`."""

    source: Graph
    order: Vertices
    #: The place of each of the search's vertices in the order of the labels.
    label_ranks: Vertices
    model: NullModel
    sizes: Sizes
    budget: Budget
    #: All the edges, if they have been listed.
    listed: View | None = None
    #: If weights count, the normal scores of those edges before they were marked down.
    plain_scores: Array | None = None
    #: The `partitions` of the listed edges, if they have been found.
    levels: list[Array] = field(default_factory=list)
    #: The rows that have times, if there are any.
    rows: SortedRows | None = None
    #: Whether the caller has left the sizes open. Then a dense group may grow past `sizes.most`.
    is_open: bool = False

    @classmethod
    def of(cls, source: Graph, suspects: Vertices, weighted: bool, sizes: Sizes, budget: Budget) -> "GroupSearch":
        """A search of a graph, or around its `suspects` if there are any."""
        budget.stage = "ordering the vertices"
        graph = adjacency_of(source)
        is_suspect = np.zeros(graph.n, np.bool_)
        is_suspect[suspects] = True
        model = NullModel.fit(graph.degrees(), source.sides, is_suspect)
        scores = plain_scores_of(source) if weighted else None
        order = by_label(source)
        search = cls(source, order, np.arange(graph.n), model.of(order), sizes, budget)
        if graph.m > _MOST_LISTED and not graph.is_sparse and scores is None and times_of(source) is None:
            return search

        view = replace(View.of(graph, model), scores=scores)
        search._reorder(by_shape(view, order))
        view = view.on(search.order)
        if not model.has_suspects:
            budget.stage = "finding communities"
            search.levels = partitions(view)
        if search.levels:
            # With the vertices of each part side by side, the search works mostly in the processor's cache.
            by_part = np.lexsort(search.levels)
            search._reorder(by_part)
            view = view.on(by_part)
        budget.stage = "scoring the weights and sorting the times"
        search.plain_scores = view.scores
        search.listed, search.rows = both(
            lambda: _with_scores_marked_down(view), lambda: timed_rows(source, search.order), view.graph.pass_work
        )
        return search

    def _reorder(self, vertices: Vertices) -> None:
        """Number the vertices anew, so that `vertices[i]` becomes vertex i. The edges must not be listed yet."""
        self.order = self.order[vertices]
        self.label_ranks = self.label_ranks[vertices]
        self.model = self.model.of(vertices)
        self.levels = [parts[vertices] for parts in self.levels]

    @property
    def weighted(self) -> bool:
        """Whether weights count as evidence."""
        return self.plain_scores is not None

    def allows_size(self, size: int) -> bool:
        """Whether the caller lets a group have so many members."""
        if self.is_open:
            return True
        return size == self.sizes.most if self.sizes.least == self.sizes.most else size <= self.sizes.most

    @cached_property
    def graph(self) -> Adjacency:
        """The graph in the search's order, in the storage that suits it."""
        source = adjacency_of(self.source)
        if self.listed is not None and source.is_sparse:
            return self.listed.graph
        is_in_order = (np.diff(self.order) > 0).all()
        return source if is_in_order else source.subgraph(self.order)

    @property
    def view(self) -> View:
        """All the edges, which are listed now if they have not been."""
        if self.listed is None:
            self.listed = View.of(self.graph, self.model)
        return self.listed

    def view_among(self, vertices: Vertices) -> View:
        """The edges among some vertices, without their weights. The graph's other edges need not be listed."""
        return View.of(self.graph.subgraph(vertices), self.model.of(vertices))

    @cached_property
    def refiner(self) -> Refiner:
        """The local search on the whole graph."""
        return Refiner(self.view, self.sizes)

    @cached_property
    def outside(self) -> OutsideTies:
        """The measure of the links that members have inside their sets and outside."""
        return OutsideTies(self.view, np.arange(self.source.n))

    @cached_property
    def overlap(self) -> OverlapMeasure:
        """The measure of how much members' outside contacts overlap."""
        return OverlapMeasure(self.outside)

    def prepare_measures(self, sets: list[Vertices]) -> None:
        """Make the measures ready for these sets. If the edges are not listed, a sample stands for the rest."""
        if self.listed is None:
            n = self.source.n
            sample = np.arange(0, n, 1 + n // _SAMPLE)
            vertices = np.union1d(np.concatenate(sets), sample)
            self.outside = OutsideTies(self.view_among(vertices), vertices)
            self.overlap = OverlapMeasure(self.outside)


def _with_scores_marked_down(view: View) -> View:
    return view if view.scores is None else replace(view, scores=marked_down(view, view.scores), rows=view.graph)
