"""`find_blocks`: the blocks of raised or lowered values in a real-valued matrix."""

import math
from itertools import islice
from typing import Any

import numpy as np

from hiddenclique.blocks.arrays import known, strips, thinned
from hiddenclique.blocks.ranking import Ranking, bytes_needed
from hiddenclique.blocks.result import Block, Blocks
from hiddenclique.blocks.scores import Found
from hiddenclique.blocks.search import BlockSearch
from hiddenclique.blocks.sparse_blocks import blocks_of_marks
from hiddenclique.blocks.sparse_marks import marking_of
from hiddenclique.blocks.symmetric import SymmetricSearch
from hiddenclique.core import checks, memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import limits
from hiddenclique.core.errors import InputError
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

    Rows and columns may differ in level and scale, and have heavy tails, and counts may be raw. The differences between
    the columns are fitted and taken out, and then values count by their rank within a row. The two sides change places
    if that suits the matrix better. The p-values pay for the whole search. Blocks may overlap.

    Args:
        matrix: An array, a data frame, or the path of a table file. NaN is a missing value. It is never changed.
            Columns that describe the rows are left out, and the result's `notes` say which.
        shape: Look only for blocks of exactly so many rows and columns.
        top: The most blocks to find, or None for all.
        time_limit: Seconds, not counting reading and compilation; None for no limit.
        threads: The number of threads; all cores if None. It never changes the answer of a finished run.
        rng: A seed, taken as in `find`. It breaks the ties between equal values in columns that differ.

    Raises:
        InputError: For a bad argument, or a matrix with text, infinities, no variation, or only one row or column.
        Interrupted: On Ctrl-C, with the blocks so far.

    >>> import hiddenclique as hc
    >>> instance = hc.plant_block((500, 300), (30, 20), 2.0, rng=0)
    >>> (block,) = find_blocks(instance.matrix)
    >>> block.rows == instance.rows, block.columns == instance.columns, block.direction
    (True, True, 'raised')
    """
    with limits(time_limit, threads, rng) as budget:
        if top is not None:
            top = checks.whole("top", top, 1)
        matrix = as_matrix(matrix)
        block_shape = None if shape is None else _block_shape(matrix, shape)
        marking = marking_of(matrix)
        if marking is not None:
            return budget.hand_back(blocks_of_marks(matrix, marking, block_shape, top, budget))
        height, width = matrix.values.shape
        memory.require(bytes_needed((height, width), matrix.symmetric), f"ranking its {height:,} by {width:,} values")

        search: BlockSearch | SymmetricSearch | None = None
        found: list[Found] = []
        with blas_threads():
            budget.restart_clock()
            with budget.active():
                if matrix.symmetric:
                    search = SymmetricSearch(matrix.values, block_shape)
                else:
                    search = BlockSearch(Ranking(matrix.values, False, block_shape))
                # One more than was asked for tells whether there are more.
                for block in islice(search, None if top is None else top + 1):
                    found.append(block)

        # There is no search if the time ran out during the ranking.
        transposed = isinstance(search, BlockSearch) and search.ranking.transposed
        listed = tuple(_described(matrix, block, transposed) for block in found[:top])
        blocks = Blocks(
            listed,
            stopped=budget.stopped,
            more=len(found) > len(listed),
            ranked="columns" if transposed else "rows",
            symmetric=matrix.symmetric,
            surprise=-math.inf if search is None else float(search.surprise),
            seconds=budget.seconds,
            shape=block_shape,
            notes=list(matrix.notes),
        )
        return budget.hand_back(blocks)


def _block_shape(matrix: Matrix, shape: Any) -> tuple[int, int]:
    """The shape that the caller asked for, checked."""
    rows, columns = checks.shape("shape", shape, 2)
    height, width = matrix.values.shape
    if rows >= height or columns >= width:
        raise InputError(
            f"a block of {rows:,} by {columns:,} must be smaller both ways than the matrix, which is {height:,} by "
            f"{width:,}. A whole row or column that is raised counts as a difference of level"
        )
    if matrix.symmetric and rows != columns:
        raise InputError(
            f"the matrix is symmetric, so a block has as many rows as columns, and not {rows:,} and {columns:,}"
        )
    return rows, columns


def _described(matrix: Matrix, found: Found, transposed: bool) -> Block:
    """A block of the search in the caller's terms. If `transposed`, the search's rows are the caller's columns."""
    rows, columns = found.rows, found.columns
    if transposed:
        rows, columns = columns, rows
    inside, outside = _line_totals(matrix, rows, columns)
    return Block(
        rows=[matrix.rows[i] for i in rows.tolist()],
        columns=[matrix.columns[i] for i in columns.tolist()],
        row_numbers=rows.tolist(),
        column_numbers=columns.tolist(),
        direction="raised" if found.sign > 0 else "lowered",
        mean=float(np.sum(inside.sums) / sum(inside.counts)),
        log10_p=-found.surprise / math.log(10),
        significant=found.significant,
        percentile=_percentile(matrix.values.T if transposed else matrix.values, found),
        means_inside=inside.means(),
        means_outside=outside.means(),
    )


class _LineTotals:
    """For each of some lines, the sum and the count of its values that are not missing."""

    def __init__(self) -> None:
        self.sums: list[float] = []
        self.counts: list[int] = []

    def add(self, lines: Array) -> None:
        self.sums += np.nansum(lines, axis=1).tolist()
        self.counts += np.count_nonzero(~np.isnan(lines), axis=1).tolist()

    def means(self) -> list[float | None]:
        return [total / count if count else None for total, count in zip(self.sums, self.counts, strict=True)]


def _line_totals(matrix: Matrix, rows: Vertices, columns: Vertices) -> tuple[_LineTotals, _LineTotals]:
    """The totals of each row and then each column of a block: inside it, and outside it."""
    inside = _LineTotals()
    outside = _LineTotals()
    for values, lines, across in [(matrix.values, rows, columns), (matrix.values.T, columns, rows)]:
        for strip in strips((len(lines), values.shape[1])):
            part = values[lines[strip]].astype(np.float64)
            if matrix.symmetric:
                # The diagonal takes no part.
                part[np.arange(len(part)), lines[strip]] = np.nan
            inside.add(part[:, across])
            outside.add(np.delete(part, across, axis=1))
    return inside, outside


def _percentile(values: Array, found: Found) -> float:
    """The median, over the cells of a block, of the share of their row that is lower. Equal values count half."""
    shares = []
    for row in values[thinned(found.rows, _PERCENTILE_LINES)].astype(np.float64):
        ordered = np.sort(known(row))
        inside = known(row[found.columns])
        lower = np.searchsorted(ordered, inside, "left")
        lower_or_equal = np.searchsorted(ordered, inside, "right")
        shares.append((lower + lower_or_equal) / (2 * max(1, len(ordered))))
    return float(np.median(np.concatenate(shares)))
