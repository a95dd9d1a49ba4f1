"""`find_blocks` on the matrices that experiments give: unequal rows and columns, raw counts and few samples."""

import itertools
import math

import numpy as np
import pytest
from noisy_matrices import KINDS, few_samples, noisy_matrix, raised_counts, share_in_common, small_and_high

import hiddenclique as hc
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.short_rows import ShortRows
from hiddenclique.core.budget import unhurried


@pytest.mark.parametrize("kind", KINDS)
def test_unequal_rows_and_columns_are_no_block(kind):
    matrix = KINDS[kind](np.random.default_rng(0))
    assert hc.find_blocks(matrix).verdict == hc.find_blocks(matrix.T).verdict == "nothing unusual"


@pytest.mark.parametrize("shape", [(150, 50), (500, 8)])
def test_mixtures_of_level_scale_tails_counts_and_gaps_are_no_block(shape):
    mixtures = [noisy_matrix(seed, shape) for seed in range(30)]
    assert [recipe for matrix, recipe in mixtures if hc.find_blocks(matrix)] == []


@pytest.mark.parametrize(("raised", "samples"), [(3, 6), (4, 12), (8, 16)])
def test_a_block_among_few_samples(raised, samples):
    matrix = few_samples(0, raised, samples, 7)
    shifted = matrix + np.random.default_rng(1).normal(0, 2, samples)
    for found in hc.find_blocks(matrix), hc.find_blocks(shifted), hc.find_blocks(matrix, (100, raised)):
        (block,) = found
        assert (block.rows, block.columns, block.direction) == (list(range(100)), list(range(raised)), "raised")
    (flipped,) = hc.find_blocks(matrix.T)
    assert (flipped.rows, flipped.columns) == (block.columns, block.rows)


def test_three_against_three_in_raw_counts_with_gaps_and_silent_genes():
    rng = np.random.default_rng(0)
    means = rng.lognormal(4, 1.5, (2000, 1)) * rng.lognormal(0, 0.4, 6)
    means[:200, :3] *= 6
    means[1500:] = 0
    counts = rng.poisson(rng.gamma(20, means / 20)).astype(float)
    counts[rng.random(counts.shape) < 0.01] = np.nan
    (block,) = hc.find_blocks(counts)
    assert share_in_common(block, 200, 3) >= 0.95


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_does_not_matter(unit):
    matrix = few_samples(0, 4, 12, 7) + 20 + np.arange(12)
    assert [block.shape for block in hc.find_blocks(matrix * unit)] == [(100, 4)]


def test_a_small_high_block_is_never_taken_for_a_difference_between_lines():
    for seed in range(15):
        (block,) = hc.find_blocks(small_and_high(seed))
        assert share_in_common(block, 16, 8) >= 0.9


def test_a_block_among_rows_of_unequal_scale_and_columns_of_unequal_level():
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(1000, 40))
    matrix[:100, :20] += 3
    (block,) = hc.find_blocks(matrix * rng.lognormal(size=(1000, 1)) + rng.normal(size=40))
    assert share_in_common(block, 100, 20) >= 0.95


def test_the_seed_breaks_the_ties_of_raw_counts_and_threads_do_not():
    counts = raised_counts(1)
    first = hc.find_blocks(counts, rng=0, threads=1)
    second = hc.find_blocks(counts, rng=1)
    assert first == hc.find_blocks(counts, rng=0, threads=2) != second
    assert share_in_common(first[0], 40, 20) >= 0.95
    assert share_in_common(second[0], 40, 20) >= 0.95


def test_a_block_on_most_lines_carries_its_own_p_value():
    matrix = np.random.default_rng(0).normal(size=(300, 100))
    matrix[:216, :69] += 1.5
    (block,) = hc.find_blocks(matrix)
    assert share_in_common(block, 216, 69) >= 0.95
    with unhurried(1):
        own = Ranking(matrix, False, None).scores().judged(np.array(block.rows), np.array(block.columns))
    assert block.log10_p == pytest.approx(-own.surprise / math.log(10))


@pytest.mark.parametrize("height", [1, 3, 6])
def test_the_prices_of_short_rows_pay_for_every_choice(height):
    rng = np.random.default_rng(0)
    short_rows = ShortRows(rng.normal(size=(10, 6)), rng.normal(size=10))
    choices = itertools.combinations(range(10), height)
    assert sum(math.exp(-short_rows.price(np.array(rows), 3, 1)) for rows in choices) <= 1


def test_shuffling_short_rows_does_not_change_their_price():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 6)) * rng.lognormal(size=(300, 1))
    levels = rng.normal(size=300)
    widest = np.argsort(-values.std(axis=1))[:30]
    shuffled = ShortRows(rng.permuted(values, axis=1), levels)
    assert shuffled.price(widest, 2, -1) == pytest.approx(ShortRows(values, levels).price(widest, 2, -1))
