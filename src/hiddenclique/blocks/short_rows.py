"""Rows of few cells, whose ranks say too little: one row in twenty has its three highest values in three given samples.

The values say more. The *contrast* of a row is Student's t between some columns and the others, with a variance that is
partly borrowed from rows of like level, as in Smyth's limma. Contrasts choose the rows of a block, but no p-value
trusts them. Instead, rows are put in order by the contrast between their own highest cells and the rest. Shuffling a
row does not change that order, so the p-value may charge less for rows that come early, whatever their true scales.
"""

import math

import numpy as np

from hiddenclique.blocks.arrays import row_deviations, varying_rows
from hiddenclique.core.arrays import Array, Vertices

#: The rows of like level that lend each other their variance.
_LIKE_ROWS = 200
#: The distance between the quartiles of a standard normal variable.
_NORMAL_QUARTILES = 1.349
#: The borrowed variance counts as at most this many cells.
_MOST_BORROWED = 100
#: The rows, from the start of the order, that vote for a set of columns.
_VOTERS = 1000


class ShortRows:
    """The residuals of a matrix with short rows, and the level of each row."""

    def __init__(self, residuals: Array, levels: Array) -> None:
        deviations = row_deviations(residuals.astype(np.float64))
        self._seen = ~np.isnan(deviations)
        # Rounding must not make a constant row seem to vary.
        self._values = np.nan_to_num(varying_rows(deviations))
        # No unit of the values may make their squares overflow or vanish.
        self._values /= abs(self._values).max() or 1.0
        self._counts = self._seen.sum(axis=1)
        self._squares = (self._values**2).sum(axis=1)
        by_level = np.argsort(levels, kind="stable")
        by_level = by_level[self._squares[by_level] > 0]
        self._like_rows = np.array_split(by_level, max(1, len(by_level) // _LIKE_ROWS))
        #: For each sign, each row's columns from the most extreme on. Missing cells come last.
        self._extremes = {sign: np.argsort(-sign * deviations, axis=1, kind="stable") for sign in (1, -1)}
        self._known_places: dict[tuple[int, int], Array] = {}

    def contrasts(self, columns: Vertices, sign: int) -> Array:
        """How far each row stands out in some columns, as a normal score."""
        from scipy.special import ndtri, stdtr

        sums = sign * self._values[:, columns].sum(axis=1)
        contrasts, freedom = self._moderated(sums, self._seen[:, columns].sum(axis=1))
        tails = np.maximum(stdtr(freedom, -abs(contrasts)), np.finfo(float).tiny)
        return np.asarray(-np.sign(contrasts) * ndtri(tails))

    def price(self, rows: Vertices, width: int, sign: int) -> float:
        """What a p-value pays for the choice of these rows, once their number is paid for.

        They are named by a cut in the order, by how many lie before it, and by a choice on each side of it.
        """
        varying = np.count_nonzero(self._squares)
        # Constant rows come last, and are no evidence.
        cuts = np.sort(self._places(width, sign)[rows[self._squares[rows] > 0]])
        before = 1 + np.arange(len(cuts))
        choices = _log_choose(cuts, before) + _log_choose(varying - cuts, len(cuts) - before)
        return float(choices.min(initial=np.inf)) + math.log((1 + varying) * (1 + len(rows)))

    def commonest_extremes(self, width: int, sign: int) -> Vertices:
        """The set of so many columns in which the early rows most often have their most extreme cells."""
        places = self._places(width, sign)
        voters = np.flatnonzero(places <= _VOTERS)
        choices = self._extremes[sign][voters, :width]
        _, first, votes = np.unique((2**choices).sum(axis=1), return_index=True, return_inverse=True)
        winner = np.bincount(votes, 1 / np.sqrt(places[voters])).argmax()
        return np.sort(choices[first[winner]])

    def _places(self, width: int, sign: int) -> Array:
        """Each row's place, from 1, by the contrast of its own `width` most extreme cells."""
        if (width, sign) not in self._known_places:
            sums = sign * np.take_along_axis(self._values, self._extremes[sign][:, :width], axis=1).sum(axis=1)
            contrasts, _ = self._moderated(sums, np.minimum(self._counts, width))
            order = np.argsort(np.where(self._squares > 0, -contrasts, np.inf), kind="stable")
            places = np.empty(len(order), np.int32)
            places[order] = 1 + np.arange(len(order))
            self._known_places[width, sign] = places
        return self._known_places[width, sign]

    def _moderated(self, sums: Array, inside: Array) -> tuple[Array, Array]:
        """Each row's t and its degrees of freedom, for `inside` cells that have these sums."""
        sum_variances = inside * (self._counts - inside) / np.maximum(self._counts, 1)
        differences = sums / np.sqrt(np.where(sum_variances > 0, sum_variances, np.inf))
        # What is left within the two groups of cells does not grow with a block, even if that takes half of them.
        squares = np.maximum(self._squares - differences**2, np.finfo(np.float32).eps * self._squares)
        freedom = np.maximum(self._counts - 2, 1)
        usual, borrowed = self._usual_variances(squares / freedom, float(np.median(freedom)))
        variances = (squares + borrowed * usual) / (freedom + borrowed)
        return differences / np.sqrt(variances), freedom + borrowed

    def _usual_variances(self, variances: Array, freedom: float) -> tuple[Array, float]:
        """The variance of the rows like each row, and the degrees of freedom that it is worth."""
        from scipy.special import chdtri

        usual = np.ones(len(variances))
        varying = np.concatenate(self._like_rows)
        if not len(varying):
            return usual, _MOST_BORROWED
        high, middle, low = chdtri(freedom, [0.25, 0.5, 0.75]) / freedom
        for rows in self._like_rows:
            usual[rows] = np.median(variances[rows]) / middle
        # The more the variances spread beyond what χ² gives, the less alike the true scales are.
        spread = np.ptp(np.quantile(np.log(variances[varying] / usual[varying]), [0.25, 0.75]))
        excess = (spread**2 - np.log(high / low) ** 2) / _NORMAL_QUARTILES**2
        return usual, float(2 / max(excess, 2 / _MOST_BORROWED))


def _log_choose(n: Array, k: Array) -> Array:
    from scipy.special import gammaln

    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
