"""McKay's graph6 and sparse6: a graph on each line, six bits to a character. Vertices are numbered from 0.

NetworkX reads these a bit at a time, and does not say how a line is damaged.
"""

import re
from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.adjacency import empty_bits
from hiddenclique.graph.convert import from_arcs
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.io.assembly import assemble
from hiddenclique.io.counts import declared_size, miscount
from hiddenclique.io.edge_weights import refuse_weights
from hiddenclique.io.source import Source
from hiddenclique.native.bits import pack_into, unpack

_LINE = re.compile(rb"(?:>>(?:graph|sparse)6<<)?(:?)([?-~]*)")


#: Each character holds six bits, as their value above that of the question mark.
_ZERO = ord("?")
#: The number of vertices is one character. After one tilde it is three, and after two tildes it is six.
_SIZE_DIGITS = (1, 3, 6)
_LEAST_WITH_ONE_TILDE = 63
_LEAST_WITH_TWO_TILDES = 258_048


def _bits(characters: bytes) -> Array:
    return np.unpackbits(np.frombuffer(characters, np.uint8) - _ZERO).reshape(-1, 8)[:, 2:].ravel()


def _dense_length(n: int) -> int:
    """The characters that hold a bit for each pair of vertices."""
    pairs = n * (n - 1) // 2
    return (pairs + 5) // 6


def looks_like_graph6(line: bytes) -> bool:
    """Whether a line is a graph, perhaps cut off, and no name or pair of names with a bar between."""
    if not _LINE.fullmatch(line):
        return False
    return len(line) == 1 + _dense_length(line[0] - _ZERO) or not re.fullmatch(rb"[\w@|]*", line)


def read(source: Source) -> Graph:
    """The graph on the line that `--index` chooses."""
    graphs = []
    for line, text in source.filled_lines(b"#"):
        found = _LINE.fullmatch(text)
        if not found:
            raise FormatError(f"line {line} holds a character that graph6 and sparse6 do not use")
        colon, data = found.groups()
        if colon or data:
            graphs.append((line, bool(colon), data))
    line, is_sparse, data = graphs[source.choose(len(graphs))]
    n, start = _size(data, line)
    declared_size(n, len(data))
    refuse_weights(source)
    if is_sparse:
        return assemble(source, _sparse_edges(n, data[start:], line))
    return _dense(n, data[start:], line)


def _size(data: bytes, line: int) -> tuple[int, int]:
    """The number of vertices, and the offset of the edges after it."""
    tildes = 0
    if data.startswith(b"~~"):
        tildes = 2
    elif data.startswith(b"~"):
        tildes = 1
    stop = tildes + _SIZE_DIGITS[tildes]
    if len(data) < stop:
        raise FormatError(f"truncated: line {line} ends within its number of vertices")
    n = 0
    for character in data[tildes:stop]:
        n = 64 * n + character - _ZERO
    return n, stop


def _dense(n: int, data: bytes, line: int) -> Graph:
    needed = _dense_length(n)
    if len(data) != needed:
        raise miscount(
            len(data), needed, f"line {line} has {len(data)} of the {needed} data bytes that {n} vertices need"
        )
    bits = empty_bits(n)
    for v in range(1, n):
        start = v * (v - 1) // 2
        pack_into(bits[v], _bits(data[start // 6 : (start + v) // 6 + 1])[start % 6 :][:v])
    return Graph(from_arcs(bits))


def _sparse_edges(n: int, data: bytes, line: int) -> Edges:
    """Each item is a bit that advances the current vertex, and a number: a jump if it lies ahead, else an edge."""
    width = max(1, (n - 1).bit_length())
    bits = _bits(data)
    items = bits[: len(bits) - len(bits) % (width + 1)].reshape(-1, width + 1)
    advances = np.cumsum(items[:, 0], dtype=np.int64)
    numbers = items[:, 1:] @ (1 << np.arange(width)[::-1])
    # The current vertex is ahead of the advances by the most that any earlier number was.
    jumps = np.maximum.accumulate(np.concatenate([[0], numbers - advances]))[:-1]
    current = advances + jumps
    inside = np.maximum(current, numbers) < n
    padding = len(bits) - int(inside.sum()) * (width + 1)
    if padding >= 6:
        cause = "truncated" if inside.all() else "out of range"
        raise FormatError(f"{cause}: line {line} does not end with a whole edge among its {n} vertices")
    is_edge = inside & (numbers <= current)
    return Edges(range(n), numbers[is_edge], current[is_edge])


def write(graph: Graph) -> Iterator[bytes]:
    """The file's bytes in graph6, in pieces."""
    yield _written_size(graph.n)
    # The bits that do not yet fill a character.
    waiting = np.empty(0, np.bool_)
    for v, row in enumerate(adjacency_of(graph).to_bits()):
        bits = np.concatenate([waiting, unpack(row, v)])
        whole, waiting = np.split(bits, [len(bits) - len(bits) % 6])
        yield _characters(whole)
    yield _characters(np.pad(waiting, (0, -len(waiting) % 6))) + b"\n"


def _written_size(n: int) -> bytes:
    tildes = 0
    if n >= _LEAST_WITH_TWO_TILDES:
        tildes = 2
    elif n >= _LEAST_WITH_ONE_TILDE:
        tildes = 1
    digits = [n // 64**i % 64 for i in reversed(range(_SIZE_DIGITS[tildes]))]
    return b"~" * tildes + bytes(_ZERO + digit for digit in digits)


def _characters(bits: Array) -> bytes:
    """The reverse of `_bits`."""
    return ((np.packbits(bits.reshape(-1, 6), axis=1) >> 2) + _ZERO).tobytes()
