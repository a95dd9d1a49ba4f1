"""A clock that stands still while kernels compile, so that neither time limits nor timings count that."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.Lock()
#: The number of pauses in progress.
_pauses = 0
#: When the clock last stopped.
_paused_at = 0.0
#: The seconds that all finished pauses took.
_lost = 0.0


def now() -> float:
    """Seconds since an arbitrary start."""
    with _lock:
        moment = _paused_at if _pauses else time.perf_counter()
        return moment - _lost


def is_paused() -> bool:
    """Whether a kernel is being compiled or loaded."""
    return _pauses > 0


@contextmanager
def paused() -> Iterator[None]:
    """Stop the clock. Pauses may nest, and may overlap between threads."""
    global _pauses, _paused_at, _lost
    with _lock:
        if not _pauses:
            _paused_at = time.perf_counter()
        _pauses += 1
    try:
        yield
    finally:
        with _lock:
            _pauses -= 1
            if not _pauses:
                _lost += time.perf_counter() - _paused_at
