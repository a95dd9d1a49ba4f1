"""The small process that starts a worker, and sees that nothing which the worker started is left behind.

A worker cannot do this for itself, because a method may crash it or never give the interpreter back. The keeper runs
no method, so it always notices when the worker dies or the sweep goes away, even if the sweep was killed.
"""

import ctypes
import json
import os
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any, TypeAlias

#: The request to Linux's `prctl` that makes a process the parent of the orphans among its descendants.
_SET_CHILD_SUBREAPER = 36
#: The most bytes that are passed on at once, which is what a pipe holds.
_CHUNK_BYTES = 1 << 16
#: A signal that lands on another thread is handled only when the main thread wakes, so it does after so many seconds.
_WAKE_SECONDS = 0.5
#: The seconds for which the keeper waits until the processes that it killed are gone.
_DYING_SECONDS = 2

#: Receives the worker's exit code if it dies, or None if the sweep has finished with it.
_Ending: TypeAlias = queue.SimpleQueue[int | None]


def command(module: str, function: str) -> list[str]:
    """The command that calls a function of this package in a fresh interpreter, with this one's import path."""
    code = f"import sys; sys.path[:] = sys.argv[1:]; from hiddenclique.sweeps.{module} import {function}; {function}()"
    return [sys.executable, "-c", code, *map(str, sys.path)]


def keep() -> None:
    """Pass standard input on to a worker until either ends, and then end the worker and all its descendants."""
    ending: _Ending = queue.SimpleQueue()
    signal.signal(signal.SIGTERM, lambda *_: ending.put(None))
    _adopt_orphans()
    worker = subprocess.Popen(command("worker_process", "serve"), stdin=subprocess.PIPE)
    threading.Thread(target=_relay, args=(worker.stdin, ending), daemon=True).start()
    threading.Thread(target=lambda: ending.put(_exit_code(worker)), daemon=True).start()
    code = _wait_for(ending)
    try:
        _kill_descendants()
        os.write(1, json.dumps({"exit_code": code}).encode() + b"\n")
    finally:
        if sys.platform != "win32":
            # Outside Linux, orphans are no longer descendants, but they are still in the group that the keeper leads.
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(0)


def _adopt_orphans() -> None:
    if sys.platform == "linux":
        enable = ctypes.c_ulong(1)
        unused = ctypes.c_ulong(0)
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, enable, unused, unused, unused)


def _relay(to_worker: Any, ending: _Ending) -> None:
    # If the pipe to the worker breaks, the other thread reports its death.
    with suppress(OSError):
        while chunk := os.read(0, _CHUNK_BYTES):
            to_worker.write(chunk)
            to_worker.flush()
        ending.put(None)


def _wait_for(ending: _Ending) -> int | None:
    while True:
        with suppress(queue.Empty):
            return ending.get(timeout=_WAKE_SECONDS)


def _exit_code(worker: "subprocess.Popen[bytes]") -> int | None:
    """Wait for the worker, and meanwhile collect the adopted orphans that end, or they would stay as zombies."""
    if sys.platform == "win32":
        return worker.wait()
    # When the keeper itself ends the worker, the other thread may collect it first.
    with suppress(ChildProcessError):
        while True:
            pid, status = os.wait()
            if pid == worker.pid:
                return os.waitstatus_to_exitcode(status)
    return None


def _kill_descendants() -> None:
    import psutil

    killed: set[Any] = set()
    # One of them may start another before it dies, so look again until none is new.
    while True:
        found = set(psutil.Process().children(recursive=True)) - killed
        if not found:
            break
        for process in found:
            with suppress(psutil.Error):
                process.kill()
        killed |= found
    psutil.wait_procs(killed, timeout=_DYING_SECONDS)
