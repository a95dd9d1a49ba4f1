"""The three decorators that compile functions: `kernel`, `routine` and `inline`.

A kernel is a compiled function that Python calls. It releases the GIL, allocates nothing, and is compiled on first
use for the user's own processor. `numba_internals.py` then keeps it on disk. Routines are what kernels call.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar, cast

import numba

from hiddenclique.core import clock, memory, progress
from hiddenclique.core.errors import InputError
from hiddenclique.native import numba_internals

if numba.config.DISABLE_JIT:
    raise InputError(
        "hiddenclique cannot run with NUMBA_DISABLE_JIT set, because its kernels use pointers and vector "
        "instructions that exist only in compiled code. Unset it; to debug a kernel, set NUMBA_BOUNDSCHECK=1."
    )

Function = TypeVar("Function", bound=Callable[..., Any])

#: Called before each compilation of a kernel, so that the wait can be explained.
on_compile: list[Callable[[], None]] = [progress.note_compilation]

#: Division follows NumPy, which spares a test for zero. Without Numba's run-time library (`_nrt`), passing an array
#: counts no references, and allocating one does not compile. No kernel is called from C, so none needs that wrapper.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def _stop_handlers() -> dict[int, Callable[[int, FrameType | None], Any]]:
    """The Python functions that now handle the signals to stop, by the signal's number."""
    handlers = {}
    for number in signal.SIGINT, signal.SIGTERM:
        handler = signal.getsignal(number)
        if callable(handler):
            handlers[int(number)] = handler
    return handlers


@contextmanager
def _surviving_interrupts() -> Iterator[None]:
    """See that a signal's `KeyboardInterrupt` comes out of the compiler as itself.

    The compiler's C callbacks swallow it, and its passes wrap it.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handlers = _stop_handlers()
    interrupted = False

    def watch(number: int, frame: FrameType | None) -> None:
        nonlocal interrupted
        try:
            handlers[number](number, frame)
        except KeyboardInterrupt:
            interrupted = True
            raise

    try:
        for number in handlers:
            signal.signal(number, watch)
        yield
    finally:
        for number, handler in handlers.items():
            # A handler may have put another in its place.
            if signal.getsignal(number) is watch:
                signal.signal(number, handler)
        if interrupted:
            raise KeyboardInterrupt


@contextmanager
def _in_compiler() -> Iterator[None]:
    """While a kernel is compiled or loaded, time limits stand still and Ctrl-C is not lost."""
    with clock.paused(), memory.without_collecting(), _surviving_interrupts():
        yield


def _announce() -> None:
    for listener in on_compile:
        listener()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS)
    numba_internals.use_our_cache(dispatcher, guard=_in_compiler(), on_miss=_announce)
    return cast(Function, dispatcher)


def _callee(function: Function, forceinline: bool) -> Function:
    options = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": numba_internals.RoutineCompiler}
    dispatcher = numba.njit(function, forceinline=forceinline, **options)
    numba_internals.ignore_constants(dispatcher)
    return cast(Function, dispatcher)


def routine(function: Function) -> Function:
    """Compile a function that only kernels call. Python must not call the result, which has no wrapper for it."""
    return _callee(function, forceinline=False)


def inline(function: Function) -> Function:
    """Compile a routine into each of its callers."""
    return _callee(function, forceinline=True)
