"""The tables in a file, and the graph of the tables of one file or of several."""

from dataclasses import replace

from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.folders import partition_values
from hiddenclique.io.origin import shown
from hiddenclique.io.recognition import recognise
from hiddenclique.io.registry import READERS
from hiddenclique.io.source import Source
from hiddenclique.io.tables import delimited, edge_list, frames, json_lines
from hiddenclique.io.tables.graphs import table_graph
from hiddenclique.io.tables.parts import LogPart, alike, has_copies, joined, with_partition


def parts_of(source: Source, format: str | None, name: str) -> list[LogPart]:
    """The tables that are to be read from a file. Its `name` is blank if it is the only file."""
    by_number = _members(source, format) if source.chosen else _tables(source, format, name)
    if source.offered:
        tables = {number: part.table for number, part in by_number.items()}
        groups = alike(source, tables)
        if groups != [list(source.chosen)] or has_copies(list(tables.values())):
            raise source.choice_needed([group for group in groups if len(group) > 1])
    if source.chosen and name:
        return [replace(part, name=f"{name}/{part.name}") for part in by_number.values()]
    return list(by_number.values())


def _tables(source: Source, format: str | None, name: str) -> dict[int, LogPart]:
    """The table of a file, or those of the chosen sheets by their numbers."""
    if format in READERS:
        raise FormatError(f"it is {format}, and only tables of edges can be read as one log")
    if format == "jsonl":
        return {0: LogPart(name, json_lines.read(source), format)}
    if source.data.startswith(b"PAR1") or format == "parquet":
        return {0: LogPart(name, with_partition(frames.read_parquet(source), partition_values(name)), "parquet")}
    if source.members or source.data.startswith(b"\xd0\xcf") or format == "workbook":
        sheets = frames.read_sheets(source)
        if not source.chosen:
            return {0: LogPart(name, sheets[0], "workbook")}
        named = zip(source.chosen.items(), sheets, strict=True)
        return {number: LogPart(title, sheet, "workbook") for (number, title), sheet in named}
    return {0: LogPart(name, delimited.read(source), "edgelist")}


def _members(source: Source, format: str | None) -> dict[int, LogPart]:
    """The tables of the chosen members of a zip. Unless the user chose it, one that holds none is left out."""
    parts = {}
    for number, name in source.chosen.items():
        try:
            member = source.member(name)
            parts[number] = _tables(member, format or recognise(member), name)[0]
            source.notes += member.notes
        except InputError as error:
            if not source.offered:
                raise type(error)(f"{shown(name)}: {error}") from None
    return parts


def graph_of(source: Source, parts: list[LogPart], format: str | None) -> tuple[Graph, str]:
    """The graph of one table or of several, and the name of its format. The list is emptied, to save memory."""
    container = parts[0].format
    if len(parts) == 1:
        form = format if format in ("edgelist", "matrix") else None
        graph, form = table_graph(source, parts.pop().table, form)
        return graph, format or (form if container == "edgelist" else container)
    if format == "matrix":
        raise InputError("only tables of edges can be read as one log, so --format matrix takes one file")
    source.notes.insert(0, f"{len(parts):,} parts as one log, from {shown(parts[0].name)} to {shown(parts[-1].name)}")
    return edge_list.read(source, joined(source, _taken(parts))), format or container


def _taken(parts: list[LogPart]) -> list[LogPart]:
    """Hand over the parts, so that their cells are freed as soon as they have been read."""
    taken = parts.copy()
    parts.clear()
    return taken
