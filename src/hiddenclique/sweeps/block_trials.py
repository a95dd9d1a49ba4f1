"""The part of a trial that is about matrices: drawing one, calling a method on it, and reading its response."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from hiddenclique.blocks.find_blocks import find_blocks
from hiddenclique.blocks.result import Blocks
from hiddenclique.blocks.scores import Scores
from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import InputError
from hiddenclique.models.blocks import BlockInstance, plant_block
from hiddenclique.sweeps.classical_tests import BLOCK_TESTS
from hiddenclique.sweeps.grid import BlockCell
from hiddenclique.sweeps.trials import Response, Trial
from hiddenclique.sweeps.user_functions import as_statistic, bound_call

#: A block as one set, so that it is scored as a set of vertices is. Its members are pairs such as ("row", 7).
_Members: TypeAlias = set[tuple[str, int]]


class BlockTrial:
    """A trial's matrix, and the block that is hidden in it."""

    def __init__(self, trial: Trial, cell: BlockCell) -> None:
        self._trial = trial
        self._cell = cell
        instance = self._draw()
        self._matrix = instance.matrix
        self.truth = _members_of(instance, cell.n)

    def _draw(self) -> BlockInstance:
        mean = 0.0 if self._cell.mean is None else self._cell.mean
        return plant_block(self._cell.n, self._trial.planted_k, mean, rng=self._trial.seed)

    def method(self) -> Callable[[], Response]:
        """All that the method is timed on: its call, and reading what it returns."""
        trial = self._trial
        entrant = trial.entrant
        if entrant.is_classical:
            return self._classical_test
        if entrant.code is None:
            return self._search
        offered = {"k": trial.given_k, "mean": self._cell.mean, "rng": trial.rng(), "time_limit": trial.time_limit}
        call, clean = bound_call(entrant.code, entrant.options, self._matrix, offered)
        if clean:
            raise InputError("the cleaning step is for graphs, so the block model has no option clean")
        return lambda: self._response(call())

    def _classical_test(self) -> Response:
        test = BLOCK_TESTS[self._trial.entrant.name]
        return Response(set(), statistic=test(self._matrix, self._trial.rng()))

    def _search(self) -> Response:
        trial = self._trial
        blocks = find_blocks(self._matrix, trial.given_k, top=1, time_limit=trial.time_limit, rng=trial.seed)
        return self._response(blocks)

    def _response(self, returned: Any) -> Response:
        if isinstance(returned, Blocks):
            members = _members_of(returned[0], self._cell.n) if returned else set()
            return Response(members, cut_short=returned.stopped != "done", statistic=returned.surprise)
        statistic = as_statistic(returned, self._trial.task)
        if statistic is not None:
            return Response(set(), statistic=statistic)
        return Response(_members_of(returned, self._cell.n))

    def surprise(self, members: _Members) -> float:
        """The statistic of a block: minus the logarithm of a bound on the chance that noise holds one like it."""
        rows = _lines_of("row", members)
        columns = _lines_of("column", members)
        if len(rows) == 0 or len(columns) == 0:
            return -math.inf
        # The function may have written to the matrix that it was given, so the block is judged on a new one.
        return Scores(self._draw().matrix, None, ranked=False).judged(rows, columns).surprise


def _members_of(block: Any, n: int) -> _Members:
    """The members of a block that is given as a pair, or as an object with `rows` and `columns`."""
    if hasattr(block, "rows"):
        block = (block.rows, block.columns)
    try:
        given_rows, given_columns = block
        rows = np.array(list(given_rows))
        columns = np.array(list(given_columns))
    except (TypeError, ValueError):
        raise InputError("in the block model a function must return a pair: the rows, and the columns") from None
    return _members_on("row", rows, n) | _members_on("column", columns, n)


def _members_on(side: str, lines: Array, n: int) -> _Members:
    """The rows or the columns of a block, given by number or as a mask."""
    if lines.shape == (n,) and lines.dtype == np.bool_:
        lines = np.flatnonzero(lines)
    if lines.size == 0:
        return set()
    are_whole = lines.ndim == 1 and lines.dtype.kind in "iu"
    if not are_whole or lines.min() < 0 or lines.max() >= n:
        raise InputError(f"the {side}s must be whole numbers from 0 to {n - 1}, or a mask of {n} booleans")
    return {(side, line) for line in lines.tolist()}


def _lines_of(wanted_side: str, members: _Members) -> Array:
    return np.array(sorted(line for side, line in members if side == wanted_side), np.int64)
