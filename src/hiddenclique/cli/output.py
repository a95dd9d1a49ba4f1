"""Notes, progress and results on the terminal."""

import sys
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hiddenclique.core.display import csv_bytes, harmless

if TYPE_CHECKING:
    from hiddenclique.core.result import Result
    from hiddenclique.core.run import Run
    from hiddenclique.formats.reading import Reading

NOT_REACHED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def note(text: str) -> None:
    """One line on standard error."""
    print(harmless(text), file=sys.stderr, flush=True)


def listed(labels: Iterable[Hashable]) -> str:
    """Labels on one line. Those that could run together are quoted."""
    names = (harmless(label) for label in labels)
    return " ".join('"' + name.replace('"', '""') + '"' if " " in name or '"' in name else name for name in names)


def explain_compiling() -> None:
    """Say so, once, if a kernel has to be compiled."""
    from hiddenclique.kernels import jit

    def explain() -> None:
        jit.on_compile.clear()
        note("compiling for this processor; later runs start at once")

    jit.on_compile[:] = [explain]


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
        text = harmless(activity)
        for run in runs[-1:]:
            limit = f" of {run.budget.time_limit:g}" if run.budget.time_limit < float("inf") else ""
            # With weights the bound is in the search's own unit, which is not always the user's.
            known = len(run.incumbent.bounds) > 1 and not run.incumbent.weighted
            bound = f", at most {run.incumbent.upper_bound}" * known
            text = f"{run.stage}: best so far has {len(run.best)} vertices{bound}; {run.seconds:.0f}{limit} s"
        spinner.update(text=Text(text))
        return spinner

    with Live(console=Console(stderr=True), get_renderable=state, transient=True, redirect_stdout=False):
        yield runs.append


def print_result(result: "Result", noun: str = "clique") -> None:
    """A result for people to read."""
    if result.is_clique:
        verdict = "proved optimal" if result.optimal else f"not proved optimal (upper bound {result.upper_bound})"
        print(f"{noun} of {f'weight {result.weight} and ' * result.weighted}size {result.size}, {verdict}")
    else:
        print(f"set of size {result.size} with {result.edges} edges (density {result.density:.2f}), no {noun}")
    print(f"vertices: {listed(result.vertices)}")
    chance = "significant" if result.significant else "not significant"
    print(f"{chance} given the degrees: log10 p = {result.log10_p:.1f}")
    ending = {"done": "", "time_limit": "; stopped at the time limit", "interrupted": "; interrupted"}
    print(f"found by {result.method} in {result.seconds:.3f} s{ending[result.stopped]}")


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


def write_report(searched: Any, found: Any, path: str, file: str) -> None:
    """A web page on what was found in an input file."""
    from hiddenclique.reports.groups import write_report

    with progress(f"writing {path}"):
        write_report(searched, found, path, name="standard input" if file == "-" else Path(file).name)
    note(f"wrote {path}")


def draw(figure: Callable[[], Any], path: str) -> None:
    """Make a figure and save it. A warning, such as that of missing glyphs, becomes a plain note."""
    from hiddenclique.core.errors import MissingGlyphsWarning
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

    columns = BarColumn(), MofNCompleteColumn(), unit, TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(unit, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
