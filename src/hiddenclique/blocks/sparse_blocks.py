"""The blocks of a matrix that is searched by its marks, described without ever making it dense."""

import math
from itertools import islice
from typing import Any

import numpy as np

from hiddenclique.blocks.result import Block, Blocks
from hiddenclique.blocks.sparse_evidence import Cut
from hiddenclique.blocks.sparse_marks import Marking, Marks
from hiddenclique.blocks.sparse_search import MarkSearch
from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import Budget
from hiddenclique.graph.linear_algebra import blas_threads
from hiddenclique.io.measurements import Matrix
from hiddenclique.io.sparse_values import compressed, is_large_and_sparse


def blocks_of_marks(
    matrix: Matrix, marking: Marking, block_shape: tuple[int, int] | None, top: int | None, budget: Budget
) -> Blocks:
    """What `find_blocks` returns for a matrix that has a marking."""
    values = compressed(matrix.values) if is_large_and_sparse(matrix.values) else matrix.values
    found: list[Cut] = []
    with blas_threads():
        search = MarkSearch(Marks(values, marking), block_shape)
        budget.restart_clock()
        with budget.active():
            # One more than was asked for tells whether there are more.
            for cut in islice(search, None if top is None else top + 1):
                found.append(cut)
    listed = tuple(_described(matrix, values, marking, cut) for cut in found[:top])
    return Blocks(
        listed,
        stopped=budget.stopped,
        more=len(found) > len(listed),
        ranked="rows",
        symmetric=False,
        surprise=search.surprise,
        seconds=budget.seconds,
        shape=block_shape,
        notes=list(matrix.notes),
        by_marks=True,
    )


def _described(matrix: Matrix, values: Any, marking: Marking, cut: Cut) -> Block:
    rows, columns = map(np.flatnonzero, cut.members)
    height, width = values.shape
    of_rows = values[rows]
    cells = of_rows[:, columns]
    inside = np.append(_sums(cells, 1), _sums(cells, 0))
    whole = np.append(_sums(of_rows, 1), _sums(values[:, columns], 0))
    cells_inside = np.repeat([len(columns), len(rows)], [len(rows), len(columns)])
    cells_in_all = np.repeat([width, height], [len(rows), len(columns)])
    # With two values, and equal ones counting half, this is the mean share of a cell's row that is lower.
    percentile = (1 + marking.sign * (_share_marked(cells, marking) - _share_marked(of_rows, marking))) / 2
    return Block(
        rows=[matrix.rows[i] for i in rows.tolist()],
        columns=[matrix.columns[i] for i in columns.tolist()],
        row_numbers=rows.tolist(),
        column_numbers=columns.tolist(),
        direction="raised" if cut.sign == marking.sign else "lowered",
        mean=float(inside.sum() / cells_inside.sum()),
        log10_p=-cut.surprise / math.log(10),
        significant=True,
        percentile=percentile,
        means_inside=(inside / cells_inside).tolist(),
        means_outside=((whole - inside) / (cells_in_all - cells_inside)).tolist(),
    )


def _sums(values: Any, axis: int) -> Array:
    return np.asarray(values.astype(np.float64).sum(axis=axis))


def _share_marked(values: Any, marking: Marking) -> float:
    return float((values != marking.usual).sum() / math.prod(values.shape))
