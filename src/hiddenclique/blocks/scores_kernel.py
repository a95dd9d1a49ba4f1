"""The loops of `Scores`: sums of chosen rows of a matrix of small integers, and prices in bulk.

Computes: for each of several sets of rows, the sum of each column over the set, and the cells that are not missing.

Needs: `MISSING` in each cell that has no value, and sets of fewer than 2²⁴ rows.

Why fast: a block has few rows, so this reads a small part of what a matrix product would, at a byte for each cell.
"""

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import kernel, routine
from hiddenclique.native.scalars import at
from hiddenclique.theory.price_kernel import log_choose, size_price

MISSING = -128

_log_choose = routine(log_choose)
_size_price = routine(size_price)


@kernel
def sum_rows(matrix: Array, members: Array, sums: Array, counts: Array) -> None:
    """Add the rows that `members[g]` marks to `sums[g]`, and their cells that are not missing to `counts[g]`."""
    width = matrix.shape[1]
    for g in range(len(members)):
        total = at(sums, g * width)
        count = at(counts, g * width)
        for i in range(len(matrix)):
            if members[g, i]:
                row = at(matrix, i * width)
                for j in range(width):
                    # Arithmetic in place of a branch lets the compiler turn this loop into vector instructions.
                    value = row[j]
                    total[j] += value * (value != MISSING)
                    count[j] += value != MISSING


@kernel
def fill_prices(prices: Array, any_size: bool) -> None:
    """For each k from 0 to n, write the price of choosing k of n lines. With `any_size`, k is paid for too."""
    n = len(prices) - 1
    for k in range(n + 1):
        prices[k] = _log_choose(n, k)
        if any_size:
            prices[k] += _size_price(k)


@kernel
def log_choices(lengths: Array, drawn: Array) -> float:
    """The logarithm of the number of ways to draw `drawn[i]` of the `lengths[i]` cells of every row i."""
    total = 0.0
    for i in range(len(lengths)):
        total += _log_choose(lengths[i], drawn[i])
    return total
