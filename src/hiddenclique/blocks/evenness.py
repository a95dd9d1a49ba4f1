"""Whether the rows or the columns of a matrix differ, which decides what is ranked and what is fitted."""

import math
from enum import IntEnum

import numpy as np

from hiddenclique.blocks.arrays import row_deviations, thinned
from hiddenclique.core.arrays import Array
from hiddenclique.theory.ranks import normal_scores

#: A row of fewer cells is short: its ranks keep little of a block's strength, and its scale is uncertain.
SHORT = 32
#: The side to rank is chosen from at most so many lines each way, or from as many cells if one side is shorter.
_SAMPLE_SIDE = 512
#: Lines differ if their variance is over that of chance by this many standard errors.
_CHANCE_ERRORS = 4
#: The median absolute deviation of a standard normal variable.
_NORMAL_DEVIATION = 0.6745


class Differing(IntEnum):
    """How many lines of a side differ in level or in scale. A block makes some differ, but not most."""

    NONE = 0
    SOME = 1
    MOST = 2


def differing_columns(values: Array) -> Differing:
    """How many columns differ, judged by the ranks within each row."""
    scores = normal_scores(values).astype(np.float64)
    # A column's scale is the level of its scores' sizes.
    traits = [column_levels(scores), column_levels(abs(scores))]
    if any(uneven(levels) for levels in traits):
        return Differing.MOST
    if any(levels @ levels > len(levels) + _CHANCE_ERRORS * math.sqrt(2 * len(levels)) for levels in traits):
        return Differing.SOME
    return Differing.NONE


def column_levels(values: Array) -> Array:
    """For each column that varies, how far it lies above the rest of the rows, in standard errors."""
    deviations = row_deviations(values)
    errors = np.sqrt(np.nansum(deviations**2, axis=0))
    return np.asarray(np.nansum(deviations, axis=0)[errors > 0] / errors[errors > 0])


def uneven(levels: Array) -> bool:
    """Whether some levels, which would be standard normal if their lines were alike, spread too widely for a block.

    A block parts the lines into two groups, of any sizes. So what counts is the spread within the two best groups.
    """
    if len(levels) < 2:
        return False
    ordered = np.sort(levels)
    sizes = np.arange(1, len(ordered))
    explained = (ordered - ordered.mean()).cumsum()[:-1] ** 2 * (1 / sizes + 1 / sizes[::-1])
    groups = np.split(ordered, [sizes[explained.argmax()]])
    deviations = np.concatenate([group - np.median(group) for group in groups])
    spread = np.median(abs(deviations)) / _NORMAL_DEVIATION
    error = 2 / math.sqrt(len(levels))
    return bool(spread > 1 + error)


def differing_sides(matrix: Array) -> tuple[Differing, Differing]:
    """How many rows differ, and how many columns."""
    most = _SAMPLE_SIDE**2 // min(*matrix.shape, _SAMPLE_SIDE)
    sample = thinned(thinned(matrix, most).T, most).T.astype(np.float64)
    return differing_columns(sample.T), differing_columns(sample)


def ranks_columns(shape: tuple[int, ...], rows: Differing, columns: Differing) -> bool:
    """Whether to rank within the columns of a matrix, and not within its rows.

    Ranks remove any difference between lines, so a side that differs is ranked. If both do, the side with the longer
    lines is the one to fit. If neither does, the rows are ranked unless they are short.
    """
    height, width = shape
    if rows and columns:
        return width > height
    if rows or columns:
        return bool(columns)
    return width < min(SHORT, height)
