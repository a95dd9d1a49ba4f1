"""`find_blocks` on symmetric matrices, such as those of correlations and distances."""

import numpy as np
import pytest
from clocks import before_each_call
from noisy_matrices import SYMMETRIC_KINDS, correlated_modules

import hiddenclique as hc
from hiddenclique.blocks import symmetric


def are_the_runs(found, size, count):
    """Whether the blocks are the first `count` runs of `size` lines, give or take a tenth, and no more."""
    runs = [set(range(size * i, size * i + size)) for i in range(count)]
    matched = [any(len(run ^ set(block.rows)) <= size / 10 for block in found) for run in runs]
    return len(found) == count and all(matched)


def test_a_symmetric_matrix_has_one_set():
    instance = hc.plant_block(400, 30, 1.1, symmetric=True, rng=0)
    np.fill_diagonal(instance.matrix, np.inf)
    found = hc.find_blocks(instance.matrix)
    assert found.symmetric
    assert [block.rows for block in found] == [block.columns for block in found] == [instance.rows]


@pytest.mark.parametrize(("size", "count"), [(15, 3), (40, 5), (60, 5), (140, 1), (200, 1), (120, 2)])
def test_the_modules_of_a_correlation_matrix_and_nothing_else(size, count):
    found = hc.find_blocks(correlated_modules(0, genes=300, size=size, count=count))
    assert are_the_runs(found, size, count)
    assert {block.direction for block in found} == {"raised"}


@pytest.mark.parametrize(("form", "direction"), [(abs, "raised"), (lambda r: 1 - r, "lowered")])
def test_sizes_of_correlations_and_distances_have_the_same_modules(form, direction):
    found = hc.find_blocks(form(correlated_modules(1, genes=300, count=3)))
    assert are_the_runs(found, 40, 3)
    assert {block.direction for block in found} == {direction}


@pytest.mark.parametrize("kind", SYMMETRIC_KINDS)
def test_noise_has_no_module(kind):
    for seed in range(2):
        assert hc.find_blocks(SYMMETRIC_KINDS[kind](np.random.default_rng(seed))).verdict == "nothing unusual"


def test_a_search_that_is_stopped_has_the_plain_modules(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before_each_call(monkeypatch, symmetric, "BlockSearch", interrupt)
    with pytest.raises(hc.Interrupted) as stopped:
        hc.find_blocks(correlated_modules(0, genes=300))
    assert are_the_runs(stopped.value.result, 40, 5)
