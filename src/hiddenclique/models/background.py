"""G(n, p), written straight into bits or into sparse rows."""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Bits
from hiddenclique.graph import tiles_kernel
from hiddenclique.graph.adjacency import empty_bits
from hiddenclique.graph.sparse import require_room
from hiddenclique.native.bits import fill_complete
from hiddenclique.native.pool import spread_range

#: The work of writing one word of a random bit matrix, and of each random word that is drawn for it.
_WORK_PER_WORD = 2
_WORK_PER_DRAW = 0.5


def draw_key(rng: np.random.Generator) -> Array:
    """The key that defines every tile of a dense random graph."""
    return rng.bit_generator.random_raw(4).view(np.int64)


def random_bits(n: int, p: float, rng: np.random.Generator) -> Bits:
    """The bit matrix of G(n, p), for 0 < p ≤ 1."""
    bits = empty_bits(n)
    if p == 1:
        fill_complete(bits)
        return bits
    key = draw_key(rng)
    digits = tiles_kernel.binary_digits(p)

    def draw(start: int, stop: int) -> None:
        tiles_kernel.draw_rows(key, digits, n, np.arange(start, stop), bits[start:stop])

    work = bits.size * (_WORK_PER_WORD + _WORK_PER_DRAW * tiles_kernel.draws(digits))
    spread_range(draw, n, work, step=64)
    return bits


def bernoulli_places(count: int, p: float, rng: np.random.Generator) -> Array:
    """Each of `range(count)` with probability p, by geometric skips: in time linear in how many there are."""
    chunks = [np.empty(0, np.int64)]
    position = -1
    while position < count - 1:
        expected = p * (count - position)
        # Four standard deviations more than expected nearly always reach the end in one turn.
        enough = int(expected + 4 * math.sqrt(expected)) + 1
        # For a tiny p, skips that were not capped would overflow their sum.
        skips = np.minimum(rng.geometric(p, enough), count + 1)
        chunks.append(position + np.cumsum(skips))
        position = int(chunks[-1][-1])
    places = np.concatenate(chunks)
    return places[: np.searchsorted(places, count)]


def bernoulli_pairs(rows: range, columns: range, p: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each pair of a row and a column with probability p, in time linear in how many there are."""
    u, v = np.divmod(bernoulli_places(len(rows) * len(columns), p, rng), len(columns))
    return u + rows.start, v + columns.start


def random_edges(n: int, p: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """The edges of G(n, p), in time linear in their number."""
    require_room(n, p * n * (n - 1) / 2, copies=2)
    places = bernoulli_places(n * (n - 1) // 2, p, rng)
    # The pairs u < v are numbered by v and then by u, so those of v start at v(v - 1)/2.
    firsts = np.arange(n + 1) * np.arange(-1, n) // 2
    heads = np.repeat(np.arange(n, dtype=np.int32), np.diff(np.searchsorted(places, firsts)))
    tails = (places - firsts[heads]).astype(np.int32)
    return tails, heads
