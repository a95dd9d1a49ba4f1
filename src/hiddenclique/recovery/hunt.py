"""The search for a hidden set of an assumed size, by message passing, cleaning and then guessing."""

import math
from collections import Counter
from typing import NamedTuple

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.recovery.cleaning import clean, clean_shortlist
from hiddenclique.recovery.families import ITERATIONS
from hiddenclique.recovery.guessing import Guessing
from hiddenclique.recovery.message_passing import MessagePassing, log_odds_of_success
from hiddenclique.recovery.message_passing_kernel import PlantedModel
from hiddenclique.theory.thresholds import signal, state_evolution

#: Near the threshold message passing may take this long to break through.
_MOST_ITERATIONS = 25
#: The work of one cleaning, in nanoseconds: mostly Python's.
_CLEANING = 400_000
#: The iterations between two cleanings, in a hunt that is expected to find nothing.
_SELDOM = 6
#: With these log-odds of success, message passing that finds nothing shows that nothing is there.
_CERTAIN = 6.0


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
        graph: Adjacency,
        k: int,
        model: PlantedModel,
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
