"""Handing trials to an executor and collecting their rows, on this machine or on a cluster that may fail."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from hiddenclique.core import machine, memory
from hiddenclique.core.errors import InputError
from hiddenclique.solver.cluster.dask_client import NEEDS, client_of, error_of, withdraw
from hiddenclique.sweeps.rows import Key, Row, key_of
from hiddenclique.sweeps.trials import Trial
from hiddenclique.sweeps.workers import Workers, run_on_executor

#: Trials that wait at an executor whose size we do not know.
_IN_FLIGHT = 512
#: Trials that wait for each worker on this machine, so that none is idle while rows are saved.
_IN_FLIGHT_PER_WORKER = 4
#: How often a trial is sent to a cluster again after dask has given up on it.
_RESENDS = 2
#: After this many seconds with no finished trial, the executor is asked whether it still takes work.
_QUIET_SECONDS = 5.0
#: The longest wait between two looks at the futures. It is short, because a cancelled one does not end the wait.
_POLL_SECONDS = 0.2
#: Below this n a trial gains nothing from threads.
_WORTH_THREADS = 10_000


class UnfinishedError(InputError):
    """A sweep that lost its workers. Its `result` is the finished rows."""

    result: list[Row]


@contextmanager
def running(
    trials: list[Trial], workers: int, scheduler: str | None, executor: Executor | None
) -> Iterator[Iterator[Row]]:
    """The rows of the trials as they finish: at the scheduler, on the executor, or else on this machine.

    Leaving the block withdraws the trials that have not begun, and ends this machine's workers.
    """
    with ExitStack() as stack:
        if scheduler is not None:
            client = stack.enter_context(client_of(scheduler))
            executor = client.get_executor(pure=False)
        if executor is not None:
            dispatch = _Dispatch(trials, executor, run_on_executor, _IN_FLIGHT)
        else:
            workers = _workers_that_fit(trials, workers)
            # Each thread only waits for one worker process.
            threads = stack.enter_context(ThreadPoolExecutor(workers))
            processes = stack.enter_context(closing(Workers()))
            trials = _sharing_cores(trials, workers)
            dispatch = _Dispatch(trials, threads, processes.run, _IN_FLIGHT_PER_WORKER * workers)
        stack.callback(dispatch.withdraw_all)
        yield dispatch.rows()


def _workers_that_fit(trials: list[Trial], wanted: int) -> int:
    """As many workers as have a trial to run, and memory for the largest graph that will be stored."""
    sizes = {trial.cell.stored_bytes for trial in trials if not trial.implicit}
    largest = max(filter(memory.fits, sizes), default=1)
    with_room = int(machine.shared_room().size / largest)
    return max(1, min(wanted, len(trials), with_room))


def _sharing_cores(trials: list[Trial], workers: int) -> list[Trial]:
    """The trials, of which the large ones get their worker's share of the cores."""
    threads = max(1, machine.cores() // workers)
    return [replace(trial, threads=threads) if trial.cell.n >= _WORTH_THREADS else trial for trial in trials]


class _Dispatch:
    """Trials on their way through an executor, which is given `width` of them at a time."""

    def __init__(self, trials: list[Trial], executor: Executor, run: Callable[[Trial], Row], width: int) -> None:
        self._executor = executor
        self._run = run
        self._width = width
        self._waiting = deque(trials)
        self._submitted: dict[Future[Row], Trial] = {}
        self._unfinished = len(trials)
        #: How often the cluster has lost each trial.
        self._losses: Counter[Key] = Counter()
        #: The executor's first error. Nothing more is submitted after it.
        self._failure: BaseException | None = None
        self._last_heard = time.monotonic()

    def rows(self) -> Iterator[Row]:
        """The rows as they finish. If the executor fails, its finished rows come before the error."""
        while self._submitted or (self._waiting and self._failure is None):
            if self._failure is None:
                self._submit()
            if self._failure is not None:
                self._keep_only_begun()
            wait(self._submitted, timeout=_POLL_SECONDS, return_when=FIRST_COMPLETED)
            yield from self._collect()
        if self._failure is not None and self._unfinished:
            raise UnfinishedError(f"the workers failed: {self._failure!r}. {NEEDS}") from self._failure
        lost = sum(count > _RESENDS for count in self._losses.values())
        if lost:
            raise UnfinishedError(f"the cluster's workers kept dying, so {lost} of the trials did not finish")

    def withdraw_all(self) -> None:
        """Cancel the trials that have not begun."""
        for future in self._submitted:
            withdraw(future)

    def _submit(self) -> None:
        try:
            while self._waiting and len(self._submitted) < self._width:
                trial = self._waiting.popleft()
                self._submitted[self._executor.submit(self._run, trial)] = trial
            if time.monotonic() - self._last_heard > _QUIET_SECONDS:
                # dask can leave futures open for ever when it loses its scheduler, but it then refuses new calls.
                withdraw(self._executor.submit(int))
                self._last_heard = time.monotonic()
        except Exception as refusal:
            # Executors have no common class for their errors.
            self._failure = refusal

    def _keep_only_begun(self) -> None:
        """After a failure, only the trials that have begun can still give a row."""
        self.withdraw_all()
        for future in list(self._submitted):
            if not (future.running() or future.done()):
                del self._submitted[future]

    def _collect(self) -> Iterator[Row]:
        # Each future is asked, because `wait` leaves out those that an executor cancelled as it shut down.
        done = [future for future in self._submitted if future.done()]
        for future in done:
            trial = self._submitted.pop(future)
            error = error_of(future)
            self._last_heard = time.monotonic()
            if error is None:
                self._unfinished -= 1
                yield future.result()
            elif type(error).__name__ == "KilledWorker":
                # dask gives up on a task that was on several of its workers when they died. That says nothing about
                # the method, which runs in a process of its own, so it must not become a row.
                self._send_again(trial)
            elif self._failure is None:
                self._failure = error

    def _send_again(self, trial: Trial) -> None:
        key = key_of(trial.row())
        self._losses[key] += 1
        if self._losses[key] <= _RESENDS:
            self._waiting.append(trial)
