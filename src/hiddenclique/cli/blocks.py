"""`hiddenclique blocks`."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import progress
from hiddenclique.cli.presenter import Destinations, Presenter, until_interrupted
from hiddenclique.cli.print_blocks import print_blocks
from hiddenclique.core.progress import explain_compiling, note
from hiddenclique.findings.member_table import MemberTable

if TYPE_CHECKING:
    from hiddenclique.blocks.result import Blocks
    from hiddenclique.io.measurements import Matrix

#: One number, or two with a comma, a cross or a space between them.
_SHAPE = re.compile(r"\s*(?P<rows>[0-9]{1,12})(?:\s*[,x×\s]\s*(?P<columns>[0-9]{1,12}))?\s*")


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
    rows: Annotated[
        str | None, typer.Option(metavar="A:B", help="The rows of measurements, by title or from 1.")
    ] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="A:B", help="The columns of measurements, as in 7: or s1:s9.")
    ] = None,
    delimiter: options.Delimiter = None,
    comments: options.Comments = None,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
    index: Annotated[int | None, typer.Option(metavar="I", help="Which of several sheets or files, from 0.")] = None,
) -> None:
    """Find the blocks of raised or lowered values in a matrix.

    A block is some rows and some columns whose values are unusually high, or low, where they cross.
    """
    most = options.count_or_all("--top", top)
    block_shape = None if shape is None else _parse_shape(shape)
    options.check_outputs([file], csv=csv, plot=plot, report=report)
    from hiddenclique.io.measurements import load_matrix

    explain_compiling()
    with progress(f"reading {file}"):
        matrix = load_matrix(
            file,
            header=header,
            row_titles=row_titles,
            rows=rows,
            columns=columns,
            delimiter=delimiter,
            comments=comments,
            encoding=encoding,
            decimal=decimal,
            index=index,
        )
    note(f"read {file}: {matrix}")
    found = until_interrupted(
        lambda _: hc.find_blocks(matrix, block_shape, top=most, time_limit=time_limit, threads=threads, rng=seed)
    )
    destinations = Destinations(as_json=as_json, csv=csv, report=report, plot=plot)
    BlocksPresenter(file, matrix, found, destinations).present(must_find=block_shape is not None)


def _parse_shape(text: str) -> tuple[int, int]:
    """The numbers of rows and of columns. One number stands for both."""
    match = _SHAPE.fullmatch(text)
    if not match:
        raise hc.InputError(f"--shape takes the numbers of rows and of columns, as in 40,25, and not {text!r}")
    rows = int(match["rows"])
    if match["columns"] is None:
        return rows, rows
    return rows, int(match["columns"])


@dataclass(frozen=True)
class BlocksPresenter(Presenter):
    """Blocks in each of the command's forms."""

    searched: "Matrix"
    found: "Blocks"

    def print_text(self) -> None:
        print_blocks(self.found)

    def as_json(self) -> dict[str, Any]:
        matrix = self.searched
        found = self.found
        listed = []
        for block in found:
            rows = _json_titles(block.rows, matrix.rows)
            columns = _json_titles(block.columns, matrix.columns)
            listed.append(vars(block) | {"rows": rows, "columns": columns})
        return {
            "verdict": found.verdict,
            "stopped": found.stopped,
            "blocks": listed,
            "more": found.more,
            "matrix": {"rows": len(matrix.rows), "columns": len(matrix.columns), "symmetric": matrix.symmetric},
            "ranked": found.ranked,
            "null_model": found.null_model,
        }

    def members(self) -> MemberTable:
        from hiddenclique.blocks.result import members_of

        return members_of(self.found)

    def write_report(self, path: str, name: str) -> None:
        hc.write_report(self.searched, self.found, path, name=name)

    def figure(self) -> Any:
        return hc.plots.heat_map(self.searched, self.found)


def _json_titles(titles: list[Hashable], all_titles: Sequence[Hashable]) -> list[Any]:
    """Titles as text. Where the matrix has none, the numbers that stand for them stay numbers."""
    return titles if isinstance(all_titles, range) else list(map(str, titles))
