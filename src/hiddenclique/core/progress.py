"""Telling the user what the wait is for: a search that is going on, or the compiler."""

import math
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hiddenclique.core import clock
from hiddenclique.core.display import harmless

if TYPE_CHECKING:
    from hiddenclique.core.run import Run

#: The seconds between two updates of the line that shows the progress. Work that is quicker shows nothing.
_REDRAWN_EVERY = 0.25
#: Where no line can be redrawn, there is a new one every so many seconds.
_NOTES_APART = 10

_lock = threading.RLock()
#: The length of the line of progress that is on the screen.
_drawn = 0
#: When each compilation began.
_compiled: list[float] = []
#: Whether compiling is announced even if nobody seems to be watching.
_always_announced = False


def is_watched() -> bool:
    """Whether standard error leads to a terminal or a notebook."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _draw(text: str) -> None:
    """Replace the line of progress. An empty text wipes it."""
    global _drawn
    with _lock:
        text = harmless(text)[: shutil.get_terminal_size().columns - 1]
        if text or _drawn:
            print(f"\r{text.ljust(_drawn)}\r", end="", file=sys.stderr, flush=True)
        _drawn = len(text)


def note(text: str) -> None:
    """One line on standard error."""
    with _lock:
        _draw("")
        print(harmless(text), file=sys.stderr, flush=True)


def explain_compiling() -> None:
    """From now on, say so if kernels have to be compiled, wherever standard error leads."""
    global _always_announced
    _always_announced = True
    _compiled.clear()


def note_compilation() -> None:
    """Say that a kernel is about to be compiled, if it is the first, or if a log has had no news for a while."""
    if not (_always_announced or is_watched()):
        return
    _compiled.append(time.monotonic())
    if len(_compiled) == 1:
        note("compiling for this processor, which is done once for each kind of search")
        return
    previous_period, period = ((moment - _compiled[0]) // _NOTES_APART for moment in _compiled[-2:])
    if period > previous_period and not is_watched():
        note(_state_of_compiling())


def _state_of_compiling() -> str:
    return f"compiling: at routine {len(_compiled)}, after {time.monotonic() - _compiled[0]:.0f} s"


def _state_of_search(run: "Run") -> str:
    state = run.stage
    if len(run.best):
        state += f": best so far has {len(run.best)} vertices"
    # With weights the bound is in the search's own unit, which is not always the user's.
    if len(run.best) and len(run.incumbent.bounds) > 1 and not run.incumbent.weighted:
        state += f", at most {run.incumbent.upper_bound}"
    limit = f" of {run.budget.time_limit:g}" if run.budget.time_limit < math.inf else ""
    return f"{state}; {run.seconds:.0f}{limit} s"


@contextmanager
def showing(
    activity: str, wanted: bool, on_start: Callable[["Run"], object] | None = None
) -> Iterator[Callable[["Run"], None]]:
    """Show what is going on, if that is `wanted`. Hand a run to the function yielded, which also calls `on_start`."""
    runs: list[Run] = []
    is_over = threading.Event()

    def watch(run: "Run") -> None:
        runs.append(run)
        if on_start:
            on_start(run)

    def keep_showing() -> None:
        show, interval = (_draw, _REDRAWN_EVERY) if is_watched() else (note, _NOTES_APART)
        while not is_over.wait(interval):
            if _compiled and clock.is_paused():
                show(_state_of_compiling())
            else:
                show(_state_of_search(runs[-1]) if runs else activity)

    if not wanted:
        yield watch
        return
    thread = threading.Thread(target=keep_showing, daemon=True)
    thread.start()
    try:
        yield watch
    finally:
        is_over.set()
        thread.join()
        _draw("")
