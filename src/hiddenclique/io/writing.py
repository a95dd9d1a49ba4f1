"""Writing a graph file."""

import bz2
import gzip
import lzma
import os
import sys
from collections.abc import Hashable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from hiddenclique.core.errors import InputError
from hiddenclique.core.files import whole_file
from hiddenclique.graph.graph import Graph, is_weighted
from hiddenclique.io.formats import graphml
from hiddenclique.io.formats.edge_lines import has_plain_weights
from hiddenclique.io.objects import as_graph
from hiddenclique.io.origin import counted
from hiddenclique.io.registry import ALIASES, WRITERS, Writer
from hiddenclique.io.source import suffix_of


@dataclass(frozen=True)
class Written:
    """A written file's format, its name for each vertex, and notes on what it could not keep."""

    format: str
    names: Sequence[Hashable]
    notes: list[str]


def format_for(path: str | os.PathLike[str], format: str | None = None) -> str:
    """The format to write: the one named, or else the one that the extension stands for."""
    format = format if format in WRITERS else format and ALIASES.get(format, format)
    if format is not None and format not in WRITERS:
        raise InputError(f"cannot write the format {format!r}; the formats are {', '.join(WRITERS)}")
    by_suffix = {suffix: name for name, writer in WRITERS.items() for suffix in writer.suffixes}
    if format is None and suffix_of(path) not in by_suffix:
        raise InputError(
            f"cannot tell a format to write from the name {path}: use one of {' '.join(filter(None, by_suffix))}"
        )
    return format or by_suffix[suffix_of(path)]


def write(graph: Any, path: str | os.PathLike[str], format: str | None = None) -> Written:
    """Write a graph in the format of the file's extension, or to standard output for "-".

    A name that ends in `.gz`, `.bz2` or `.xz` is compressed. The file appears whole or not at all.
    """
    format = format_for(path, format)
    return _write(as_graph(graph), path, format, WRITERS[format])


def write_graphml(graph: Graph, path: str | os.PathLike[str], attributes: graphml.Attributes) -> Written:
    """Write a graph as `write` does, in GraphML, with more facts about its vertices."""
    writer = replace(WRITERS["graphml"], pieces=partial(graphml.write, attributes=attributes))
    return _write(graph, path, "graphml", writer)


def _write(graph: Graph, path: str | os.PathLike[str], format: str, writer: Writer) -> Written:
    names, notes = graph.labels, []
    if writer.first is not None:
        names = range(writer.first, writer.first + graph.n)
        if any(label != number for label, number in zip(graph.labels, names, strict=True)):
            notes.append(f"{format} cannot keep the labels: the vertices are numbered from {writer.first}")
    elif not isinstance(names, range) and len({str(name) for name in names} - {""}) < graph.n:
        raise InputError("two labels are written alike, or one is empty, so the file would hold another graph")
    if not writer.keeps_isolated and (lost := int((graph.degrees() == 0).sum())):
        notes.append(f"an edge list cannot keep isolated vertices: {counted(lost, 'label')} left out")
    facts = {
        "edge weights": is_weighted(graph),
        "vertex weights": graph.vertex_weights is not None,
        "sides": graph.sides is not None,
    }
    notes += [f"the {fact} are left out" for fact, present in facts.items() if present and fact not in writer.keeps]
    if writer.is_table and is_weighted(graph) and not has_plain_weights(graph):
        notes.append(
            "the edge weights are left out, because some are 0, negative or not a number, and in a table those are "
            "no edges; GraphML keeps them"
        )
    with ExitStack() as stack:
        stream: Any = sys.stdout.buffer if os.fspath(path) == "-" else stack.enter_context(whole_file(path))
        if os.fspath(path).lower().endswith(".gz"):
            stream = stack.enter_context(gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0))
        elif library := {"bz2": bz2, "xz": lzma}.get(os.fspath(path).lower().rpartition(".")[2]):
            stream = stack.enter_context(library.open(stream, "wb"))
        try:
            stream.writelines(writer.pieces(graph))
        except UnicodeEncodeError as error:
            raise InputError(
                f"a label holds {error.object[error.start]!a}, which is no character of any text"
            ) from None
        stream.flush()
    return Written(format, names, notes)
