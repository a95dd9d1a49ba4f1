"""`compile_kernels`: compiling ahead of time all that any search can need."""

import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from hiddenclique.core import checks, machine, memory
from hiddenclique.native import numba_internals, signatures


def compile_kernels(*, threads: int | None = None) -> int:
    """Compile and load every kernel, so that no later call waits for the compiler. Returns how many there are.

    The code is kept on disk for later processes too. Run this when you build an image, or before work that must not
    pause. It takes about a minute of one core the first time.

    Args:
        threads: The number of processes that compile side by side; one for each core if None.
    """
    threads = machine.cores() if threads is None else checks.whole("threads", threads, 1)
    names = list(signatures.declared())
    if threads > 1 and numba_internals.cache_is_usable():
        _compile_side_by_side([name for name in names if not _is_stored(name)], threads)
    _compile(names)
    return len(names)


def _is_stored(name: str) -> bool:
    kernel = signatures.named(name)
    return all(numba_internals.is_stored(kernel, signatures.types_of(own)) for own in signatures.declared()[name])


def _compile(names: Iterable[str]) -> None:
    for name in names:
        for signature in signatures.declared()[name]:
            with memory.without_collecting():
                signatures.named(name).compile(signatures.types_of(signature))


def _compile_side_by_side(names: list[str], processes: int) -> None:
    """Fill the cache by other processes. The kernels of a folder share routines, so each folder gets one process."""
    by_folder = defaultdict(list)
    for name in names:
        by_folder[name.rsplit(".", 2)[0]].append(name)
    commands = [
        [sys.executable, "-P", "-m", __name__, *some] for some in sorted(by_folder.values(), key=len, reverse=True)
    ]
    with ThreadPoolExecutor(processes) as pool:
        # Whatever a process fails to do is done afterwards by this one, which then reports the cause.
        list(pool.map(lambda command: subprocess.run(command, capture_output=True), commands))


if __name__ == "__main__":
    _compile(sys.argv[1:])
