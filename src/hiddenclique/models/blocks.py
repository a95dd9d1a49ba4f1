"""Hiding a block of raised values in a matrix of noise."""

from dataclasses import dataclass, field

import numpy as np

from hiddenclique.core import checks, memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import InputError
from hiddenclique.core.seeds import Seed, resolve_seed, stream


@dataclass(frozen=True, eq=False)
class BlockInstance:
    """A matrix with a block hidden in it.

    Attributes:
        matrix: The matrix.
        rows: The block's rows, from 0 and in ascending order.
        columns: Its columns, which in a symmetric matrix are its rows.
        seed: The seed that gives this instance again.
    """

    matrix: Array
    rows: list[int] = field(repr=False)
    columns: list[int] = field(repr=False)
    seed: int


def plant_block(
    shape: int | tuple[int, int],
    block_shape: int | tuple[int, int],
    mean: float,
    *,
    symmetric: bool = False,
    rng: Seed = None,
) -> BlockInstance:
    """Draw a matrix of standard Gaussian noise, and add `mean` where some random rows and columns cross.

    A shape is the numbers of rows and of columns, or one number for both. A symmetric matrix has one set for its rows
    and its columns, and zeros on its diagonal. Without a seed, one is drawn and recorded.

    >>> instance = plant_block((300, 200), (20, 10), 2.0, rng=0)
    >>> instance.matrix.shape, len(instance.rows), len(instance.columns)
    ((300, 200), 20, 10)
    """
    shape = checks.shape("shape", shape, 1)
    block_shape = checks.shape("block_shape", block_shape, 0)
    mean = checks.number("mean", mean)
    seed = resolve_seed(rng)
    checks.block_fits(block_shape, shape)
    if symmetric and (shape[0] != shape[1] or block_shape[0] != block_shape[1]):
        raise InputError("a symmetric matrix and its block must both be square")
    memory.require(8.0 * shape[0] * shape[1], f"a matrix of {shape[0]:,} by {shape[1]:,}")

    matrix = stream(seed, "model/background").standard_normal(shape)
    draws = stream(seed, "model/hidden")
    rows = np.sort(draws.choice(shape[0], block_shape[0], replace=False))
    columns = rows if symmetric else np.sort(draws.choice(shape[1], block_shape[1], replace=False))
    matrix[np.ix_(rows, columns)] += mean
    if symmetric:
        # Mirroring a row at a time needs no second matrix.
        for i in range(shape[0]):
            matrix[i, :i] = matrix[:i, i]
        np.fill_diagonal(matrix, 0)
    return BlockInstance(matrix, rows.tolist(), columns.tolist(), seed)
