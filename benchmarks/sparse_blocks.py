"""Blocks in matrices that are mostly zeros: python benchmarks/sparse_blocks.py [planted noise counts large cells].

`cells` needs HIDDENCLIQUE_CELLS, a folder with counts.npz (genes by cells) and types.txt (a line for each cell).
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from common import header, in_fresh_process, row, run_sections, seeds, timed

import hiddenclique as hc

RUNS = int(os.environ.get("HIDDENCLIQUE_RUNS", "100"))


def f1(found, truth):
    return 2 * len(set(found) & set(truth)) / (len(found) + len(truth))


def best_f1(blocks, rows, columns):
    """The F1 over rows and columns together, of the block that matches best."""
    truth = [*rows, *(~np.asarray(columns))]
    return max((f1([*block.row_numbers, *(~np.array(block.column_numbers))], truth) for block in blocks), default=0.0)


def planted():
    """40 by 25 in 1000 by 500, beside `find_groups` on the same ones."""
    header("Density outside", "Inside", "F1 of find_blocks", "F1 of find_groups", "Seconds of find_blocks")
    for outside, inside in (0.05, 0.4), (0.05, 0.3), (0.5, 0.95), (0.95, 0.6):
        figures = []
        for seed in seeds(RUNS // 5):
            rng = np.random.default_rng(seed)
            rows, columns = rng.choice(1000, 40, replace=False), rng.choice(500, 25, replace=False)
            chances = np.full((1000, 500), outside)
            chances[np.ix_(rows, columns)] = inside
            matrix = rng.random(chances.shape) < chances
            blocks, seconds = timed(hc.find_blocks, matrix)
            edges = scipy.sparse.coo_array(matrix if inside > outside else ~matrix)
            groups = hc.find_groups(hc.as_graph(edges, two_sided=True))
            labels = [f"L{i}" for i in rows] + [f"R{j}" for j in columns]
            by_groups = max((f1(group.vertices, labels) for group in groups), default=0.0)
            figures.append((best_f1(blocks, rows, columns), by_groups, seconds))
        row(outside, inside, *np.mean(figures, axis=0).tolist())


def two_valued_noise(rng):
    """Ones and zeros with unequal rows and columns, of a random shape, density and law."""
    height, width = np.exp(rng.uniform(np.log(10), np.log(1000), 2)).astype(int)
    spreads = rng.uniform(0, 1.5, 2)
    means = rng.lognormal(rng.uniform(-4, 1), spreads[0], (height, 1)) * rng.lognormal(0, spreads[1], width)
    laws = [np.minimum(means, 1), means / (1 + means), -np.expm1(-means), np.exp(-means)]
    matrix = rng.random(means.shape) < laws[rng.integers(len(laws))]
    matrix[:2, :2] = np.eye(2)
    return matrix


def noise():
    """False blocks among two values."""
    header("Matrices", "With a block", "Greatest surprise")
    found = [hc.find_blocks(two_valued_noise(np.random.default_rng(seed))) for seed in seeds(RUNS)]
    row(RUNS, sum(map(bool, found)), max(blocks.surprise for blocks in found))


def single_cells(genes, cells, types, rng, level=0.025):
    """Negative binomial counts in which each gene has its own mean and dispersion, and each cell its own depth.

    Each type has a twentieth of the cells, in which a fortieth of the genes have five times their mean.
    """
    depths = rng.lognormal(0, 0.5, cells).astype(np.float32)
    type_of_cell = rng.permutation(cells) % 20
    type_of_gene = rng.permutation(genes) % 40
    strips = []
    for own_types in np.array_split(type_of_gene[:, None], 1 + genes * cells // 2_000_000):
        means = rng.lognormal(np.log(level), 1.5, own_types.shape) * depths
        means[(own_types == type_of_cell) & (own_types < types)] *= 5
        shapes = rng.lognormal(0, 1, own_types.shape)
        counts = np.zeros(means.shape, np.float32)
        # The zeros are exactly those of that law. To save time, another cell is 1 plus a draw from it.
        shapes = np.broadcast_to(shapes, means.shape)
        filled = rng.random(means.shape) > np.exp(-shapes * np.log1p(means / shapes))
        counts[filled] = 1 + rng.negative_binomial(shapes[filled], 1 / (1 + means[filled] / shapes[filled]))
        strips.append(scipy.sparse.csr_array(counts))
    truth = [(np.flatnonzero(type_of_gene == i), np.flatnonzero(type_of_cell == i)) for i in range(types)]
    return scipy.sparse.vstack(strips, format="csr"), truth


def counts():
    """False blocks in raw counts of 3,000 genes by 4,000 cells. Every second matrix is transposed."""
    header("Matrices", "With a block", "Greatest surprise")
    found = []
    for seed in seeds(RUNS):
        rng = np.random.default_rng(seed)
        matrix, _ = single_cells(3000, 4000, 0, rng, level=rng.uniform(0.01, 0.1))
        found.append(hc.find_blocks(matrix.T if seed % 2 else matrix))
    row(RUNS, sum(map(bool, found)), max(blocks.surprise for blocks in found))


def search_file(path):
    start = time.process_time()
    blocks, seconds = timed(hc.find_blocks, path)
    return blocks, seconds, time.process_time() - start


def large():
    """20,000 genes by 50,000 cells with ten types, from each kind of file. Reading is included."""
    matrix, truth = single_cells(20_000, 50_000, 10, np.random.default_rng(seeds(1)[0]), level=0.02)
    header("File", "Entries", "Verdict", "F1 of the types' cells", "Seconds", "CPU seconds", "Peak GB")
    with tempfile.TemporaryDirectory() as folder:
        for name, write in ("counts.npz", scipy.sparse.save_npz), ("counts.mtx", scipy.io.mmwrite):
            path = Path(folder) / name
            write(path, matrix.astype(np.int32))
            (blocks, *seconds), peak = in_fresh_process(search_file, path)
            scores = [max((f1(block.column_numbers, own) for block in blocks), default=0) for _, own in truth]
            row(name, matrix.nnz, blocks.verdict, float(np.mean(scores)), *seconds, peak)


def cells():
    """For each type of cell in a public matrix, the F1 of the best of ten blocks and of ten clusters."""
    from sklearn.cluster import SpectralCoclustering

    if "HIDDENCLIQUE_CELLS" not in os.environ:
        sys.exit("set HIDDENCLIQUE_CELLS to the folder of counts.npz and types.txt")
    folder = Path(os.environ["HIDDENCLIQUE_CELLS"])
    matrix = scipy.sparse.csr_array(scipy.sparse.load_npz(folder / "counts.npz"))
    types = np.array((folder / "types.txt").read_text().splitlines())
    blocks, our_seconds = timed(hc.find_blocks, matrix)
    found = [[block.column_numbers for block in blocks]]
    seconds = [our_seconds]
    filled = matrix[matrix.sum(axis=1) > 0].astype(np.float64)
    for values in filled, filled.log1p():
        model, peer_seconds = timed(SpectralCoclustering(10, random_state=0).fit, values)
        found.append([np.flatnonzero(model.column_labels_ == i) for i in range(10)])
        seconds.append(peer_seconds)

    header("Type", "find_blocks", "SpectralCoclustering", "The same on log(1 + count)")
    table = []
    for name in np.unique(types):
        truth = np.flatnonzero(types == name)
        table.append([max((f1(columns, truth) for columns in sets), default=0.0) for sets in found])
        row(name, *table[-1])
    row("Mean", *np.mean(table, axis=0).tolist())
    row("Seconds", *seconds)


if __name__ == "__main__":
    run_sections(planted, noise, counts, large, cells)
