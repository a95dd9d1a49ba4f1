"""Writing a line for each edge, and the edge lists that have nothing else."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np

from hiddenclique.core.display import guarded
from hiddenclique.core.errors import InputError
from hiddenclique.graph.graph import Graph, adjacency_of, edge_weights
from hiddenclique.io import text_kernel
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
    # All pieces stand in one text: n openings, n closings, and then one for each distinct weight.
    pieces = [piece.encode() for piece in chain(openings, closings)]
    if weight:
        values, weight_pieces = np.unique(np.asarray(edge_weights(graph)), return_inverse=True)
        pieces += [weight(repr(value).removesuffix(".0")).encode() for value in values.tolist()]
    lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
    text = np.frombuffer(b"".join(pieces), np.uint8)
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    done = 0
    for tails, heads in adjacency_of(graph).edges():
        parts = [heads, tails] if swap else [tails, heads]
        if weight:
            parts.append(weight_pieces[done : done + len(tails)])
        done += len(tails)
        chosen = (np.column_stack(parts) + graph.n * np.arange(len(parts))).ravel()
        out = np.empty(lengths[chosen].sum(), np.uint8)
        text_kernel.join_pieces(text, offsets, chosen, out)
        yield out.tobytes()


def has_plain_weights(graph: Graph) -> bool:
    """Whether a graph has weights that a table can hold. There 0 is no edge, and a negative weight is refused."""
    weights = edge_weights(graph)
    return weights is not None and bool((weights > 0).all())


def write_edge_list(graph: Graph, delimiter: str) -> Iterator[bytes]:
    """The file's bytes, in pieces. Names that are not numbers get a header, so that no row can pass for one."""
    names = list(map(str, graph.labels))
    for name in names:
        if "\0" in name:
            raise InputError(f"text cannot hold the zero byte in the label {shown(name)}")
    for_spreadsheets = delimiter != " "
    names = [_quoted(guarded(name) if for_spreadsheets else name) for name in names]
    weighted = for_spreadsheets and has_plain_weights(graph)
    if delimiter == "," or weighted or not graph.m or not all(name.isdigit() for name in names):
        yield (delimiter.join(_titles(set(names), weighted)) + "\n").encode()
    after_head = delimiter if weighted else "\n"
    openings = (name + delimiter for name in names)
    closings = (name + after_head for name in names)
    yield from edge_lines(graph, openings, closings, weight="{}\n".format if weighted else None)


def _titles(names: set[str], weighted: bool) -> list[str]:
    """The header, whose titles for the ends are not the name of any vertex."""
    titles = ["source", "target"]
    while names.intersection(titles):
        titles = [f"{title}_id" for title in titles]
    if weighted:
        titles.append("weight")
    return titles


def _quoted(name: str) -> str:
    """A name in quotes, if it could be taken for several cells, a comment, or the start of another format."""
    if re.search(r'[\s",;|{\ufeff\x1a]|^(?:[#%<*\[]|//)', name):
        return '"' + name.replace('"', '""') + '"'
    return name
