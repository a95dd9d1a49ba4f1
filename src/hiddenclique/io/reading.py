"""Reading a graph file of any format."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array
from hiddenclique.core.display import harmless
from hiddenclique.core.errors import InputError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.assembly import check_options
from hiddenclique.io.attributes import VertexAttributes, checked_weights, numbers_of
from hiddenclique.io.recognition import recognise
from hiddenclique.io.registry import ALIASES, READERS, TABLES
from hiddenclique.io.source import Source

if TYPE_CHECKING:
    from hiddenclique.io.tables.table import Table


@dataclass(frozen=True)
class Reading:
    """A graph with the name of its file's format, and notes on what was dropped, merged or ignored."""

    graph: Graph
    format: str
    notes: list[str]
    attributes: VertexAttributes = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        return "; ".join([f"{self.format}, n = {self.graph.n}, m = {self.graph.m}", *self.notes])

    def weights(self, attribute: str) -> Array:
        """An attribute of the file's nodes, as the `weights` that `find` takes."""
        return checked_weights(numbers_of(self.attributes, attribute, self.graph.labels), self.graph.labels)


def load(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    header: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    mutual: bool = False,
    min_weight: float | None = None,
    two_sided: bool | None = None,
    time: str | int | Literal[False] | None = None,
    date_order: str | None = None,
    lists: bool | None = None,
    join_spellings: bool | None = None,
    skip_incomplete: bool = False,
    absolute: bool = False,
    weighted: bool = True,
    index: int | None = None,
) -> Reading:
    """Read a graph file, perhaps compressed, or standard input for "-", and say what was read.

    Args:
        path: The file.
        format: Its format's name; recognised from the content if None.
        header: Whether a table's first row names its columns; judged from the rows if None.
        columns: The two endpoint columns and perhaps the weight's, by name or by number from 1.
        delimiter: A table's delimiter: tab, comma, semicolon, bar or space.
        encoding: The text's encoding, if it is not UTF-8, UTF-16 or Windows-1252.
        decimal: Whether numbers have a decimal "point" or "comma"; judged from the numbers if None.
        mutual: Keep only the pairs with an arc in both directions.
        min_weight: Keep only the edges of at least this weight.
        two_sided: Whether the two ends of the edges are different kinds of things; judged from the table if None.
        time: The column of the rows' times, or two joined by a plus for date and time. False reads no times, and
            None looks for them.
        date_order: Whether the "day" or the "month" comes first in a date; judged from the dates if None.
        lists: Whether a cell may hold several names; judged from the cells if None.
        join_spellings: Whether two spellings of a name, such as @ann and ann, are one vertex; judged if None.
        skip_incomplete: Skip the rows with a blank end, which are otherwise refused.
        absolute: Count a signed amount by its size.
        weighted: Whether to read a table's edge weights.
        index: Which graph, sheet or member to take from a file of several, from 0.

    Raises:
        InputError: If the file is missing, damaged, ambiguous or too large. The message names the cause.
    """
    if format:
        format = ALIASES.get(format.lower(), format.lower())
    if format is not None and format not in (*TABLES, *READERS):
        raise InputError(f"unknown format {format!r}; the formats are {', '.join([*TABLES, *READERS])}")
    if index is not None:
        index = checks.whole("--index", index)
    with naming(path):
        source = Source(
            path,
            encoding,
            index,
            header=header,
            columns=columns,
            delimiter=delimiter,
            decimal=decimal,
            mutual=mutual,
            min_weight=min_weight,
            two_sided=two_sided,
            time=time,
            date_order=date_order,
            lists=lists,
            join_spellings=join_spellings,
            skip_incomplete=skip_incomplete,
            absolute=absolute,
            weighted=weighted,
        )
        reading = _read(source, format or recognise(source))
        source.check_index()
        check_options(source, reading.graph)
        return reading


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Begin the message of any refusal with the name of the file."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the path must be text or a Path, not {type(path).__name__}")
    try:
        yield
    except InputError as error:
        name = "standard input" if path == "-" else harmless(os.fspath(path))
        raise type(error)(f"{name}: {error}") from None


def _read(source: Source, format: str | None) -> Reading:
    if format in READERS:
        if source.columns:
            raise InputError(f"--columns is for tables, and this is {format}. If it is a table, add --format edgelist")
        return Reading(READERS[format](source), format, source.notes, source.attributes)
    from hiddenclique.io.tables.graphs import table_graph

    container = _container(source, format)
    form = format if format in ("edgelist", "matrix") else None
    graph, form = table_graph(source, read_table(source, container), form)
    return Reading(graph, format or form, source.notes)


def _container(source: Source, format: str | None) -> str | None:
    """Whether a table is in Parquet, a workbook or JSON; None if it is delimited text."""
    if format == "jsonl":
        return format
    if source.data.startswith(b"PAR1") or format == "parquet":
        return "parquet"
    if source.members or source.data.startswith(b"\xd0\xcf") or format == "workbook":
        return "workbook"
    return None


def read_table(source: Source, container: str | None, most_columns: int | None = None) -> "Table":
    """The cells of Parquet, a workbook or JSON records, or else of delimited text with up to `most_columns`."""
    # Arrow is imported only for the formats that need it.
    from hiddenclique.io.tables import delimited, frames, json_lines

    if container == "jsonl":
        return json_lines.read(source)
    if container == "parquet":
        return frames.read_parquet(source)
    if container:
        return frames.read_workbook(source)
    return delimited.read(source, most_columns or delimited.MOST_COLUMNS)


def read(path: str | os.PathLike[str], format: str | None = None, **options: Any) -> Graph:
    """The graph in a file, with the file's own names as labels. The options are those of `load`."""
    return load(path, format, **options).graph
