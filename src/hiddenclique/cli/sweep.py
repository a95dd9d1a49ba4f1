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
from hiddenclique.cli.output import INTERRUPTED, note, progress_bar
from hiddenclique.cli.print_rates import print_report

_MOST_VALUES = 100_000


def _values(flag: str, text: str | None, kind: Callable[[str], Any]) -> list[Any] | None:
    """Numbers with commas between, each perhaps a range `first:last:step` that includes its end."""
    if text is None:
        return None
    values = []
    try:
        for part in text.split(","):
            ends = [Decimal(number) for number in part.split(":")]
            first, last, step = ends * 2 + [Decimal(1)] if len(ends) == 1 else [*ends, Decimal(1)][: max(3, len(ends))]
            if step <= 0 or not 0 <= (last - first) / step < _MOST_VALUES:
                raise ValueError
            values += [kind(f"{first + i * step:f}") for i in range(int((last - first) / step) + 1)]
    except (ValueError, ArithmeticError):
        example = "1000,2000 or 20:40:5" if kind is int else "0.5,0.7 or 0.5:1.5:0.1"
        raise hc.InputError(f"{flag} takes values such as {example}, not {text!r}") from None
    return values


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
    from hiddenclique.solver.methods.table import METHODS, parsed_options
    from hiddenclique.sweeps.store import files_of

    options.check_outputs(files_of(out))
    methods = [name for text in method or [] for name in re.split(r",(?![^\[]*\])", text)]
    if any(":" in name for name in methods):
        sys.path.append(str(Path.cwd()))
    searches = [
        name for name in methods if name.partition("[")[0] in METHODS and METHODS[name.partition("[")[0]].maximal
    ]
    if task == "detect" and searches and model.strip() != "block":
        note(
            f"note: {searches[0]} searches each null graph until it has a proof or the time runs out. "
            "If it times out on 1% of them, it gets no threshold"
        )
    try:
        with progress_bar("trials") as advance:
            rows = hc.sweep(
                _values("-n", n, int),
                _values("-k", k, int),
                c=_values("-c", c, float),
                methods=methods or None,
                task=task,
                trials=trials,
                nulls=nulls,
                out=out,
                p=_values("-p", p, float),
                q=_values("-q", q, float),
                mean=_values("--mean", mean, float),
                model=[name.strip() for name in model.split(",")],
                hide_k=hide_k,
                options=parsed_options(option or []),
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
