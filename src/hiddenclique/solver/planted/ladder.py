"""The engine that runs a `Hunt` for one assumed size after another, from large to small. Each size is called a rung."""

import math
from functools import partial

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.recovery.cleaning import clean_shortlist
from hiddenclique.recovery.guessing import Band, Families, round_of
from hiddenclique.recovery.hunt import Hunt
from hiddenclique.recovery.message_passing_kernel import PlantedModel
from hiddenclique.solver.engine import Answer, Engine, Piece
from hiddenclique.solver.problem import Problem
from hiddenclique.theory.thresholds import message_passing_threshold, natural_clique_size

#: Without k, the sizes to assume in turn, as multiples of message passing's threshold. Cleaning reveals the
#: true size, so a rung also finds every larger clique.
_RUNGS = (1.3, 0.95, 0.84, 0.74, 0.66)
#: A rung is given up when its guesses should have found a clique of its size this many times.
_RUNG_PATIENCE = 8.0
#: The work of a round of guesses on another machine.
_LENT_ROUND = 5e7


class _Guesses(Engine):
    """Follows some families of guesses. It is the piece that a ladder lends."""

    stage = "message passing"

    def __init__(self, problem: Problem, families: Families, band: Band, roots: Vertices) -> None:
        super().__init__()
        self.problem, self._families, self._band, self._roots = problem, families, band, roots

    def _round(self, incumbent: Incumbent) -> float:
        graph, families = self.problem.graph, self._families
        roots, self._roots = np.split(self._roots, [round_of(self._band, _LENT_ROUND)])
        outcome = families.follow(graph, self._band, roots)
        found = clean_shortlist(graph, outcome.candidates, families.k, families.model.q)
        self.counts["guesses"] += outcome.guesses
        self.finished = self.problem.offer(incumbent, found, "amp+guessing") or not len(self._roots)
        return len(roots) * self._band.levels[0].work


class Ladder(Engine):
    """One hunt for a clique after another. Without k, it steps down through the sizes that the clique may have.

    For q < 1 there is one hunt, which finishes at a set of k that is significant and about that dense.
    """

    stage = "message passing"

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self.problem, self._size, self._rungs = problem, problem.k or 0, [] if problem.k else list(_RUNGS)
        self.hunt: Hunt | None = None
        #: The latest fields of message passing.
        self.scores: Array | None = None

    def _round(self, incumbent: Incumbent) -> float:
        while (found := next(self.hunt, None) if self.hunt else None) is None:
            if self.hunt and self.hunt.patience == math.inf:
                # Nothing is left to guess. Infinite work hands all later turns to the other engines.
                self.hunt, self.finished = self._next_hunt(incumbent), self.problem.q < 1
                return math.inf
            self.hunt = self._next_hunt(incumbent)
        self._offer(incumbent, found.vertices, found.found_by)
        self.scores = self.hunt.scores if self.hunt else None
        return found.work

    def _offer(self, incumbent: Incumbent, vertices: Vertices, found_by: str) -> None:
        if self.problem.q == 1:
            incumbent.offer(vertices, found_by)
        elif self.problem.offer(incumbent, vertices, found_by):
            self.finished = True

    def can_lend(self, incumbent: Incumbent) -> bool:
        return bool(self.hunt and self.hunt.guessing)

    def lend(self, incumbent: Incumbent, work: float, ways: int) -> Piece | None:
        guessing = self.hunt and self.hunt.guessing
        if not guessing or (taken := guessing.take(work)) is None:
            return None
        band, roots = taken
        engine = partial(_Guesses, families=guessing.families, band=band, roots=roots)
        return Piece(engine, len(roots) * band.levels[0].work)

    def receive(self, piece: Piece, answer: Answer, incumbent: Incumbent) -> None:
        self._offer(incumbent, answer.best, answer.found_by)

    def _next_hunt(self, incumbent: Incumbent) -> Hunt:
        graph, p, beyond = self.problem.graph, self.problem.p, len(incumbent.best) + 1
        if self.problem.q < 1:
            return Hunt(graph, self._size, PlantedModel(p, self.problem.q), counts=self.counts)
        if not self._rungs:
            return Hunt(graph, max(self._size, beyond), PlantedModel(p, 1.0), counts=self.counts)
        rung = round(self._rungs.pop(0) * message_passing_threshold(graph.n, p))
        self._size = max(rung, natural_clique_size(graph.n, p) + 2, beyond)
        if self._size > rung:
            # Lower rungs would only assume this size again.
            self._rungs.clear()
        return Hunt(graph, self._size, PlantedModel(p, 1.0), _RUNG_PATIENCE, counts=self.counts)
