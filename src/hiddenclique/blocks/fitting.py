"""The model that takes the differences between columns out of a matrix, so that the cells of a row can be ranked.

A cell is what its row and its column lead one to expect, plus noise. The two combine in one of these ways.

    sums:      x = aᵢ + cⱼ + sᵢ tⱼ (d + e),    where x may be the logarithm of the value
    products:  x has the mean aᵢ cⱼ, and cells of like mean have a like distribution, as counts and 0/1 values do

The offset d lets noise be skewed or all positive, so that its centre moves with its scale.

A fit holds only the columns' cⱼ and tⱼ, which come from a sample of the rows. Each row's own level is fitted when its
residuals are asked for. Rows are weighted by their precision, so those of a block, which are wide, count for little.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from hiddenclique.blocks.arrays import known, row_means, varying_rows
from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.theory.ranks import normal_scores

#: From some rows and a stream that breaks ties, to residuals that are alike within each row if it holds no block.
Fit: TypeAlias = Callable[[Array, np.random.Generator], Array]

#: The rounds in which rows and columns are fitted in turn.
_ROUNDS = 8
#: The rounds that fit a row once the columns are known.
_ROW_ROUNDS = 5
#: A residual counts as no more than this many mean deviations, so that outliers and blocks move a line little.
_CLIP = 2.0
#: No line weighs more than the one in this place by precision. A line that outweighed the rest would fit itself.
_HEAVIEST = 2
#: The greatest offset, in mean deviations. Where the scales hardly differ, any offset would fit.
_MOST_OFFSET = 2.0
#: Sums keep the most of the height of a block, so another form must leave this many times less misfit.
_HANDICAP = 2.0
#: The lowest value is a floor, such as a count of 0 or a limit of detection, if over this share of the cells have it.
_FLOOR = 0.01
#: The cells of like mean among which a count is ranked.
_PEERS = 256


def unfitted(values: Array, rng: np.random.Generator) -> Array:
    """The fit that leaves the values as they are."""
    return values


def best_fit(sample: Array, misfit: Callable[[Fit], float]) -> Fit:
    """The fit with the least misfit, of each form that some rows allow."""
    distinct, repeats = np.unique(known(sample), return_counts=True)
    if len(distinct) < 2:
        return unfitted
    lowest = float(distinct[0])
    gaps = np.diff(distinct)
    step = float(gaps.min())

    if repeats[0] > max(1, _FLOOR * repeats.sum()):
        # Sums would put the cells on a floor in an order of their own making.
        return min([_fit_products(sample, lowest, float(gaps[0])), unfitted], key=misfit)

    sums = [_fit_sums(sample, partial(_unrounded, step))]
    others: list[Fit] = [unfitted]
    if lowest > 0:
        sums.append(_fit_sums(sample, lambda values, _: np.log(np.maximum(values, lowest))))
    if lowest >= 0:
        others.append(_fit_products(sample, 0.0, step))
    misfits = {fit: misfit(fit) for fit in sums} | {fit: _HANDICAP * misfit(fit) for fit in others}
    return min(misfits, key=misfits.__getitem__)


def _unrounded(step: float, values: Array, rng: np.random.Generator) -> Array:
    """Values spread at random over the step that they were rounded to. Otherwise the fit would order equal ones."""
    return np.asarray(values + step * (rng.random(values.shape) - 0.5))


class _FittedSide:
    """The levels and the scales of the lines of one side, as far as they have been fitted."""

    def __init__(self, count: int) -> None:
        self.levels = np.zeros(count)
        self.scales = np.zeros(count)

    def residuals(self, values: Array, across: "_FittedSide", offset: float) -> Array:
        """What is left of `values`, which has these lines as its rows, in units of the scales of its columns."""
        left = (values - across.levels - self.levels[:, None]) / across.usable_scales()
        return np.asarray(left - offset * self.scales[:, None])

    def improve(self, values: Array, across: "_FittedSide", offset: float) -> None:
        """Take a step towards Huber's estimates, given the lines of the other side."""
        current().check()
        scales = across.usable_scales()
        residuals = self.residuals(values, across, offset)
        limits = np.where(self.scales > 0, _CLIP * self.scales, np.inf)[:, None]
        steps = row_means(np.clip(residuals, -limits, limits) * scales, across.weights())
        self.levels += steps
        self.scales = row_means(np.minimum(abs(residuals - steps[:, None] / scales), 2 * limits))

    def weights(self) -> Array:
        """The precision of each line, as a share of the greatest that counts."""
        scales = self.usable_scales()
        least = np.sort(scales)[:_HEAVIEST][-1]
        return np.asarray((least / np.maximum(scales, least)) ** 2)

    def usual_scale(self) -> float:
        """The mean scale, by those weights."""
        return float(np.average(self.usable_scales(), weights=self.weights()))

    def usable_scales(self) -> Array:
        """The scales, with the largest for a line that has none, because it is empty or has not been fitted yet."""
        return np.where(self.scales > 0, self.scales, self.scales.max() or 1.0)


def _improved_offset(values: Array, rows: _FittedSide, columns: _FittedSide, offset: float) -> float:
    """The offset after a step of least squares. The levels give way, so that typical cells keep their fit."""
    row_scales = rows.usable_scales()
    column_scales = columns.usable_scales()
    errors = np.clip(rows.residuals(values, columns, offset) / row_scales[:, None], -_CLIP, _CLIP)
    # This is the part of sᵢ tⱼ that no levels can stand in for, in units of sᵢ tⱼ.
    by_row = 1 - rows.usual_scale() / row_scales
    by_column = 1 - columns.usual_scale() / column_scales
    wanted = by_row @ np.nan_to_num(errors) @ by_column / (1 + (by_row @ by_row) * (by_column @ by_column))
    step = float(np.clip(offset + wanted, -_MOST_OFFSET, _MOST_OFFSET)) - offset
    rows.levels -= step * (row_scales - rows.usual_scale()) * columns.usual_scale()
    columns.levels -= step * column_scales * rows.usual_scale()
    return offset + step


def _fit_sums(sample: Array, transform: Fit) -> Fit:
    """The fit in which levels add up and scales multiply, after the values are transformed."""
    sample = transform(varying_rows(sample), current().rng("ties"))
    rows = _FittedSide(sample.shape[0])
    columns = _FittedSide(sample.shape[1])
    offset = 0.0
    for _ in range(_ROUNDS):
        rows.improve(sample, columns, offset)
        columns.improve(sample.T, rows, offset)
        offset = _improved_offset(sample, rows, columns, offset)

    def residuals(values: Array, rng: np.random.Generator) -> Array:
        values = transform(varying_rows(values), rng)
        rows = _FittedSide(len(values))
        for _ in range(_ROW_ROUNDS):
            rows.improve(values, columns, offset)
        return rows.residuals(values, columns, offset)

    return residuals


def _fit_products(sample: Array, floor: float, step: float) -> Fit:
    """The fit in which levels multiply, for values that rise from a floor by a step, as counts do from 0 by 1."""
    # A finer step is lost to rounding, and would make the counts overflow.
    step = max(step, np.finfo(float).eps * (np.nanmax(sample) - floor))

    def as_counts(values: Array) -> Array:
        return varying_rows(np.maximum(values - floor, 0) / step)

    counts = as_counts(sample)
    depths = np.ones(counts.shape[1])
    weights = np.ones(len(counts))
    for _ in range(_ROUNDS):
        current().check()
        depths = depths * _ratios(counts.T, _expected(counts, depths).T, weights)
        means = _expected(counts, depths)
        # A row's variance is taken to be a multiple of its mean, and no less than that of Poisson counts.
        weights = 1 / np.maximum(row_means((counts - means) ** 2 / (means + 1)), 1)

    def residuals(values: Array, rng: np.random.Generator) -> Array:
        counts = as_counts(values)
        means = _expected(counts, depths)
        spread_out = _unrounded(1, counts, rng)
        deviations = (spread_out - means) / np.sqrt(means + 1)
        # The cells on the floor are equal, and lower than any other, whatever their means are.
        below_all = np.nanmin(deviations, initial=0) - 1
        return _among_peers(np.where(counts == 0, below_all + spread_out, deviations), means)

    return residuals


def _expected(counts: Array, depths: Array) -> Array:
    """The mean of each cell that is not missing, if its row's total is shared out by the depths of the columns."""
    shares = np.where(np.isnan(counts), np.nan, depths)
    return np.asarray(_ratios(counts, shares)[:, None] * shares)


def _ratios(counts: Array, means: Array, weights: Array | None = None) -> Array:
    """Each row's total over the total that was expected, or 0 if none was."""
    expected = row_means(means, weights)
    return np.asarray(row_means(counts, weights) / np.where(expected > 0, expected, 1))


def _among_peers(residuals: Array, means: Array) -> Array:
    """The normal score of each residual among those of like mean."""
    cells = np.flatnonzero(~np.isnan(residuals))
    cells = cells[np.argsort(means.flat[cells], kind="stable")]
    runs = np.full((1 + len(cells) // _PEERS, _PEERS), np.nan)
    runs.flat[: len(cells)] = residuals.flat[cells]
    scores = np.full(residuals.shape, np.nan)
    scores.flat[cells] = normal_scores(runs).flat[: len(cells)]
    return scores
