"""`hiddenclique sweep`."""

import re
import sys
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import INTERRUPTED, progress_bar
from hiddenclique.cli.print_rates import print_report
from hiddenclique.core.progress import note

#: A range of more values than this is taken for a slip, and refused before it fills the memory.
_MOST_VALUES = 100_000
#: A comma between two methods, as opposed to one between a method's options, which a closing bracket follows.
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[]*\])")


def _values(flag: str, text: str | None, kind: Callable[[str], Any]) -> list[Any] | None:
    """Numbers with commas between, each of which may be a range."""
    if text is None:
        return None
    try:
        return [kind(f"{number:f}") for part in text.split(",") for number in _range(part)]
    except (ValueError, ArithmeticError):
        example = "1000,2000 or 20:40:5" if kind is int else "0.5,0.7 or 0.5:1.5:0.1"
        raise hc.InputError(f"{flag} takes values such as {example}, not {text!r}") from None


def _range(text: str) -> list[Decimal]:
    """One number, or those of `first:last` or `first:last:step` with the last. Decimals keep steps of 0.1 exact."""
    numbers = [Decimal(number) for number in text.split(":")]
    if len(numbers) == 1:
        numbers.append(numbers[0])
    if len(numbers) == 2:
        numbers.append(Decimal(1))
    first, last, step = numbers
    if step <= 0:
        raise ValueError("the step must be positive")
    steps = (last - first) / step
    if not 0 <= steps < _MOST_VALUES:
        raise ValueError("the range is empty or too long")
    return [first + i * step for i in range(int(steps) + 1)]


def _method_names(texts: list[str]) -> list[str]:
    return [name for text in texts for name in _COMMA_OUTSIDE_BRACKETS.split(text)]


def sweep(
    n: Annotated[str, typer.Option("-n", metavar="LIST", help="Numbers of vertices: 1000,2000.")],
    out: Annotated[Path, typer.Option("-o", "--out", metavar="DIR", help="The store; the same command resumes it.")],
    k: Annotated[
        str | None, typer.Option("-k", metavar="LIST", help="Sizes of the hidden set: 20,24 or 20:40:5.")
    ] = None,
    c: Annotated[str | None, typer.Option("-c", metavar="LIST", help="Those sizes as k/√n: 0.5:1.5:0.1.")] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST", help="Such as amp,dgp[t=1],module:function.  [default: auto; amp to detect in graphs]"
        ),
    ] = None,
    option: options.MethodOptions = None,
    task: Annotated[
        str, typer.Option(metavar="NAME", help="recover the hidden set, or detect whether there is one.")
    ] = "recover",
    trials: Annotated[int, typer.Option(metavar="T", help="The graphs for each combination.")] = 20,
    nulls: Annotated[
        int | None,
        typer.Option(metavar="M", help="To detect: null graphs that set a threshold; as many test it.  [default: 500]"),
    ] = None,
    p: Annotated[str, typer.Option("-p", metavar="LIST", help="Background densities.")] = "0.5",
    q: Annotated[str, typer.Option("-q", metavar="LIST", help="Densities inside the hidden set.")] = "1",
    mean: Annotated[str | None, typer.Option(metavar="LIST", help="In the block model, the block's means.")] = None,
    model: Annotated[
        str, typer.Option(metavar="LIST", help="planted, semirandom or camouflaged; or block, for matrices.")
    ] = "planted",
    hide_k: Annotated[bool, typer.Option("--hide-k", help="Do not tell the methods k.")] = False,
    time_limit: options.TimeLimit = 30.0,
    seed: options.Seed = 0,
    implicit: Annotated[bool, typer.Option("--implicit", help="Never store a graph.")] = False,
    workers: Annotated[int | None, typer.Option(metavar="W", help="Processes.  [default: one for each core]")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this dask scheduler.")] = None,
) -> None:
    """Measure how often methods succeed on random graphs or matrices.

    Each method runs on the same graphs, for every combination of the lists. Each trial is saved when it ends.
    """
    from hiddenclique.solver.methods.table import parsed_options
    from hiddenclique.sweeps.store import files_of
    from hiddenclique.sweeps.wording import warning_for_null_graphs

    options.check_outputs(files_of(out))
    methods = _method_names(method) if method else []
    models = [name.strip() for name in model.split(",")]
    if any(":" in name for name in methods):
        # A user's module may be in the working folder.
        sys.path.append(str(Path.cwd()))
    if task == "detect" and models != ["block"]:
        warning = warning_for_null_graphs(methods)
        if warning:
            note(f"note: {warning}")
    try:
        with progress_bar("trials") as advance:
            rows = hc.sweep(
                _values("-n", n, int),
                _values("-k", k, int),
                c=_values("-c", c, float),
                methods=methods if method else None,
                task=task,
                trials=trials,
                nulls=nulls,
                out=out,
                p=_values("-p", p, float),
                q=_values("-q", q, float),
                mean=_values("--mean", mean, float),
                model=models,
                hide_k=hide_k,
                options=parsed_options(option) if option else None,
                time_limit=time_limit,
                seed=seed,
                implicit=implicit,
                workers=workers,
                scheduler=scheduler,
                on_row=advance,
            )
    except hc.Interrupted as interruption:
        note(f"interrupted: {len(interruption.result)} rows are saved in {out}, and the same command resumes")
        raise typer.Exit(INTERRUPTED) from None
    print_report(rows, crossings=False)
    note(f"{len(rows):,} rows are in {out}; `hiddenclique report` gives thresholds, CSV and the phase diagram")
