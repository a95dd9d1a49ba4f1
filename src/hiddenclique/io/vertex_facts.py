"""Facts about the vertices, from a table with a row for each. They are shown, and no search uses them."""

import os
import re
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hiddenclique.core.display import counted, excerpt, harmless
from hiddenclique.core.errors import InputError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.names import Names
from hiddenclique.io.origin import shown
from hiddenclique.io.reading import naming, read_table
from hiddenclique.io.recognition import binary_format
from hiddenclique.io.source import Source
from hiddenclique.io.tables import titles
from hiddenclique.io.tables.comments import any_marked
from hiddenclique.io.tables.frames import from_frame
from hiddenclique.io.tables.table import SAMPLE, Table
from hiddenclique.io.tables.vertex_table import NAME_WORDS, names_in

#: The most columns of facts. A wider table is hardly one of facts, and would not fit on a page.
_MOST_COLUMNS = 100
#: Ages or row numbers can pass for numbered vertices. So a column that is titled as the names wins if it names this
#: share of the vertices that the best column does.
_ENOUGH_NAMED = 0.5


@dataclass(frozen=True)
class VertexFacts:
    """For each title, the text of each label that has one."""

    columns: dict[str, dict[Hashable, str]]
    notes: list[str] = field(default_factory=list)

    def of(self, labels: Iterable[Hashable], beside: Collection[str] = ()) -> dict[str, list[str]]:
        """Each column's texts for some labels, with blanks. A title that is taken by those `beside` gets a prefix."""
        labels = list(labels)
        columns: dict[str, list[str]] = {}
        for title, texts in self.columns.items():
            columns[_free_title(title, [*beside, *columns])] = [texts.get(label, "") for label in labels]
        return columns


def _free_title(title: str, taken: Collection[str]) -> str:
    while title in taken:
        title = f"about_{title}"
    return title


def as_facts(about: Any, graph: Graph) -> VertexFacts:
    """The facts in a file or a data frame. A mere list of names gives one fact, which is that they are listed."""
    if isinstance(about, VertexFacts):
        return about
    known = Names(graph)
    if isinstance(about, str | os.PathLike):
        with naming(about):
            return _facts(_table_in(about, graph, known), graph, known, f"in {harmless(Path(about).name)}")
    frame = from_frame(about)
    if frame is None:
        raise InputError(f"about must be the path of a table or a data frame, not {type(about).__name__}")
    return _facts(frame, graph, known, "listed")


def _table_in(path: str | os.PathLike[str], graph: Graph, known: Names) -> Table:
    """The table in a file. If its names are mostly whole lines, their spaces and commas divide nothing."""
    source = Source(path)
    container = binary_format(source, "export a table with a row for each vertex")
    if container is None:
        lines = source.text.decode().splitlines()[:SAMPLE]
        names = sum(bool(known.matches(line)) for line in lines)
        if names > sum(bool(known.matches(cell)) for line in lines for cell in re.split("[\t,;|]", line)) / 2:
            source = Source(path, delimiter="tab")
    source.comments = not any_marked(graph.labels)
    return read_table(source, container)


def _facts(table: Table, graph: Graph, known: Names, title_of_list: str) -> VertexFacts:
    written = set(map(str, graph.labels))
    table, named = _with_titles(table, known, written)
    others = [i for i in range(len(table.columns)) if i != named and table.filled(i).any()]
    if len(others) > _MOST_COLUMNS:
        raise InputError(f"it has {len(others):,} columns of facts, and at most {_MOST_COLUMNS} can be shown")

    # In a two-sided graph a name may need its column's title before it, as in user_id:7.
    names = names_in(table, named, written)
    prefixed = (f"{table.title(named)}:{name}" for name in names)
    labels = [_label(known, long if known.has(long) else name) for name, long in zip(names, prefixed, strict=True)]
    columns: dict[str, dict[Hashable, str]] = {}
    for i in others:
        title = _free_title(harmless(table.title(i)) or f"column {i + 1}", columns)
        columns[title] = _by_label(labels, table.cells(i))
    if not others:
        columns[title_of_list] = _by_label(labels, ["yes"] * len(labels))

    covered = len(set(labels) - {None})
    notes = [
        f"facts on {covered:,} of {graph.n:,} vertices, named in column {named + 1}",
        excerpt(list(columns), 10, 30),
    ]
    if None in labels:
        notes.append(f"ignored {counted(labels.count(None), 'row')} with no name of the graph")
    return VertexFacts(columns, notes)


def _label(known: Names, name: str) -> Hashable | None:
    return known.label(name) if name and known.matches(name) else None


def _by_label(labels: list[Hashable | None], cells: list[str]) -> dict[Hashable, str]:
    """Each label's text. One that has several rows gets all their distinct texts."""
    texts: dict[Hashable, dict[str, None]] = {}
    for label, cell in zip(labels, cells, strict=True):
        if label is not None and cell:
            texts.setdefault(label, {})[harmless(cell)] = None
    return {label: "; ".join(distinct) for label, distinct in texts.items()}


def _with_titles(table: Table, known: Names, written: set[str]) -> tuple[Table, int]:
    """The rows of data under their titles, and the column that names the vertices.

    A file's titles are its first row that is about as wide as the table, unless that row names a vertex.
    """
    counts = [
        sum(bool(known.matches(name)) for name in set(names_in(table, i, written)) if name)
        for i in range(len(table.columns))
    ]
    if not any(counts):
        raise table.refusal("no column holds names of the graph", f"Those look like {shown(min(written, default=''))}")
    start = 0
    header = table.titles
    if header is None:
        width = max(map(len, table.top))
        start = next(i for i, row in enumerate(table.top) if len(row) > 1 or width == 1 or known.matches("".join(row)))
        header = table.top[start]

    def evidence(column: int) -> tuple[bool, int]:
        words = titles.words_of(header[column]) if column < len(header) else set()
        is_titled = not NAME_WORDS.isdisjoint(words) and counts[column] >= _ENOUGH_NAMED * max(counts)
        return is_titled, counts[column]

    named = max(range(len(counts)), key=evidence)
    if table.titles is None:
        has_header = not known.matches(names_in(table[start : start + 1], named, written)[0])
        table = table[start + has_header :]
        table.titles = header if has_header else None
    return table, named
