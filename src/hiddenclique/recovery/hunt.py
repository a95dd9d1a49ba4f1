"""The search for a hidden set of an assumed size, by message passing, cleaning and then guessing.

A `Hunt` is that search for one size. If k is not known, a `Ladder` runs hunts for one size after another, from large to
small, and each of those sizes is called a rung.
"""

import math
from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.adjacency import Graph
from hiddenclique.recovery.cleaning import clean, clean_shortlist
from hiddenclique.recovery.families import ITERATIONS
from hiddenclique.recovery.guessing import Band, Families, Guessing, round_of
from hiddenclique.recovery.message_passing import MessagePassing, log_odds_of_success
from hiddenclique.recovery.message_passing_kernel import Model
from hiddenclique.solver.engine import Answer, Engine, Piece
from hiddenclique.solver.problem import Problem
from hiddenclique.theory.thresholds import message_passing_threshold, natural_clique_size, signal, state_evolution

#: Near the threshold message passing may take this long to break through.
_MOST_ITERATIONS = 25
#: The work of one cleaning, in nanoseconds: mostly Python's.
_CLEANING = 400_000
#: The iterations between two cleanings, in a hunt that is expected to find nothing.
_SELDOM = 6
#: With these log-odds of success, message passing that finds nothing shows that nothing is there.
_CERTAIN = 6.0
#: Without k, the sizes to assume in turn, as multiples of message passing's threshold. Cleaning reveals the
#: true size, so a rung also finds every larger clique.
_RUNGS = (1.3, 0.95, 0.84, 0.74, 0.66)
#: A rung is given up when its guesses should have found a clique of its size this many times.
_RUNG_PATIENCE = 8.0
#: The work of a round of guesses on another machine.
_LENT_ROUND = 5e7


class Find(NamedTuple):
    """A cleaned set, the work that it took, and whether that was guessing, which is the costly part."""

    vertices: Vertices
    work: float
    guessed: bool

    @property
    def found_by(self) -> str:
        """The name of what found it."""
        return "amp+guessing" if self.guessed else "amp"


def _iterations(n: int, k: int, p: float, q: float) -> int:
    """Iterations enough for a set whose lead in degree falls three standard deviations short of its mean."""
    if log_odds_of_success(n, k, p, q) < -3:
        return ITERATIONS
    unlucky = max(0, k - 3 * math.sqrt(n / k / signal(p, q)))
    leads = state_evolution(n, unlucky, p, q, _MOST_ITERATIONS - 2)
    return 2 + sum(lead < 3 for lead in leads)


class Hunt:
    """An iterator over tries at the hidden set of G(n, p, k, q), outside the vertices `without`.

    It ends once it should have succeeded `patience` times over, or when guessing cannot help. It adds its iterations
    and guesses to `counts`. If it `expects_nothing`, it cleans less often, which is quicker unless the set is there.
    """

    def __init__(
        self,
        graph: Graph,
        k: int,
        model: Model,
        patience: float = math.inf,
        without: Vertices | None = None,
        counts: Counter[str] | None = None,
        expects_nothing: bool = False,
    ) -> None:
        self.graph, self.k, self.model, self.patience = graph, k, model, patience
        self.counts = Counter[str]() if counts is None else counts
        #: The latest fields of message passing on the whole graph.
        self.scores: Array | None = None
        self._passing, self._last = MessagePassing(graph, k, model, without), _iterations(graph.n, k, *model[:2])
        # On a small graph cleaning costs several iterations, so it waits for as many.
        self._every = _SELDOM if expects_nothing else 1 + min(4, int(_CLEANING / (graph.pass_work + _CLEANING / 8)))
        self._first = _SELDOM if expects_nothing else 1
        self._guide: Array | None = None
        self._guessing: Guessing | None = None

    def __iter__(self) -> "Hunt":
        return self

    def __next__(self) -> Find:
        return self._pass_messages() if self.passes_messages else self._guess()

    @property
    def passes_messages(self) -> bool:
        """Whether message passing on the whole graph is still going on."""
        return self._passing.iterations < self._last

    @property
    def guessing(self) -> Guessing | None:
        """Its guessing, once that has begun and for as long as there is hope in it."""
        own = self._guessing
        return own if own and own.expected_successes <= self.patience and not own.exhausted else None

    def _pass_messages(self) -> Find:
        graph, passing, every = self.graph, self._passing, self._every
        while True:
            self.scores, beliefs = next(passing)
            self.counts["iterations"] += 1
            if passing.iterations <= ITERATIONS:
                # In a run that fails, later beliefs settle on noise, so they would be worse guides to guessing.
                self._guide = beliefs
            if (passing.iterations - self._first) % every == 0 or passing.iterations == self._last:
                return Find(clean(graph, self.scores, self.k, self.model.q), every * graph.pass_work + _CLEANING, False)

    def _begin_guessing(self) -> Guessing | None:
        """Its guessing, if message passing is over and guessing can help."""
        graph, k, (p, q) = self.graph, self.k, self.model[:2]
        if self._guessing is None and self._guide is not None:
            certain = log_odds_of_success(graph.n, k, p, q) > _CERTAIN and self.patience < math.inf
            if q * q > p and k >= 3 and self.patience and not certain and self._guide.any():
                self._guessing = Guessing(graph, k, self.model, self._guide)
        return self._guessing

    def _guess(self) -> Find:
        graph, k, q, guessing = self.graph, self.k, self.model.q, self._begin_guessing()
        if guessing is None or guessing.expected_successes > self.patience:
            raise StopIteration
        outcome, work = next(guessing)
        self.counts["guesses"] += outcome.guesses
        return Find(clean_shortlist(graph, outcome.candidates, k, q), work + _CLEANING, True)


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
            return Hunt(graph, self._size, Model(p, self.problem.q), counts=self.counts)
        if not self._rungs:
            return Hunt(graph, max(self._size, beyond), Model(p, 1.0), counts=self.counts)
        rung = round(self._rungs.pop(0) * message_passing_threshold(graph.n, p))
        self._size = max(rung, natural_clique_size(graph.n, p) + 2, beyond)
        if self._size > rung:
            # Lower rungs would only assume this size again.
            self._rungs.clear()
        return Hunt(graph, self._size, Model(p, 1.0), _RUNG_PATIENCE, counts=self.counts)
