"""The search for a hidden set of an assumed size, by message passing, cleaning and then guessing."""

import math
from collections import Counter
from typing import NamedTuple

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.recovery.cleaning import clean, clean_shortlist
from hiddenclique.recovery.family_plans import ITERATIONS
from hiddenclique.recovery.guessing import Guessing
from hiddenclique.recovery.message_passing import MessagePassing, log_odds_of_success
from hiddenclique.recovery.message_passing_kernel import PlantedModel
from hiddenclique.theory.thresholds import signal, state_evolution

#: Near the threshold message passing may take this long to break through.
_MOST_ITERATIONS = 25
#: With log-odds of success below these, a breakthrough is not worth waiting for.
_HOPELESS = -3
#: With log-odds of success above these, message passing that finds nothing shows that nothing is there.
_CERTAIN = 6.0
#: The iterations must do for a set whose lead in degree falls this many standard deviations short of its mean.
_BAD_LUCK = 3
#: A lead of this many standard deviations is a breakthrough.
_CLEAR_LEAD = 3
#: The iterations from a breakthrough until the set stands clear.
_FINISHING_ITERATIONS = 2
#: The work of one cleaning, in nanoseconds: mostly Python's.
_CLEANING_WORK = 400_000
#: Python's work in one iteration, beside the pass over the graph.
_ITERATION_OVERHEAD = 50_000
#: The most iterations from one cleaning to the next, so that a breakthrough is soon noticed.
_LONGEST_INTERVAL = 5
#: The iterations from one cleaning to the next, in a hunt that is expected to find nothing.
_IDLE_INTERVAL = 6
#: A smaller set leaves no edge to find once a vertex is guessed.
_SMALLEST_GUESSED = 3

#: What a result names as the finder of a set that guessing found.
BY_GUESSING = "amp+guessing"


class Find(NamedTuple):
    """What one try came to: a cleaned set, the name of what found it, and the work that it took."""

    vertices: Vertices
    found_by: str
    work: float

    @property
    def guessed(self) -> bool:
        """Whether it came from guessing, which is the costly part of a hunt."""
        return self.found_by == BY_GUESSING


def _iterations(n: int, k: int, p: float, q: float) -> int:
    """Iterations enough for a hidden set that happens to stand out little."""
    if log_odds_of_success(n, k, p, q) < _HOPELESS:
        return ITERATIONS
    unlucky_size = max(0, k - _BAD_LUCK * math.sqrt(n / k / signal(p, q)))
    leads = state_evolution(n, unlucky_size, p, q, _MOST_ITERATIONS - _FINISHING_ITERATIONS)
    return _FINISHING_ITERATIONS + sum(lead < _CLEAR_LEAD for lead in leads)


def _cleaning_interval(graph: Adjacency) -> int:
    """The iterations from one cleaning to the next. On a small graph it costs several, so it waits for as many."""
    iteration_work = graph.pass_work + _ITERATION_OVERHEAD
    return min(_LONGEST_INTERVAL, 1 + int(_CLEANING_WORK / iteration_work))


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
        self.graph = graph
        self.k = k
        self.model = model
        self.patience = patience
        self.counts = Counter[str]() if counts is None else counts
        #: The latest fields of message passing on the whole graph.
        self.scores: Array | None = None
        self._passing = MessagePassing(graph, k, model, without)
        self._last_iteration = _iterations(graph.n, k, model.p, model.q)
        #: The iteration after which it first cleans, and the iterations from one cleaning to the next.
        if expects_nothing:
            self._first_cleaning = _IDLE_INTERVAL
            self._interval = _IDLE_INTERVAL
        else:
            self._first_cleaning = 1
            self._interval = _cleaning_interval(graph)
        #: The beliefs that say which vertices to guess first.
        self._guide: Array | None = None
        self._guessing: Guessing | None = None

    def __iter__(self) -> "Hunt":
        return self

    def __next__(self) -> Find:
        return self._pass_messages() if self.passes_messages else self._guess()

    @property
    def passes_messages(self) -> bool:
        """Whether message passing on the whole graph is still going on."""
        return self._passing.iterations < self._last_iteration

    @property
    def guessing(self) -> Guessing | None:
        """Its guessing, once that has begun and for as long as there is hope in it."""
        guessing = self._guessing
        if guessing is None or guessing.exhausted or guessing.expected_successes > self.patience:
            return None
        return guessing

    def _pass_messages(self) -> Find:
        """Iterate until a cleaning is due, and clean."""
        while True:
            self.scores, beliefs = next(self._passing)
            self.counts["iterations"] += 1
            iteration = self._passing.iterations
            if iteration <= ITERATIONS:
                # In a run that fails, later beliefs settle on noise, so they would be worse guides to guessing.
                self._guide = beliefs
            is_due = (iteration - self._first_cleaning) % self._interval == 0
            if is_due or iteration == self._last_iteration:
                vertices = clean(self.graph, self.scores, self.k, self.model.q)
                return Find(vertices, "amp", self._interval * self.graph.pass_work + _CLEANING_WORK)

    def _guessing_can_help(self) -> bool:
        p, q = self.model.p, self.model.q
        # A right guess multiplies the signal by q²/p.
        if q * q <= p or self.k < _SMALLEST_GUESSED or self.patience == 0:
            return False
        return self.patience == math.inf or log_odds_of_success(self.graph.n, self.k, p, q) <= _CERTAIN

    def _guess(self) -> Find:
        """Try a round of guesses, and clean the shortlist of the best."""
        if self._guessing is None:
            if self._guide is None or not self._guide.any() or not self._guessing_can_help():
                raise StopIteration
            self._guessing = Guessing(self.graph, self.k, self.model, self._guide)
        if self._guessing.expected_successes > self.patience:
            raise StopIteration
        outcome, work = next(self._guessing)
        self.counts["guesses"] += outcome.guesses
        vertices = clean_shortlist(self.graph, outcome.candidates, self.k, self.model.q)
        return Find(vertices, BY_GUESSING, work + _CLEANING_WORK)
