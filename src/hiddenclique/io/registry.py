"""The formats by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from hiddenclique.graph.graph import Graph
from hiddenclique.io.formats import (
    adjacency_lists,
    dimacs,
    gexf,
    gml,
    graph6,
    graphml,
    json_graphs,
    matrix_market,
    metis,
    numpy_files,
    pajek,
)
from hiddenclique.io.formats.edge_lines import write_edge_list
from hiddenclique.io.source import Source


@dataclass(frozen=True)
class Writer:
    """How a format is written, and what it keeps."""

    pieces: Callable[[Graph], Iterator[bytes]]
    suffixes: tuple[str, ...]
    #: The number of the first vertex, or None if the format keeps the labels.
    first: int | None = None
    keeps_isolated: bool = True
    #: Which of the edge weights, the vertex weights and the sides it keeps.
    keeps: tuple[str, ...] = ()
    #: Whether it is a table, in which only a positive weight is an edge.
    is_table: bool = False


#: The formats that hold a table. Text is named for what its table turns out to be.
TABLES = "edgelist", "matrix", "workbook", "parquet", "jsonl"
READERS: dict[str, Callable[[Source], Graph]] = {
    "npy": numpy_files.read_npy,
    "npz": numpy_files.read_npz,
    "dimacs": dimacs.read_text,
    "dimacs-binary": dimacs.read_binary,
    "pace": dimacs.read_text,
    "matrixmarket": matrix_market.read,
    "metis": metis.read,
    "graph6": graph6.read,
    "sparse6": graph6.read,
    "gml": gml.read,
    "graphml": graphml.read,
    "gexf": gexf.read,
    "json": json_graphs.read,
    "pajek": pajek.read,
    "sif": adjacency_lists.read_sif,
    "adjlist": adjacency_lists.read_adjacency,
    "multiline-adjlist": adjacency_lists.read_multiline,
}
#: Other names that people use for the formats.
ALIASES = {
    "csv": "edgelist",
    "tsv": "edgelist",
    "edges": "edgelist",
    "mtx": "matrixmarket",
    "g6": "graph6",
    "s6": "sparse6",
    "gr": "pace",
    "cyjs": "json",
    "ndjson": "jsonl",
    "xlsx": "workbook",
    "excel": "workbook",
}

WRITERS = {
    "edgelist": Writer(
        partial(write_edge_list, delimiter=" "), (".txt", ".edges", ".edgelist", ".el", ""), keeps_isolated=False
    ),
    "csv": Writer(
        partial(write_edge_list, delimiter=","), (".csv",), keeps_isolated=False, keeps=("edge weights",), is_table=True
    ),
    "tsv": Writer(
        partial(write_edge_list, delimiter="\t"),
        (".tsv",),
        keeps_isolated=False,
        keeps=("edge weights",),
        is_table=True,
    ),
    "dimacs": Writer(dimacs.write_text, (".clq", ".col", ".dimacs", ".mis"), first=1, keeps=("vertex weights",)),
    "dimacs-binary": Writer(dimacs.write_binary, (".b",), first=1),
    "matrixmarket": Writer(matrix_market.write, (".mtx",), first=1),
    "graph6": Writer(graph6.write, (".g6",), first=0),
    "graphml": Writer(graphml.write, (".graphml",), keeps=("edge weights", "sides")),
    "npz": Writer(numpy_files.write_npz, (".npz",), first=0),
}
