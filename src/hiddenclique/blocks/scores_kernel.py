"""Sums of chosen rows of a matrix of small integers.

Computes: for each of several sets of rows, the sum of each column over the set, and the cells that are not missing.

Needs: `MISSING` in each cell that has no value, and sets of fewer than 2²⁴ rows.

Why fast: a block has few rows, so this reads a small part of what a matrix product would, at a byte for each cell.
"""

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import kernel
from hiddenclique.native.scalars import at

MISSING = -128


@kernel
def sum_rows(matrix: Array, members: Array, sums: Array, counts: Array) -> None:
    """Add the rows that `members[g]` marks to `sums[g]`, and their cells that are not missing to `counts[g]`."""
    width = matrix.shape[1]
    for g in range(len(members)):
        total, count = at(sums, g * width), at(counts, g * width)
        for i in range(len(matrix)):
            if members[g, i]:
                row = at(matrix, i * width)
                for j in range(width):
                    value = row[j]
                    total[j] += value * (value != MISSING)
                    count[j] += value != MISSING
