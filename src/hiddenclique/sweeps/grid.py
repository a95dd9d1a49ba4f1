"""From a sweep's arguments to its cells. A cell is one distribution of graphs or of matrices."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from hiddenclique.core import checks
from hiddenclique.core.errors import InputError
from hiddenclique.core.seeds import SEED_BITS
from hiddenclique.sweeps.rows import BLOCK, Row

MODELS = ("planted", "semirandom", "camouflaged", BLOCK)
#: Vertices are numbered in 32 bits.
_LARGEST_N = 2**31 - 1
#: The p and q that `sweep` has if it is given none.
_DEFAULT_DENSITIES = (0.5, 1.0)
#: A trial on a dense graph takes this many times the graph's bit matrix, which leaves room for a guess's neighbourhood.
_BIT_MATRICES = 1.5
#: A trial on a sparse graph takes about this many bytes for each of an edge's two ends.
_BYTES_PER_END = 30
#: A trial on a matrix holds the matrix, and two copies of it for the method.
_MATRICES = 3


def _seed(*parts: object) -> int:
    """The seed that some words and numbers stand for. Stores rely on this never changing, nor what it is given."""
    digest = hashlib.sha256(" ".join(map(str, parts)).encode())
    return int.from_bytes(digest.digest()[: SEED_BITS // 8], "big")


class GraphCell(NamedTuple):
    """Graphs of density p, in which a set of k vertices has the density q."""

    model: str
    n: int
    k: int
    p: float
    q: float

    def seed(self, base: int, trial: int) -> int:
        """The seed of one of its graphs."""
        return _seed(base, self.model, self.n, self.k, self.p, self.q, trial)

    def null_seed(self, base: int, role: str, trial: int) -> int:
        """The seed of a graph that hides nothing. All cells of one n and p have the same null graphs."""
        return _seed(base, role, self.n, self.p, trial)

    @property
    def stored_bytes(self) -> float:
        """The memory that a trial on a stored graph takes."""
        as_bits = _BIT_MATRICES * self.n**2 / 8
        as_lists = _BYTES_PER_END * self.p * self.n**2
        return min(as_bits, as_lists)


class BlockCell(NamedTuple):
    """Matrices of n by n standard Gaussian numbers, in which a block of k by k is raised by `mean`."""

    model: str
    n: int
    k: int
    #: None on null matrices, unless the method is told the mean.
    mean: float | None

    def seed(self, base: int, trial: int) -> int:
        """The seed of one of its matrices."""
        return _seed(base, self.model, self.n, self.k, self.mean, trial)

    def null_seed(self, base: int, role: str, trial: int) -> int:
        """The seed of a matrix that hides nothing. All cells of one n have the same null matrices."""
        return _seed(base, role, self.n, trial)

    @property
    def stored_bytes(self) -> float:
        """The memory that a trial takes, at eight bytes for each number."""
        return _MATRICES * 8.0 * self.n**2


Cell: TypeAlias = GraphCell | BlockCell


def cell_of(row: Row) -> Cell:
    """The cell that a row was made in."""
    if row["model"] == BLOCK:
        return BlockCell(BLOCK, row["n"], row["k"], row["mean"])
    return GraphCell(row["model"], row["n"], row["k"], row["p"], row["q"])


def several(name: str, values: Any) -> list[Any]:
    """One value or many, as a list."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [values]
    listed = list(values)
    if not listed:
        raise InputError(f"{name} needs at least one value")
    return listed


def all_cells(n: Any, k: Any, c: Any, p: Any, q: Any, mean: Any, model: Any) -> list[Cell]:
    """Every combination, checked and without repeats."""
    if (k is None) == (c is None):
        raise InputError("give the hidden set's size either as k or as c = k/√n")
    models = several("model", model)
    for name in models:
        if name not in MODELS:
            raise InputError(f"unknown model {name!r}; the models are {', '.join(MODELS)}")
    densities = list(product(several("p", p), several("q", q)))
    sizes = _sizes(n, k, c)
    cells_of = _block_cells if BLOCK in models else _graph_cells
    return list(dict.fromkeys(cells_of(models, sizes, densities, mean)))


def _sizes(n: Any, k: Any, c: Any) -> dict[int, list[Any]]:
    """For each n, the values of k. Those are left for the model to check."""
    ns = [checks.whole("n", value, 1, most=_LARGEST_N) for value in several("n", n)]
    if c is None:
        ks = several("k", k)
        return dict.fromkeys(ns, ks)
    cs = [checks.number("c", value, 0) for value in several("c", c)]
    return {n: [round(c * math.sqrt(n)) for c in cs] for n in ns}


def _graph_cells(
    models: list[str], sizes: dict[int, list[Any]], densities: list[tuple[Any, Any]], mean: Any
) -> Iterator[Cell]:
    if mean is not None:
        raise InputError("the mean belongs to the block model; graphs have the densities p and q")
    checked = [(checks.number("p", p, 0, 1), checks.inner_density(q, float(p))) for p, q in densities]
    for model, n, (p, q) in product(models, sizes, checked):
        for k in sizes[n]:
            yield GraphCell(model, n, checks.set_size(k, n, least=0), p, q)


def _block_cells(
    models: list[str], sizes: dict[int, list[Any]], densities: list[tuple[Any, Any]], means: Any
) -> Iterator[Cell]:
    if set(models) != {BLOCK}:
        raise InputError("the block model has other methods than the graph models, so it needs a sweep of its own")
    if densities != [_DEFAULT_DENSITIES]:
        raise InputError("p and q belong to the graph models; the block model has a mean")
    if means is None:
        raise InputError("the block model needs a mean: the amount by which the block is raised")
    checked = [_checked_mean(mean) for mean in several("mean", means)]
    for n, mean in product(sizes, checked):
        for k in sizes[n]:
            yield BlockCell(BLOCK, n, checks.whole("k", k, 1, most=n), mean)


def _checked_mean(mean: Any) -> float:
    if mean == 0:
        return 0.0
    return checks.number("the mean, unless it is 0,", mean, 0)
