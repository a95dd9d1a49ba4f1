"""A block of raised values in a matrix of standard Gaussian noise: when it is significant, and when it can be found.

A shape is the numbers of rows and of columns, or one number for both.
"""

import math

from hiddenclique.core import checks
from hiddenclique.theory.price_kernel import log_choose
from hiddenclique.theory.significance import SIGNIFICANT

Shape = int | tuple[int, int]


def _sides(shape: Shape, block_shape: Shape) -> tuple[int, int, int, int]:
    """The matrix's r rows and c columns, and the block's a rows and b columns."""
    r, c = checks.shape("shape", shape, 1)
    a, b = checks.shape("block_shape", block_shape, 1)
    checks.block_fits((a, b), (r, c))
    return r, c, a, b


def block_signal(shape: Shape, block_shape: Shape, mean: float) -> float:
    """λ = μ²K²/n, for a block of mean μ on K of n rows and columns. In general it is μ²ab/√(rc) for a × b in r × c.

    >>> block_signal(2000, 40, 1.0)
    0.8
    """
    r, c, a, b = _sides(shape, block_shape)
    return mean**2 * a * b / math.sqrt(r * c)


def block_message_passing_threshold(shape: Shape, block_shape: Shape) -> float:
    """The mean above which message passing finds the block as the matrix grows. In a square it is where λ = 1/e.

    The squared leads x and y of the block's columns and rows follow x′ = μ²(a²/r)·exp(y) and y′ = μ²(b²/c)·exp(x).
    They have a fixed point until the two curves touch, which is where xy = 1.

    >>> round(block_signal(2000, 40, block_message_passing_threshold(2000, 40)), 3)
    0.368
    """
    from scipy.optimize import brentq

    r, c, a, b = _sides(shape, block_shape)
    log_ratio = math.log(a * a / r * c / (b * b))
    # Dividing one equation by the other at y = 1/x leaves x² exp(x - 1/x) = ratio. No matrix puts ln x beyond ±10.
    x = math.exp(brentq(lambda log_x: 2 * log_x + 2 * math.sinh(log_x) - log_ratio, -10, 10))
    return math.sqrt(x * math.exp(-1 / x) * r / (a * a))


def block_significance_threshold(shape: Shape, block_shape: Shape, *, symmetric: bool = False) -> float:
    """The mean above which a block of known shape stands out from all that the noise holds, with p < 0.01.

    Below it no search, however long, can call the block significant by this bound.

    >>> round(block_signal(2000, 40, block_significance_threshold(2000, 40)), 2)
    0.39
    """
    r, c, a, b = _sides(shape, block_shape)
    if symmetric:
        price = log_choose(r, a)
        cells = a * (a - 1) / 2
    else:
        price = log_choose(r, a) + log_choose(c, b)
        cells = a * b
    if cells == 0:
        return math.inf
    # The ln 2 pays for looking at lowered blocks as well as raised ones.
    return math.sqrt(2 * (price + math.log(2) - SIGNIFICANT * math.log(10)) / cells)
