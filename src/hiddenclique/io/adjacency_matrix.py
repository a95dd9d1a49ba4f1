"""Matrices as graphs: what their entries mean, and the files of NumPy and SciPy."""

import io
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.graph.adjacency import all_edges, empty_bits
from hiddenclique.graph.convert import from_arcs
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.sparse import require_room
from hiddenclique.io.assembly import are_edges, assemble, declared_size
from hiddenclique.io.origin import Origin, counted
from hiddenclique.io.source import Source
from hiddenclique.native.bits import pack_into
from hiddenclique.native.keys import pack

#: Matrix entries that are examined at once.
_CHUNK = 1 << 22


def side(origin: Origin, matrix: Any) -> int:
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
        raise FormatError(
            f"not square{', so truncated or two-sided' * (rows < columns)}: a matrix of {counted(rows, 'row')} and "
            f"{counted(columns, 'column')}. If these are two kinds of vertices, give {origin.option('two_sided', True)}"
        )


def square_is_matrix(values: Array, as_list: str, as_matrix: str, ask: bool = False) -> bool:
    """Whether a small square of numbers is a matrix, and not a list with two vertex numbers at the start of each row.

    It is a matrix if it is symmetric with a zero diagonal, and a list if it is neither, unless we are to `ask`. In
    any other case the caller must choose between the options `as_list` and `as_matrix`.
    """
    symmetric, hollow = np.array_equal(values, values.T), not values.diagonal().any()
    if (
        (symmetric and hollow)
        or np.isin(values, (0, 1, -1)).all()
        or not ((values[:, :2] % 1 == 0) & (values[:, :2] >= 0)).all()
    ):
        return True
    if symmetric or hollow or ask or len(values) > 4:
        raise FormatError(
            f"{len(values)} rows of {len(values)} numbers may be a list of edges or an adjacency matrix.\n"
            f"If each row is an edge, give {as_list}\nIf it is a matrix, give {as_matrix}"
        )
    return False


def not_a_graph(origin: Origin, values: Array, cause: str, sparse: bool = False) -> FormatError:
    """The refusal of a matrix of measurements, such as correlations, in which nothing says where edges begin."""
    values = values[np.isfinite(values)]
    top = float(f"{np.quantile(values, 0.9):.2g}")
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
    low, high, filled, units = 0.0, 0.0, 0, 0
    for piece in entries() if origin.min_weight is None else ():
        if piece.dtype.kind == "b":
            return False
        low, high = min(low, piece.min(initial=0)), max(high, piece.max(initial=0))
        filled, units = filled + int(np.count_nonzero(piece)), units + int(np.count_nonzero(abs(piece) == 1))
    signs = low < 0 and units == filled == pairs
    if not signs and (low < 0 or (filled == pairs and any(((x > 0) & (x < high)).any() for x in entries()))):
        values = np.concatenate([piece.ravel()[:: 1 + pairs // 1_000_000] for piece in entries()] + [[low, high]])
        cause = "it has negative entries" if low < 0 else "its values vary, and none off the diagonal is 0"
        raise not_a_graph(origin, values[values != 0] if filled == pairs else values, cause, filled < 0.8 * pairs)
    return bool(signs)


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
    columns = columns + n if origin.two_sided else columns
    values = np.where(rows != columns, values, False)
    if _holds_signs(origin, lambda: iter([values]), n * m if origin.two_sided else n * (n - 1) // (1 + triangle)):
        values = values > 0
    if origin.two_sided:
        edges = Edges.of(labels or _two_sided_labels(shape, first), rows, columns, values)
        return assemble(origin, edges, sides=np.arange(n + m) >= n)
    return from_mirrored(origin, labels or range(first, first + n), rows, columns, values, not triangle)


def from_mirrored(
    origin: Origin,
    labels: Sequence[Hashable],
    rows: Array,
    columns: Array,
    values: Array,
    directed: bool = True,
    sides: Array | None = None,
) -> Graph:
    """The graph of arcs that are a matrix's entries. If it is symmetric, it states each weight twice."""
    if origin.min_weight is None and not (values[values != 0] != 1).any():
        return assemble(origin, Edges(labels, rows[values != 0], columns[values != 0]), directed=directed, sides=sides)
    edges = Edges.of(labels, rows, columns, values)
    halves = []
    for tails, heads in (rows, columns), (columns, rows):
        chosen = np.flatnonzero((tails < heads) & (values != 0))
        keys = pack(tails[chosen], heads[chosen])
        order = np.argsort(keys, kind="stable")
        halves.append((keys[order], values[chosen[order]]))
    if np.array_equal(halves[0][0], halves[1][0]) and _alike(halves[0][1], halves[1][1]):
        return assemble(origin, edges.rows(rows <= columns), sides=sides)
    return assemble(origin, edges, directed=directed, sides=sides)


def _alike(one: Array, other: Array) -> bool:
    """Whether entries are equal but for rounding, which leaves many a computed matrix just short of symmetric."""
    return np.array_equal(one, other) or np.allclose(one, other, rtol=1e-6, atol=0, equal_nan=True)


def from_sparse(origin: Origin, matrix: Any) -> Graph:
    """The graph of a SciPy sparse matrix."""
    require_room(side(origin, matrix), matrix.nnz, noun="matrix entries")
    entries = matrix.tocoo()
    return from_entries(origin, matrix.shape, entries.row, entries.col, entries.data)


def from_dense(origin: Origin, matrix: Array, labels: Sequence[Hashable] | None = None, first: int = 0) -> Graph:
    """The graph of a full matrix, which is examined a few rows at a time."""
    n = side(origin, matrix)
    if origin.two_sided:
        rows, columns = np.nonzero(matrix)
        return from_entries(origin, matrix.shape, rows, columns, matrix[rows, columns], labels, first)
    bits, height, loops = empty_bits(n), max(1, _CHUNK // max(n, 1)), int(np.count_nonzero(matrix.diagonal() > 0))

    def pieces() -> Iterator[Array]:
        for start in range(0, n, height):
            piece = np.array(matrix[start : start + height])
            piece.flat[start :: n + 1] = 0
            yield piece

    signs, weighted = matrix.dtype.kind != "b" and _holds_signs(origin, pieces, n * (n - 1)), False
    for start, piece in zip(range(0, n, height), pieces(), strict=True):
        edges = piece > 0 if signs else are_edges(origin, piece)
        weighted = weighted or (piece.dtype.kind != "b" and bool((edges & (piece != 1)).any()))
        pack_into(bits[start : start + height], edges)
    arcs = int(np.bitwise_count(bits.view(np.uint64)).sum())
    adjacency = from_arcs(bits, origin.mutual)
    labels = labels or range(first, first + n)
    origin.notes += [f"dropped {counted(loops, 'loop')}"] * bool(loops)
    if arcs != 2 * adjacency.m:
        origin.notes.append(f"not symmetric: an arc {'both ways' if origin.mutual else 'either way'} is an edge")
    if not weighted:
        return Graph(adjacency, labels)
    tails, heads = all_edges(adjacency)
    ways = [np.where(are_edges(origin, way), way, 0.0) for way in (matrix[tails, heads], matrix[heads, tails])]
    weights = ways[0] if _alike(*ways) else ways[0] + ways[1]
    return Graph(adjacency, labels, table=Edges.of(labels, tails.astype(np.int32), heads.astype(np.int32), weights))


def npy_array(source: Source) -> Array:
    """The array in a `.npy` file, or in an archive of one."""
    if len(source.members) > 1:
        raise FormatError(f"it holds {len(source.members)} arrays: save the matrix alone, with numpy.save")
    stream, source.data = io.BytesIO(source.data), b""
    try:
        return np.asarray(np.load(stream)[source.members[0]] if source.members else np.load(stream))
    except Exception as error:
        raise FormatError(f"truncated or damaged .np{'z' if source.members else 'y'}: {error}") from None


def read_npy(source: Source) -> Graph:
    """A square array."""
    return from_dense(source, npy_array(source))


def read_npz(source: Source) -> Graph:
    """A sparse matrix as `scipy.sparse.save_npz` writes it, or an archive of one full matrix."""
    import scipy.sparse

    if len(source.members) == 1:
        return read_npy(source)
    try:
        matrix = scipy.sparse.load_npz(io.BytesIO(source.data))
        side(source, matrix)
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
    except InputError:
        raise
    except Exception as error:
        raise FormatError(f"truncated or damaged .npz, or no sparse matrix: {error}") from None
    return from_sparse(source, matrix)


def write_npz(graph: Graph) -> Iterator[bytes]:
    """The file's bytes: a symmetric CSR array of ones."""
    import scipy.sparse

    matrix, out = graph.to_scipy(weighted=False).astype(np.int8), io.BytesIO()
    scipy.sparse.save_npz(out, matrix)
    yield out.getvalue()
