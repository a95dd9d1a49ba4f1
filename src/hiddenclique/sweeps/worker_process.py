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
from typing import Any

from hiddenclique.sweeps.scoring import Stopwatch, outcome_of

#: The seconds between two readings of the stopwatch.
_BEAT = 0.1


def serve() -> None:
    """Answer trials from standard input until that closes."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A method's own input and output must not touch those.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    lock = threading.Lock()
    timing: Stopwatch | None = None

    def send(**message: Any) -> None:
        # If the sweep is gone, the keeper is about to end this process.
        with suppress(BrokenPipeError):
            answers.write(json.dumps(message).encode() + b"\n")
            answers.flush()

    def started(stopwatch: Stopwatch) -> None:
        nonlocal timing
        with lock:
            timing = stopwatch
            send(seconds=0.0, running=True)

    def beat() -> None:
        seconds = None
        while True:
            time.sleep(_BEAT)
            with lock:
                if timing:
                    earlier, seconds = seconds, timing.seconds
                    send(seconds=seconds, running=seconds != earlier)

    threading.Thread(target=beat, daemon=True).start()
    while requests.peek(1):
        # Ctrl-C never reaches a worker, so here even a KeyboardInterrupt is the method's own error.
        outcome = outcome_of(pickle.load(requests), started, errors=BaseException)
        # The method may have closed or replaced standard output.
        with suppress(Exception):
            sys.stdout.flush()
        with lock:
            timing = None
            send(outcome=outcome)
    os._exit(0)
