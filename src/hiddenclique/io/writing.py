"""Writing a graph file."""

import bz2
import gzip
import lzma
import os
import sys
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from hiddenclique.core.display import counted
from hiddenclique.core.errors import InputError
from hiddenclique.core.files import whole_file
from hiddenclique.graph.graph import Graph, is_weighted
from hiddenclique.io.formats import graphml
from hiddenclique.io.formats.edge_lines import has_plain_weights
from hiddenclique.io.objects import as_graph
from hiddenclique.io.registry import ALIASES, WRITERS, Writer
from hiddenclique.io.source import suffix_of

#: Higher levels take several times as long, and save little on a list of edges.
_GZIP_LEVEL = 4


@dataclass(frozen=True)
class Written:
    """A written file's format, its name for each vertex, and notes on what it could not keep."""

    format: str
    names: Sequence[Hashable]
    notes: list[str]


def format_for(path: str | os.PathLike[str], format: str | None = None) -> str:
    """The format to write: the one named, or else the one that the extension stands for."""
    if format is not None:
        if format not in WRITERS:
            format = ALIASES.get(format, format)
        if format not in WRITERS:
            raise InputError(f"cannot write the format {format!r}; the formats are {', '.join(WRITERS)}")
        return format
    by_suffix = {suffix: name for name, writer in WRITERS.items() for suffix in writer.suffixes}
    if suffix_of(path) not in by_suffix:
        suffixes = " ".join(suffix for suffix in by_suffix if suffix)
        raise InputError(f"cannot tell a format to write from the name {path}: use one of {suffixes}")
    return by_suffix[suffix_of(path)]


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
    names = graph.labels
    notes = []
    if writer.first is not None:
        names = range(writer.first, writer.first + graph.n)
        if any(label != number for label, number in zip(graph.labels, names, strict=True)):
            notes.append(f"{format} cannot keep the labels: the vertices are numbered from {writer.first}")
    elif not isinstance(names, range) and len({str(name) for name in names} - {""}) < graph.n:
        raise InputError("two labels are written alike, or one is empty, so the file would hold another graph")
    notes += _losses(graph, writer)
    _write_pieces(path, writer.pieces(graph))
    return Written(format, names, notes)


def _losses(graph: Graph, writer: Writer) -> Iterator[str]:
    """A note on each thing besides the labels that a format cannot keep of a graph."""
    if not writer.keeps_isolated:
        isolated = int((graph.degrees() == 0).sum())
        if isolated:
            yield f"an edge list cannot keep isolated vertices: {counted(isolated, 'label')} left out"
    facts = {
        "edge weights": is_weighted(graph),
        "vertex weights": graph.vertex_weights is not None,
        "sides": graph.sides is not None,
    }
    for fact, present in facts.items():
        if present and fact not in writer.keeps:
            yield f"the {fact} are left out"
    if writer.is_table and is_weighted(graph) and not has_plain_weights(graph):
        yield (
            "the edge weights are left out, because some are 0, negative or not a number, and in a table those are "
            "no edges; GraphML keeps them"
        )


def _write_pieces(path: str | os.PathLike[str], pieces: Iterator[bytes]) -> None:
    """Write to a file or to standard output, compressed as the name says."""
    name = os.fspath(path).lower()
    with ExitStack() as stack:
        stream: Any = sys.stdout.buffer if name == "-" else stack.enter_context(whole_file(path))
        if name.endswith(".gz"):
            stream = stack.enter_context(gzip.GzipFile("", "wb", compresslevel=_GZIP_LEVEL, fileobj=stream, mtime=0))
        elif name.endswith(".bz2"):
            stream = stack.enter_context(bz2.open(stream, "wb"))
        elif name.endswith(".xz"):
            stream = stack.enter_context(lzma.open(stream, "wb"))
        try:
            stream.writelines(pieces)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            raise InputError(f"a label holds {character!a}, which is no character of any text") from None
        stream.flush()
