"""Reading a graph file of any format."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted, harmless
from hiddenclique.core.errors import InputError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.assembly import check_options
from hiddenclique.io.attributes import VertexAttributes, checked_weights, numbers_of
from hiddenclique.io.folders import parquet_files
from hiddenclique.io.recognition import recognise
from hiddenclique.io.registry import ALIASES, READERS, TABLES
from hiddenclique.io.source import Source

if TYPE_CHECKING:
    from hiddenclique.io.tables.table import Table

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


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
    path: Paths,
    format: str | None = None,
    *,
    header: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
    delimiter: str | None = None,
    comments: bool | None = None,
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
    index: int | Sequence[int] | None = None,
) -> Reading:
    """Read a graph file, perhaps compressed, or standard input for "-", and say what was read.

    Args:
        path: The file. A list of files with the same columns, or a folder of Parquet files, is read as one log.
        format: Its format's name; recognised from the content if None.
        header: Whether a table's first row names its columns; judged from the rows if None.
        columns: The two endpoint columns and perhaps the weight's, by name or by number from 1.
        delimiter: A table's delimiter: tab, comma, semicolon, bar or space.
        comments: Whether a table's lines that start with #, % or // are comments; judged from the rows if None.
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
        index: Which graph, sheet or member to take from a file of several, from 0. A list of sheets or members
            is read as one log, as all of them are by default if they have the same titles.

    Raises:
        InputError: If the file is missing, damaged, ambiguous or too large. The message names the cause.
    """
    if format:
        format = ALIASES.get(format.lower(), format.lower())
    if format is not None and format not in (*TABLES, *READERS):
        raise InputError(f"unknown format {format!r}; the formats are {', '.join([*TABLES, *READERS])}")
    opened = partial(
        Source,
        encoding=encoding,
        index=index,
        joins=True,
        header=header,
        columns=columns,
        delimiter=delimiter,
        comments=comments,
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
    paths = _as_paths(path)
    if len(paths) > 1 or _is_folder(paths[0]):
        return _read_several(paths, opened, format)
    with naming(paths[0]):
        source = opened(paths[0])
        reading = _read(source, format)
        source.check_index()
        check_options(source, reading.graph)
        return reading


def _as_paths(given: Any) -> list[str | os.PathLike[str]]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    paths = list(given) if is_several else [given]
    if not paths:
        raise InputError("the list of files is empty")
    for path in paths:
        _check_path(path)
    return paths


def _is_folder(path: str | os.PathLike[str]) -> bool:
    with suppress(OSError):  # Reading it will say what is wrong.
        return path != "-" and Path(path).is_dir()
    return False


def _check_path(path: object) -> None:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the path must be text or a Path, not {type(path).__name__}")


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Begin the message of any refusal with the name of the file."""
    _check_path(path)
    try:
        yield
    except InputError as error:
        name = "standard input" if path == "-" else harmless(os.fspath(path))
        raise type(error)(f"{name}: {error}") from None


def _read(source: Source, format: str | None) -> Reading:
    if not source.chosen:
        format = format or recognise(source)
        if format in READERS:
            if source.columns:
                raise InputError(
                    f"--columns is for tables, and this is {format}. If it is a table, add --format edgelist"
                )
            return Reading(READERS[format](source), format, source.notes, source.attributes)
    # Arrow is imported only for the formats that need it.
    from hiddenclique.io.tables import logs

    graph, format = logs.graph_of(source, logs.parts_of(source, format, ""), format)
    return Reading(graph, format, list(dict.fromkeys(source.notes)))


def _read_several(paths: list[str | os.PathLike[str]], opened: Callable[..., Source], format: str | None) -> Reading:
    from hiddenclique.io.tables import logs

    parts = []
    notes = []
    for name, file in _files(paths):
        with naming(file):
            source = opened(file)
            parts += logs.parts_of(source, format if source.chosen else format or recognise(source), name)
            source.check_index()
        notes += source.notes
    source.notes = notes
    with naming(name_of(paths)):
        graph, format = logs.graph_of(source, parts, format)
        return Reading(check_options(source, graph), format, list(dict.fromkeys(notes)))


def _files(paths: list[str | os.PathLike[str]]) -> list[tuple[str, str | os.PathLike[str]]]:
    """Each file with its name in messages, which for one in a folder is its path from there."""
    files: list[tuple[str, str | os.PathLike[str]]] = []
    for path in paths:
        if _is_folder(path):
            with naming(path):
                files += [(str(file.relative_to(path)), file) for file in parquet_files(path)]
        else:
            files.append((os.fspath(path), path))
    seen = set()
    for _, file in files:
        place = os.path.realpath(file)
        if place in seen:
            raise InputError(f"{harmless(os.fspath(file))} is given twice, which would count its rows twice")
        seen.add(place)
    return files


def name_of(paths: Sequence[str | os.PathLike[str]]) -> str:
    """What some files are called together."""
    first = os.fspath(paths[0])
    return first if len(paths) == 1 else f"{first} and {counted(len(paths) - 1, 'other file')}"


def read_table(source: Source, container: str | None, most_columns: int | None = None) -> "Table":
    """The cells of a Parquet file, a workbook, or else of delimited text with up to `most_columns` columns."""
    from hiddenclique.io.tables import delimited, frames

    if container == "parquet":
        return frames.read_parquet(source)
    if container:
        return frames.read_sheets(source)[0]
    return delimited.read(source, most_columns or delimited.MOST_COLUMNS)


def read(path: Paths, format: str | None = None, **options: Any) -> Graph:
    """The graph in a file or in several, with their own names as labels. The options are those of `load`."""
    return load(path, format, **options).graph
