"""The part of a trial that is about graphs: drawing one, calling a method on it, and reading its answer."""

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
from hiddenclique.sweeps.trials import Trial
from hiddenclique.sweeps.user_functions import Answer, bound_call, number_answer
from hiddenclique.theory.significance import set_surprise


class GraphTrial:
    """A trial's graph, and the set that is hidden in it."""

    def __init__(self, trial: Trial, cell: GraphCell) -> None:
        self._trial, self._cell = trial, cell
        instance = self._drawn()
        self._graph, self.truth = instance.graph, set[Any](instance.vertices)

    def _drawn(self) -> Instance:
        trial, cell = self._trial, self._cell
        arguments = cell.n, 0 if trial.is_null else cell.k, cell.p, cell.q
        if cell.model == "planted":
            return plant(*arguments, rng=trial.seed, implicit=trial.implicit or not memory.fits(cell.stored_bytes))
        return (plant_semirandom if cell.model == "semirandom" else plant_camouflaged)(*arguments, rng=trial.seed)

    def method(self) -> Callable[[], Answer]:
        """All that the method is timed on: its call, reading what it returns or yields, and any cleaning."""
        trial, cell, graph = self._trial, self._cell, self._graph
        entrant, k, limit = trial.entrant, trial.given_k, trial.time_limit
        if entrant.is_classical:
            return lambda: Answer(set(), statistic=GRAPH_TESTS[entrant.name](adjacency_of(graph), cell.p, trial.rng()))
        if entrant.code is not None:
            offered = {"k": k, "p": cell.p, "q": cell.q, "rng": trial.rng(), "time_limit": limit}
            call, clean = bound_call(entrant, graph, offered)

            def own() -> Answer:
                returned = call()
                return number_answer(returned, trial.task) or _answer(returned, graph, k, cell.q, clean, limit)

            return own
        # Checking the options imports the method's module, which must not count as its time.
        method_named(entrant.name).check_options(entrant.options)

        def search() -> Answer:
            result = find(graph, k, method=entrant.name, q=cell.q, time_limit=limit, rng=trial.seed, **entrant.options)
            return Answer(set(result.vertices), bool(entrant.options.get("clean")), result.stopped != "done")

        return search

    def surprise(self, members: set[Any]) -> float:
        """The statistic of a set: minus the logarithm of a bound on the chance that G(n, p) holds one like it.

        A set with no edge is no evidence. The bound alone would rank it above most cliques that chance makes.
        """
        # A user's function may have written to the graph that it was given.
        graph = self._drawn().graph if self._trial.entrant.code else self._graph
        size = len(members)
        edges = graph.edges_in(np.array(sorted(members), np.int64))
        return set_surprise(graph.n, size, edges, self._cell.p * math.comb(size, 2)) if edges else -math.inf


def _answer(
    returned: Any, graph: Graph, k: int | None, q: float, clean: bool | None, time_limit: float | None
) -> Answer:
    """Unless `clean` says otherwise, scores are cleaned and a set is not."""
    values, are_scores = _read(returned, graph)
    if not (are_scores if clean is None else clean):
        if are_scores:
            if k is None:
                raise InputError("clean=false takes the k highest scores, so it needs k")
            values = largest(values, k)
        return Answer(set(values.tolist()), cleaned=False)
    if not are_scores:
        # As for the library's methods, each vertex scores its neighbours in the set, and a member q for itself.
        members, values = values, adjacency_of(graph).count_in(values).astype(np.float64)
        values[members] += q
    result = decode(graph, values, k, q=q, time_limit=time_limit)
    return Answer(set(result.vertices), cleaned=True, cut_short=result.stopped != "done")


def _read(returned: Any, graph: Graph) -> tuple[Array, bool]:
    """Vertices or scores, and whether they are scores. A value for each vertex is a mask, or else scores."""
    returned = getattr(returned, "vertices", returned)
    if isinstance(returned, Mapping):
        return as_scores(graph, returned), True
    values = np.array(list(returned))
    if values.shape == (graph.n,) and values.dtype == np.bool_:
        return np.flatnonzero(values), False
    if len(values) != graph.n or isinstance(returned, set | frozenset) or values.tolist() == list(range(graph.n)):
        return vertices_of(graph, values.tolist()), False
    return as_scores(graph, values), True
