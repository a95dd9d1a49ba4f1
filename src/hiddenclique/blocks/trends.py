"""What a fit leaves behind: a trend along each column, with the level or the scale of the rows.

No fit is exact, and its error in a cell depends on what kind of row and column meet there. So rows of like level and
scale share a pattern over the columns, which would pass for a block. But a block shows in only one group of columns,
and a misfit in most of them. The functions here change the scores in place.
"""

import numpy as np

from hiddenclique.blocks.arrays import strips
from hiddenclique.blocks.evenness import uneven
from hiddenclique.core.arrays import Array
from hiddenclique.theory.ranks import normal_scores

#: A trend is a polynomial of this degree in the normal score of a row's level or scale.
_DEGREE = 3
#: Where cells are missing, changing the columns moves the rows. This many rounds of both settle that.
_MOST_ROUNDS = 30
#: A trend is gone when it is under this share of what noise gives.
_GONE = 0.1
#: This is added to the normal equations, so that a column with hardly any cells has a solution.
_RIDGE = 1e-4


def trend_shapes(has_cells: Array, traits: list[Array]) -> Array:
    """Orthonormal columns: a constant, and polynomials in each trait of the rows. They are 0 for an empty row."""
    shapes = [np.ones(len(has_cells))]
    for trait in traits:
        scores = np.nan_to_num(normal_scores(np.where(has_cells, trait, np.nan)))
        shapes += [scores**power for power in range(1, _DEGREE + 1)]
    return np.asarray(np.linalg.qr(np.column_stack(shapes) * has_cells[:, None]).Q, np.float32)


def trends(values: Array, shapes: Array) -> Array:
    """How much of each shape each column has. In standard normal noise these are standard normal too."""
    return np.asarray(sum(shapes[strip].T @ values[strip] for strip in strips(values.shape)))


def widespread(values: Array, shapes: Array) -> Array:
    """For each shape, whether most columns have more of it than chance gives."""
    deviations = np.sqrt(_column_squares(values) / max(1, np.count_nonzero(shapes[:, 0])))
    varies = deviations > 0
    return np.array([uneven(trend[varies] / deviations[varies]) for trend in trends(values, shapes)])


def remove_trends(values: Array, observed: Array | None, shapes: Array) -> None:
    """Take some shapes out of each column by least squares, and keep the sum of each row at 0."""
    if observed is None:
        amounts = trends(values, shapes)
        for strip in strips(values.shape):
            values[strip] -= shapes[strip] @ amounts
        return
    count = shapes.shape[1]
    pairs = (shapes[:, :, None] * shapes[:, None, :]).reshape(len(shapes), -1)
    products = trends(observed, pairs).T.reshape(-1, count, count)
    inverses = np.linalg.inv(products + _RIDGE * np.eye(count))
    for _ in range(_MOST_ROUNDS):
        left = trends(values, shapes)
        if abs(left).max() < _GONE:
            return
        amounts = np.einsum("jab,bj->aj", inverses, left).astype(np.float32)
        for strip in strips(values.shape):
            part = values[strip]
            seen = observed[strip]
            part -= seen * (shapes[strip] @ amounts)
            means = part.sum(axis=1) / np.maximum(1, seen.sum(axis=1))
            part -= seen * means[:, None].astype(np.float32)


def shrink_columns(values: Array, observed: Array | None) -> None:
    """Scale down each column whose variance is over 1 by more than chance usually puts it."""
    counts = len(values) if observed is None else np.maximum(observed.sum(axis=0), 1)
    means = values.sum(axis=0, dtype=np.float64) / counts
    deviations = np.sqrt(np.maximum(_column_squares(values) / counts - means**2, 0))
    excess = deviations / (1 + 1 / np.sqrt(counts))
    wide = np.flatnonzero(excess > 1)
    for strip in strips(values.shape):
        values[strip, wide] /= excess[wide].astype(np.float32)


def _column_squares(values: Array) -> Array:
    return np.asarray(sum(np.einsum("ij,ij->j", values[strip], values[strip]) for strip in strips(values.shape)))
