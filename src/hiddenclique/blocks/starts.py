"""The places that a search starts from, in rising order of cost."""

import math
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from hiddenclique.blocks.message_passing import faintest, pass_messages
from hiddenclique.blocks.refiner import best_lines, climb
from hiddenclique.blocks.scores import Found, Scores, strips
from hiddenclique.core.arrays import Array
from hiddenclique.graph.sparse import from_edges
from hiddenclique.groups.seeds import seeds_of
from hiddenclique.groups.view import NullModel, View
from hiddenclique.native.pool import spread

#: The runs that share their products. More would leave threads idle, and fewer would wait for memory.
BATCH = 32
#: The smallest size on the ladder, and the ratio of two neighbours. A run finds blocks of about half to twice its size.
_SMALLEST, _RUNG = 5, 2.5
#: Entries are extreme if two rows share this many of them by chance, but no more than this share of them is.
_SHARED_BY_CHANCE, _MOST_EXTREME = 0.25, 0.1
#: A block with a smaller mean has too few extreme entries to be found by them.
_EXTREME = 1.5
#: A start from one sample takes its most extreme values: one in this many.
_ONE_IN = 20


def in_batches(scores: Scores, count: int, job: Callable[[slice], list[Found]]) -> list[Found]:
    """What `job` finds for `count` runs, in batches that do not depend on the threads."""
    pieces = 1 if count == 1 else 2 * math.ceil(count / (2 * BATCH))
    found: dict[int, list[Found]] = {}
    spread(lambda i: found.update({i: job(slice(i, count, pieces))}), pieces, float(count * scores.values.size))
    return [block for i in range(pieces) for block in found[i]]


def _sizes(most: int) -> list[int]:
    """A ladder of sizes from `most` down."""
    rungs = 1 + max(0, round(math.log(most / _SMALLEST, _RUNG)))
    return [round(size) for size in np.geomspace(most, min(most, _SMALLEST), rungs)]


def from_ladder(scores: Scores) -> list[Found]:
    """The blocks that message passing leads to, when it assumes each shape of a ladder and each sign."""
    heights, widths = (_sizes(max(1, n // 3)) for n in scores.shape)
    shapes = zip(heights, widths, strict=True) if scores.symmetric else product(heights, widths)
    runs = [
        faintest(scores, *shape, sign)
        for shape in ([scores.block_shape] if scores.block_shape else shapes)
        for sign in (1, -1)
    ]

    def job(own: slice) -> list[Found]:
        heights, widths, means = map(np.array, zip(*runs[own], strict=True))
        return climb(scores, best_lines(pass_messages(scores, runs[own])[1], widths), heights, np.sign(means))

    return in_batches(scores, len(runs), job)


def from_blocks(scores: Scores, blocks: list[Found]) -> list[Found]:
    """The blocks near some that were found in other scores."""
    starts = [(block.columns, len(block.rows), block.sign) for block in blocks]
    return _from_columns(scores, starts, fixed_steps=1)


def _from_columns(scores: Scores, starts: list[tuple[Array, int, int]], fixed_steps: int) -> list[Found]:
    def job(own: slice) -> list[Found]:
        lists, heights, signs = zip(*starts[own], strict=True)
        columns = np.zeros((len(lists), scores.shape[1]), np.bool_)
        for mask, members in zip(columns, lists, strict=True):
            mask[members] = True
        return climb(scores, columns, np.array(heights), np.array(signs), fixed_steps)

    return in_batches(scores, len(starts), job) if starts else []


def from_samples(scores: Scores) -> list[Found]:
    """The blocks that single samples lead to. Message passing is drawn to the largest ones, and passes over these."""
    n, length = scores.shape[scores.samples], max(2, scores.shape[1 - scores.samples] // _ONE_IN)
    lines = product(np.arange(min(n, 2 * BATCH)) * n // min(n, 2 * BATCH), (1, -1))
    if scores.samples:
        starts = [(np.array([line]), length, sign) for line, sign in lines]
    else:
        starts = [(np.argsort(-sign * scores.values[line])[:length], 2, sign) for line, sign in lines]
    return _from_columns(scores, starts, fixed_steps=1)


def may_be_too_small(scores: Scores) -> bool:
    """Whether a block of the given shape could have extreme entries, and yet be too faint for message passing."""
    return _EXTREME**2 * math.prod(scores.block_shape or (1,)) < math.sqrt(scores.values.size)


def from_extremes(scores: Scores) -> list[Found]:
    """Small, strong blocks. The extreme entries form a two-sided graph, whose seeds are found as for groups."""
    return _from_columns(scores, [start for sign in (1, -1) for start in _seeds(scores, sign)], fixed_steps=2)


def _seeds(scores: Scores, sign: int) -> Iterator[tuple[Array, int, int]]:
    """The columns in which two rows are both extreme, for the most surprising pairs; and likewise for two columns."""
    (r, c), values = scores.shape, scores.values
    share = min(_MOST_EXTREME, math.sqrt(_SHARED_BY_CHANCE / min(r, c)))
    cut = np.quantile(sign * values[:: 1 + values.size // 100_000], 1 - share)
    # Where many entries are equal, those at the cut are left out, or else there could be far too many.
    places = [np.flatnonzero(sign * values[own] > cut) + own.start * c for own in strips(values.shape)]
    rows, columns = np.divmod(np.concatenate(places), c)
    if not 0 < len(rows) < 2 * share * values.size:
        return
    graph, sides = from_edges(r + c, rows, columns + r), (np.arange(r + c) >= r).astype(np.int8)
    for pair in seeds_of(View.of(graph, NullModel.fit(graph.degrees(), sides, np.zeros(r + c, np.bool_))))[:BATCH]:
        common = np.intersect1d(graph.neighbours(pair[0]), graph.neighbours(pair[1]))
        if pair[0] < r:
            yield common[: c // 2] - r, min(r, len(common)), sign
        else:
            yield pair - r, len(common), sign
