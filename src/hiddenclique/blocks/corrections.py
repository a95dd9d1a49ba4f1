"""Two corrections to the most surprising block, which is not always the best description of what is there.

It may be the union of two blocks that overlap. Or it may be lowered on a few columns, where in truth the others are
raised.
"""

from itertools import product

import numpy as np

from hiddenclique.blocks.evenness import standard_means, uneven
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.scores import Found, Scores
from hiddenclique.blocks.starts import from_ladder
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.theory.ranks import normal_scores

#: A part of a block is a gap if it stands out by less than this share of what the block does.
_GAP = 0.3
#: Blocks of more cells are searched for gaps on a sample of their rows.
_MOST_CELLS = 1 << 21
#: The lines of each of the four quarters that are compared.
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
    rows, columns = block.rows, block.columns
    if min(len(rows), len(columns)) < 4 or len(rows) * len(columns) > _MOST_CELLS:
        return block
    leads = _leads(ranking, scores, block)
    seen = leads == leads
    if not seen.any():
        return block
    inner = normal_scores(leads.ravel()).reshape(leads.shape) if scores.symmetric else leads - np.nanmean(leads)
    parts = from_ladder(Scores(np.where(seen, inner, 0).astype(np.float32), None if seen.all() else seen, ranked=False))
    gaps = _gaps(leads, [part for part in parts if part.significant and part.sign < 0])
    if not gaps:
        return block
    gap = max(gaps, key=lambda found: found.surprise)
    fewer = np.delete(rows, gap.rows), np.delete(columns, gap.columns)
    pieces = [(own, own) for own in fewer] if scores.symmetric else [(fewer[0], columns), (rows, fewer[1])]
    judged = [scores.judged(*piece) for piece in pieces]
    best = max(judged, key=lambda found: found.surprise)
    return without_gaps(ranking, scores, best) if best.significant and best.sign == block.sign else block


def _leads(ranking: Ranking, scores: Scores, block: Found) -> Array:
    """How far each cell of a block stands out from the rest of its rows. It is NaN where a cell is missing."""
    rows, columns = block.rows, block.columns
    inside = block.sign * ranking.observed_values(rows, columns)
    if scores.symmetric:
        # The values of a symmetric matrix share one unit, and they show a gap more plainly than their ranks do.
        others = np.delete(np.arange(scores.shape[1]), columns)
        beside = block.sign * ranking.observed_values(rows[:_COMPARED], others[:: 1 + len(others) // _COMPARED])
        return np.asarray(inside - (np.median(known) if len(known := beside[beside == beside]) else 0))
    inside = np.where(inside == inside, block.sign * scores.values[np.ix_(rows, columns)], np.nan)
    # Ranks lower the rest of a row as far as they raise the block.
    return np.asarray(inside + np.nanmean(inside) * len(columns) / (scores.shape[1] - len(columns)))


def _gaps(leads: Array, parts: list[Found]) -> list[Found]:
    """The parts of a block that hardly stand out, beside the rest of it."""
    total, count, gaps = np.nansum(leads), np.count_nonzero(leads == leads), []
    for part in parts:
        own = (own := leads[np.ix_(part.rows, part.columns)])[own == own]
        gaps += [part] * bool(own.mean() < _GAP * (total - own.sum()) / max(1, count - len(own)))
    return gaps


def as_the_values_show(ranking: Ranking, block: Found) -> Found:
    """The block, or its complement on a side if the values show that to be what stands out.

    Ranks cannot tell a block that is raised on most columns from one that is lowered on the others. A block cuts the
    matrix into four quarters, and if the rows are alike in level, the true one differs from the other three.
    """
    rows, columns = (_halves(own, n) for own, n in zip(block[:2], ranking.matrix.shape, strict=True))
    if not (len(rows[1]) and len(columns[1])):
        return block
    (top, bottom), (left, right) = ([own[:: 1 + len(own) // _COMPARED] for own in side] for side in (rows, columns))
    values = ranking.observed_values(np.append(top, bottom), np.append(left, right))
    values = normal_scores(values.ravel()).reshape(values.shape)
    quarters = [np.hsplit(half, [len(left)]) for half in np.vsplit(values, [len(top)])]
    larger = quarters[len(rows[1]) > len(rows[0])][len(columns[1]) > len(columns[0])]
    if any(np.isnan(own).all() for half in quarters for own in half) or uneven(standard_means(larger)):
        about_half = len(columns[0]) >= _ABOUT_HALF * ranking.matrix.shape[1] and not ranking.symmetric
        return Found(rows[0], columns[1], 1, block.surprise) if block.sign < 0 and about_half else block
    means: Array = np.array([[np.nanmean(own) for own in half] for half in quarters])
    contrast = abs(means[0, 0] - means[0, 1] - means[1, 0] + means[1, 1])
    for i, j in product((0, 1), repeat=2):
        if np.ptp(np.delete(means, 2 * i + j)) < _ALIKE * contrast and (i == j or not ranking.symmetric):
            return Found(rows[i], columns[j], block.sign * (-1) ** (i + j), block.surprise)
    return block


def _halves(lines: Vertices, n: int) -> tuple[Vertices, Vertices]:
    return lines, np.delete(np.arange(n), lines)
