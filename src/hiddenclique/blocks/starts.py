"""The places that a search starts from, in rising order of cost."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np

from hiddenclique.blocks.arrays import strips
from hiddenclique.blocks.message_passing import Assumption, faintest, pass_messages
from hiddenclique.blocks.refiner import best_lines, climb
from hiddenclique.blocks.scores import SIGNS, Found, Scores, most_surprising
from hiddenclique.blocks.short_rows import ShortRows
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.sparse import from_edges
from hiddenclique.groups.seeds import seeds_of
from hiddenclique.groups.view import NullModel, View
from hiddenclique.native.pool import spread

Item = TypeVar("Item")

#: The runs that share their products. More would leave threads idle, and fewer would wait for memory.
BATCH = 32
#: The smallest size on the ladder. Smaller blocks are found by their extreme entries.
_SMALLEST = 5
#: The largest size on the ladder is one line in this many.
_LARGEST_ONE_IN = 3
#: The ratio of two neighbours on the ladder. A run finds blocks of about half to twice its size.
_RUNG = 2.5
#: Entries count as extreme up to the share at which two rows have this many in the same columns by chance.
_SHARED_BY_CHANCE = 0.25
#: However small the matrix is, no more than this share of its entries is extreme.
_MOST_EXTREME = 0.1
#: The cut between extreme entries and the others is taken from about this many cells.
_CUT_CELLS = 100_000
#: A block with a smaller mean has too few extreme entries to be found by them.
_EXTREME_MEAN = 1.5
#: The most samples that are tried as starts.
_MOST_SAMPLES = 2 * BATCH
#: A start from one sample takes its most extreme values: one in this many.
_EXTREME_ONE_IN = 20
#: The most times that the rows and then the columns are chosen anew, in a matrix with short rows.
_CONTRAST_ROUNDS = 3
#: The shares of the rows that stand out by their values that are tried as a block, the largest first.
_KEPT_SHARES = 0.7 ** np.arange(8)
#: The largest of those blocks is taken that has this share of the greatest surprise.
_NEARLY_AS_SURPRISING = 0.5


class _Start(NamedTuple):
    """A rough block. Its rows are left to the first step of the climb."""

    columns: Vertices
    height: int
    sign: int


def from_blocks(scores: Scores, blocks: list[Found]) -> list[Found]:
    """The blocks near some that were found in other scores."""
    starts = [_Start(block.columns, len(block.rows), block.sign) for block in blocks]
    return _from_starts(scores, starts, fixed_steps=1)


def from_samples(scores: Scores) -> list[Found]:
    """The blocks that single samples lead to. Message passing is drawn to the largest ones, and passes over these."""
    n = scores.shape[scores.samples]
    count = min(n, _MOST_SAMPLES)
    length = max(2, scores.shape[1 - scores.samples] // _EXTREME_ONE_IN)
    starts = []
    for line, sign in product(np.arange(count) * n // count, SIGNS):
        if scores.samples == 1:
            starts.append(_Start(np.array([line]), length, sign))
        else:
            extremes = np.argsort(-sign * scores.values[line])[:length]
            starts.append(_Start(extremes, 2, sign))
    return _from_starts(scores, starts, fixed_steps=1)


def from_short_rows(scores: Scores) -> list[Found]:
    """The blocks on the columns in which short rows most often have their extremes, for each width and sign."""
    if not scores.short_rows:
        return []
    widths = [scores.block_shape[1]] if scores.block_shape else range(2, scores.shape[1] // 2 + 1)
    return [
        by_contrasts(scores, scores.short_rows, scores.short_rows.commonest_extremes(width, sign), sign)
        for width, sign in product(widths, SIGNS)
    ]


def by_contrasts(scores: Scores, short_rows: ShortRows, columns: Vertices, sign: int) -> Found:
    """The block near some columns, with the rows that stand out there by their values, and not only by their ranks."""
    heights = np.arange(1, scores.shape[0] + 1)
    for _ in range(_CONTRAST_ROUNDS):
        current().check()
        contrasts = short_rows.contrasts(columns, sign)
        order = np.argsort(-contrasts, kind="stable")
        evidence = np.maximum(contrasts[order].cumsum(), 0) ** 2 / (2 * heights)
        height = scores.block_shape[0] if scores.block_shape else heights[(evidence - scores.prices[0][1:]).argmax()]
        rows = np.sort(order[:height])
        best_columns = np.sort(np.argsort(-sign * scores.values[rows].sum(axis=0), kind="stable")[: len(columns)])
        if np.array_equal(best_columns, columns):
            break
        columns = best_columns
    if scores.block_shape:
        return scores.judged(rows, columns)
    # In real data the contrasts fade out gradually, and the faintest rows cost more than their ranks can pay.
    blocks = [scores.judged(np.sort(order[: math.ceil(share * height)]), columns) for share in _KEPT_SHARES]
    best = most_surprising(blocks)
    return next((block for block in blocks if block.surprise > _NEARLY_AS_SURPRISING * best.surprise), best)


def may_be_too_small(scores: Scores) -> bool:
    """Whether a block of the given shape could have extreme entries, and yet be too faint for message passing."""
    cells = math.prod(scores.block_shape) if scores.block_shape else 1
    return _EXTREME_MEAN**2 * cells < math.sqrt(scores.values.size)


def from_extremes(scores: Scores) -> list[Found]:
    """Small, strong blocks. The extreme entries form a two-sided graph, whose seeds are found as for groups."""
    starts = [start for sign in SIGNS for start in _shared_extremes(scores, sign)]
    return _from_starts(scores, starts, fixed_steps=2)


def _shared_extremes(scores: Scores, sign: int) -> Iterator[_Start]:
    """The columns in which two rows are both extreme, for the most surprising pairs; and likewise for two columns."""
    graph = _graph_of_extremes(scores, sign)
    if graph is None:
        return
    height, width = scores.shape
    sides = (np.arange(graph.n) >= height).astype(np.int8)
    null_model = NullModel.fit(graph.degrees(), sides, np.zeros(graph.n, np.bool_))
    for pair in seeds_of(View.of(graph, null_model))[:BATCH]:
        common = np.intersect1d(graph.neighbours(pair[0]), graph.neighbours(pair[1]))
        if pair[0] < height:
            yield _Start(common[: width // 2] - height, min(height, len(common)), sign)
        else:
            yield _Start(pair - height, len(common), sign)


def _graph_of_extremes(scores: Scores, sign: int) -> Adjacency | None:
    """The graph with an edge for each extreme entry, if ties allow one. The columns are numbered after the rows."""
    values = scores.values
    height, width = scores.shape
    share = min(_MOST_EXTREME, math.sqrt(_SHARED_BY_CHANCE / min(height, width)))
    cut = np.quantile(sign * values[:: 1 + values.size // _CUT_CELLS], 1 - share)
    # Where many entries are equal, those at the cut are left out, or else there could be far too many.
    places = [np.flatnonzero(sign * values[strip] > cut) + strip.start * width for strip in strips(values.shape)]
    rows, columns = np.divmod(np.concatenate(places), width)
    if not 0 < len(rows) < 2 * share * values.size:
        return None
    return from_edges(height + width, rows, columns + height)


def from_ladder(scores: Scores) -> list[Found]:
    """The blocks that message passing leads to, when it assumes each shape of a ladder and each sign."""
    assumptions = [faintest(scores, height, width, sign) for height, width in _ladder(scores) for sign in SIGNS]
    return _in_batches(scores, assumptions, partial(_pass_and_climb, scores))


def _ladder(scores: Scores) -> list[tuple[int, int]]:
    """The shapes that message passing assumes."""
    if scores.block_shape:
        return [scores.block_shape]
    heights = _rungs(scores.shape[0])
    if scores.symmetric:
        return [(height, height) for height in heights]
    return list(product(heights, _rungs(scores.shape[1])))


def _rungs(n: int) -> list[int]:
    """The sizes that are assumed on a side of n lines, from the largest down."""
    most = max(1, n // _LARGEST_ONE_IN)
    count = 1 + max(0, round(math.log(most / _SMALLEST, _RUNG)))
    return [round(size) for size in np.geomspace(most, min(most, _SMALLEST), count)]


def _pass_and_climb(scores: Scores, assumptions: list[Assumption]) -> list[Found]:
    _, column_beliefs = pass_messages(scores, assumptions)
    return from_beliefs(scores, assumptions, column_beliefs)


def from_beliefs(scores: Scores, assumptions: list[Assumption], column_beliefs: Array) -> list[Found]:
    """The blocks that runs of message passing lead to. Each climb starts from its run's likeliest columns."""
    heights = np.array([assumption.height for assumption in assumptions])
    widths = np.array([assumption.width for assumption in assumptions])
    signs = np.sign([assumption.mean for assumption in assumptions])
    return climb(scores, best_lines(column_beliefs, widths), heights, signs)


def _from_starts(scores: Scores, starts: list[_Start], fixed_steps: int) -> list[Found]:
    def climb_batch(batch: list[_Start]) -> list[Found]:
        columns = np.zeros((len(batch), scores.shape[1]), np.bool_)
        for mask, start in zip(columns, batch, strict=True):
            mask[start.columns] = True
        heights = np.array([start.height for start in batch])
        signs = np.array([start.sign for start in batch])
        return climb(scores, columns, heights, signs, fixed_steps)

    return _in_batches(scores, starts, climb_batch)


def _in_batches(scores: Scores, items: list[Item], job: Callable[[list[Item]], list[Found]]) -> list[Found]:
    """What `job` finds for all the items, in batches that do not depend on the threads."""
    # Batches come in pairs, for the sake of two threads.
    count = min(len(items), 2 * math.ceil(len(items) / (2 * BATCH)))
    found: dict[int, list[Found]] = {}

    def run_batch(i: int) -> None:
        found[i] = job(items[i::count])

    spread(run_batch, count, float(len(items) * scores.values.size))
    return [block for i in range(count) for block in found[i]]
