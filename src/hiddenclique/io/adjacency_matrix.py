"""Adjacency matrices as graphs: which of their entries are edges, and when they are measurements instead."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.adjacency import all_edges, empty_bits
from hiddenclique.graph.convert import clear_diagonal, from_arcs
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.sparse import require_room
from hiddenclique.io.assembly import assemble, note_loops
from hiddenclique.io.counts import declared_size
from hiddenclique.io.edge_weights import are_edges
from hiddenclique.io.origin import Origin
from hiddenclique.native.bits import pack_into
from hiddenclique.native.keys import pack

#: Matrix entries that are examined at once.
_CHUNK = 1 << 22
#: A square with more rows than this is too wide to be taken for an edge list without asking.
_WIDEST_SQUARE_LIST = 4
#: A refusal describes a real-valued matrix from about so many of its entries.
_DESCRIBED = 1_000_000
#: It suggests the `min_weight` that leaves the strongest tenth of them.
_SUGGESTED_QUANTILE = 0.9
#: If a smaller share of the entries than this is filled, the zeros are likely to mean no edge.
_MOSTLY_FILLED = 0.8
#: Entries that differ by less than this share are equal but for the rounding of single precision.
_ROUNDING = 1e-6


def vertex_count(origin: Origin, matrix: Any) -> int:
    """The number of vertices of an adjacency matrix."""
    if len(matrix.shape) == 2 and matrix.dtype.kind not in "biuf":
        raise FormatError(f"an adjacency matrix must hold real numbers or booleans, not {matrix.dtype}")
    if len(matrix.shape) != 2:
        raise FormatError(f"not square: an adjacency matrix must be n by n, and this has shape {matrix.shape}")
    if not origin.two_sided:
        check_square(origin, *matrix.shape)
    return declared_size(sum(matrix.shape) if origin.two_sided else matrix.shape[0])


def check_square(origin: Origin, rows: int, columns: int) -> None:
    """Refuse a matrix that is not square."""
    if rows != columns:
        cause = "not square, so truncated or two-sided" if rows < columns else "not square"
        raise FormatError(
            f"{cause}: a matrix of {counted(rows, 'row')} and "
            f"{counted(columns, 'column')}. If these are two kinds of vertices, give {origin.option('two_sided', True)}"
        )


def square_is_matrix(values: Array, as_list: str, as_matrix: str, ask: bool = False) -> bool:
    """Whether a small square of numbers is a matrix, and not a list with two vertex numbers at the start of each row.

    It is a matrix if it is symmetric with a zero diagonal, and a list if it is neither, unless we are to `ask`. In
    any other case the caller must choose between the options `as_list` and `as_matrix`.
    """
    symmetric = np.array_equal(values, values.T)
    hollow = not values.diagonal().any()
    if (symmetric and hollow) or np.isin(values, (0, 1, -1)).all():
        return True
    ends = values[:, :2]
    are_vertex_numbers = ((ends % 1 == 0) & (ends >= 0)).all()
    if not are_vertex_numbers:
        return True
    if symmetric or hollow or ask or len(values) > _WIDEST_SQUARE_LIST:
        raise FormatError(
            f"{len(values)} rows of {len(values)} numbers may be a list of edges or an adjacency matrix.\n"
            f"If each row is an edge, give {as_list}\nIf it is a matrix, give {as_matrix}"
        )
    return False


def not_a_graph(origin: Origin, values: Array, cause: str, sparse: bool = False) -> FormatError:
    """The refusal of a matrix of measurements, such as correlations, in which nothing says where edges begin."""
    values = values[np.isfinite(values)]
    top = float(f"{np.quantile(values, _SUGGESTED_QUANTILE):.2g}")
    # Where negative entries stand among zeros, the signs are the likely meaning.
    least = float(values[values > 0].min()) if sparse and (values > 0).any() else top
    return FormatError(
        f"not a graph, but a real-valued matrix: {cause}. Its entries run from {values.min():g} to {values.max():g}. "
        f"Say with min_weight which of them are edges, as in {origin.option('min_weight', least)}\n"
        "To find blocks of raised values in it, use `hiddenclique blocks` or find_blocks"
    )


def _holds_signs(origin: Origin, entries: Callable[[], Iterator[Array]], pairs: int) -> bool:
    """Whether a matrix has only ±1, as the papers' W has. Refuses one that is real-valued.

    `entries` gives the stored entries in pieces, with zeros for the diagonal. There are `pairs` places off it.
    """
    if origin.min_weight is not None:
        return False
    low = high = 0.0
    filled = units = 0
    for piece in entries():
        if piece.dtype.kind == "b":
            return False
        low = min(low, piece.min(initial=0))
        high = max(high, piece.max(initial=0))
        filled += int(np.count_nonzero(piece))
        units += int(np.count_nonzero(abs(piece) == 1))
    if low < 0 and units == filled == pairs:
        return True
    if low < 0:
        cause = "it has negative entries"
    elif filled == pairs and any(((piece > 0) & (piece < high)).any() for piece in entries()):
        cause = "its values vary, and none off the diagonal is 0"
    else:
        return False
    step = 1 + pairs // _DESCRIBED
    sample = np.concatenate([piece.ravel()[::step] for piece in entries()] + [[low, high]])
    if filled == pairs:
        sample = sample[sample != 0]
    raise not_a_graph(origin, sample, cause, sparse=filled < _MOSTLY_FILLED * pairs)


def _two_sided_labels(shape: tuple[int, ...], first: int) -> list[Hashable]:
    return [f"{letter}{i + first}" for letter, count in zip("LR", shape, strict=True) for i in range(count)]


def from_entries(
    origin: Origin,
    shape: tuple[int, ...],
    rows: Array,
    columns: Array,
    values: Array,
    labels: Sequence[Hashable] | None = None,
    first: int = 0,
    triangle: bool = False,
) -> Graph:
    """The graph of a matrix's stored entries, which may be one `triangle` of a symmetric matrix.

    Without `labels`, the vertices are numbered from `first`.
    """
    n, m = shape
    if triangle and origin.two_sided:
        raise FormatError("a symmetric matrix has no two sides")
    if origin.two_sided:
        columns = columns + n
        pairs = n * m
    elif triangle:
        pairs = n * (n - 1) // 2
    else:
        pairs = n * (n - 1)
    values = np.where(rows != columns, values, False)
    if _holds_signs(origin, lambda: iter([values]), pairs):
        values = values > 0
    if origin.two_sided:
        edges = Edges.of(labels or _two_sided_labels(shape, first), rows, columns, values)
        return assemble(origin, edges, sides=np.arange(n + m) >= n)
    edges = Edges.of(labels or range(first, first + n), rows, columns, values)
    return assemble_entries(origin, edges, directed=not triangle)


def assemble_entries(origin: Origin, entries: Edges, *, directed: bool, sides: Array | None = None) -> Graph:
    """`assemble` for a matrix's entries, with their values as weights. A symmetric one states each weight twice."""
    values = entries.weights
    assert values is not None
    filled = values != 0
    if origin.min_weight is None and (values[filled] == 1).all():
        edges = Edges(entries.labels, entries.tails[filled], entries.heads[filled])
        return assemble(origin, edges, directed=directed, sides=sides)
    upper_keys, upper_values = _above_diagonal(entries.tails, entries.heads, values)
    lower_keys, lower_values = _above_diagonal(entries.heads, entries.tails, values)
    if np.array_equal(upper_keys, lower_keys) and _alike(upper_values, lower_values):
        return assemble(origin, entries.rows(entries.tails <= entries.heads), sides=sides)
    return assemble(origin, entries, directed=directed, sides=sides)


def _above_diagonal(rows: Array, columns: Array, values: Array) -> tuple[Array, Array]:
    """The sorted keys of the entries above the diagonal that are not 0, and their values."""
    chosen = np.flatnonzero((rows < columns) & (values != 0))
    keys = pack(rows[chosen], columns[chosen])
    order = np.argsort(keys, kind="stable")
    return keys[order], values[chosen[order]]


def _alike(one: Array, other: Array) -> bool:
    """Whether entries are equal but for rounding, which leaves many a computed matrix just short of symmetric."""
    return np.array_equal(one, other) or np.allclose(one, other, rtol=_ROUNDING, atol=0, equal_nan=True)


def from_sparse(origin: Origin, matrix: Any) -> Graph:
    """The graph of a SciPy sparse matrix. Entries that repeat add up, as they do in SciPy."""
    require_room(vertex_count(origin, matrix), matrix.nnz, noun="matrix entries")
    if not getattr(matrix, "has_canonical_format", True):
        matrix = matrix.tocsr(copy=True)
        matrix.sum_duplicates()
    entries = matrix.tocoo()
    return from_entries(origin, matrix.shape, entries.row, entries.col, entries.data)


def from_dense(origin: Origin, matrix: Array, labels: Sequence[Hashable] | None = None, first: int = 0) -> Graph:
    """The graph of a full matrix. Its edges go straight into bits, because a table of them could be far larger."""
    n = vertex_count(origin, matrix)
    if origin.two_sided:
        rows, columns = np.nonzero(matrix)
        return from_entries(origin, matrix.shape, rows, columns, matrix[rows, columns], labels, first)
    if not labels:
        labels = range(first, first + n)
    bits, weighted = _arc_bits(origin, matrix)
    clear_diagonal(bits)
    arcs = int(np.bitwise_count(bits.view(np.uint64)).sum())
    adjacency = from_arcs(bits, origin.mutual)
    note_loops(origin, int(np.count_nonzero(matrix.diagonal() > 0)))
    if arcs != 2 * adjacency.m:
        origin.notes.append(f"not symmetric: an arc {'both ways' if origin.mutual else 'either way'} is an edge")
    if not weighted:
        return Graph(adjacency, labels)
    tails, heads = all_edges(adjacency)
    forward = _zero_unless_edge(origin, matrix[tails, heads])
    backward = _zero_unless_edge(origin, matrix[heads, tails])
    weights = forward if _alike(forward, backward) else forward + backward
    return Graph(adjacency, labels, table=Edges.of(labels, tails.astype(np.int32), heads.astype(np.int32), weights))


def _arc_bits(origin: Origin, matrix: Array) -> tuple[Array, bool]:
    """A bit for each arc of a square matrix, and whether any weighs other than 1. It takes a few rows at a time."""
    n = len(matrix)
    bits = empty_bits(n)
    if matrix.dtype.kind == "b" and origin.min_weight is None:
        pack_into(bits, matrix)
        return bits, False
    height = max(1, _CHUNK // max(n, 1))
    starts = range(0, n, height)

    def pieces() -> Iterator[Array]:
        for start in starts:
            piece = np.array(matrix[start : start + height])
            np.fill_diagonal(piece[:, start:], 0)
            yield piece

    has_numbers = matrix.dtype.kind != "b"
    signs = has_numbers and _holds_signs(origin, pieces, n * (n - 1))
    weighted = False
    for start, piece in zip(starts, pieces(), strict=True):
        arcs = piece > 0 if signs else are_edges(origin, piece)
        if has_numbers and not weighted:
            weighted = bool((arcs & (piece != 1)).any())
        pack_into(bits[start : start + height], arcs)
    return bits, weighted


def _zero_unless_edge(origin: Origin, entries: Array) -> Array:
    return np.where(are_edges(origin, entries), entries, 0.0)
