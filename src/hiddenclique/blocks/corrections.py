"""Two corrections to the most surprising block, which is not always the best description of what is there.

It may be the union of two blocks that overlap. Or it may be lowered on a few columns, where in truth the others are
raised.
"""

import numpy as np

from hiddenclique.blocks.arrays import known, known_median, other_lines, ranked_as_a_whole, thinned
from hiddenclique.blocks.evenness import column_levels, uneven
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.scores import Found, Scores, most_surprising
from hiddenclique.blocks.starts import from_ladder
from hiddenclique.core.arrays import Array

#: A part of a block is a gap if it stands out by less than this share of what the block does.
_GAP = 0.3
#: A gap and the piece beside it need two lines each, so a block with fewer lines on a side has no gap.
_FEWEST_LINES = 4
#: Blocks of more cells are not searched for gaps, which would take too long.
_MOST_CELLS = 1 << 21
#: The most lines on a side of each part of the matrix that is compared with another.
_COMPARED = 150
#: Two quarters are alike if they differ by less than this share of what sets the other two apart.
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


def as_the_values_show(ranking: Ranking, scores: Scores, block: Found) -> Found:
    """The block, or its rows on the other columns if the values show those to be what stands out.

    Ranks cannot tell a block that is raised on most columns from one that is lowered on the others. But if the rows are
    alike in level, its rows differ from the other rows only on its true columns.
    """
    height, width = scores.shape
    if len(block.rows) == height or len(block.columns) == width:
        return block
    other_columns = other_lines(block.columns, width)
    other_rows = thinned(other_lines(block.rows, height), _COMPARED)
    rows = np.append(other_rows, thinned(block.rows, _COMPARED))

    differences = []
    rows_differ = True
    for columns in block.columns, other_columns:
        values = ranked_as_a_whole(ranking.observed_values(rows, thinned(columns, _COMPARED)))
        others, own = np.vsplit(values, [len(other_rows)])
        differences.append(abs(known_median(own) - known_median(others)))
        rows_differ &= uneven(column_levels(others.T))

    if rows_differ:
        turned = block.sign < 0 and len(block.columns) >= _ABOUT_HALF * width and not scores.symmetric
    else:
        turned = differences[0] < _ALIKE * differences[1]
    if not turned:
        return block
    return scores.judged(other_columns if scores.symmetric else block.rows, other_columns)
