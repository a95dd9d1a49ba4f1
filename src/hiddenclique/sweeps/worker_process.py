"""The inside of a worker process: it reads pickled trials, and answers with lines of JSON.

`{"seconds": 1.5, "running": true}` is a reading of the method's stopwatch, and `{"outcome": {...}}` ends a trial.
"""

import json
import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from typing import Any, BinaryIO

from hiddenclique.sweeps.rows import Row
from hiddenclique.sweeps.scoring import Stopwatch, outcome_of

#: The seconds between two readings of the stopwatch.
_READINGS_APART = 0.1


def serve() -> None:
    """Answer trials from standard input until that closes."""
    requests = os.fdopen(os.dup(0), "rb")
    messenger = _Messenger(os.fdopen(os.dup(1), "wb"))
    # A method's own input and output must not touch those two: it reads nothing, and prints to standard error.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    threading.Thread(target=messenger.send_readings, daemon=True).start()
    while requests.peek(1):
        # Ctrl-C never reaches a worker, so here even a KeyboardInterrupt is the method's own error.
        outcome = outcome_of(pickle.load(requests), messenger.start_trial, errors=BaseException)
        # The method may have closed or replaced standard output.
        with suppress(Exception):
            sys.stdout.flush()
        messenger.end_trial(outcome)
    os._exit(0)


class _Messenger:
    """Sends the worker's messages. Its lock sees that no reading of a trial follows that trial's outcome."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._lock = threading.Lock()
        self._stopwatch: Stopwatch | None = None

    def start_trial(self, stopwatch: Stopwatch) -> None:
        with self._lock:
            self._stopwatch = stopwatch
            self._send(seconds=0.0, running=True)

    def end_trial(self, outcome: Row) -> None:
        with self._lock:
            self._stopwatch = None
            self._send(outcome=outcome)

    def send_readings(self) -> None:
        """For ever, send the readings of whichever trial is under way."""
        previous = None
        while True:
            time.sleep(_READINGS_APART)
            with self._lock:
                if self._stopwatch:
                    seconds = self._stopwatch.seconds
                    self._send(seconds=seconds, running=seconds != previous)
                    previous = seconds

    def _send(self, **message: Any) -> None:
        # If the sweep is gone, the keeper is about to end this process.
        with suppress(BrokenPipeError):
            self._stream.write(json.dumps(message).encode() + b"\n")
            self._stream.flush()
