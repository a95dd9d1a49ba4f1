"""The part of a trial that is about matrices: drawing one, calling a method on it, and reading its answer."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from hiddenclique.blocks.find_blocks import find_blocks
from hiddenclique.blocks.result import Blocks
from hiddenclique.blocks.scores import Scores
from hiddenclique.core.errors import InputError
from hiddenclique.models.blocks import BlockInstance, plant_block
from hiddenclique.sweeps.classical_tests import BLOCK_TESTS
from hiddenclique.sweeps.grid import BlockCell
from hiddenclique.sweeps.trials import Trial
from hiddenclique.sweeps.user_functions import Answer, bound_call, number_answer

_SIDES = "row", "column"


class BlockTrial:
    """A trial's matrix, and the block that is hidden in it. A block is a set of pairs such as ("row", 7)."""

    def __init__(self, trial: Trial, cell: BlockCell) -> None:
        self._trial, self._cell = trial, cell
        instance = self._drawn()
        self._matrix, self.truth = instance.matrix, self._members(instance)

    def _drawn(self) -> BlockInstance:
        cell = self._cell
        return plant_block(cell.n, 0 if self._trial.is_null else cell.k, cell.mean or 0.0, rng=self._trial.seed)

    def method(self) -> Callable[[], Answer]:
        """All that the method is timed on: its call, and reading what it returns."""
        trial, matrix = self._trial, self._matrix
        entrant, k, limit = trial.entrant, trial.given_k, trial.time_limit
        if entrant.is_classical:
            return lambda: Answer(set(), statistic=BLOCK_TESTS[entrant.name](matrix, trial.rng()))
        if entrant.code is None:
            return lambda: self._answer(find_blocks(matrix, k, top=1, time_limit=limit, rng=trial.seed))
        offered = {"k": k, "mean": self._cell.mean, "rng": trial.rng(), "time_limit": limit}
        call, clean = bound_call(entrant, matrix, offered)
        if clean:
            raise InputError("the cleaning step is for graphs, so the block model has no option clean")
        return lambda: self._answer(call())

    def _answer(self, returned: Any) -> Answer:
        if isinstance(returned, Blocks):
            members = self._members(returned[0]) if returned else set()
            return Answer(members, cut_short=returned.stopped != "done", statistic=returned.surprise)
        return number_answer(returned, self._trial.task) or Answer(self._members(returned))

    def _members(self, block: Any) -> set[Any]:
        """The lines of a block, given as a pair or as an object with `rows` and `columns`."""
        try:
            rows, columns = (block.rows, block.columns) if hasattr(block, "rows") else block
            sides = np.array(list(rows)), np.array(list(columns))
        except (TypeError, ValueError):
            raise InputError("in the block model a function must return a pair: the rows, and the columns") from None
        n, members = self._cell.n, set[Any]()
        for side, lines in zip(_SIDES, sides, strict=True):
            if lines.shape == (n,) and lines.dtype == np.bool_:
                lines = np.flatnonzero(lines)
            if lines.size and (lines.ndim != 1 or lines.dtype.kind not in "iu" or lines.min() < 0 or lines.max() >= n):
                raise InputError(f"the {side}s must be whole numbers from 0 to {n - 1}, or a mask of {n} booleans")
            members |= {(side, line) for line in lines.ravel().tolist()}
        return members

    def surprise(self, members: set[Any]) -> float:
        """The statistic of a block: minus the logarithm of a bound on the chance that noise holds one like it."""
        rows, columns = (np.array(sorted(line for side, line in members if side == own), np.int64) for own in _SIDES)
        if not (len(rows) and len(columns)):
            return -math.inf
        # The function may have written to the matrix that it was given, so the block is judged on a new one.
        return Scores(self._drawn().matrix, None, ranked=False).judged(rows, columns).surprise
