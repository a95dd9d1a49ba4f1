"""The part of a trial that is about graphs: drawing one, calling a method on it, and reading its response."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, largest
from hiddenclique.core.errors import InputError
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import vertices_of
from hiddenclique.models.adversaries import plant_camouflaged, plant_semirandom
from hiddenclique.models.planted import Instance, plant
from hiddenclique.solver.find import find
from hiddenclique.solver.methods.table import method_named
from hiddenclique.solver.steps import as_scores, decode
from hiddenclique.sweeps.classical_tests import GRAPH_TESTS
from hiddenclique.sweeps.grid import GraphCell
from hiddenclique.sweeps.trials import Response, Trial
from hiddenclique.sweeps.user_functions import as_statistic, bound_call
from hiddenclique.theory.significance import set_surprise


class GraphTrial:
    """A trial's graph, and the set that is hidden in it."""

    def __init__(self, trial: Trial, cell: GraphCell) -> None:
        self._trial = trial
        self._cell = cell
        instance = self._draw()
        self._graph = instance.graph
        self.truth: set[Any] = set(instance.vertices)

    def _draw(self) -> Instance:
        trial = self._trial
        cell = self._cell
        if cell.model == "semirandom":
            return plant_semirandom(cell.n, trial.planted_k, cell.p, cell.q, rng=trial.seed)
        if cell.model == "camouflaged":
            return plant_camouflaged(cell.n, trial.planted_k, cell.p, cell.q, rng=trial.seed)
        implicit = trial.implicit or not memory.fits(cell.stored_bytes)
        return plant(cell.n, trial.planted_k, cell.p, cell.q, rng=trial.seed, implicit=implicit)

    def method(self) -> Callable[[], Response]:
        """All that the method is timed on: its call, reading what it returns or yields, and any cleaning."""
        trial = self._trial
        entrant = trial.entrant
        if entrant.is_classical:
            return self._classical_test
        if entrant.code is None:
            # Checking the options imports the method's module, which must not count as its time.
            method_named(entrant.name).check_options(entrant.options)
            return self._search
        offered = {
            "k": trial.given_k,
            "p": self._cell.p,
            "q": self._cell.q,
            "rng": trial.rng(),
            "time_limit": trial.time_limit,
        }
        call, clean = bound_call(entrant.code, entrant.options, self._graph, offered)
        return lambda: self._response(call(), clean)

    def _classical_test(self) -> Response:
        test = GRAPH_TESTS[self._trial.entrant.name]
        return Response(set(), statistic=test(adjacency_of(self._graph), self._cell.p, self._trial.rng()))

    def _search(self) -> Response:
        trial = self._trial
        options = trial.entrant.options
        result = find(
            self._graph,
            trial.given_k,
            method=trial.entrant.name,
            q=self._cell.q,
            time_limit=trial.time_limit,
            rng=trial.seed,
            **options,
        )
        return Response(set(result.vertices), cleaned=bool(options.get("clean")), cut_short=result.stopped != "done")

    def _response(self, returned: Any, clean: bool | None) -> Response:
        """What a user's function returned. Unless `clean` says otherwise, scores are cleaned and a set is not."""
        statistic = as_statistic(returned, self._trial.task)
        if statistic is not None:
            return Response(set(), statistic=statistic)
        values, are_scores = _vertices_or_scores(returned, self._graph)
        if clean is None:
            clean = are_scores
        if are_scores:
            return self._cleaned(values) if clean else self._highest(values)
        if not clean:
            return Response(set(values.tolist()))
        # As for the library's methods, each vertex scores its neighbours in the set, and a member q for itself.
        scores = adjacency_of(self._graph).count_in(values).astype(np.float64)
        scores[values] += self._cell.q
        return self._cleaned(scores)

    def _cleaned(self, scores: Array) -> Response:
        result = decode(self._graph, scores, self._trial.given_k, q=self._cell.q, time_limit=self._trial.time_limit)
        return Response(set(result.vertices), cleaned=True, cut_short=result.stopped != "done")

    def _highest(self, scores: Array) -> Response:
        k = self._trial.given_k
        if k is None:
            raise InputError("clean=false takes the k highest scores, so it needs k")
        return Response(set(largest(scores, k).tolist()))

    def surprise(self, members: set[Any]) -> float:
        """The statistic of a set: minus the logarithm of a bound on the chance that G(n, p) holds one like it."""
        # A user's function may have written to the graph that it was given.
        graph = self._graph if self._trial.entrant.code is None else self._draw().graph
        edges = graph.edges_in(np.array(sorted(members), np.int64))
        if edges == 0:
            # Such a set is no evidence. The bound alone would rank it above most cliques that chance makes.
            return -math.inf
        expected_edges = self._cell.p * math.comb(len(members), 2)
        return set_surprise(graph.n, len(members), edges, expected_edges)


def _vertices_or_scores(returned: Any, graph: Graph) -> tuple[Array, bool]:
    """The vertices or the scores that a function returned, and whether they are scores."""
    returned = getattr(returned, "vertices", returned)
    if isinstance(returned, Mapping):
        return as_scores(graph, returned), True
    values = np.array(list(returned))
    if values.shape == (graph.n,) and values.dtype == np.bool_:
        return np.flatnonzero(values), False
    # A value for each vertex is its score, unless the function plainly means the set of all vertices.
    if len(values) != graph.n or isinstance(returned, set | frozenset) or values.tolist() == list(range(graph.n)):
        return vertices_of(graph, values.tolist()), False
    return as_scores(graph, values), True
