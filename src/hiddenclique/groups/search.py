"""One search for groups: its graph, in the order in which it is searched, and its limits."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import Budget
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.graph import Graph, adjacency_of, table_of
from hiddenclique.groups.edge_scores import marked_down
from hiddenclique.groups.louvain import partitions
from hiddenclique.groups.outside_ties import Outside
from hiddenclique.groups.overlap import Overlap
from hiddenclique.groups.refiner import Refiner, Sizes
from hiddenclique.groups.vertex_order import by_label, by_shape
from hiddenclique.groups.view import NullModel, View
from hiddenclique.theory.ranks import normal_scores

#: A dense graph with more edges than this is turned into lists of neighbours only if it must be.
_MOST_LISTED = 5_000_000
#: The vertices that stand for the rest of such a graph.
_SAMPLE = 2000


@dataclass
class Search:
    """A search's vertex i is the vertex `order[i]` of the caller's graph `source`."""

    source: Graph
    order: Vertices
    #: The place of each of the search's vertices in the order of the labels.
    label_ranks: Vertices
    model: NullModel
    sizes: Sizes
    run: Budget
    #: All the edges, if they have been listed.
    listed: View | None = None
    #: The `normal_scores` of those edges' weights, if weights count.
    amounts: Array | None = None
    #: The `partitions` of the listed edges, if they have been found.
    levels: list[Array] | None = None

    @classmethod
    def of(cls, source: Graph, suspects: Vertices, weighted: bool, sizes: Sizes, run: Budget) -> "Search":
        """A search of a graph, or around its `suspects` if there are any."""
        run.stage = "ordering the vertices"
        graph = adjacency_of(source)
        table = table_of(source)
        marked, order = np.zeros(graph.n, np.bool_), by_label(source)
        marked[suspects] = True
        model = NullModel.fit(graph.degrees(), source.sides, marked)
        # Rounding hides the order in which a pair's rows were added up.
        amounts = table.totals.astype(np.float32) if weighted and table else None
        amounts = None if amounts is None or amounts.min() == amounts.max() else normal_scores(amounts)
        if graph.m > _MOST_LISTED and not graph.is_sparse and amounts is None:
            return cls(source, order, np.arange(graph.n), model.of(order), sizes, run)
        view = replace(View.of(graph, model), scores=amounts)
        ranks = by_shape(view, order)
        order = order[ranks]
        view = view.on(order)
        levels = []
        if not len(suspects):
            run.stage = "finding communities"
            # With the vertices of each part side by side, the search works mostly in the processor's cache.
            local = np.lexsort(levels) if (levels := partitions(view)) else np.arange(graph.n)
            view, order, ranks, levels = view.on(local), order[local], ranks[local], [own[local] for own in levels]
        if (amounts := view.scores) is not None:
            run.stage = "scoring the weights"
            view = replace(view, scores=marked_down(view, amounts), rows=view.graph)
        return cls(source, order, ranks, view.model, sizes, run, view, amounts, levels)

    @cached_property
    def graph(self) -> Adjacency:
        """The graph in the search's order, in the storage that suits it."""
        source = adjacency_of(self.source)
        if self.listed and source.is_sparse:
            return self.listed.graph
        return source if (np.diff(self.order) > 0).all() else source.subgraph(self.order)

    @property
    def view(self) -> View:
        """All the edges, which are listed now if they have not been."""
        self.listed = self.listed or View.of(self.graph, self.model)
        return self.listed

    @cached_property
    def refiner(self) -> Refiner:
        """The local search on the whole graph."""
        return Refiner(self.view, self.sizes)

    @cached_property
    def outside(self) -> Outside:
        """The measures of sets that look outside them."""
        return Outside(self.view, np.arange(len(self.order)))

    @cached_property
    def overlap(self) -> Overlap:
        """The measure of how much members' outside contacts overlap."""
        return Overlap(self.outside)

    def look_around(self, sets: list[Vertices]) -> None:
        """Prepare `outside` for these sets. If the edges are not listed, a sample stands for the other vertices."""
        if not self.listed:
            n = len(self.order)
            vertices = np.union1d(np.concatenate(sets), np.arange(0, n, 1 + n // _SAMPLE))
            self.outside = Outside(self.part(vertices), vertices)
            self.overlap = Overlap(self.outside)

    def part(self, vertices: Vertices) -> View:
        """The edges among some vertices, without their weights."""
        return View.of(self.graph.subgraph(vertices), self.model.of(vertices))
