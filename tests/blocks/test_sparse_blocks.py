"""`find_blocks` on matrices of two values, and on large ones that are mostly zeros."""

import json
import math
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from clocks import counting_clock

import hiddenclique as hc
from hiddenclique.blocks.sparse_marks import Marking, Marks
from hiddenclique.io.formats import matrix_market


def ones(shape, density, *blocks, seed=0):
    """A boolean matrix. Each block is its rows, its columns and its density."""
    chances = np.broadcast_to(density, shape).copy()
    for rows, columns, inside in blocks:
        chances[np.ix_(rows, columns)] = inside
    return np.random.default_rng(seed).random(shape) < chances


def f1(block, rows, columns):
    common = len(set(block.row_numbers) & set(rows)) + len(set(block.column_numbers) & set(columns))
    return 2 * common / (sum(block.shape) + len(rows) + len(columns))


def counts(shape, fold=1, seed=0):
    """Overdispersed counts with unequal totals, whose first 60 rows and 150 columns have `fold` times their mean."""
    rng = np.random.default_rng(seed)
    means = rng.lognormal(-3, 1.2, (shape[0], 1)) * rng.lognormal(0, 0.5, shape[1])
    means[:60, :150] *= fold
    sizes = rng.lognormal(0, 1, (shape[0], 1))
    return rng.negative_binomial(sizes, sizes / (sizes + means))


@pytest.fixture
def small_is_large(monkeypatch):
    """Lets a matrix that is quick to search take the path of a huge one."""
    monkeypatch.setattr("hiddenclique.io.sparse_values.LARGE", 1000)
    monkeypatch.setattr("hiddenclique.blocks.sparse_starts.LARGE", 1000)
    monkeypatch.setattr("hiddenclique.blocks.sparse_starts._MOST_EDGES", 1000)


@pytest.mark.parametrize(
    ("shape", "density", "sides", "inside", "told"),
    [
        ((1000, 500), 0.05, (40, 25), 0.4, False),
        ((300, 200), 0.05, (8, 8), 1.0, False),
        ((300, 200), 0.05, (8, 8), 1.0, True),
        ((200, 150), 0.5, (25, 20), 0.03, False),
        ((200, 150), 0.3, (35, 30), 0.0, True),
        ((400, 300), 0.3, (20, 20), 0.9, False),
        ((200, 150), 0.9, (20, 20), 0.2, False),
        ((500, 300), 0.1, (350, 200), 0.6, False),
        ((500, 300), 0.1, (350, 200), 0.6, True),
    ],
)
def test_one_block_of_any_shape_and_sign(shape, density, sides, inside, told):
    rows, columns = map(range, sides)
    (block,) = hc.find_blocks(ones(shape, density, (rows, columns, inside)), sides if told else None)
    assert f1(block, rows, columns) >= 0.9
    assert block.direction == ("raised" if inside > density else "lowered")
    assert (block.percentile > 0.5) == (inside > density)
    assert block.shape == sides or not told


def test_any_two_values_give_the_same_block_in_their_own_unit():
    marks = ones((200, 120), 0.05, (range(20), range(15), 0.8))
    (expected,) = hc.find_blocks(marks)
    for usual, rare in (0, 1), (-2.5, 7.0), (1, 0):
        values = np.where(marks, rare, usual)
        found = hc.find_blocks(values)
        (block,) = found
        assert (block.rows, block.columns, block.log10_p) == (expected.rows, expected.columns, expected.log10_p)
        assert block.direction == ("raised" if rare > usual else "lowered")
        cells = values[np.ix_(block.rows, block.columns)]
        assert block.mean == pytest.approx(cells.mean())
        assert block.means_inside == pytest.approx([*cells.mean(axis=1), *cells.mean(axis=0)])
        assert block.means_outside[0] == pytest.approx(np.delete(values[block.rows[0]], block.columns).mean())
        assert block.means_outside[-1] == pytest.approx(np.delete(values[:, block.columns[-1]], block.rows).mean())
        assert found == hc.find_blocks(scipy.sparse.coo_array(values))


def test_missing_values_go_to_the_search_that_ranks():
    values = ones((200, 120), 0.1, (range(30), range(25), 0.9)).astype(float)
    values[ones(values.shape, 0.1, seed=1)] = np.nan
    found = hc.find_blocks(values)
    assert not found.by_marks
    assert f1(found[0], range(30), range(25)) >= 0.9


def test_blocks_that_overlap_or_fill_the_diagonal_are_told_apart():
    overlapping = [(range(40), range(30)), (range(25, 70), range(20, 50))]
    diagonal = [(range(60 * i, 60 * i + 60), range(40 * i, 40 * i + 40)) for i in range(5)]
    halves = [(range(120), range(80)), (range(120, 300), range(80, 200))]
    for truths in overlapping, halves, diagonal:
        matrix = ones((300, 200), 0.03, *[(*truth, 0.6) for truth in truths])
        found = hc.find_blocks(matrix, top=None)
        assert len(found) == len(truths)
        assert all(max(f1(block, *truth) for block in found) >= 0.9 for truth in truths)
    two = hc.find_blocks(matrix, top=2)
    assert two.more
    assert list(two) == list(found[:2])


@pytest.mark.parametrize("seed", range(3))
def test_a_block_among_unequal_frequencies_has_no_echo(seed):
    rng = np.random.default_rng(seed)
    chances = 0.035 * rng.lognormal(0, 0.7, (500, 1)) * rng.lognormal(0, 0.7, 300)
    (block,) = hc.find_blocks(ones(chances.shape, chances, (range(40), range(25), 0.6), seed=seed))
    assert f1(block, range(40), range(25)) >= 0.9


LAWS = {
    "capped": lambda means: np.minimum(means, 1),
    "logistic": lambda means: means / (1 + means),
    "any event": lambda means: -np.expm1(-means),
    "no event": lambda means: np.exp(-means),
}


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("level", [-3, 0])
def test_unequal_frequencies_make_no_block(law, level):
    rng = np.random.default_rng(0)
    means = rng.lognormal(level, 1.5, (250, 1)) * rng.lognormal(0, 1.5, 150)
    assert hc.find_blocks(ones(means.shape, LAWS[law](means))).verdict == "nothing unusual"


def test_tiny_matrices_give_an_answer():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        matrix = ones(tuple(rng.integers([3, 7], [7, 10])), rng.random() ** 2, seed=seed)
        matrix[0, :2] = matrix[:2, 0] = [True, False]
        found = hc.find_blocks(matrix, 2 if seed % 2 else None)
        assert (len(found), found.stopped, found.by_marks) == (0, "done", True)


def test_the_null_model_fits_the_cells_that_are_left():
    values = ones((60, 40), np.linspace(0.05, 0.4, 40), (range(20), range(10), 0.9))
    marks = Marks(values, Marking(0, 1))
    is_open = np.ones(values.shape, bool)
    for rows, columns in (np.arange(60) < 20, np.arange(40) < 10), (np.arange(60) % 4 == 0, np.arange(40) % 3 == 0):
        marks.set_aside((rows, columns))
        is_open[np.ix_(rows, columns)] = False
    for side in 0, 1:
        cells, observed, expected = marks.totals[side]
        assert np.array_equal(cells, is_open.sum(axis=1 - side))
        assert np.array_equal(observed, (values & is_open).sum(axis=1 - side))
        assert expected == pytest.approx(observed, rel=0.01)


@pytest.mark.usefixtures("small_is_large")
def test_raw_counts_make_no_block():
    for seed in range(2):
        values = counts((800, 1200), seed=seed)
        for matrix in values, values.T:
            found = hc.find_blocks(matrix)
            assert (found.by_marks, found.verdict) == (True, "nothing unusual")


@pytest.mark.usefixtures("small_is_large")
def test_every_storage_gives_the_same_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(matrix_market, "_PIECE", 50_000)
    values = counts((500, 800), fold=8)
    expected = hc.find_blocks(values)
    assert f1(expected[0], range(60), range(150)) >= 0.8
    sparse = scipy.sparse.coo_array(values)
    scipy.sparse.save_npz(tmp_path / "m.npz", sparse.tocsc())
    scipy.io.mmwrite(tmp_path / "m.mtx", sparse)
    annotated = SimpleNamespace(X=scipy.sparse.csr_matrix(values), obs_names=range(500), var_names=range(800))
    for source in sparse, tmp_path / "m.npz", tmp_path / "m.mtx", annotated:
        assert scipy.sparse.issparse(hc.load_matrix(source).values)
        assert hc.find_blocks(source, threads=2) == expected
    assert np.array_equal(hc.load_matrix(sparse, columns="3:").values.toarray(), values[:, 2:])
    assert np.array_equal(annotated.X.toarray(), values)


def test_a_damaged_line_of_a_later_piece_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(matrix_market, "_PIECE", 20)
    entries = [f"{i} {i} 1" for i in range(1, 30)]
    entries[24] = "25 99 1"
    (tmp_path / "m.mtx").write_text("\n".join(["%%MatrixMarket matrix coordinate real general", "30 40 29", *entries]))
    with pytest.raises(hc.InputError, match="line 27"):
        hc.load_matrix(tmp_path / "m.mtx")


@pytest.mark.usefixtures("small_is_large")
@pytest.mark.parametrize(("value", "cause"), [(1, "no variation within any row"), (math.inf, "infinite")])
def test_a_large_sparse_matrix_is_refused_as_a_dense_one_is(value, cause):
    values = np.zeros((60, 50))
    values[:3] = value
    for source in values, scipy.sparse.csr_array(values):
        with pytest.raises(hc.InputError, match=cause):
            hc.find_blocks(source)


def test_the_command_on_a_matrix_of_400_million_cells(tmp_path, command):
    rng = np.random.default_rng(0)
    places = np.hstack([rng.integers(0, 20_000, (2, 3000)), np.indices((12, 10)).reshape(2, -1)])
    matrix = scipy.sparse.coo_array((np.ones(places.shape[1]), tuple(places)), (20_000, 20_001))
    scipy.sparse.save_npz(tmp_path / "m.npz", matrix)
    result = command("blocks", "m.npz", "--json", "--csv", "b.csv", "--plot", "b.png", "--report", "b.html")
    (block,) = json.loads(result.stdout)["blocks"]
    assert (block["rows"], block["columns"]) == (list(range(12)), list(range(10)))
    assert all((tmp_path / name).stat().st_size for name in ("b.csv", "b.png", "b.html"))


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    counting_clock(monkeypatch)
    assert hc.find_blocks(ones((100, 80), 0.1), time_limit=20).stopped == "time_limit"
