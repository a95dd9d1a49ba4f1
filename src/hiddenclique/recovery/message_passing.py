"""Approximate message passing on any graph, or on a batch of them. The formulas are in `message_passing_kernel`."""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.core.budget import check
from hiddenclique.graph.adjacency import Adjacency, AdjacencyBatch
from hiddenclique.graph.batch import Batch
from hiddenclique.recovery.message_passing_kernel import ABSENT, PlantedModel, State, advance, iterate
from hiddenclique.theory.thresholds import message_passing_threshold

#: As measured, the log-odds of success rise by this much when k rises by the share 1/√k of the threshold.
_LOG_ODDS_SLOPE = 1.7
#: As measured, the log-odds of success when k is at the threshold.
_LOG_ODDS_AT_THRESHOLD = -2.6


class Beliefs:
    """The state of message passing on a batch, in which graph g is taken to hide `hidden[g]` vertices."""

    def __init__(self, batch: Batch, hidden: Array, model: PlantedModel) -> None:
        self.batch = batch
        # The formulas assume that the hidden vertices are the minority.
        self._hidden = np.minimum(hidden, batch.sizes / 2)
        self._model = np.array(model, float)
        self._rows = np.zeros((len(State._fields), batch.length), np.float32)
        self._odds = np.empty(batch.sizes.max() + 16, np.float32)
        self.update(first=True)

    @property
    def state(self) -> State:
        """The vectors by name. A field is a vertex's log-odds of being hidden, but for a constant."""
        return State(*self._rows)

    def update(self, first: bool = False, weigh: bool = True) -> None:
        """Turn the fields into new beliefs, once the product has been added to them.

        With `weigh`, also compute the weights for the next product, which overwrites the fields.
        """
        advance(self._rows, self.batch.starts, self.batch.sizes, self._hidden, self._model, self._odds, first, weigh)

    def run(self, iterations: int) -> State:
        """The state after some iterations."""
        state = self.state
        if self.batch.packed:
            # This gives the same bits as the loop below, in less time.
            iterate(self._rows, self.batch.packed, self._hidden, self._model, self._odds, iterations)
            return state
        for remaining in reversed(range(iterations)):
            self.batch.add_products(state.weights, state.fields)
            self.update(weigh=remaining > 0)
        return state


class MessagePassing:
    """An endless iterator over each vertex's field and belief in one graph, after each iteration.

    The vertices in `without` are treated as absent, which spares a copy of the graph.
    """

    def __init__(self, graph: Adjacency, k: float, model: PlantedModel, without: Vertices | None = None) -> None:
        self.graph = graph
        self.iterations = 0
        self._absent = no_vertices() if without is None else without
        self._beliefs = Beliefs(AdjacencyBatch([graph]), np.array([k], float), model)

    def __iter__(self) -> "MessagePassing":
        return self

    def __next__(self) -> tuple[Array, Array]:
        check()
        n = self.graph.n
        state = self._beliefs.state
        if self.iterations:
            self._beliefs.batch.add_products(state.weights, state.fields)
        else:
            # The first weights are all equal, so the first product is a multiple of the degrees.
            state.fields[:n] += self._degrees_among_present() * state.weights[0]
        state.fields[self._absent] = ABSENT
        fields = state.fields[:n].copy()
        self._beliefs.update()
        state.beliefs[self._absent] = 0
        state.weights[self._absent] = 0
        self.iterations += 1
        return fields, state.beliefs[:n].copy()

    def _degrees_among_present(self) -> Array:
        degrees = self.graph.degrees()
        if len(self._absent):
            degrees = degrees - self.graph.count_in(self._absent)
        return degrees


def log_odds_of_success(n: float, k: float, p: float, q: float) -> float:
    """The log-odds that message passing alone recovers G(n, p, k, q).

    This is a fit to measured rates. At finite n the threshold is blurred over about 1/√k of itself, and half
    of the graphs are solved a little above it.
    """
    excess = k / message_passing_threshold(max(n, 1), p, q) - 1
    return _LOG_ODDS_SLOPE * excess * math.sqrt(max(k, 1)) + _LOG_ODDS_AT_THRESHOLD
