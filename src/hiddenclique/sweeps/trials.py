"""The trials of a sweep, and their order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

import hiddenclique
from hiddenclique.core import checks, memory
from hiddenclique.core.errors import InputError
from hiddenclique.core.seeds import SEED_BITS, stream
from hiddenclique.sweeps.entrants import Entrant
from hiddenclique.sweeps.grid import BlockCell, Cell
from hiddenclique.sweeps.rows import FORMAT_2, Row
from hiddenclique.sweeps.user_functions import asks_for

TASKS = "recover", "detect"
#: The two uses of a null graph, which hides nothing: to set a threshold, or to measure that threshold's false alarms.
NULL_ROLES = "calibration", "test"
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
    def given_k(self) -> int | None:
        """The k that the method is told."""
        return self.cell.k if self.told_k and self.cell.k else None

    def rng(self) -> np.random.Generator:
        """Random numbers for a user's function or a classical test."""
        return np.random.default_rng(stream(self.seed, "search/user").integers(1 << SEED_BITS))

    def row(self, **outcome: Any) -> Row:
        """Its row; without an outcome, that of a trial that found nothing."""
        cell = self.cell
        row: Row = {"method": self.entrant.label, "model": cell.model, "n": cell.n, "k": cell.k, "p": None, "q": None}
        row |= {"c": round(cell.k / math.sqrt(cell.n), 6), "told_k": self.told_k, "trial": self.number}
        row |= {"seed": self.seed, "time_limit": self.time_limit}
        row |= {"exact": False, "overlap": 0.0, "size": 0, "seconds": 0.0, "stopped": "error", "error": ""}
        row |= {"cleaned": None, "version": hiddenclique.__version__}
        if self.task != "recover" or isinstance(cell, BlockCell):
            row |= FORMAT_2 | {"task": self.task, "role": self.role}
        return row | cell._asdict() | outcome


def null_count(task: str, nulls: int | None) -> int:
    """The null graphs of each role that a task takes, once both arguments are checked."""
    if task not in TASKS:
        raise InputError(f"unknown task {task!r}; the tasks are {' and '.join(TASKS)}")
    if task == "detect":
        return DEFAULT_NULLS if nulls is None else checks.whole("nulls", nulls, 1)
    if nulls is not None:
        raise InputError("nulls is the number of graphs that hide nothing, which only the task detect uses")
    return 0


def plan(
    cells: Sequence[Cell],
    entrants: list[Entrant],
    told: list[bool],
    *,
    task: str,
    trials: int,
    nulls: int,
    seed: int,
    time_limit: float | None,
    implicit: bool,
) -> list[Trial]:
    """Every trial, in an order that lets a sweep which is cut short cover the whole grid and each role alike."""
    planted = [
        (cell, entrant, told_k)
        for cell, entrant in product(cells, entrants)
        for told_k in ([False] if entrant.is_classical else told)
    ]
    # Cells that look the same to a method share its trials on the null graphs.
    shared = {(_as_told(*setting), setting[1].label, setting[2]): setting[1] for setting in planted if nulls}
    memory.require(_BYTES_PER_TRIAL * (trials * len(planted) + 2 * nulls * len(shared)), "the list of trials")
    found = [
        Trial(cell, number, cell.seed(seed, number), entrant, told_k, time_limit, implicit, task=task)
        for number, (cell, entrant, told_k) in product(range(trials), planted)
    ]
    for number, role, ((cell, _, told_k), entrant) in product(range(nulls), NULL_ROLES, shared.items()):
        own_seed = cell.null_seed(seed, role, number)
        found.append(Trial(cell, number, own_seed, entrant, told_k, time_limit, implicit, task=task, role=role))
    return sorted(found, key=lambda trial: trial.number / (nulls if trial.is_null else trials))


def _as_told(cell: Cell, entrant: Entrant, told_k: bool) -> Cell:
    """A cell without the k and the mean that a method is not told."""
    cell = cell if told_k else cell._replace(k=0)
    return cell._replace(mean=None) if isinstance(cell, BlockCell) and not asks_for(entrant, "mean") else cell
