"""`find_blocks`, on the Gaussian model, on noise of several kinds, and on matrices of gene expression."""

import math
import os
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from common import data_folder, header, in_fresh_process, row, run_sections, seeds, timed

import hiddenclique as hc

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from noisy_matrices import (
    KINDS,
    SYMMETRIC_KINDS,
    correlated_modules,
    few_samples,
    noisy_matrix,
    raised_counts,
    share_in_common,
    small_and_high,
)

N, K = 2000, 40


def planted(signal, seed):
    return hc.plant_block(N, K, math.sqrt(signal * N) / K, rng=seed)


def f1(rows, columns, instance):
    common = len(set(rows) & set(instance.rows)) + len(set(columns) & set(instance.columns))
    return 2 * common / (len(rows) + len(columns) + len(instance.rows) + len(instance.columns))


def _first_matches(found, instance):
    return bool(found) and f1(found[0].rows, found[0].columns, instance) >= 0.85


def _recovery(shape, signals):
    header("λ", "shape given", "F1 ≥ 0.85, of 20", "median (s)", "worst (s)")
    hc.find_blocks(planted(1, 0).matrix)
    for signal in signals:
        runs = []
        for seed in seeds(20):
            instance = planted(signal, seed)
            found, seconds = timed(hc.find_blocks, instance.matrix, shape)
            runs.append((_first_matches(found, instance), seconds))
        hits, times = zip(*runs, strict=True)
        row(signal, "yes" if shape else "no", sum(hits), median(times), max(times))


def told():
    _recovery(K, (0.6, 0.55, 0.5, 0.45))


def not_told():
    _recovery(None, (0.8, 0.6))


def _las_finds(instance, limit):
    """Whether the best block of LAS after `limit` seconds matches."""
    from biclustlib.algorithms import LargeAverageSubmatrices

    las, matrix, end = LargeAverageSubmatrices(), instance.matrix.astype(np.float64), time.monotonic() + limit
    best = None
    while time.monotonic() < end:
        block, _, score = las._find_bicluster(matrix)
        best = max(best or (-np.inf,), (score, block.rows.tolist(), block.cols.tolist()))
    return f1(*best[1:], instance) >= 0.85


def beside_las():
    """It needs `pip install --no-deps biclustlib`, with scikit-learn and bottleneck."""
    header("λ", "LAS in 30 s, of 3", "ours, not told, one thread", "worst (s)")
    for signal in 0.8, 0.65, 0.5:
        instances = [planted(signal, seed) for seed in seeds(3)]
        runs = [timed(hc.find_blocks, own.matrix, threads=1) for own in instances]
        ours = sum(_first_matches(found, own) for (found, _), own in zip(runs, instances, strict=True))
        row(signal, sum(_las_finds(own, 30) for own in instances), ours, max(seconds for _, seconds in runs))


def nothing():
    r, c = 500, 300
    kinds = {
        "Gaussian": lambda rng: rng.normal(size=(r, c)),
        "Student's t, 3 degrees of freedom": lambda rng: rng.standard_t(3, (r, c)),
        "log-normal": lambda rng: rng.lognormal(size=(r, c)),
        "unequal rows": lambda rng: rng.normal(rng.normal(0, 5, (r, 1)), rng.lognormal(0, 1, (r, 1)), (r, c)),
    } | SYMMETRIC_KINDS
    header("noise", "runs with a block, of 100")
    for name, make in kinds.items():
        row(name, sum(bool(hc.find_blocks(make(np.random.default_rng(seed)))) for seed in seeds(100)))


def false_blocks():
    header("nothing planted", "runs with a block, of 100", "transposed")
    for name, make in KINDS.items():
        matrices = [make(np.random.default_rng(seed)) for seed in seeds(100)]
        as_made = sum(bool(hc.find_blocks(matrix, top=1)) for matrix in matrices)
        transposed = sum(bool(hc.find_blocks(matrix.T, top=1)) for matrix in matrices)
        row(name, as_made, transposed)


def mixtures():
    header("seed", "mixture with a false block", "log10 p")
    for seed in seeds(1000):
        matrix, recipe = noisy_matrix(seed)
        for block in hc.find_blocks(matrix, top=1):
            row(str(seed), recipe, block.log10_p)
    print("These are all, of 1,000 mixtures.")


def _recovered(make, height, width):
    """In how many of 100 matrices the first block is the one in the corner."""
    results = (hc.find_blocks(make(seed), top=1) for seed in seeds(100))
    return sum(share_in_common(block, height, width) >= 0.85 for found in results for block in found)


def missed_blocks():
    header("block", "F1 ≥ 0.85, of 100")
    row("16 × 8 in 100 × 35, 7 standard deviations high", _recovered(small_and_high, 16, 8))
    row("40 × 20 raw counts at three times their mean", _recovered(raised_counts, 40, 20))


def samples():
    heights = 7, 4, 3, 2.5, 2, 1.5
    header("100 of 1000 genes, F1 ≥ 0.85 of 100", *(f"height {height}" for height in heights))
    for raised, count in (3, 6), (4, 12), (8, 16):
        makers = [partial(few_samples, raised=raised, samples=count, height=height) for height in heights]
        row(f"{raised} of {count} samples", *(_recovered(make, 100, raised) for make in makers))


def modules():
    header("five modules in 1000 × 1000 correlations", "all five, of 100", "with another block", "median (s)")
    runs = [timed(hc.find_blocks, correlated_modules(seed)) for seed in seeds(100)]
    whole = [sum(len({row // 40 for row in block.rows[2:-2]}) == 1 for block in found) for found, _ in runs]
    extra = sum(len(found) > 5 for found, _ in runs)
    row("40 genes each, in 100 samples", whole.count(5), extra, median(seconds for _, seconds in runs))


def classes():
    """The titles of these matrices' columns are the classes. HIDDENCLIQUE_MATRICES may name a folder of more."""
    header("matrix", "classes of 6 or more", "with a block", "in the class, of its columns; rank", "seconds")
    folder = Path(os.environ.get("HIDDENCLIQUE_MATRICES", data_folder() / "matrices"))
    for path in sorted(folder.glob("*.txt")):
        matrix = hc.load_matrix(path)
        found, seconds = timed(hc.find_blocks, matrix)
        names, best = [name for name, count in Counter(matrix.columns).items() if count >= 6], {}
        for rank, block in reversed(list(enumerate(found, 1))):
            ((name, count),) = Counter(block.columns).most_common(1)
            if name in names and len(block.columns) >= 6 and count >= 0.85 * len(block.columns):
                best[name] = f"{name}: {count} of {len(block.columns)}; {rank}"
        row(path.name, len(names), len(best), ", ".join(best.values()), seconds)


def _large(mean):
    instance = hc.plant_block((20_000, 2000), (200, 40), mean, rng=seeds(1)[0])
    found, seconds = timed(hc.find_blocks, instance.matrix)
    return _first_matches(found, instance), found.verdict, seconds, instance.matrix.nbytes / 1e9


def large():
    header("20,000 × 2,000", "found", "verdict", "seconds", "the matrix (GB)", "the whole process (GB)")
    for mean in 1.0, 0.0:
        figures, peak = in_fresh_process(_large, mean)
        row(f"200 × 40 of mean {mean}", *figures, peak)


if __name__ == "__main__":
    run_sections(
        told, not_told, beside_las, nothing, false_blocks, mixtures, missed_blocks, samples, modules, classes, large
    )
