"""Every kernel runs once with Numba's bounds checking on.

Numba checks only an index into an array, as in `out[v]`. It does not check an index into a raw pointer, which is what
`at`, `stack` and `pointers` give, nor a vector `load` or `store`, even of an array. So this covers the loops over
sparse rows, the search for groups, the Metropolis chains' lists and most results that kernels write out. It says
little about the inner loops over bit rows (the product, tiles, beliefs, colouring, branching, peeling and walks) or
over text. Other tests compare those with slow references, and `test_kernels.py` puts guard bytes around the arrays of
lanes and walkers, which shows a stray write but not a stray read.
"""

import json
import os
import subprocess
import sys
from pathlib import Path


def test_no_kernel_indexes_an_array_out_of_bounds():
    # Light optimisation keeps every check, and compiles faster.
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "1"}
    # The workload imports the helpers of the tests, as this process does.
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    workload = Path(__file__).with_name("every_kernel.py")
    done = subprocess.run([sys.executable, workload], env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {"unreached": [], "undeclared": [], "checked": True}
