"""Running trials in worker processes, which can be ended by force.

Every trial of a sweep runs in one, on this machine and on a cluster alike. A method that crashes or hangs therefore
costs one trial and one worker. Workers are fresh interpreters, not forks and not re-runs of the caller's script, so a
sweep needs no `__main__` guard. `serving` is a worker's side of the conversation, and `keeper` cleans up after it.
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


class _Died(Exception):
    """A worker ended in mid-trial. The argument is the outcome to record if that was the trial's doing."""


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
        allowed = (trial.time_limit or math.inf) + _GRACE
        # Drawing the graph has no limit, so the wait for the first reading has none.
        seconds, patience = 0.0, math.inf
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
                cause = "was killed" if (code := message["exit_code"]) is None else f"died with the exit code {code}"
                raise _Died({"seconds": seconds, "error": f"its process {cause}"})
            # A method that holds the interpreter stops the readings, so the time left is counted from the last one.
            seconds = message["seconds"]
            patience = allowed - seconds + (0 if message["running"] else _LONGEST_SILENCE)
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
        self._lock, self._closed = threading.Lock(), False

    def run(self, trial: Trial) -> Row:
        """The trial's row. If its worker dies twice, that is the trial's doing, and is what the row says."""
        for _ in range(2):
            worker, reusable = self._take(), False
            try:
                outcome = worker.outcome(trial)
                # A user's method that came back late may have left threads or processes at work.
                reusable = worker.alive and not (trial.entrant.code and outcome.get("stopped") == "time_limit")
                break
            except _Died as death:
                outcome = death.args[0]
            finally:
                (self._rest if reusable else self._end)(worker)
        return trial.row(**outcome)

    def _take(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise InputError("the sweep has ended")
            worker, timer = self._idle.popitem() if self._idle else (_Worker(), None)
            self._all.add(worker)
        if timer:
            timer.cancel()
        return worker

    def _rest(self, worker: _Worker) -> None:
        with self._lock:
            self._idle[worker] = timer = threading.Timer(self._linger, self._expire, [worker]) if self._linger else None
            if timer:
                timer.daemon = True
                timer.start()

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
            self._closed, workers = True, list(self._all)
            self._idle.clear()
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            self._end(worker)


#: The workers that serve an executor's tasks, by process, because a forked process cannot use its parent's.
_on_executor: dict[int, Workers] = {}


def run_on_executor(trial: Trial) -> Row:
    """The task that an executor or a cluster is given. It runs the trial in a worker on that machine."""
    return _on_executor.setdefault(os.getpid(), Workers(_LINGER)).run(trial)
