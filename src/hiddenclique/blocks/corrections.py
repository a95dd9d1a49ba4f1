"""Two corrections to the most surprising block, which is not always the best description of what is there.

It may be the union of two blocks that overlap. Or it may be lowered on a few columns, where in truth the others are
raised.
"""

from itertools import product

import numpy as np

from hiddenclique.blocks.arrays import known, known_median, other_lines, ranked_as_a_whole, thinned
from hiddenclique.blocks.evenness import rows_differ_in_level
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.scores import Found, Scores, most_surprising
from hiddenclique.blocks.starts import from_ladder
from hiddenclique.core.arrays import Array, Vertices

#: A part of a block is a gap if it stands out by less than this share of what the block does.
_GAP = 0.3
#: A gap and the piece beside it need two lines each, so a block with fewer lines on a side has no gap.
_FEWEST_LINES = 4
#: Blocks of more cells are not searched for gaps, which would take too long.
_MOST_CELLS = 1 << 21
#: The most lines on a side of each part of the matrix that is compared with another.
_COMPARED = 150
#: Three quarters are alike if they differ by less than this share of what sets the fourth apart.
_ALIKE = 0.3
#: Where the values cannot tell, a block that is lowered on this share of the columns is called raised on the others.
_ABOUT_HALF = 0.4


def without_gaps(ranking: Ranking, scores: Scores, block: Found) -> Found:
    """One of the blocks that `block` is a union of, or else `block` itself.

    Two blocks that overlap are more surprising together than alone. Their union has gaps, where the rows of one meet
    the columns of the other. A gap is a lowered block within the block, so the same search finds it.
    """
    gaps = _gaps(ranking, scores, block)
    if not gaps:
        return block
    gap = most_surprising(gaps)
    rows = np.delete(block.rows, gap.rows)
    columns = np.delete(block.columns, gap.columns)
    if scores.symmetric:
        pieces = [scores.judged(rows, rows), scores.judged(columns, columns)]
    else:
        pieces = [scores.judged(rows, block.columns), scores.judged(block.rows, columns)]
    best = most_surprising(pieces)
    if best.significant and best.sign == block.sign:
        return without_gaps(ranking, scores, best)
    return block


def _gaps(ranking: Ranking, scores: Scores, block: Found) -> list[Found]:
    """The parts of a block that hardly stand out, beside the rest of it. Their lines are numbered within the block."""
    height, width = len(block.rows), len(block.columns)
    if min(height, width) < _FEWEST_LINES or height * width > _MOST_CELLS:
        return []
    leads = _leads(ranking, scores, block)
    seen = ~np.isnan(leads)
    if not seen.any():
        return []
    centred = ranked_as_a_whole(leads) if scores.symmetric else leads - np.nanmean(leads)
    within = Scores(np.where(seen, centred, 0).astype(np.float32), None if seen.all() else seen, ranked=False)

    total = np.nansum(leads)
    count = np.count_nonzero(seen)
    gaps = []
    for part in from_ladder(within):
        if part.significant and part.sign < 0:
            cells = known(leads[np.ix_(part.rows, part.columns)])
            mean_of_rest = (total - cells.sum()) / max(1, count - len(cells))
            if cells.mean() < _GAP * mean_of_rest:
                gaps.append(part)
    return gaps


def _leads(ranking: Ranking, scores: Scores, block: Found) -> Array:
    """How far each cell of a block stands out from the rest of its rows. It is NaN where a cell is missing."""
    rows, columns = block.rows, block.columns
    values = ranking.observed_values(rows, columns)
    if scores.symmetric:
        # The values of a symmetric matrix share one unit, and they show a gap more plainly than their ranks do.
        others = thinned(other_lines(columns, scores.shape[1]), _COMPARED)
        beside = ranking.observed_values(rows[:_COMPARED], others)
        return block.sign * (values - known_median(beside))
    inside = np.where(np.isnan(values), np.nan, block.sign * scores.values[np.ix_(rows, columns)])
    # Ranks lower the rest of a row as far as they raise the block.
    return np.asarray(inside + np.nanmean(inside) * len(columns) / (scores.shape[1] - len(columns)))


def as_the_values_show(ranking: Ranking, block: Found) -> Found:
    """The block, or its complement on a side if the values show that to be what stands out.

    Ranks cannot tell a block that is raised on most columns from one that is lowered on the others. A block cuts the
    matrix into four quarters, and if the rows are alike in level, the true one differs from the other three.
    """
    height, width = ranking.matrix.shape
    if len(block.rows) == height or len(block.columns) == width:
        return block
    row_halves = [block.rows, other_lines(block.rows, height)]
    column_halves = [block.columns, other_lines(block.columns, width)]

    means = _means_of_quarters(ranking, row_halves, column_halves)
    if means is None:
        about_half = len(block.columns) >= _ABOUT_HALF * width
        if block.sign < 0 and about_half and not ranking.symmetric:
            return Found(block.rows, column_halves[1], 1, block.surprise)
        return block

    contrast = abs(means[0, 0] - means[0, 1] - means[1, 0] + means[1, 1])
    for i, j in product((0, 1), repeat=2):
        if ranking.symmetric and i != j:
            continue
        other_three = np.delete(means, 2 * i + j)
        if np.ptp(other_three) < _ALIKE * contrast:
            sign = block.sign if i == j else -block.sign
            return Found(row_halves[i], column_halves[j], sign, block.surprise)
    return block


def _means_of_quarters(ranking: Ranking, row_halves: list[Vertices], column_halves: list[Vertices]) -> Array | None:
    """The mean score where each half of the rows meets each half of the columns, with the values ranked as a whole.

    It is None if the means say nothing, because a quarter has no values or the rows differ in level.
    """
    top = thinned(row_halves[0], _COMPARED)
    bottom = thinned(row_halves[1], _COMPARED)
    left = thinned(column_halves[0], _COMPARED)
    right = thinned(column_halves[1], _COMPARED)
    values = ranked_as_a_whole(ranking.observed_values(np.append(top, bottom), np.append(left, right)))
    quarters = [np.hsplit(half, [len(left)]) for half in np.vsplit(values, [len(top)])]
    if any(np.isnan(quarter).all() for half in quarters for quarter in half):
        return None
    most_rows = np.argmax([len(half) for half in row_halves])
    most_columns = np.argmax([len(half) for half in column_halves])
    if rows_differ_in_level(quarters[most_rows][most_columns]):
        return None
    return np.array([[np.nanmean(quarter) for quarter in half] for half in quarters])
