"""How long the commands take on small inputs, with an empty cache of compiled code and with a full one.

To compare with another release, run this with that one first on PYTHONPATH.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from common import header, row, run_sections, timed

import hiddenclique as hc

EXAMPLES = Path(__file__).parents[1] / "examples"
FIND = "find", EXAMPLES / "karate.txt"
GROUPS = "groups", EXAMPLES / "company.csv"


def seconds(*arguments, **variables):
    command = [sys.executable, *arguments]
    return timed(subprocess.run, command, env=os.environ | variables, capture_output=True, check=True)[1]


def first():
    header("with an empty cache", "seconds")
    for arguments in FIND, GROUPS, ("demo",), ("compile",):
        with tempfile.TemporaryDirectory() as cache:
            row(arguments[0], seconds("-m", "hiddenclique", *arguments, HIDDENCLIQUE_CACHE=cache))


def later():
    header("with a full cache, the median of 15", "seconds", "beside importing Numba")
    with tempfile.TemporaryDirectory() as folder:
        matrix = Path(folder, "matrix.csv")
        np.savetxt(matrix, hc.plant_block((100, 30), (12, 8), 3.0, rng=0).matrix, delimiter=",")
        commands = [("-m", "hiddenclique", *own) for own in (FIND, GROUPS, ("blocks", matrix), ("--help",))]
        rounds = [[seconds(*command) for command in [("-c", "import numba"), *commands]] for _ in range(15)]
    numba, *ours = map(median, zip(*rounds, strict=True))
    row("import numba", numba, 1.0)
    for command, own in zip(commands, ours, strict=True):
        row(command[2], own, own / numba)


if __name__ == "__main__":
    run_sections(later, first)
