"""From a sweep's arguments to its cells. A cell is one distribution of graphs or of matrices."""

import hashlib
import math
from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from hiddenclique.core import checks
from hiddenclique.core.errors import InputError
from hiddenclique.core.seeds import SEED_BITS
from hiddenclique.sweeps.rows import BLOCK, Row

MODELS = "planted", "semirandom", "camouflaged", BLOCK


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
        """The memory that a trial on a stored graph takes, with room for a guess's neighbourhood."""
        return min(1.5 * self.n**2 / 8, 30 * self.p * self.n**2)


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
        """The memory that a trial takes: the matrix, and two copies of it for the method."""
        return 3 * 8.0 * self.n**2


Cell: TypeAlias = GraphCell | BlockCell


def cell_of(row: Row) -> Cell:
    """The cell that a row was made in."""
    kind = BlockCell if row["model"] == BLOCK else GraphCell
    return kind(*(row[name] for name in kind._fields))


def several(name: str, values: Any) -> list[Any]:
    """One value or many, as a list."""
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    if not listed:
        raise InputError(f"{name} needs at least one value")
    return listed


def cells(n: Any, k: Any, c: Any, p: Any, q: Any, mean: Any, model: Any) -> list[Cell]:
    """Every combination, checked and without repeats."""
    if (k is None) == (c is None):
        raise InputError("give the hidden set's size either as k or as c = k/√n")
    models, sizes = several("model", model), several("k", k) if c is None else several("c", c)
    if unknown := [name for name in models if name not in MODELS]:
        raise InputError(f"unknown model {unknown[0]!r}; the models are {', '.join(MODELS)}")
    strengths = _strengths(models, list(product(several("p", p), several("q", q))), mean)
    found: list[Cell] = []
    for name, n_i, strength, size in product(models, several("n", n), strengths, sizes):
        n_i = checks.whole("n", n_i, 1, most=2**31 - 1)
        k_i = size if c is None else round(checks.number("c", size, 0) * math.sqrt(n_i))
        if name == BLOCK:
            found.append(BlockCell(name, n_i, checks.whole("k", k_i, 1, most=n_i), *strength))
        else:
            found.append(GraphCell(name, n_i, checks.set_size(k_i, n_i, least=0), *strength))
    return list(dict.fromkeys(found))


def _strengths(models: list[str], densities: list[tuple[Any, Any]], mean: Any) -> list[Any]:
    """What sets the hidden part off from the rest, checked: each (p, q) of graphs, or each (mean,) of blocks."""
    if BLOCK not in models:
        if mean is not None:
            raise InputError("the mean belongs to the block model; graphs have the densities p and q")
        return [(checks.number("p", p, 0, 1), checks.inner_density(q, float(p))) for p, q in densities]
    if set(models) != {BLOCK}:
        raise InputError("the block model has other methods than the graph models, so it needs a sweep of its own")
    if densities != [(0.5, 1.0)]:
        raise InputError("p and q belong to the graph models; the block model has a mean")
    if mean is None:
        raise InputError("the block model needs a mean: the amount by which the block is raised")
    return [(0.0 if one == 0 else checks.number("the mean, unless it is 0,", one, 0),) for one in several("mean", mean)]
