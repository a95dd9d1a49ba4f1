"""Writing a line for each edge, and the edge lists that have nothing else."""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from hiddenclique.core.display import guarded
from hiddenclique.core.errors import InputError
from hiddenclique.graph.graph import Graph, adjacency_of, edge_weights
from hiddenclique.io import text_kernel as kernels
from hiddenclique.io.origin import shown


def edge_lines(
    graph: Graph,
    openings: Iterable[str],
    closings: Iterable[str],
    swap: bool = False,
    weight: Callable[[str], str] | None = None,
) -> Iterator[bytes]:
    """For each edge u < v, the opening of u and the closing of v, or the other way round with `swap`.

    If `weight` is given, it turns the digits of the edge's weight into a third piece.
    """
    pieces, done = [piece.encode() for group in (openings, closings) for piece in group], 0
    if weight:
        values, places = np.unique(np.asarray(edge_weights(graph)), return_inverse=True)
        pieces += [weight(repr(value).removesuffix(".0")).encode() for value in values.tolist()]
    lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
    text, offsets = np.frombuffer(b"".join(pieces), np.uint8), np.concatenate([[0], np.cumsum(lengths)])
    for ends in adjacency_of(graph).edges():
        parts = [*(ends[::-1] if swap else ends), *([places[done : done + len(ends[0])]] if weight else [])]
        chosen, done = (np.column_stack(parts) + graph.n * np.arange(len(parts))).ravel(), done + len(ends[0])
        out = np.empty(lengths[chosen].sum(), np.uint8)
        kernels.join_pieces(text, offsets, chosen, out)
        yield out.tobytes()


def has_plain_weights(graph: Graph) -> bool:
    """Whether a graph has weights that a table can hold. There 0 is no edge, and a negative weight is refused."""
    weights = edge_weights(graph)
    return weights is not None and bool((weights > 0).all())


def write_edge_list(graph: Graph, delimiter: str) -> Iterator[bytes]:
    """The file's bytes, in pieces. Names that are not numbers get a header, so that no row can pass for one."""
    names, weighted = list(map(str, graph.labels)), delimiter != " " and has_plain_weights(graph)
    if unfit := next((name for name in names if "\0" in name), None):
        raise InputError(f"text cannot hold the zero byte in the label {shown(unfit)}")
    names = [_quoted(name if delimiter == " " else guarded(name)) for name in names]
    if delimiter == "," or weighted or not graph.m or not all(name.isdigit() for name in names):
        known, titles = set(names), ["source", "target"]
        while known.intersection(titles):
            titles = [f"{title}_id" for title in titles]
        yield (delimiter.join(titles + ["weight"] * weighted) + "\n").encode()
    openings, closings = (
        (name + delimiter for name in names),
        (name + (delimiter if weighted else "\n") for name in names),
    )
    yield from edge_lines(graph, openings, closings, weight="{}\n".format if weighted else None)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if re.search(r'[\s",;|{\ufeff\x1a]|^(?:[#%<*\[]|//)', name) else name
