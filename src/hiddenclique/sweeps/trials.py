"""What a trial asks of a method, the form of the method's response, and the list of a sweep's trials."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

import hiddenclique
from hiddenclique.core import checks, memory
from hiddenclique.core.errors import InputError
from hiddenclique.core.seeds import SEED_BITS, stream
from hiddenclique.sweeps.entrants import Entrant
from hiddenclique.sweeps.grid import BlockCell, Cell
from hiddenclique.sweeps.rows import FORMAT_2, Row

TASKS = ("recover", "detect")
#: The two uses of a null graph, which hides nothing: to set a threshold, or to measure that threshold's false alarms.
NULL_ROLES = ("calibration", "test")
#: The null graphs of each role. With 500 the threshold is the fifth largest statistic, and its true rate of false
#: alarms is between 0.3% and 2% in 19 sweeps of 20. With fewer than 437, its own uncertainty has no upper limit.
DEFAULT_NULLS = 500
#: About the memory that a trial and its row take in the sweep's own process.
_BYTES_PER_TRIAL = 2000.0


@dataclass(frozen=True)
class Trial:
    """All that a worker needs. It holds a seed and no graph."""

    #: On a null graph, the cell says only what the method is told.
    cell: Cell
    number: int
    seed: int
    entrant: Entrant
    told_k: bool
    time_limit: float | None
    implicit: bool = False
    threads: int = 1
    task: str = "recover"
    role: str = "planted"

    @property
    def is_null(self) -> bool:
        """Whether nothing is hidden."""
        return self.role in NULL_ROLES

    @property
    def planted_k(self) -> int:
        """The size of what is hidden."""
        return 0 if self.is_null else self.cell.k

    @property
    def given_k(self) -> int | None:
        """The k that the method is told."""
        return self.cell.k if self.told_k and self.cell.k > 0 else None

    @property
    def allowed_seconds(self) -> float:
        """The time limit, which is infinite if there is none."""
        return math.inf if self.time_limit is None else self.time_limit

    def rng(self) -> np.random.Generator:
        """Random numbers for a user's function or a classical test."""
        return np.random.default_rng(stream(self.seed, "search/user").integers(1 << SEED_BITS))

    def row(self, **outcome: Any) -> Row:
        """Its row; without an outcome, that of a trial that found nothing."""
        cell = self.cell
        row: Row = {
            "method": self.entrant.label,
            "model": cell.model,
            "n": cell.n,
            "k": cell.k,
            "p": None,
            "q": None,
            "c": round(cell.k / math.sqrt(cell.n), 6),
            "told_k": self.told_k,
            "trial": self.number,
            "seed": self.seed,
            "time_limit": self.time_limit,
            "exact": False,
            "overlap": 0.0,
            "size": 0,
            "seconds": 0.0,
            "stopped": "error",
            "error": "",
            "cleaned": None,
            "version": hiddenclique.__version__,
        }
        if self.task != "recover" or isinstance(cell, BlockCell):
            row |= FORMAT_2 | {"task": self.task, "role": self.role}
        # The cell adds its densities or its mean.
        return row | cell._asdict() | outcome


class Response(NamedTuple):
    """What any method gave in a trial, in the one form that is scored."""

    #: The vertices that it found, or a block's rows and columns.
    members: set[Any]
    #: Whether the cleaning step was added after the method.
    cleaned: bool = False
    #: Whether the time limit stopped the library before it had finished.
    cut_short: bool = False
    #: The method's own measure of the evidence that something is hidden, if it has one.
    statistic: float | None = None


class _Contest(NamedTuple):
    """One entrant in one cell, told k or not. Its trials differ only in their graphs."""

    cell: Cell
    entrant: Entrant
    told_k: bool


def null_count(task: str, nulls: int | None) -> int:
    """The null graphs of each role that a task takes, once both arguments are checked."""
    if task not in TASKS:
        raise InputError(f"unknown task {task!r}; the tasks are {' and '.join(TASKS)}")
    if task == "detect":
        return DEFAULT_NULLS if nulls is None else checks.whole("nulls", nulls, 1)
    if nulls is not None:
        raise InputError("nulls is the number of graphs that hide nothing, which only the task detect uses")
    return 0


def all_trials(
    cells: Sequence[Cell],
    entrants: list[Entrant],
    told_ks: list[bool],
    *,
    task: str,
    trials: int,
    nulls: int,
    seed: int,
    time_limit: float | None,
    implicit: bool,
) -> list[Trial]:
    """Every trial, in an order that lets a sweep which is cut short cover the whole grid and each role alike."""
    contests: list[_Contest] = []
    for cell, entrant in product(cells, entrants):
        if entrant.is_classical:
            contests.append(_Contest(cell, entrant, told_k=False))
        else:
            contests += [_Contest(cell, entrant, told_k) for told_k in told_ks]
    null_contests = _null_contests(contests) if nulls else []
    count = trials * len(contests) + len(NULL_ROLES) * nulls * len(null_contests)
    memory.require(_BYTES_PER_TRIAL * count, "the list of trials")

    new_trial = partial(Trial, time_limit=time_limit, implicit=implicit, task=task)
    planned = []
    for number in range(trials):
        for cell, entrant, told_k in contests:
            planned.append(new_trial(cell, number, cell.seed(seed, number), entrant, told_k))
    for number, role in product(range(nulls), NULL_ROLES):
        for cell, entrant, told_k in null_contests:
            planned.append(new_trial(cell, number, cell.null_seed(seed, role, number), entrant, told_k, role=role))

    def share_before(trial: Trial) -> float:
        return trial.number / (nulls if trial.is_null else trials)

    return sorted(planned, key=share_before)


def _null_contests(contests: list[_Contest]) -> list[_Contest]:
    """The contests on null graphs. Cells that differ only in what a method is not told share one."""
    distinct = {}
    for cell, entrant, told_k in contests:
        if not told_k:
            cell = cell._replace(k=0)
        if isinstance(cell, BlockCell) and not entrant.asks_for("mean"):
            cell = cell._replace(mean=None)
        distinct[cell, entrant.label, told_k] = _Contest(cell, entrant, told_k)
    return list(distinct.values())
