"""`find_blocks`: the blocks of raised or lowered values in a real-valued matrix."""

import math
from itertools import islice
from typing import Any

import numpy as np

from hiddenclique.blocks.ranking import BYTES_PER_CELL, Ranking
from hiddenclique.blocks.result import Block, Blocks
from hiddenclique.blocks.scores import Found, strips
from hiddenclique.blocks.search import Search
from hiddenclique.core import checks, memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import new_budget, unhurried
from hiddenclique.core.errors import InputError, Interrupted
from hiddenclique.core.seeds import Seed
from hiddenclique.graph.linear_algebra import blas_threads
from hiddenclique.io.measurements import Matrix, as_matrix

#: The most lines of a block from which its percentile is taken.
_PERCENTILE_LINES = 200


def find_blocks(
    matrix: Any,
    shape: int | tuple[int, int] | None = None,
    *,
    top: int | None = 10,
    time_limit: float | None = 30.0,
    threads: int | None = None,
    rng: Seed = 0,
) -> Blocks:
    """Find the significant blocks of a matrix: rows and columns whose values are raised or lowered where they cross.

    Values count only by their rank within a row, so rows may differ in level and scale, and have heavy tails. If it is
    the columns that differ, those are ranked. The p-values pay for the whole search. Blocks may overlap.

    Args:
        matrix: An array, a data frame, or the path of a table file. NaN is a missing value. It is never changed.
        shape: Look only for blocks of exactly so many rows and columns.
        top: The most blocks to find, or None for all.
        time_limit: Seconds, not counting reading and compilation; None for no limit.
        threads: The number of threads; all cores if None. It never changes the answer of a finished run.
        rng: A seed, taken as in `find`. It changes nothing, because the search always makes the same choices.

    Raises:
        InputError: For a bad argument, or a matrix with text, infinities, no variation, or only one row or column.
        Interrupted: On Ctrl-C, with the blocks so far.

    >>> import hiddenclique as hc
    >>> instance = hc.plant_block((500, 300), (30, 20), 2.0, rng=0)
    >>> (block,) = find_blocks(instance.matrix)
    >>> block.rows == instance.rows, block.columns == instance.columns, block.direction
    (True, True, 'raised')
    """
    budget, top = new_budget(time_limit, threads, rng), None if top is None else checks.whole("top", top, 1)
    with unhurried(budget.threads):
        matrix = as_matrix(matrix)
    shape = None if shape is None else _block_shape(matrix, shape)
    memory.require(BYTES_PER_CELL * matrix.values.size, "ranking its {:,} by {:,} values".format(*matrix.values.shape))

    search, found = None, list[Found]()
    with blas_threads():
        budget.restart_clock()
        with budget.active():
            search = Search(Ranking(matrix.values, matrix.symmetric, shape))
            # One more than was asked for tells whether there are more.
            for block in islice(search, None if top is None else top + 1):
                found.append(block)
    transposed = search is not None and search.ranking.transposed
    with unhurried(budget.threads):
        listed = tuple(_described(matrix, block, transposed) for block in found[:top])
    surprise = float(search.surprise) if search else -math.inf
    ranked, more = "columns" if transposed else "rows", len(found) > len(listed)
    blocks = Blocks(listed, budget.stopped, more, ranked, matrix.symmetric, surprise, budget.seconds)
    if budget.stopped == "interrupted":
        raise Interrupted(blocks)
    return blocks


def _block_shape(matrix: Matrix, shape: Any) -> tuple[int, int]:
    (a, b), (r, c) = checks.shape("shape", shape, 2), matrix.values.shape
    if a >= r or b >= c:
        raise InputError(
            f"a block of {a:,} by {b:,} must be smaller both ways than the matrix, which is {r:,} by {c:,}. "
            "A whole row or column that is raised counts as a difference of level"
        )
    if matrix.symmetric and a != b:
        raise InputError(f"the matrix is symmetric, so a block has as many rows as columns, and not {a:,} and {b:,}")
    return a, b


def _described(matrix: Matrix, found: Found, transposed: bool) -> Block:
    rows, columns = (found.columns, found.rows) if transposed else (found.rows, found.columns)
    sums, counts = _line_totals(matrix, rows, columns)
    inside, outside = (
        [total / count if count else None for total, count in zip(*own, strict=True)]
        for own in zip(sums.tolist(), counts.tolist(), strict=True)
    )
    return Block(
        rows=[matrix.rows[i] for i in rows.tolist()],
        columns=[matrix.columns[i] for i in columns.tolist()],
        row_numbers=rows.tolist(),
        column_numbers=columns.tolist(),
        direction="raised" if found.sign > 0 else "lowered",
        mean=float(sums[0].sum() / counts[0].sum()),
        log10_p=-found.surprise / math.log(10),
        significant=found.significant,
        percentile=_percentile(matrix.values.T if transposed else matrix.values, found),
        means_inside=inside,
        means_outside=outside,
    )


def _line_totals(matrix: Matrix, rows: Vertices, columns: Vertices) -> tuple[Array, Array]:
    """The sums and the counts of the values in each row and then each column of a block: inside it, and outside it."""
    sums, counts = [], []
    for values, lines, across in (matrix.values, rows, columns), (matrix.values.T, columns, rows):
        for own in strips((len(lines), values.shape[1])):
            strip = values[lines[own]].astype(np.float64)
            if matrix.symmetric:
                strip[np.arange(len(strip)), lines[own]] = np.nan
            parts = strip[:, across], np.delete(strip, across, axis=1)
            sums.append([np.nansum(part, axis=1) for part in parts])
            counts.append([np.count_nonzero(part == part, axis=1) for part in parts])
    return np.hstack(sums), np.hstack(counts)


def _percentile(values: Array, found: Found) -> float:
    """The median, over the cells of a block, of the share of their row that is lower. Equal values count half."""
    shares = []
    for row in values[found.rows[:: 1 + len(found.rows) // _PERCENTILE_LINES]].astype(np.float64):
        known, inside = np.sort(row[row == row]), (inside := row[found.columns])[inside == inside]
        places = np.searchsorted(known, inside, "left") + np.searchsorted(known, inside, "right")
        shares.append(places / (2 * max(1, len(known))))
    return float(np.median(np.concatenate(shares)))
