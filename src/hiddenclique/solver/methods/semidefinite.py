"""The nearest positive semidefinite matrix, computed so that a deadline can stop it.

An eigendecomposition is one long call into LAPACK, which nothing can interrupt. So that of a large matrix runs in a
process of its own, which is ended when the search is.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current

#: Up to this size a decomposition takes about a tenth of a second at most, and runs in the caller's process.
MOST_IN_PROCESS = 700
#: The program of the other process. It takes over the caller's path, so that it imports this very file.
_PROGRAM = f"import sys, json; sys.path[:] = json.loads(sys.argv[1]); from {__name__} import serve; serve()"
#: The seconds between two looks at the clock while that process works.
_WAIT = 0.02


def positive_part(matrix: Array) -> Array:
    """A symmetric matrix with its negative eigenvalues set to zero."""
    values, vectors = np.linalg.eigh(matrix)
    roots = vectors[:, values > 0] * np.sqrt(values[values > 0])
    return np.asarray(roots @ roots.T)


@contextmanager
def projector(n: int) -> Iterator[Callable[[Array], Array]]:
    """`positive_part` for matrices of n rows. Nothing is still computing once the context is left."""
    if n <= MOST_IN_PROCESS:
        yield positive_part
        return
    child = _start_child()
    messenger = ThreadPoolExecutor(1)

    def exchange(matrix: Array) -> Any:
        pickle.dump(matrix, child.stdin, pickle.HIGHEST_PROTOCOL)
        child.stdin.flush()
        return pickle.load(child.stdout)

    def project(matrix: Array) -> Array:
        answer = messenger.submit(exchange, matrix)
        while not wait([answer], timeout=_WAIT).done:
            current().check()
        if answer.exception():
            raise MemoryError("the process for the eigendecomposition died") from answer.exception()
        return np.asarray(answer.result())

    try:
        yield project
    finally:
        child.kill()
        child.wait()
        messenger.shutdown()
        for stream in child.stdin, child.stdout:
            with suppress(OSError):
                stream.close()


def _start_child() -> Any:
    """A process that runs `serve` on as many threads as the search has."""
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], str(current().threads))
    path = json.dumps([str(folder) for folder in sys.path])
    return subprocess.Popen(
        [sys.executable, "-c", _PROGRAM, path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | threads,
    )


def serve() -> None:
    """Answer each matrix on standard input with its positive part. Ctrl-C is left to the caller's process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        matrix = pickle.load(sys.stdin.buffer)
        pickle.dump(positive_part(matrix), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()
