"""`hiddenclique blocks`."""

import json
import re
import textwrap
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hiddenclique as hc
from hiddenclique.blocks import wording
from hiddenclique.cli import options
from hiddenclique.cli.output import (
    INTERRUPTED,
    NOT_REACHED,
    draw,
    explain_compiling,
    note,
    progress,
    write_csv,
    write_report,
)

if TYPE_CHECKING:
    from hiddenclique.blocks.result import Blocks
    from hiddenclique.io.measurements import Matrix

#: The most blocks that are explained, the most titles that are named on a side of the first and of any other, and the
#: width of the text.
_EXPLAINED, _NAMED_FIRST, _NAMED, _WIDTH = 10, 40, 8, 100


def blocks(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A table of numbers, or - for standard input.")],
    shape: Annotated[str | None, typer.Option(metavar="R,C", help="Only blocks of so many rows and columns.")] = None,
    top: Annotated[str, typer.Option(metavar="N|all", help="The most blocks to find.")] = "10",
    time_limit: options.TimeLimit = 30.0,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    csv: Annotated[str | None, typer.Option(metavar="FILE", help="Write each block's rows and columns.")] = None,
    report: options.Report = None,
    plot: options.Plot = None,
    header: options.Header = None,
    row_titles: Annotated[bool | None, typer.Option(help="Whether the first column names the rows.")] = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
    index: Annotated[int | None, typer.Option(metavar="I", help="Which of several sheets or files, from 0.")] = None,
) -> None:
    """Find the blocks of raised or lowered values in a matrix.

    A block is some rows and some columns whose values are unusually high, or low, where they cross.
    """
    most, sides = options.count_or_all("--top", top), _shape(shape)
    options.check_outputs([file], csv=csv, plot=plot, report=report)
    from hiddenclique.blocks.result import COLUMNS
    from hiddenclique.io.measurements import load_matrix

    explain_compiling()
    with progress(f"reading {file}"):
        matrix = load_matrix(
            file,
            header=header,
            row_titles=row_titles,
            delimiter=delimiter,
            encoding=encoding,
            decimal=decimal,
            index=index,
        )
    note(f"read {file}: {matrix}")
    try:
        with progress("searching"):
            found = hc.find_blocks(matrix, sides, top=most, time_limit=time_limit, threads=threads, rng=seed)
    except hc.Interrupted as interruption:
        found = interruption.result

    try:
        if as_json:
            print(json.dumps(_as_json(matrix, found)))
        else:
            _print(found)
    finally:
        # The files are written even if the reader of the output has gone, as `head` does.
        if csv:
            write_csv(csv, [COLUMNS, *found.members()])
        if report:
            write_report(matrix, found, report, file)
        if plot and found.stopped != "interrupted":
            draw(lambda: hc.plots.heat_map(matrix, found), plot)
    if found.stopped == "interrupted":
        raise typer.Exit(INTERRUPTED)
    if sides and not found:
        raise typer.Exit(NOT_REACHED)


def _shape(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (sides := re.fullmatch(r"\s*([0-9]{1,12})(?:\s*[,x×\s]\s*([0-9]{1,12}))?\s*", text)):
        raise hc.InputError(f"--shape takes the numbers of rows and of columns, as in 40,25, and not {text!r}")
    return int(sides[1]), int(sides[2] or sides[1])


def _as_json(matrix: "Matrix", found: "Blocks") -> dict[str, Any]:
    def titles(own: list[Any], known: object) -> list[Any]:
        return own if isinstance(known, range) else list(map(str, own))

    return {
        "verdict": found.verdict,
        "stopped": found.stopped,
        "blocks": [
            vars(block) | {"rows": titles(block.rows, matrix.rows), "columns": titles(block.columns, matrix.columns)}
            for block in found
        ],
        "more": found.more,
        "matrix": {"rows": len(matrix.rows), "columns": len(matrix.columns), "symmetric": matrix.symmetric},
        "ranked": found.ranked,
        "null_model": found.null_model,
    }


def _print(found: "Blocks") -> None:
    def wrapped(text: str, first: str = "", later: str = "") -> None:
        print(textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False))

    print(found.verdict)
    wrapped(" ".join(wording.meaning(found)))
    for rank, block in enumerate(found, 1):
        print("\n" * (rank <= _EXPLAINED + 1) + f"block {rank}: {wording.headline(block)}")
        if rank <= _EXPLAINED:
            wrapped(wording.why(block, found.ranked), "  ", "  ")
            sides = {"members": block.rows} if found.symmetric else {"rows": block.rows, "columns": block.columns}
            for name, titles in sides.items():
                wrapped(f"{name}: {wording.tallied(titles, _NAMED_FIRST if rank == 1 else _NAMED)}", "  ", "    ")
    print()
    if found.more:
        print("To find the others, add --top all.")
    print(f"null model: {found.null_model}")
