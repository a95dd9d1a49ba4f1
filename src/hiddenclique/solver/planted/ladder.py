"""The engine that runs a `Hunt` for one assumed size after another, from large to small. Each size is called a rung."""

import math
from functools import partial

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.recovery.cleaning import clean_shortlist
from hiddenclique.recovery.guess_order import Band
from hiddenclique.recovery.guessing import Families, round_of
from hiddenclique.recovery.hunt import BY_GUESSING, Hunt
from hiddenclique.recovery.message_passing_kernel import PlantedModel
from hiddenclique.solver.engine import Answer, Engine, Piece
from hiddenclique.solver.problem import Problem
from hiddenclique.theory.thresholds import message_passing_threshold, natural_clique_size

#: Without k, the sizes to assume in turn, as multiples of message passing's threshold. Cleaning reveals the
#: true size, so a rung also finds every larger clique.
_RUNGS = (1.3, 0.95, 0.84, 0.74, 0.66)
#: A rung is given up when its guesses should have found a clique of its size this many times.
_RUNG_PATIENCE = 8.0
#: The least size to assume is this far above the clique that chance gives, so that it stands out from those.
_ABOVE_CHANCE = 2
#: The work of a round of guesses on another machine.
_LENT_ROUND = 5e7


def _work_of(band: Band, roots: Vertices) -> float:
    """The work of trying the families of some roots."""
    return len(roots) * band.levels[0].work


class _Guesses(Engine):
    """Follows some families of guesses. It is the piece that a ladder lends."""

    stage = "message passing"

    def __init__(self, problem: Problem, families: Families, band: Band, roots: Vertices) -> None:
        super().__init__()
        self.problem = problem
        self._families = families
        self._band = band
        #: The roots that are still to be tried.
        self._roots = roots

    def _round(self, incumbent: Incumbent) -> float:
        count = round_of(self._band, _LENT_ROUND)
        roots = self._roots[:count]
        self._roots = self._roots[count:]
        graph = self.problem.graph
        outcome = self._families.follow(graph, self._band, roots)
        found = clean_shortlist(graph, outcome.candidates, self._families.k, self._families.model.q)
        self.counts["guesses"] += outcome.guesses
        is_answer = self.problem.offer(incumbent, found, BY_GUESSING)
        self.finished = is_answer or not len(self._roots)
        return _work_of(self._band, roots)


class Ladder(Engine):
    """One hunt for a clique after another. Without k, it steps down through the sizes that the clique may have.

    For q < 1 there is one hunt, which finishes at a set of k that is significant and about that dense.
    """

    stage = "message passing"

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self.problem = problem
        #: The size that is assumed now, and the rungs that are still to come.
        self._size = problem.k or 0
        self._rungs = [] if problem.k else list(_RUNGS)
        self.hunt: Hunt | None = None
        #: The latest fields of message passing.
        self.scores: Array | None = None

    def _round(self, incumbent: Incumbent) -> float:
        if self.hunt is None:
            self.hunt = self._next_hunt(incumbent)
        found = next(self.hunt, None)
        while found is None:
            was_last = self.hunt.patience == math.inf
            self.hunt = self._next_hunt(incumbent)
            if was_last:
                # Nothing is left to guess. Infinite work hands all later turns to the other engines.
                self.finished = self.problem.q < 1
                return math.inf
            found = next(self.hunt, None)
        self._offer(incumbent, found.vertices, found.found_by)
        self.scores = self.hunt.scores
        return found.work

    def _offer(self, incumbent: Incumbent, vertices: Vertices, found_by: str) -> None:
        if self.problem.q == 1:
            incumbent.offer(vertices, found_by)
        elif self.problem.offer(incumbent, vertices, found_by):
            self.finished = True

    def can_lend(self, incumbent: Incumbent) -> bool:
        return self.hunt is not None and self.hunt.guessing is not None

    def lend(self, incumbent: Incumbent, work: float, ways: int) -> Piece | None:
        guessing = None if self.hunt is None else self.hunt.guessing
        if guessing is None:
            return None
        taken = guessing.take(work)
        if taken is None:
            return None
        band, roots = taken
        engine = partial(_Guesses, families=guessing.families, band=band, roots=roots)
        return Piece(engine, _work_of(band, roots))

    def receive(self, piece: Piece, answer: Answer, incumbent: Incumbent) -> None:
        self._offer(incumbent, answer.best, answer.found_by)

    def _next_hunt(self, incumbent: Incumbent) -> Hunt:
        """The hunt for the next rung. Once there is none, it is one that never gives up."""
        graph = self.problem.graph
        model = PlantedModel(self.problem.p, self.problem.q)
        if model.q < 1:
            return Hunt(graph, self._size, model, counts=self.counts)
        beyond_best = len(incumbent.best) + 1
        if not self._rungs:
            return Hunt(graph, max(self._size, beyond_best), model, counts=self.counts)
        rung = round(self._rungs.pop(0) * message_passing_threshold(graph.n, model.p))
        beyond_chance = natural_clique_size(graph.n, model.p) + _ABOVE_CHANCE
        self._size = max(rung, beyond_chance, beyond_best)
        if self._size > rung:
            # Lower rungs would only assume this size again.
            self._rungs.clear()
        return Hunt(graph, self._size, model, _RUNG_PATIENCE, counts=self.counts)
