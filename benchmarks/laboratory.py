"""Graphs of a million vertices that are never stored, the speed of sweeps, and the power of tests."""

import subprocess
import sys
import tempfile

from common import FIRST_SEED, header, in_fresh_process, row, run_sections, seeds, timed

import hiddenclique as hc


def _recover(k, told, method, seed):
    instance = hc.plant(1_000_000, k, rng=seed, implicit=True)
    result = hc.find(instance.graph, k if told else None, method=method, time_limit=240, rng=seed)
    return result.vertices == instance.vertices, result.seconds


def million():
    header("n = 1,000,000", "recovered", "worst (s)", "peak (GB)")
    hc.find(hc.plant(2000, 60, rng=0, implicit=True).graph)
    for title, k, told, method, trials in (
        ("auto, k = 1000, not told", 1000, False, "auto", [FIRST_SEED]),
        ("dgp-refined, k = 1400", 1400, True, "dgp-refined", seeds(5)),
    ):
        outcomes, peaks = zip(*(in_fresh_process(_recover, k, told, method, seed) for seed in trials), strict=True)
        row(title, f"{sum(hit for hit, _ in outcomes)} of {len(trials)}", max(x for _, x in outcomes), max(peaks))


def sweeps():
    header("1,000 trials of amp, n = 2000", "two workers (s)", "one worker (s)", "ratio")
    for k in 24, 40:
        times = []
        for workers in 2, 1:
            with tempfile.TemporaryDirectory() as folder:
                line = f"sweep -n 2000 -k {k} --method amp --trials 1000 --workers {workers} -o".split()
                command = [sys.executable, "-m", "hiddenclique", *line, folder]
                times.append(timed(subprocess.run, command, capture_output=True, check=True)[1])
        row(f"k = {k}", *times, times[1] / times[0])


def detection():
    """Power at 1% false alarms in G(1000, 1/2), from 100 planted graphs of each size and twice 500 null graphs."""
    sizes, methods = [16, 22, 28, 34, 40], ["amp", "spectral[clean=true]", "degree"]
    rows = hc.sweep(1000, sizes, task="detect", methods=methods, trials=100, seed=FIRST_SEED)
    header("n = 1000", "k", "power", "95% interval", "with the threshold's uncertainty", "false alarms")
    for curve in hc.curves(rows):
        for point in curve.points:
            test = point.detection
            spans = ("{:.2f} to {:.2f}".format(*span) for span in (point.interval, test.wide_interval))
            row(curve.name, point.k, f"{point.rate:.2f}", *spans, f"{test.false_alarms} of {test.test_nulls}")


if __name__ == "__main__":
    run_sections(million, sweeps, detection)
