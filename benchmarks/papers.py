"""The published methods, beside the figures of their papers."""

import math
from statistics import median

import numpy as np
from common import header, row, run_sections, seeds, timed
from scipy.optimize import linear_sum_assignment

import hiddenclique as hc


def successes(method, n, k, trials=20, p=0.5, q=1.0, skip=0, **options):
    """How many runs return k vertices that are all hidden ones, or for q < 1 at least 95%."""
    count = 0
    for seed in seeds(skip + trials)[skip:]:
        instance = hc.plant(n, k, p, q, rng=seed)
        result = hc.find(instance.graph, k, method=method, q=q, rng=seed, **options)
        count += result.size == k and len(set(result.vertices) & set(instance.vertices)) >= (k if q == 1 else 0.95 * k)
    return count


def thresholds():
    header("method", "n", "k", "k/√n", "recovered of 20")
    for method, n, sizes in (
        ("dgp", 10_000, (150, 170, 200)),
        ("dgp-refined", 10_000, (150, 170)),
        ("amp", 10_000, (70, 85)),
        ("bp", 2000, (34, 42)),
        ("spectral", 2000, (30, 40, 70, 100)),
        ("naive-spectral", 2000, (70, 100)),
        ("mcsherry", 2000, (80, 100)),
        ("enhanced-spectral", 2000, (40,)),
    ):
        for k in sizes:
            row(method, n, k, k / n**0.5, successes(method, n, k))


def _half_point(method, n, low, high, trials, **options):
    """The least k that is recovered in half of the runs, to within 3%."""
    while high > 1.03 * low + 1:
        middle = round(math.sqrt(low * high))
        low, high = (low, middle) if 2 * successes(method, n, middle, trials, **options) >= trials else (middle, high)
    return high


def half_points():
    header("method", "n", "k for half of the runs", "k/√n", "k/√(n ln n)")
    for method, n, low, high, trials, options in (
        ("degree", 2000, 100, 600, 20, {}),
        ("degree", 20_000, 500, 2000, 10, {}),
        ("metropolis", 2000, 18, 100, 10, {"clean": True, "steps_per_vertex": 2000}),
        ("metropolis", 20_000, 80, 800, 10, {"clean": True, "steps_per_vertex": 2000}),
    ):
        k = _half_point(method, n, low, high, trials, **options)
        row(method, n, k, k / n**0.5, k / (n * math.log(n)) ** 0.5)


def feige_ron():
    header("method", "n", "k", "success in 400 runs", "with cleaning", "Feige and Ron", "difference in standard errors")
    for method, n, k, published, their_runs in (
        ("ldrm", 2500, 44, 0.49, 1000),
        ("ldrm", 2500, 45, 0.55, 1000),
        ("ldrm", 2500, 47, 0.74, 1000),
        ("ldrm", 2500, 51, 0.93, 1000),
        ("ldr", 2500, 44, 0.49, 1000),
        ("ldr", 2500, 45, 0.55, 1000),
        ("ldr", 2500, 47, 0.74, 1000),
        ("ldr", 2500, 51, 0.93, 1000),
        ("tpmr", 2500, 37, 0.5, math.inf),
        ("tpmr", 2500, 43, 0.9, math.inf),
        ("tpmr", 10_000, 70, 0.5, math.inf),
        ("tpmr", 10_000, 79, 0.9, math.inf),
    ):
        rate = successes(method, n, k, 400, skip=400 * k) / 400
        error = math.sqrt(published * (1 - published) * (1 / 400 + 1 / their_runs))
        cleaned = successes(method, n, k, 400, skip=400 * k, clean=True) / 400 if method == "ldrm" else ""
        row(method, n, k, rate, cleaned, published, f"{(rate - published) / error:+.1f}")


def dgp_time():
    header("n", "dgp at c = 2 (ms)", "ns for each 1,000 pairs")
    for n in 10_000, 20_000, 50_000, 100_000:
        k = round(2 * n**0.5)
        seconds = median(hc.find(hc.plant(n, k, rng=seed).graph, k, method="dgp").seconds for seed in seeds(5))
        row(n, 1e3 * seconds, 2e12 * seconds / n**2)


def dense():
    header("method", "p", "q", "k", "at n = 4000, of 20")
    for method, p, q, k in (
        ("auto", 0.5, 0.9, 65),
        ("auto", 0.3, 0.8, 48),
        ("auto", 0.1, 0.5, 44),
        ("dgp", 0.3, 0.8, 160),
    ):
        row(method, p, q, k, successes(method, 4000, k, p=p, q=q, time_limit=10))


def proofs():
    header("work", "proved of 5", "worst (s)")
    runs = [timed(hc.certify, x.graph, x.vertices) for x in (hc.plant(2000, 110, rng=seed) for seed in seeds(5))]
    row("certify, n = 2000, k = 110", sum(result.optimal for result, _ in runs), max(time for _, time in runs))
    for model in hc.plant, hc.plant_semirandom:
        runs = [timed(hc.find, model(500, 45, rng=seed).graph, method="theta") for seed in seeds(5)]
        proved = sum(result.optimal and result.size == 45 for result, _ in runs)
        row(f"theta, {model.__name__}(500, 45)", proved, max(time for _, time in runs))


def share_right(found, planted):
    """The share of the vertices that are in the right class, when the two numberings are matched as well as can be."""
    table = np.zeros((found.max() + 1, planted.max() + 1))
    np.add.at(table, (found, planted), 1)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(planted)


PARTITIONS = (
    ("0.35 inside, 0.2 between", [300, 400, 500, 600], (0.35, 0.2)),
    ("0.2 inside, 0.35 between", [300, 400, 500, 600], (0.2, 0.35)),
    ("unequal probabilities", [300, 500, 700], [[0.5, 0.1, 0.3], [0.1, 0.2, 0.35], [0.3, 0.35, 0.15]]),
    ("a matrix of rank 2", [500, 500, 500], [[0.5, 0.3, 0.1], [0.3, 0.3, 0.3], [0.1, 0.3, 0.5]]),
    ("only the degrees differ", [400, 600, 800], np.outer([0.3, 0.5, 0.7], [0.3, 0.5, 0.7])),
    ("very unequal sizes", [40, 100, 400, 2000], (0.6, 0.2)),
    ("twenty classes", [100] * 20, (0.5, 0.1)),
    ("faint: 0.25 inside, 0.2 between", [1000, 1000], (0.25, 0.2)),
    ("sparse: mean degree 20", [10_000] * 3, (0.0016, 0.0002)),
    ("sparse: mean degree 3.5", [5000, 5000], (0.0006, 0.0001)),
)


def classes():
    hc.partition(hc.plant_partition([50, 50], (0.5, 0.1), rng=0).graph, 2)
    header("model", "n", "classes", "right in 10 runs (%)", "in the worst (%)", "median (s)")
    for title, sizes, probabilities in PARTITIONS:
        shares, times = [], []
        for seed in seeds(10):
            instance = hc.plant_partition(sizes, probabilities, rng=seed)
            found, seconds = timed(hc.partition, instance.graph, len(sizes), rng=seed)
            shares.append(100 * share_right(found, instance.classes))
            times.append(seconds)
        row(title, sum(sizes), len(sizes), f"{np.mean(shares):.2f}", f"{min(shares):.2f}", median(times))
    header("k at n = 2000", "mcsherry, of 20", "with refine=True")
    for k in 40, 50, 60, 80, 100:
        row(k, successes("mcsherry", 2000, k), successes("mcsherry", 2000, k, refine=True))


def _trial(method, n, k, seed, p=0.5, **options):
    """Whether one run recovers the clique, and its seconds."""
    instance = hc.plant(n, k, p, rng=seed)
    result = hc.find(instance.graph, k, method=method, rng=seed, **options)
    return result.vertices == instance.vertices, result.seconds


def cubic():
    header("n", "k", "k/√n", "frieze-kannan, of 20", "with clean=True", "spectral with clean=True", "median (s)")
    for n, k in (500, 28), (500, 25), (500, 22), (500, 20), (1000, 36), (1000, 30):
        hits, times = zip(*(_trial("frieze-kannan", n, k, seed) for seed in seeds(20)), strict=True)
        cleaned = (successes(method, n, k, clean=True) for method in ("frieze-kannan", "spectral"))
        row(n, k, k / n**0.5, sum(hits), *cleaned, median(times))


def _race(methods, n, k, p, trials, limit):
    """Print a row for each method, from runs on one thread and on the same graphs."""
    for method in methods:
        runs = (_trial(method, n, k, seed, p, time_limit=limit, threads=1) for seed in seeds(trials))
        hits, times = zip(*runs, strict=True)
        row(method, n, p, k, k / n**0.5, limit, f"{sum(hits)} of {trials}", median(times), max(times))


def tempering():
    """Tempering beside `auto`. `auto` then goes on alone, to cliques that are too small for tempering."""
    _trial("tempering", 100, 20, 0)
    header("method, on one thread", "n", "p", "k", "k/√n", "limit (s)", "recovered", "median (s)", "worst (s)")
    both = "tempering", "auto"
    _race(both, 1000, 20, 0.5, 20, 30)
    for n, shared, only_auto in (2000, (32, 28, 24), (21, 19)), (5000, (70, 60, 52), (34, 30)):
        for k in shared + only_auto:
            _race(both if k in shared else ["auto"], n, k, 0.5, 10, 4)
    _race([*both, "local-search"], 10_000, 11, 0.1, 10, 4)


if __name__ == "__main__":
    run_sections(thresholds, half_points, feige_ron, dgp_time, dense, proofs, classes, cubic, tempering)
