"""Notes, progress and results on the terminal."""

import math
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from hiddenclique.core import clock
from hiddenclique.core.display import csv_bytes, harmless
from hiddenclique.core.errors import MissingGlyphsWarning

if TYPE_CHECKING:
    from hiddenclique.core.run import Run
    from hiddenclique.io.reading import Reading

#: The exit code of a command that ran, but did not find or finish what was asked for.
NOT_REACHED = 1
#: The exit code for a bad argument or file.
BAD_INPUT = 2
#: The exit code after Ctrl-C, by the shell's convention.
INTERRUPTED = 130

#: Where there is no terminal to draw on, compiling gets a note every so many seconds.
_NOTES_APART = 10

#: When each compilation of this command began.
_compiled: list[float] = []


def note(text: str) -> None:
    """One line on standard error."""
    print(harmless(text), file=sys.stderr, flush=True)


def discard_output() -> None:
    """Send standard output nowhere once its pipe has broken, or Python's last flush would report that again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def explain_compiling() -> None:
    """From now on, say so if kernels have to be compiled, and how far that has come."""
    from hiddenclique.native import jit

    _compiled.clear()
    jit.on_compile[:] = [_note_compilation]


def _note_compilation() -> None:
    _compiled.append(time.monotonic())
    if len(_compiled) == 1:
        note("compiling for this processor, which can take a minute; later runs of this kind start at once")
        return
    previous_period = (_compiled[-2] - _compiled[0]) // _NOTES_APART
    period = (_compiled[-1] - _compiled[0]) // _NOTES_APART
    if period > previous_period and not sys.stderr.isatty():
        note(_state_of_compiling())


def _state_of_compiling() -> str:
    return f"compiling: at routine {len(_compiled)}, after {time.monotonic() - _compiled[0]:.0f} s"


def _state_of_search(run: "Run") -> str:
    best = f"best so far has {len(run.best)} vertices"
    # With weights the bound is in the search's own unit, which is not always the user's.
    if len(run.incumbent.bounds) > 1 and not run.incumbent.weighted:
        best += f", at most {run.incumbent.upper_bound}"
    seconds = f"{run.seconds:.0f}"
    if run.budget.time_limit < math.inf:
        seconds += f" of {run.budget.time_limit:g}"
    return f"{run.stage}: {best}; {seconds} s"


@contextmanager
def progress(activity: str) -> Iterator[Callable[["Run"], None]]:
    """Show what is going on, on a terminal only. Hand a run to the function yielded to show its state."""
    runs: list[Run] = []
    if not sys.stderr.isatty():
        yield runs.append
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner = Spinner("dots")

    def state() -> Any:
        if _compiled and clock.is_paused():
            text = _state_of_compiling()
        elif runs:
            text = _state_of_search(runs[-1])
        else:
            text = harmless(activity)
        spinner.update(text=Text(text))
        return spinner

    with Live(console=Console(stderr=True), get_renderable=state, transient=True, redirect_stdout=False):
        yield runs.append


def print_table(titles: list[str], rows: list[list[str]]) -> None:
    """Plain columns, aligned on the left."""
    lines = [[harmless(cell) for cell in row] for row in (titles, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def graph_facts(reading: "Reading") -> dict[str, Any]:
    """What JSON output says about the graph."""
    return {"n": reading.graph.n, "m": reading.graph.m, "format": reading.format}


def write_csv(path: str, rows: Iterable[Iterable[object]]) -> None:
    """A report for a spreadsheet."""
    from hiddenclique.core.files import whole_file

    with whole_file(path) as stream:
        stream.write(csv_bytes(rows))


def draw(figure: Callable[[], Any], path: str) -> None:
    """Make a figure and save it. A warning, such as that of missing glyphs, becomes a plain note."""
    from hiddenclique.plots import save

    with progress("drawing"), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", MissingGlyphsWarning)
        save(figure(), path)
    for warning in caught:
        note(f"note: {warning.message}")


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[int, int], None]]:
    """A bar, on a terminal only. Call the function yielded with the numbers done and in all."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), unit, TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(unit, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
