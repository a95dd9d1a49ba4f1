"""`sweep`: every method on the same random graphs, over a grid."""

import os
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from hiddenclique.core import checks, machine, memory
from hiddenclique.core.errors import InputError, Interrupted
from hiddenclique.core.machine import cores
from hiddenclique.solver.cluster.dask_client import NEEDS, client_of, error_of, withdraw
from hiddenclique.sweeps import entrants, grid, store
from hiddenclique.sweeps.rows import BLOCK, Row, as_rows, key_of
from hiddenclique.sweeps.scoring import outcome_of
from hiddenclique.sweeps.trials import Trial, null_count
from hiddenclique.sweeps.trials import plan as plan_trials
from hiddenclique.sweeps.workers import Workers, run_on_executor

#: Trials that wait at an executor whose size we do not know.
_IN_FLIGHT = 512
#: How often a trial is sent to a cluster again after dask has given up on it.
_RESENDS = 2
#: After this many seconds with no finished trial, the executor is asked whether it still takes work.
_QUIET = 5.0
#: Below this size a trial gains nothing from threads.
_WORTH_THREADS = 10_000


class _Unfinished(InputError):
    """A sweep that lost its workers. Its `result` is the finished rows."""

    result: list[Row]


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
    nulls, cells = null_count(task, nulls), grid.cells(n, k, c, p, q, mean, model)
    told = list(dict.fromkeys(not x for x in grid.several("hide_k", hide_k)))
    chosen = entrants.of_sweep(methods, options or {}, cells, told, task, far_away=scheduler is not None)
    limit = checks.time_limit(time_limit)
    seed, trials = checks.whole("the seed", seed), checks.whole("trials", trials, 1)
    if sum(choice is not None for choice in (workers, scheduler, executor)) > 1:
        raise InputError("give only one of workers, scheduler and executor")
    if implicit and any(cell.model != "planted" for cell in cells):
        raise InputError("only the planted model can be implicit")
    if scheduler is None and executor is None:
        # A graph that does not fit is generated as it is needed, which a matrix cannot be.
        for cell in cells:
            if cell.model == BLOCK:
                memory.require(cell.stored_bytes, f"a trial on a matrix of {cell.n:,} by {cell.n:,}")
    workers = cores() if workers is None else checks.whole("workers", workers, 1)
    plan = plan_trials(
        cells, chosen, told, task=task, trials=trials, nulls=nulls, seed=seed, time_limit=limit, implicit=implicit
    )
    keys = [key_of(trial.row()) for trial in plan]
    finished: dict[tuple[Any, ...], Row] = {}
    try:
        with ExitStack() as stack:
            save = None
            if out is not None:
                rows, save = stack.enter_context(store.opened(Path(out), {"seed": seed, "time_limit": limit}))
                finished = {key_of(row): row for row in rows}
            missing = [trial for trial, key in zip(plan, keys, strict=True) if key not in finished]
            if on_row:
                on_row(len(plan) - len(missing), len(plan))
            outcomes = _outcomes(missing, stack, workers, scheduler, executor) if missing else ()
            for count, row in enumerate(outcomes, len(plan) - len(missing) + 1):
                if save:
                    save(row)
                finished[key_of(row)] = row
                if on_row:
                    on_row(count, len(plan))
    except KeyboardInterrupt:
        raise Interrupted([finished[key] for key in sorted(keys) if key in finished]) from None
    except _Unfinished as error:
        error.result = [finished[key] for key in sorted(keys) if key in finished]
        kept = f"{len(error.result):,} of {len(plan):,} trials are finished"
        if out is None:
            error.args = (f"{error}. {kept}, and this error's `result` has their rows",)
        else:
            error.args = (f"{error}. {kept} and saved; run the sweep again to resume",)
        raise
    return [finished[key] for key in sorted(keys)]


def _outcomes(
    trials: list[Trial], stack: ExitStack, workers: int, scheduler: str | None, executor: Executor | None
) -> Iterator[Row]:
    """The rows as they finish. `stack` releases the workers."""
    run: Callable[[Trial], Row] = run_on_executor
    width = _IN_FLIGHT
    if scheduler is not None:
        executor = stack.enter_context(client_of(scheduler)).get_executor(pure=False)
    elif executor is None:
        stored = filter(memory.fits, {trial.cell.stored_bytes for trial in trials if not trial.implicit})
        workers = max(1, min(workers, len(trials), int(machine.shared_room().size / max(stored, default=1))))
        threads = max(1, cores() // workers)
        trials = [replace(trial, threads=threads) if trial.cell.n >= _WORTH_THREADS else trial for trial in trials]
        executor, local = stack.enter_context(ThreadPoolExecutor(workers)), Workers()
        stack.callback(local.close)
        run, width = local.run, 4 * workers
    return _completed(trials, stack, executor, run, width)


def _completed(
    trials: list[Trial], stack: ExitStack, executor: Executor, run: Callable[[Trial], Row], width: int
) -> Iterator[Row]:
    """The rows from an executor that is given `width` trials at a time. If it fails, its finished rows come first."""
    waiting, running, losses = deque(trials), dict[Future[Row], Trial](), Counter[tuple[Any, ...]]()
    stack.callback(_withdraw_all, running)
    failure: BaseException | None = None
    unfinished, heard = len(trials), time.monotonic()
    while running or (waiting and not failure):
        try:
            while waiting and len(running) < width and not failure:
                trial = waiting.popleft()
                running[executor.submit(run, trial)] = trial
            if time.monotonic() - heard > _QUIET and not failure:
                # dask can leave futures open for ever when it loses its scheduler, but it then refuses new calls.
                withdraw(executor.submit(int))
                heard = time.monotonic()
        except Exception as refusal:
            # Executors have no common class for their errors.
            failure = refusal
        if failure:
            _withdraw_all(running)
            # Only the trials that have begun can still give a row.
            for future in [future for future in running if not (future.running() or future.done())]:
                del running[future]
        wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
        # `wait` leaves out the futures that an executor cancelled as it shut down.
        for future in [future for future in running if future.done()]:
            trial, error = running.pop(future), error_of(future)
            heard = time.monotonic()
            if error is None:
                unfinished -= 1
                yield future.result()
            elif type(error).__name__ == "KilledWorker":
                # dask gives up on a task that was on several of its workers when they died. That says nothing about
                # the method, which runs in a process of its own, so it must not become a row.
                key = key_of(trial.row())
                losses[key] += 1
                if losses[key] <= _RESENDS:
                    waiting.append(trial)
            else:
                failure = failure or error
    if failure and unfinished:
        raise _Unfinished(f"the workers failed: {failure!r}. {NEEDS}") from failure
    if lost := sum(count > _RESENDS for count in losses.values()):
        raise _Unfinished(f"the cluster's workers kept dying, so {lost} of the trials did not finish")


def _withdraw_all(futures: Iterable[Future[Row]]) -> None:
    for future in futures:
        withdraw(future)


def replay(row: Row, function: Callable[..., Any] | None = None) -> Row:
    """Run one row's trial again, alone. A user's method that has no module must be given.

    A trial that ended with an answer runs in this process, where it can be debugged, and is not ended by force. One
    that timed out or failed runs in a worker, because it may hang or crash.

    >>> (row,) = sweep(300, 25, trials=1)
    >>> replay(row) | {"seconds": 0} == row | {"seconds": 0}
    True
    """
    (row,) = as_rows([row], needed=("method", "model", "n", "k", "p", "q", "told_k", "trial", "seed", "time_limit"))
    methods = {row["method"]: function} if function else [row["method"]]
    (entrant,) = entrants.entrants(methods, {}, blocks=row["model"] == BLOCK)
    trial = Trial(grid.cell_of(row), row["trial"], row["seed"], entrant, row["told_k"], row["time_limit"])
    trial = replace(trial, threads=cores(), task=row["task"], role=row["role"])
    if row.get("stopped", "done") == "done":
        return trial.row(**outcome_of(trial))
    with closing(Workers()) as workers:
        return workers.run(trial)
