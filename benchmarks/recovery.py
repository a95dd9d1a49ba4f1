"""Exact recovery of planted cliques by `find`, and how well it keeps to its limits."""

import signal
import threading
import time
from itertools import product
from statistics import median

import numpy as np
from common import FIRST_SEED, header, in_fresh_process, row, run_sections, seeds, timed

import hiddenclique as hc

TITLES = "n", "p", "k", "k/√n", "told k", "limit (s)", "recovered", "median (s)", "worst (s)"


def recover(n, p, k, told, limit, trials=20):
    """Print one row, and return how many cliques were recovered."""
    hits, times = 0, []
    for seed in seeds(trials):
        instance = hc.plant(n, k, p, rng=seed)
        result = hc.find(instance.graph, k if told else None, time_limit=limit, rng=seed)
        hits += result.vertices == instance.vertices
        times.append(result.seconds)
    row(
        n,
        p,
        k,
        f"{k / n**0.5:.2f}",
        "yes" if told else "no",
        limit,
        f"{hits} of {trials}",
        median(times),
        max(times),
    )
    return hits


def table():
    header(*TITLES)
    recover(2000, 0.5, 24, True, 5)
    recover(2000, 0.5, 22, True, 10)
    recover(10_000, 0.5, 56, True, 20)
    recover(2000, 0.5, 26, False, 10)
    recover(10_000, 0.5, 64, False, 20)
    recover(4000, 0.1, 16, False, 10)
    recover(1000, 0.8, 60, False, 10)


def frontier():
    header(*TITLES)
    for n, k, told in (2000, 20, True), (2000, 18, True), (2000, 22, False), (10_000, 48, True):
        recover(n, 0.5, k, told, 60)


def beyond():
    """The smallest cliques that a minute reaches. This takes a quarter of an hour."""
    header(*TITLES)
    for n, k in (10_000, 38), (50_000, 108):
        recover(n, 0.5, k, True, 60)


def sampled():
    hc.find(hc.plant(200_000, 5000, rng=0, implicit=True).graph)
    header("never stored: n", "k", "told k", "recovered of 5", "worst (s)", "with generation (s)")
    for (n, k), told in product([(10**6, 20_000), (10**7, 50_000), (10**6, 7000)], [True, False]):
        runs = []
        for seed in seeds(5):
            instance, planting = timed(hc.plant, n, k, rng=seed, implicit=True)
            result, seconds = timed(hc.find, instance.graph, k if told else None, rng=seed)
            runs.append((result.vertices == instance.vertices and result.significant, seconds, planting + seconds))
        hits, alone, whole = zip(*runs, strict=True)
        row(n, k, told, sum(hits), max(alone), max(whole))


def final_check():
    """Counting the edges inside a set of a graph that is never stored, which costs about the same for any set."""
    header("never stored: n", "k", "CPU for the planted set (s)", "for a random set (s)")
    for n, k in (10**5, 2000), (10**6, 20_000), (10**7, 50_000):
        instance = hc.plant(n, k, rng=FIRST_SEED, implicit=True)
        seconds = []
        for vertices in instance.planted, np.random.default_rng(FIRST_SEED).choice(n, k, replace=False):
            start = time.process_time()
            instance.graph.edges_in(vertices)
            seconds.append(time.process_time() - start)
        row(n, k, *seconds)


def _plant_and_find(seed):
    start = time.perf_counter()
    instance = hc.plant(100_000, 253, rng=seed)
    return hc.find(instance.graph, time_limit=14).vertices == instance.vertices, time.perf_counter() - start


def large():
    outcomes, peaks = zip(*(in_fresh_process(_plant_and_find, seed) for seed in seeds(5)), strict=True)
    header("n = 100,000, k = 253, not told", "worst with generation (s)", "peak (GB)")
    row(f"{sum(hit for hit, _ in outcomes)} of 5", max(seconds for _, seconds in outcomes), max(peaks))


def nothing_planted():
    header("n", "p", "significant")
    for n, p in (200, 0.5), (2000, 0.5), (2000, 0.05):
        results = [hc.find(hc.plant(n, 0, p, rng=seed).graph, time_limit=0.2) for seed in seeds(100)]
        row(n, p, f"{sum(result.significant for result in results)} of 100")


def limits():
    header("n", "p", "worst overrun of the limit (s)", "from Ctrl-C to the result (s)")
    for n, p in (2000, 0.5), (2000, 0.95), (20_000, 0.5), (100_000, 0.5), (1_000_000, 2e-5), (100_000, 0.01):
        graph = hc.plant(n, 0, p, rng=0).graph
        hc.find(graph, time_limit=4)
        overrun = max(timed(hc.find, graph, time_limit=limit)[1] - limit for limit in (0.01, 0.3, 1, 4))
        timer = threading.Timer(0.4, signal.raise_signal, [signal.SIGINT])
        start = time.perf_counter()
        timer.start()
        try:
            hc.find(graph)
            timer.cancel()
        except hc.Interrupted:
            row(n, p, overrun, time.perf_counter() - start - 0.4)


def rate():
    header("n", "assumed k", "threads", "guesses a second")
    for (n, k), threads in product([(10_000, 38), (50_000, 108)], [1, 2]):
        graph = hc.plant(n, 0, rng=FIRST_SEED).graph
        result = hc.find(graph, k, time_limit=8, threads=threads)
        row(n, k, threads, round(result.trace["guesses"] / result.seconds))


if __name__ == "__main__":
    run_sections(table, frontier, beyond, sampled, final_check, large, nothing_planted, limits, rate)
