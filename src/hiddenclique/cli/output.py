"""Notes, progress and results on the terminal."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from hiddenclique.core.display import csv_bytes, harmless
from hiddenclique.core.errors import MissingGlyphsWarning
from hiddenclique.core.progress import is_watched, note, showing

if TYPE_CHECKING:
    from hiddenclique.core.run import Run
    from hiddenclique.io.reading import Reading

#: The exit code of a command that ran, but did not find or finish what was asked for.
NOT_REACHED = 1
#: The exit code for a bad argument or file.
BAD_INPUT = 2
#: The exit code after Ctrl-C, by the shell's convention.
INTERRUPTED = 130


def discard_output() -> None:
    """Send standard output nowhere once its pipe has broken, or Python's last flush would report that again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def progress(activity: str) -> AbstractContextManager[Callable[["Run"], None]]:
    """Show what is going on, on a terminal only. Hand a run to the function yielded to show its state."""
    return showing(activity, is_watched())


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
