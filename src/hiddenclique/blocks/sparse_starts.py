"""The sets of columns from which the search for blocks of marks starts, each with the sign of its block."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hiddenclique.blocks.scores import Scores
from hiddenclique.blocks.sparse_marks import Marks
from hiddenclique.blocks.starts import from_ladder
from hiddenclique.core.arrays import Array, no_vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.sparse import from_edges
from hiddenclique.groups.refiner import SMALLEST_GROUP, Sizes
from hiddenclique.groups.search import GroupSearch
from hiddenclique.groups.sources import significant_sets
from hiddenclique.io.sparse_values import LARGE
from hiddenclique.native.pool import both

#: The singular vectors of one look. Blocks that they leave out show once the first ones are set aside.
_DIRECTIONS = 16
#: The rounds of the power method. A block that needs more is too faint for a climb to keep hold of.
_POWER_ROUNDS = 4
#: The search for groups takes seconds for a graph with this many edges, and a larger one is left to the vectors.
_MOST_EDGES = 1_000_000
#: It looks for blocks of up to this many lines. Larger ones show in the vectors, and a climb has no limit.
_MOST_LINES = 200


def from_vectors(marks: Marks) -> Iterator[tuple[Array, int]]:
    """Starts for large blocks, from the leading singular vectors of what the null model leaves unexplained.

    A vector mixes the blocks that are about equally strong. But in the space of all of them, the columns of one block
    lie in one direction. So each start is the columns around the farthest one, whose direction is then taken out.
    """
    current().stage = "finding the leading vectors"
    # The mean degree is added so that lines with very few marks do not lead.
    scales = [1 / np.sqrt(degrees + degrees.mean() + 1)[:, None] for degrees in marks.degrees]
    points = np.random.default_rng(0).normal(size=(len(scales[1]), _DIRECTIONS))
    for side in (0, 1) * _POWER_ROUNDS:
        basis, _ = np.linalg.qr(points)
        points = scales[side] * _residuals_times(marks, side, scales[1 - side] * basis)

    unexplained = points.copy()
    for _ in range(points.shape[1]):
        lengths = np.linalg.norm(unexplained, axis=1)
        farthest = int(lengths.argmax())
        if lengths[farthest] == 0:
            return
        direction = unexplained[farthest] / lengths[farthest]
        along = unexplained @ direction
        yield along > along[farthest] / 2, 1
        unexplained -= np.outer(along, direction)


def _residuals_times(marks: Marks, side: int, vectors: Array) -> Array:
    """The product of some vectors with the marks less their chances."""
    lines = marks.lines[side]
    observed, expected = both(
        lambda: lines @ vectors.astype(np.float32),
        lambda: np.column_stack([marks.expected(side, vector) for vector in vectors.T]),
        work=lines.nnz,
    )
    return np.asarray(observed - expected)


def from_messages(marks: Marks) -> Iterator[tuple[Array, int]]:
    """Starts for faint blocks and lowered ones, from message passing. That needs a matrix that can be made dense."""
    if math.prod(marks.lines[0].shape) > LARGE:
        return
    current().stage = "passing messages"
    for found in from_ladder(Scores(marks.residuals(), None, ranked=False)):
        columns = np.zeros_like(marks.used[1])
        columns[found.columns] = True
        yield columns, found.sign


def from_groups(marks: Marks) -> Iterator[tuple[Array, int]]:
    """Starts for small blocks: the groups of the graph whose edges are the marks."""
    if 0 < marks.degrees[0].sum() <= _MOST_EDGES:
        for columns in _columns_of_groups(marks.lines[0]):
            yield columns, 1


def _columns_of_groups(edges: Any) -> Iterator[Array]:
    """The columns of each significant set in the two-sided graph of a matrix's entries, with repeats."""
    height, width = edges.shape
    rows, columns = edges.nonzero()
    lines, ends = np.unique(np.concatenate([rows, height + columns]), return_inverse=True)
    tails, heads = np.split(ends, 2)
    graph = Graph(from_edges(len(lines), tails, heads), sides=lines >= height)
    if graph.n < SMALLEST_GROUP:
        return
    sizes = Sizes(SMALLEST_GROUP, min(_MOST_LINES, graph.n))
    search = GroupSearch.of(graph, no_vertices(), weighted=False, sizes=sizes, budget=current())
    for found in significant_sets(search):
        is_member = np.zeros(height + width, np.bool_)
        is_member[lines[search.order[found.vertices]]] = True
        yield is_member[height:]
