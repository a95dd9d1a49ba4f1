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
from hiddenclique.io.assembly import assemble, declared_size, refuse_weights
from hiddenclique.io.source import Source
from hiddenclique.native.bits import pack_into, unpack

_LINE = re.compile(rb"(?:>>(?:graph|sparse)6<<)?(:?)([?-~]*)")


def _bits(characters: bytes) -> Array:
    return np.unpackbits(np.frombuffer(characters, np.uint8) - 63).reshape(-1, 8)[:, 2:].ravel()


def looks_like_graph6(line: bytes) -> bool:
    """Whether a line is a graph, perhaps cut off, and no name or pair of names with a bar between."""
    if not _LINE.fullmatch(line):
        return False
    n = line[0] - 63
    return len(line) == 1 - (-n * (n - 1) // 12) or not re.fullmatch(rb"[\w|]*", line)


def read(source: Source) -> Graph:
    """The graph on the line that `--index` chooses."""
    lines = []
    for line, text in source.lines():
        if not (found := _LINE.fullmatch(text)) and not text.startswith(b"#"):
            raise FormatError(f"line {line} holds a character that graph6 and sparse6 do not use")
        if found and (found[1] or found[2]):
            lines.append((line, found[1], found[2]))
    line, sparse, data = lines[source.choose(len(lines))]
    marks = 2 if data.startswith(b"~~") else int(data.startswith(b"~"))
    length = (1, 4, 8)[marks]
    if len(data) < length:
        raise FormatError(f"truncated: line {line} ends within its number of vertices")
    n = sum((character - 63) << 6 * i for i, character in enumerate(data[marks:length][::-1]))
    declared_size(n, len(data))
    refuse_weights(source)
    return _sparse(source, n, data[length:], line) if sparse else _dense(n, data[length:], line)


def _dense(n: int, data: bytes, line: int) -> Graph:
    needed = -(-n * (n - 1) // 12)
    if len(data) != needed:
        cause = "truncated" if len(data) < needed else "contradicts its header"
        raise FormatError(f"{cause}: line {line} has {len(data)} of the {needed} data bytes that {n} vertices need")
    bits = empty_bits(n)
    for v in range(1, n):
        start = v * (v - 1) // 2
        pack_into(bits[v], _bits(data[start // 6 : (start + v) // 6 + 1])[start % 6 :][:v])
    return Graph(from_arcs(bits))


def _sparse(source: Source, n: int, data: bytes, line: int) -> Graph:
    """Each item is a bit that advances the current vertex, and a number: a jump if it lies ahead, else an edge."""
    width, bits = max(1, (n - 1).bit_length()), _bits(data)
    items = bits[: len(bits) - len(bits) % (width + 1)].reshape(-1, width + 1)
    advances, numbers = np.cumsum(items[:, 0], dtype=np.int64), items[:, 1:] @ (1 << np.arange(width)[::-1])
    current = advances + np.maximum.accumulate(np.concatenate([[0], numbers - advances]))[:-1]
    inside = np.maximum(current, numbers) < n
    if len(bits) - int(inside.sum()) * (width + 1) >= 6:
        cause = "truncated" if inside.all() else "out of range"
        raise FormatError(f"{cause}: line {line} does not end with a whole edge among its {n} vertices")
    edges = inside & (numbers <= current)
    return assemble(source, Edges(range(n), numbers[edges], current[edges]))


def write(graph: Graph) -> Iterator[bytes]:
    """The file's bytes in graph6, in pieces."""
    n = graph.n
    marks, digits = (0, 1) if n < 63 else (1, 3) if n < 258_048 else (2, 6)
    yield b"~" * marks + bytes(63 + (n >> 6 * i & 63) for i in reversed(range(digits)))
    waiting = np.empty(0, np.bool_)
    for v, row in enumerate(adjacency_of(graph).to_bits()):
        padding = np.zeros(-(len(waiting) + v) % 6 * (v == n - 1), np.bool_)
        waiting = np.concatenate([waiting, unpack(row, v), padding])
        whole, waiting = np.split(waiting, [len(waiting) - len(waiting) % 6])
        yield ((np.packbits(whole.reshape(-1, 6), axis=1) >> 2) + 63).tobytes()
    yield b"\n"
