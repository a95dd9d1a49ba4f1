"""Running trials in worker processes, which can be ended by force.

Every trial of a sweep runs in one, on this machine and on a cluster alike. A method that crashes or hangs therefore
costs one trial and one worker. Workers are fresh interpreters, not forks and not re-runs of the caller's script, so a
sweep needs no `__main__` guard. `worker_process.py` is a worker's side, and `keeper.py` cleans up after it.
"""

import json
import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from hiddenclique.core.errors import InputError
from hiddenclique.sweeps import keeper
from hiddenclique.sweeps.rows import Row
from hiddenclique.sweeps.scoring import timed_out
from hiddenclique.sweeps.trials import Trial

#: A method has this many seconds past its limit to return before its worker is ended. The trial is a time-out either
#: way, but a method that stops by itself saves the start of a new worker.
_GRACE = 1.0
#: The stopwatch stands still while a kernel compiles. This many seconds with no reading then mean a stuck method.
_LONGEST_SILENCE = 30.0
#: On an executor, which is not told when a sweep ends, a worker is ended after this many seconds without a trial.
_LINGER = 2.0
#: A worker may die through no fault of its trial. If this many die in a row, that is the trial's doing.
_ATTEMPTS = 2


class _Died(Exception):
    """A worker ended in mid-trial. Its `outcome` is what to record if that was the trial's doing."""

    def __init__(self, seconds: float, exit_code: int | None) -> None:
        cause = "was killed" if exit_code is None else f"died with the exit code {exit_code}"
        self.outcome: Row = {"seconds": seconds, "error": f"its process {cause}"}


class _Worker:
    """One worker process, reached through its keeper."""

    def __init__(self) -> None:
        # In a session of its own, so that Ctrl-C reaches only the sweep.
        self._keeper: Any = subprocess.Popen(
            keeper.command("keeper", "keep"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self._messages: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with suppress(OSError, ValueError), self._keeper.stdout as lines:
            for line in lines:
                self._messages.put(json.loads(line))
        self._messages.put({"exit_code": None})

    def outcome(self, trial: Trial) -> Row:
        """Run a trial, and end this worker if the method overstays its time."""
        request = pickle.dumps(trial)
        # If the worker is gone, its last message says so below.
        with suppress(OSError, ValueError):
            self._keeper.stdin.write(request)
            self._keeper.stdin.flush()
        allowed = trial.allowed_seconds + _GRACE
        seconds = 0.0
        # Drawing the graph has no limit, so the wait for the first reading has none.
        patience = math.inf
        while seconds < allowed:
            since = time.monotonic()
            try:
                message = self._messages.get(timeout=patience if patience < threading.TIMEOUT_MAX else None)
            except queue.Empty:
                seconds += time.monotonic() - since
                break
            if "outcome" in message:
                return dict(message["outcome"])
            if "exit_code" in message:
                raise _Died(seconds, message["exit_code"])
            # A method that holds the interpreter stops the readings, so the time left is counted from the last one.
            seconds = message["seconds"]
            patience = allowed - seconds
            if not message["running"]:
                patience += _LONGEST_SILENCE
        self.end()
        return timed_out(seconds)

    @property
    def alive(self) -> bool:
        return self._keeper.poll() is None

    def dismiss(self) -> None:
        """Tell the keeper to end the worker and everything that it started."""
        # Closing the pipe is not enough where a fork of this process may hold a copy of it.
        if sys.platform != "win32":
            self._keeper.terminate()
        with suppress(OSError):
            self._keeper.stdin.close()

    def end(self) -> None:
        """Dismiss the worker, and wait until it is gone."""
        self.dismiss()
        self._keeper.wait()


class Workers:
    """Runs trials, each in an idle worker. It starts one for each thread that calls it at once."""

    def __init__(self, linger: float | None = None) -> None:
        self._linger = linger
        #: Each idle worker, with the timer that will end it if `linger` is set.
        self._idle: dict[_Worker, threading.Timer | None] = {}
        self._all: set[_Worker] = set()
        self._lock = threading.Lock()
        self._closed = False

    def run(self, trial: Trial) -> Row:
        """The trial's row. If its workers keep dying, that is what the row says."""
        for _ in range(_ATTEMPTS):
            try:
                return trial.row(**self._attempt(trial))
            except _Died as death:
                outcome = death.outcome
        return trial.row(**outcome)

    def _attempt(self, trial: Trial) -> Row:
        worker = self._take()
        reusable = False
        try:
            outcome = worker.outcome(trial)
            # A user's method that came back late may have left threads or processes at work.
            may_be_busy = trial.entrant.code is not None and outcome.get("stopped") == "time_limit"
            reusable = worker.alive and not may_be_busy
            return outcome
        finally:
            if reusable:
                self._rest(worker)
            else:
                self._end(worker)

    def _take(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise InputError("the sweep has ended")
            if self._idle:
                worker, timer = self._idle.popitem()
                if timer:
                    timer.cancel()
            else:
                worker = _Worker()
                self._all.add(worker)
            return worker

    def _rest(self, worker: _Worker) -> None:
        with self._lock:
            timer = None
            if self._linger:
                timer = threading.Timer(self._linger, self._expire, [worker])
                timer.daemon = True
                timer.start()
            self._idle[worker] = timer

    def _expire(self, worker: _Worker) -> None:
        with self._lock:
            if worker not in self._idle:
                return
            del self._idle[worker]
        self._end(worker)

    def _end(self, worker: _Worker) -> None:
        worker.end()
        with self._lock:
            self._all.discard(worker)

    def close(self) -> None:
        """End every worker, in mid-trial too."""
        with self._lock:
            self._closed = True
            workers = list(self._all)
            self._idle.clear()
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            self._end(worker)


#: The workers that serve an executor's tasks, by process, because a forked process cannot use its parent's.
_on_executor: dict[int, Workers] = {}


def run_on_executor(trial: Trial) -> Row:
    """The task that an executor or a cluster is given. It runs the trial in a worker on that machine."""
    workers = _on_executor.setdefault(os.getpid(), Workers(_LINGER))
    return workers.run(trial)
