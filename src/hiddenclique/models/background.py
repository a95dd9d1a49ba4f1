"""G(n, p), written straight into bits or into sparse rows."""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Bits
from hiddenclique.graph import tiles_kernel as tiles
from hiddenclique.graph.adjacency import empty_bits
from hiddenclique.graph.sparse import require_room
from hiddenclique.native.bits import fill_complete
from hiddenclique.native.pool import spread_range


def draw_key(rng: np.random.Generator) -> Array:
    """The key that defines every tile of a dense random graph."""
    return rng.bit_generator.random_raw(4).view(np.int64)


def random_bits(n: int, p: float, rng: np.random.Generator) -> Bits:
    """The bit matrix of G(n, p), for 0 < p ≤ 1."""
    bits = empty_bits(n)
    if p == 1:
        fill_complete(bits)
        return bits
    key, digits = draw_key(rng), tiles.binary_digits(p)

    def draw(start: int, stop: int) -> None:
        tiles.draw_rows(key, digits, n, np.arange(start, stop), bits[start:stop])

    spread_range(draw, n, work=bits.size * (2 + tiles.draws(digits) / 2), step=64)
    return bits


def bernoulli_places(count: int, p: float, rng: np.random.Generator) -> Array:
    """Each of `range(count)` with probability p, by geometric skips: in time linear in how many there are."""
    chunks, position = [np.empty(0, np.int64)], -1
    while position < count - 1:
        expected = p * (count - position)
        skips = np.minimum(rng.geometric(p, int(expected + 4 * math.sqrt(expected)) + 1), count + 1)
        chunks.append(position + np.cumsum(skips))
        position = int(chunks[-1][-1])
    places = np.concatenate(chunks)
    return places[: np.searchsorted(places, count)]


def random_edges(n: int, p: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """The edges of G(n, p), in time linear in their number."""
    require_room(n, p * n * (n - 1) / 2, copies=2)
    places = bernoulli_places(n * (n - 1) // 2, p, rng)
    firsts = np.arange(n + 1) * np.arange(-1, n) // 2
    heads = np.repeat(np.arange(n, dtype=np.int32), np.diff(np.searchsorted(places, firsts)))
    return (places - firsts[heads]).astype(np.int32), heads
