"""Hiding a block of raised values in a matrix of noise."""

from dataclasses import dataclass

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
    rows: list[int]
    columns: list[int]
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
    shape, block_shape = checks.shape("shape", shape, 1), checks.shape("block_shape", block_shape, 0)
    mean, seed = checks.number("mean", mean), resolve_seed(rng)
    if block_shape[0] > shape[0] or block_shape[1] > shape[1]:
        raise InputError(f"a block of shape {block_shape} does not fit in a matrix of shape {shape}")
    if symmetric and (shape[0] != shape[1] or block_shape[0] != block_shape[1]):
        raise InputError("a symmetric matrix and its block must both be square")
    memory.require(8.0 * shape[0] * shape[1], f"a matrix of {shape[0]:,} by {shape[1]:,}")
    matrix, hidden = stream(seed, "model/background").standard_normal(shape), stream(seed, "model/hidden")
    rows, columns = (np.sort(hidden.choice(n, k, replace=False)) for n, k in zip(shape, block_shape, strict=True))
    columns = rows if symmetric else columns
    matrix[np.ix_(rows, columns)] += mean
    for i in range(shape[0] if symmetric else 0):
        matrix[i, :i], matrix[i, i] = matrix[:i, i], 0
    return BlockInstance(matrix, rows.tolist(), columns.tolist(), seed)
