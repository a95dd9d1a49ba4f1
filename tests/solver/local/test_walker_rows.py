"""The rows of bits that a walker updates, against counting them afresh."""

import numpy as np
import pytest
import reference

from hiddenclique.graph.graph import adjacency_of
from hiddenclique.native.bits import unpack
from hiddenclique.solver.local import walk_kernel


@pytest.mark.parametrize("n", [1, 2, 63, 64, 65, 513])
@pytest.mark.parametrize("p", [0, 0.5, 0.95, 1])
@pytest.mark.parametrize(
    ("walk", "option"), [(walk_kernel.wander, True), (walk_kernel.wander, False), (walk_kernel.tabu_walk, 3)]
)
def test_a_walker_s_rows_stay_true(n, p, walk, option):
    matrix = reference.random_matrix(n, p, n)
    bits = adjacency_of(reference.dense(matrix)).to_bits()
    walker = walk_kernel.new_walker(bits, n)
    walk_kernel.place(bits, walker, np.empty(0, np.int64))
    for steps in 1, 30, 3000:
        walk(bits, walker, option, n + 1, steps)
        inside, best, fits, swaps = unpack(np.array([walker.inside, walker.best, walker.fits, walker.swaps]), n)
        misses = (~matrix[:, inside]).sum(axis=1)
        assert (misses[inside] == 1).all()
        assert np.array_equal(fits, misses == 0)
        assert np.array_equal(swaps, (misses == 1) & ~inside)
        assert matrix[np.ix_(best, best)].sum() == best.sum() * (best.sum() - 1)
        assert (inside.sum(), best.sum()) == (walker.status["size"][0], walker.record)
