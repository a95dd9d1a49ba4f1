"""`sweep`, which runs every method on the same random graphs over a grid, and `replay`, which repeats one trial."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import Any

from hiddenclique.core import checks, memory
from hiddenclique.core.errors import InputError, Interrupted
from hiddenclique.core.machine import cores
from hiddenclique.sweeps.entrants import entrants_of_sweep, named_entrants
from hiddenclique.sweeps.executors import UnfinishedError, running
from hiddenclique.sweeps.grid import Cell, all_cells, cell_of, several
from hiddenclique.sweeps.rows import BLOCK, NEEDED_TO_REPLAY, Key, Row, as_rows, key_of
from hiddenclique.sweeps.scoring import outcome_of
from hiddenclique.sweeps.store import Store, opened
from hiddenclique.sweeps.trials import Trial, all_trials, null_count
from hiddenclique.sweeps.workers import Workers


def sweep(
    n: Any,
    k: Any = None,
    *,
    c: Any = None,
    methods: Any = None,
    task: str = "recover",
    trials: int = 20,
    nulls: int | None = None,
    out: str | os.PathLike[str] | None = None,
    p: Any = 0.5,
    q: Any = 1.0,
    mean: Any = None,
    model: Any = "planted",
    hide_k: Any = False,
    options: Mapping[str, Any] | None = None,
    time_limit: float | None = 30.0,
    seed: int = 0,
    implicit: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    on_row: Callable[[int, int], object] | None = None,
) -> list[Row]:
    """Run each method on `trials` random graphs of every combination, and return a dict for each trial.

    `n`, `k` or `c`, `p`, `q`, `mean`, `model`, `hide_k` and `methods` each take one value or several.

    Args:
        n: The numbers of vertices, or of a matrix's rows and columns.
        k: The sizes of the hidden set.
        c: Those sizes as k/√n instead.
        methods: Names such as "dgp" or "dgp[t=1]", functions, or "module:function"; or a dict of functions by
            name. A function takes the graph and k, and returns vertices or a score for each vertex, or to detect
            also one number. None means "auto"; to detect in graphs it means "amp", or "ldr" if k is hidden.
        task: "recover" asks for the hidden set. "detect" asks whether there is one: each method also runs on null
            graphs, which hide nothing, and the classical tests are added unless `methods` names some of them.
        trials: The planted graphs of each combination.
        nulls: To detect, the null graphs that set each threshold; 500 if None. As many others measure its false alarms.
        out: A folder in which each row is saved as it finishes. A later sweep there runs only what is missing.
        p: The background densities.
        q: The densities inside the hidden set.
        mean: In the block model, the amounts by which the block is raised.
        model: "planted", "semirandom" or "camouflaged"; or "block", for a k by k block in an n by n matrix of noise.
            There a function takes the matrix and k, and returns rows and columns.
        hide_k: Whether the methods go without k.
        options: Options for each of the library's methods that has them.
        time_limit: Seconds for each trial. Any method that has not answered by then fails the trial.
        seed: The seed from which, with its cell and number, each trial's own derives.
        implicit: Never store a graph. Graphs that would not fit are not stored in any case.
        workers: Processes on this machine; one for each core if None.
        scheduler: The address of a dask.distributed scheduler to run on instead.
        executor: Any executor to run on instead.
        on_row: Called with the numbers of finished and of all trials.

    Raises:
        InputError: For bad arguments, or a store with another seed or time limit. Also if the executor is closed or
            lost, and then its `result` is the finished rows, which are saved.
        Interrupted: On Ctrl-C, with the finished rows, which are saved.

    >>> rows = sweep(500, [10, 40], methods=["degree", "amp"], trials=3)
    >>> [(row["method"], row["k"]) for row in rows if row["exact"]]
    [('amp', 40), ('amp', 40), ('amp', 40)]
    """
    nulls = null_count(task, nulls)
    cells = all_cells(n, k, c, p, q, mean, model)
    told_ks = list(dict.fromkeys(not hidden for hidden in several("hide_k", hide_k)))
    shared_options = {} if options is None else options
    entrants = entrants_of_sweep(methods, shared_options, cells, told_ks, task, for_cluster=scheduler is not None)
    time_limit = checks.time_limit(time_limit)
    seed = checks.whole("the seed", seed)
    trials = checks.whole("trials", trials, 1)
    if sum(choice is not None for choice in (workers, scheduler, executor)) > 1:
        raise InputError("give only one of workers, scheduler and executor")
    if implicit and any(cell.model != "planted" for cell in cells):
        raise InputError("only the planted model can be implicit")
    if scheduler is None and executor is None:
        _require_room(cells)
    workers = cores() if workers is None else checks.whole("workers", workers, 1)
    planned = all_trials(
        cells,
        entrants,
        told_ks,
        task=task,
        trials=trials,
        nulls=nulls,
        seed=seed,
        time_limit=time_limit,
        implicit=implicit,
    )

    tally = _Tally(planned, on_row)
    try:
        with _store_in(out, seed, time_limit) as store:
            missing = tally.resume(store)
            if missing:
                with running(missing, workers, scheduler, executor) as rows:
                    for row in rows:
                        if store:
                            store.add(row)
                        tally.add(row)
    except KeyboardInterrupt:
        raise Interrupted(tally.rows()) from None
    except UnfinishedError as error:
        error.result = tally.rows()
        finished = f"{len(error.result):,} of {len(planned):,} trials are finished"
        if out is None:
            error.args = (f"{error}. {finished}, and this error's `result` has their rows",)
        else:
            error.args = (f"{error}. {finished} and saved; run the sweep again to resume",)
        raise
    return tally.rows()


def _require_room(cells: list[Cell]) -> None:
    """Refuse a matrix that does not fit this machine. A graph that does not fit is generated as it is needed."""
    for cell in cells:
        if cell.model == BLOCK:
            memory.require(cell.stored_bytes, f"a trial on a matrix of {cell.n:,} by {cell.n:,}")


def _store_in(
    folder: str | os.PathLike[str] | None, seed: int, time_limit: float | None
) -> AbstractContextManager[Store | None]:
    if folder is None:
        return nullcontext()
    return opened(Path(folder), {"seed": seed, "time_limit": time_limit})


class _Tally:
    """Which of a sweep's trials are finished, with their rows. It tells `on_row` of each change."""

    def __init__(self, trials: list[Trial], on_row: Callable[[int, int], object] | None) -> None:
        self._trials = {key_of(trial.row()): trial for trial in trials}
        self._finished: dict[Key, Row] = {}
        self._on_row = on_row

    def resume(self, store: Store | None) -> list[Trial]:
        """Take this sweep's rows from a store, which may hold others too, and return the trials that are missing."""
        if store:
            for row in store.old_rows:
                key = key_of(row)
                if key in self._trials:
                    self._finished[key] = row
        self._report()
        return [trial for key, trial in self._trials.items() if key not in self._finished]

    def add(self, row: Row) -> None:
        self._finished[key_of(row)] = row
        self._report()

    def rows(self) -> list[Row]:
        """The finished rows, in the order of their methods, cells and trials."""
        return [self._finished[key] for key in sorted(self._finished)]

    def _report(self) -> None:
        if self._on_row:
            self._on_row(len(self._finished), len(self._trials))


def replay(row: Row, function: Callable[..., Any] | None = None) -> Row:
    """Run one row's trial again, alone. A user's method that has no module must be given.

    A trial that ended with an answer runs in this process, where it can be debugged, and is not ended by force. One
    that timed out or failed runs in a worker, because it may hang or crash.

    >>> (row,) = sweep(300, 25, trials=1)
    >>> replay(row) | {"seconds": 0} == row | {"seconds": 0}
    True
    """
    (row,) = as_rows([row], needed=NEEDED_TO_REPLAY)
    methods = {row["method"]: function} if function else [row["method"]]
    (entrant,) = named_entrants(methods, {}, for_blocks=row["model"] == BLOCK)
    trial = Trial(
        cell=cell_of(row),
        number=row["trial"],
        seed=row["seed"],
        entrant=entrant,
        told_k=row["told_k"],
        time_limit=row["time_limit"],
        threads=cores(),
        task=row["task"],
        role=row["role"],
    )
    if row.get("stopped", "done") == "done":
        return trial.row(**outcome_of(trial))
    with closing(Workers()) as workers:
        return workers.run(trial)
