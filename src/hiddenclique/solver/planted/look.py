"""The look: a search of the rest of a graph for a clique that is larger than the one at hand.

It uses each engine that could find such a clique if it were the only one. Message passing and guessing follow the
members' high degrees, so they miss a clique whose members have been given low ones. Local search finds that too.
"""

import math
from collections import Counter

import numpy as np

from hiddenclique.core.arrays import Vertices, no_vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.seeds import stream
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.recovery.cleaning import grow
from hiddenclique.recovery.hunt import Find, Hunt
from hiddenclique.recovery.message_passing_kernel import PlantedModel
from hiddenclique.solver.local.walk import Walk, most_walked, work_to_find
from hiddenclique.solver.problem import Problem

#: Guessing ends when it should have found the clique this many times over. That is long because some cliques are far
#: harder to guess than others of their size.
_GUESSING_PATIENCE = 20.0
#: Local search ends after this many times its estimated work. Five times would miss one clique in a hundred, and the
#: rest allows for an estimate that is too low.
_WALKING_PATIENCE = 8.0
#: The most work for guessing, in nanoseconds. A clique that takes longer is often missed within the default time limit
#: even when it is alone.
_MOST_GUESSING = 3e9
#: The same for local search.
_MOST_WALKING = 1e10


class Look:
    """A search for a clique of k outside `aside`: message passing, then local search, then guessing.

    It adds its iterations, steps and guesses to `counts`.
    """

    def __init__(self, graph: Adjacency, k: int, p: float, aside: Vertices, seed: int, counts: Counter[str]) -> None:
        self._graph = graph
        self._seed = seed + len(aside)
        self._walk: Walk | None = None
        self._walked = self._sample(np.delete(np.arange(graph.n), aside))
        self._best_walked = Incumbent(len(self._walked))
        walked_members = k * len(self._walked) / (graph.n - len(aside))
        expected = self._expected_work(walked_members, p)
        wanted = _WALKING_PATIENCE * expected
        #: The work that each engine may still do. Local search does none if it is unlikely to succeed even once.
        self._walking_left = min(wanted, _MOST_WALKING) if expected < _MOST_WALKING else 0.0
        self._guessing_left = _MOST_GUESSING
        # A whole walk finds a plain clique even more surely than one of low degrees, which leaves nothing to guess.
        patience = 0.0 if wanted <= _MOST_WALKING else _GUESSING_PATIENCE
        self._hunt = Hunt(graph, k, PlantedModel(p, 1.0), patience, aside, counts, expects_nothing=True)

    def _sample(self, rest: Vertices) -> Vertices:
        """The vertices to walk. Of too many, a random part is taken, because a core would leave out low degrees."""
        most = most_walked(self._graph)
        if len(rest) <= most:
            return rest
        return np.sort(stream(self._seed, "search/look").choice(rest, most, replace=False))

    def _expected_work(self, k: float, p: float) -> float:
        """The work in which local search should find a clique of k among the vertices that it walks."""
        graph = self._graph
        is_stored = graph.bits_at_hand or graph.lists_at_hand
        if graph.n > most_walked(graph) and not is_stored:
            # Even copying the sample would cost too much.
            return math.inf
        return work_to_find(len(self._walked), k, p)

    def step(self) -> Find | None:
        """Do one round of the engine whose turn it is. Its clique may be empty. Returns None when the look is over."""
        if self._walking_left > 0 and not self._hunt.passes_messages:
            return self._step_walk()
        if self._guessing_left <= 0:
            return None
        found = next(self._hunt, None)
        if found is not None and found.guessed:
            self._guessing_left -= found.work
        return found

    def _step_walk(self) -> Find:
        if self._walk is None:
            self._walk = Walk(Problem(self._graph.subgraph(self._walked)), self._seed)
            self._walk.counts = self._hunt.counts
        size_before = self._best_walked.value
        work = self._walk.step(self._best_walked)
        self._walking_left -= work
        if self._best_walked.value == size_before:
            clique = no_vertices()
        else:
            clique = grow(self._graph, self._walked[self._best_walked.best])
        return Find(clique, "local-search", work)
