"""`find_blocks` on generated matrices: what it finds, what it does not, and what it refuses."""

import itertools
import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from clocks import before_each_call, counting_clock

import hiddenclique as hc
from hiddenclique.blocks import guessing
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.scores import Scores
from hiddenclique.blocks.scores_kernel import MISSING, sum_rows
from hiddenclique.core.budget import unhurried
from hiddenclique.recovery.message_passing_kernel import ABSENT, believe_rows


def noise(shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def with_block(shape, rows, columns, mean, seed=0):
    matrix = noise(shape, seed)
    matrix[np.ix_(rows, columns)] += mean
    return matrix


def f1(block, rows, columns):
    common = len(set(block.row_numbers) & set(rows)) + len(set(block.column_numbers) & set(columns))
    return 2 * common / (sum(block.shape) + len(rows) + len(columns))


def test_the_model():
    instance = hc.plant_block((300, 200), (60, 50), 1.5, rng=3)
    inside = np.zeros((300, 200), bool)
    inside[np.ix_(instance.rows, instance.columns)] = True
    assert instance.matrix[inside].mean() == pytest.approx(1.5, abs=0.06)
    assert (instance.matrix[~inside].mean(), instance.matrix[~inside].std()) == pytest.approx((0, 1), abs=0.02)
    assert np.array_equal(hc.plant_block((300, 200), (60, 50), 1.5, rng=instance.seed).matrix, instance.matrix)
    symmetric = hc.plant_block(200, 30, 1.0, symmetric=True, rng=0)
    assert symmetric.rows == symmetric.columns
    assert np.array_equal(symmetric.matrix, symmetric.matrix.T)


@pytest.mark.parametrize("told", [True, False])
@pytest.mark.parametrize(
    ("shape", "sides", "mean"),
    [
        ((400, 400), (25, 25), 1.2),
        ((400, 400), (25, 25), -1.2),
        ((900, 60), (50, 12), 1.8),
        ((60, 900), (12, 50), 1.8),
        ((300, 200), (30, 150), 1.0),
        ((300, 200), (240, 20), 1.0),
        ((300, 200), (240, 150), 1.2),
        ((300, 300), (7, 7), 4.0),
    ],
)
def test_one_block_of_any_shape_and_sign(shape, sides, mean, told):
    instance = hc.plant_block(shape, sides, mean, rng=1)
    (block,) = hc.find_blocks(instance.matrix, sides if told else None)
    assert f1(block, instance.rows, instance.columns) >= 0.9
    assert block.direction == ("raised" if mean > 0 else "lowered")
    assert block.mean == pytest.approx(instance.matrix[np.ix_(block.rows, block.columns)].mean(), rel=1e-4)
    assert block.significant
    assert block.shape == sides or not told


def test_guessing_finds_blocks_that_message_passing_misses(monkeypatch):
    instances = [hc.plant_block(1000, 30, math.sqrt(0.55 * 1000) / 30, rng=seed) for seed in range(4)]

    def found():
        results = (hc.find_blocks(own.matrix, 30, top=1, time_limit=None) for own in instances)
        return sum(
            any(f1(b, own.rows, own.columns) >= 0.8 for b in r) for r, own in zip(results, instances, strict=True)
        )

    with_guesses = found()
    monkeypatch.setattr("hiddenclique.blocks.search.guessing", lambda _: iter(()))
    assert with_guesses > found()


@pytest.mark.parametrize("symmetric", [False, True])
def test_guessing_tries_each_root_and_no_line_twice_and_then_ends(monkeypatch, symmetric):
    scores = Ranking(hc.plant_block(20, 3, 0.0, symmetric=symmetric, rng=0).matrix, symmetric, (3, 3)).scores()
    tried = []

    def record(scores, assumptions, guesses=None):
        if guesses is not None and assumptions[0].mean > 0:
            tried.extend(guesses.tolist())

    before_each_call(monkeypatch, guessing, "pass_messages", record)
    assert list(guessing.guessing(scores))
    assert {guess[0] for guess in tried if len(guess) == 1} == set(range(20 if symmetric else 40))
    assert {len(guess) for guess in tried} == {1, 2, 3}
    assert all(len(set(guess)) == len(guess) for guess in tried)


def test_overlapping_blocks_are_told_apart():
    matrix = with_block((400, 300), range(40), range(30), 1.5)
    matrix[20:70, 20:50] += 1.5
    found = hc.find_blocks(matrix)
    assert len(found) == 2
    for truth in (range(40), range(30)), (range(20, 70), range(20, 50)):
        assert max(f1(block, *truth) for block in found) >= 0.95


def test_top_and_more():
    matrix = noise((300, 200))
    for i in range(3):
        matrix[30 * i : 30 * i + 30, 20 * i : 20 * i + 20] += 1.5 + i / 2
    everything, two = hc.find_blocks(matrix, top=None), hc.find_blocks(matrix, top=2)
    assert [block.columns[0] for block in everything] == [40, 20, 0]
    assert (everything.verdict, two.verdict) == ("3 significant blocks", "more than 2 significant blocks")
    assert list(two) == list(everything[:2])


def test_rows_of_any_level_scale_and_shape_give_the_same_block():
    matrix, rng = with_block((300, 120), range(30), range(20), 1.6), np.random.default_rng(1)
    distorted = np.exp(matrix * rng.uniform(0.5, 3, (300, 1))) * rng.lognormal(0, 2, (300, 1)) + noise((300, 1)) * 50
    (block,), (flipped,) = hc.find_blocks(distorted), hc.find_blocks(distorted.T)
    assert f1(block, range(30), range(20)) >= 0.95
    assert (flipped.rows, flipped.columns) == (block.columns, block.rows)


def test_missing_values_carry_no_evidence():
    matrix = with_block((300, 200), range(30), range(30), 1.6)
    matrix[np.random.default_rng(1).random(matrix.shape) < 0.3] = np.nan
    matrix[100:160, 100:160] = matrix[200] = matrix[:, 199] = np.nan
    before = matrix.copy()
    (block,) = hc.find_blocks(matrix)
    assert f1(block, range(30), range(30)) >= 0.95
    assert np.array_equal(matrix, before, equal_nan=True)


NOISES = {
    "gaussian": lambda rng: rng.normal(size=(150, 90)),
    "student": lambda rng: rng.standard_t(3, (150, 90)),
    "log-normal": lambda rng: rng.lognormal(size=(150, 90)),
    "uneven rows": lambda rng: rng.normal(rng.normal(0, 5, (150, 1)), rng.lognormal(0, 1, (150, 1)), (150, 90)),
    "uneven columns": lambda rng: rng.normal(rng.normal(0, 5, 90), rng.lognormal(0, 1, 90), (150, 90)),
    "both levels": lambda rng: rng.normal(rng.normal(0, 1, (150, 1)) + rng.normal(0, 1, 90)),
    "zeros": lambda rng: rng.poisson(0.1, (150, 90)),
    "correlations": lambda rng: np.corrcoef(rng.normal(size=(120, 20))),
    "distances": lambda rng: np.linalg.norm((points := rng.normal(size=(120, 30))) - points[:, None], axis=2),
}


@pytest.mark.parametrize("kind", NOISES)
def test_noise_has_no_block(kind):
    for seed in range(3):
        found = hc.find_blocks(NOISES[kind](np.random.default_rng(seed)))
        assert (len(found), found.stopped) == (0, "done")


@pytest.mark.parametrize("seed", range(5))
def test_the_evidence_is_no_more_than_the_exact_chance_allows(seed):
    with unhurried(1):
        scores = Ranking(with_block((40, 40), range(2), range(3), seed, seed), False, (2, 3)).scores()
        found = scores.judged(np.arange(2), np.arange(3))
    first, second = (
        np.array(list(itertools.combinations(found.sign * row, 3))).sum(axis=1) for row in scores.values[:2]
    )
    needed = found.sign * scores.values[:2, :3].sum() - first - 1e-4
    chance = (len(second) - np.searchsorted(np.sort(second), needed)).mean() / len(second)
    assert math.exp(-found.surprise) >= 2 * math.comb(40, 2) * math.comb(40, 3) * chance


def test_threads_do_not_change_the_answer():
    matrix = with_block((600, 500), range(40), range(30), 0.9)
    assert hc.find_blocks(matrix, threads=1) == hc.find_blocks(matrix, threads=2) != hc.find_blocks(noise((50, 50)))


@pytest.mark.parametrize("looks_at_the_clock", [0.5, 100])
def test_a_search_that_is_cut_short_says_so(monkeypatch, looks_at_the_clock):
    counting_clock(monkeypatch)
    found = hc.find_blocks(noise((300, 300)), time_limit=looks_at_the_clock)
    assert found.stopped == "time_limit"
    assert "time" in found.verdict


def test_a_search_for_one_shape_says_nothing_of_others():
    found = hc.find_blocks(noise((60, 40)), (5, 4))
    assert found.verdict == "no significant block of exactly 5 rows and 4 columns"


def test_the_result_names_the_columns_that_were_left_out():
    frame = pd.DataFrame(noise((60, 40))).rename(index="g{}".format, columns="s{}".format)
    frame.insert(0, "Entrez_Gene_Id", np.arange(60) * 37 + 1000)
    assert "Entrez_Gene_Id" in " ".join(hc.find_blocks(frame).notes)


def test_a_frame_gives_its_titles():
    frame = pd.DataFrame(with_block((80, 40), range(10), range(8), 3.0)).rename(
        index="g{}".format, columns="s{}".format
    )
    for source in frame, frame.reset_index(names="gene"), frame.astype("Float64"):
        found = hc.find_blocks(source)
        assert (found[0].rows, found[0].columns) == (list(frame.index[:10]), list(frame.columns[:8]))
    assert found.to_frame().groupby("axis").size().to_dict() == {"row": 10, "column": 8}
    assert len(repr(found)) < 100


@pytest.mark.parametrize(
    ("matrix", "options", "cause"),
    [
        ([[1, 2], [3, "x"]], {}, "text 'x'"),
        ([[1, 2], [3, np.inf]], {}, "infinite"),
        (np.ones((5, 4)), {}, "no variation"),
        (np.arange(5)[:, None] * np.ones(4), {}, "no variation within any row"),
        (np.full((3, 4), np.nan), {}, "missing"),
        ([[1, 2, 3]], {}, "only one row"),
        ([[1, 2], [3]], {}, "differ in length"),
        (noise((3, 3, 3)), {}, "rows and columns"),
        (noise((5, 4)) * 1j, {}, "real numbers"),
        (noise((5, 4)), {"shape": (5, 2)}, "smaller both ways"),
        (noise((5, 4)), {"top": 0}, "top"),
    ],
)
def test_refusals_name_the_cause(matrix, options, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.find_blocks(matrix, **options)


def test_tiny_matrices_of_any_kind_give_an_answer():
    rng = np.random.default_rng(0)
    for _ in range(25):
        matrix = rng.integers(0, 4, rng.integers(2, 9, 2)).astype(float)
        matrix[rng.random(matrix.shape) < 0.2] = np.nan
        matrix[:2, :2] = [[0, 1], [2, 0]]
        assert hc.find_blocks(matrix).verdict == "nothing unusual"


def test_golub(data):
    found = hc.find_blocks(data / "matrices" / "golub-1999-v2_database.txt")
    commonest = [(*Counter(block.columns).most_common(1)[0], len(block.columns)) for block in found]
    assert {name for name, count, size in commonest if size >= 6 and count >= 0.85 * size} == {"ALL-B", "ALL-T", "AML"}


def test_the_kernel_that_sums_rows():
    rng = np.random.default_rng(0)
    matrix, members = rng.integers(-128, 128, (70, 131), np.int8), rng.random((3, 70)) < 0.4
    sums, counts = np.zeros((2, 3, 131), np.int32)
    sum_rows(matrix, members, sums, counts)
    seen = (matrix != MISSING).astype(int)
    assert np.array_equal(sums, members @ (matrix * seen))
    assert np.array_equal(counts, members @ seen)


def test_the_prices_of_a_search():
    values = np.zeros((30, 20), np.float32)
    choices = math.comb(30, 4) * math.comb(20, 20)
    assert Scores(values, None, block_shape=(4, 20)).price(4, 20) == pytest.approx(math.log(choices))
    assert Scores(values, None).price(4, 20) == pytest.approx(math.log(choices * 4 * 5 * 20 * 21))


def test_the_kernel_that_makes_beliefs():
    fields = np.full((2, 112), ABSENT, np.float32)
    fields[:, :100] = before = noise((2, 100)) / 2
    responses = np.zeros((2, 1), np.float32)
    believe_rows(fields, 100, np.array([5.0, 20.0]), np.empty(128, np.float32), responses)
    beliefs = fields[:, :100]
    assert beliefs.sum(axis=1) == pytest.approx([5, 20], rel=0.05)
    assert np.ptp(np.log(beliefs / (1 - beliefs)) - before, axis=1) == pytest.approx(0, abs=0.02)
    assert responses[:, 0] == pytest.approx((beliefs * (1 - beliefs)).sum(axis=1), rel=0.05)


def test_products_with_a_batch_of_vectors():
    values, rows, columns = (noise(shape).astype(np.float32) for shape in ((30, 20), (4, 30), (4, 20)))
    with unhurried(1):
        assert Scores(values, None).times(0, columns) == pytest.approx(columns @ values.T, abs=1e-4)
        assert Scores(values, None).times(1, rows) == pytest.approx(rows @ values, abs=1e-4)
