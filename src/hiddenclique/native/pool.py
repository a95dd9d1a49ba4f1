"""The one thread pool. Kernels release the GIL, so plain threads run them side by side."""

import math
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

from hiddenclique.core.budget import SLICE_WORK, check, current

First = TypeVar("First")
Second = TypeVar("Second")

#: Work is counted in nanoseconds of one ordinary core. Waking a thread costs about this much.
_WORTH_A_THREAD = 150_000
#: The size of the pool. Threads start only when they are needed, so this can exceed any machine's cores.
MOST_THREADS = 256


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="hiddenclique")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def spread(job: Callable[[int], object], count: int, work: float) -> None:
    """Call `job(0)` to `job(count - 1)` on the current budget's threads, watching its deadline between calls."""
    budget = current()
    waiting = list(reversed(range(count)))

    def drain() -> None:
        try:
            while True:
                try:
                    index = waiting.pop()
                except IndexError:
                    return
                budget.check()
                job(index)
        finally:
            # If one thread fails or runs out of time, the others start no further job.
            waiting.clear()

    threads = min(budget.threads, count, int(work / _WORTH_A_THREAD))
    helpers = [_pool().submit(copy_context().run, drain) for _ in range(threads - 1)]
    try:
        drain()
    finally:
        # A helper that has not started yet is no longer needed.
        helpers = [helper for helper in helpers if not helper.cancel()]
        _wait_out(helpers)
    for helper in helpers:
        helper.result()


def both(first: Callable[[], First], second: Callable[[], Second], work: float) -> tuple[First, Second]:
    """The results of two calls, which run side by side if the work is worth a second thread."""
    calls = [first, second]
    results: dict[int, Any] = {}

    def call(index: int) -> None:
        results[index] = calls[index]()

    spread(call, len(calls), work)
    return results[0], results[1]


def _wait_out(helpers: list[Future[None]]) -> None:
    """Wait until the helpers have stopped, even through a Ctrl-C, so that nothing computes after `spread` is left."""
    try:
        if helpers:
            wait(helpers)
    except KeyboardInterrupt:
        wait(helpers)
        raise


def spread_range(job: Callable[[int, int], object], size: int, work: float, step: int = 1) -> None:
    """Cover `range(size)` with calls `job(start, stop)`, cut at multiples of `step`."""
    if size == 0:
        return
    if work < _WORTH_A_THREAD:
        check()
        job(0, size)
        return
    threads = max(1, min(current().threads, int(work / _WORTH_A_THREAD)))
    slices_per_thread = 1 + int(work / threads / SLICE_WORK)
    length = step * math.ceil(size / (step * threads * slices_per_thread))

    def piece(index: int) -> None:
        start = index * length
        job(start, min(size, start + length))

    spread(piece, math.ceil(size / length), work)
