"""Approximate message passing on any graph, or on a batch of them. The formulas are in `message_passing_kernel`."""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.batch import Batch, GraphBatch
from hiddenclique.recovery.message_passing_kernel import ABSENT, PlantedModel, State, advance, iterate
from hiddenclique.theory.thresholds import message_passing_threshold


class Beliefs:
    """The state of message passing on a batch, in which graph g is taken to hide `hidden[g]` vertices."""

    def __init__(self, batch: Batch, hidden: Array, model: PlantedModel) -> None:
        self.batch, self._hidden, self._model = batch, np.minimum(hidden, batch.sizes / 2), np.array(model, float)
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
        self.graph, self.iterations = graph, 0
        self._absent = no_vertices() if without is None else without
        self._beliefs = Beliefs(GraphBatch([graph]), np.array([k], float), model)

    def __iter__(self) -> "MessagePassing":
        return self

    def __next__(self) -> tuple[Array, Array]:
        current().check()
        graph, state, absent = self.graph, self._beliefs.state, self._absent
        if self.iterations:
            self._beliefs.batch.add_products(state.weights, state.fields)
        else:
            # The first weights are all equal, so the first product is a multiple of the degrees.
            degrees = graph.degrees() - graph.count_in(absent) if len(absent) else graph.degrees()
            state.fields[: graph.n] += degrees * state.weights[0]
        state.fields[absent] = ABSENT
        fields = state.fields[: graph.n].copy()
        self._beliefs.update()
        state.beliefs[absent] = state.weights[absent] = 0
        self.iterations += 1
        return fields, state.beliefs[: graph.n].copy()


def log_odds_of_success(n: float, k: float, p: float, q: float) -> float:
    """The log-odds that message passing alone recovers G(n, p, k, q).

    This is a fit to measured rates. At finite n the threshold is blurred over about 1/√k of itself, and half
    of the graphs are solved a little above it.
    """
    root = math.sqrt(max(k, 1))
    return 1.7 * (k / message_passing_threshold(max(n, 1), p, q) - 1) * root - 2.6
