"""Locks that keep two runs from writing the same files. A lock ends with its process, however that ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hiddenclique.core.errors import InputError


def lock(descriptor: int, refusal: str) -> None:
    """Hold an open file until it is closed, or raise `refusal` if another run does. Some file systems have no locks."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(refusal) from None
        except OSError:
            return


@contextmanager
def reserved(path: Path, refusal: str) -> Iterator[None]:
    """Hold the name of a file that will be replaced, by a lock on an empty file beside it.

    Nothing is held if the folder takes no new file.
    """
    target = Path(os.path.realpath(path))
    marker = target.with_name(f".{target.name}.lock")
    while True:
        try:
            descriptor = os.open(marker, os.O_RDWR | os.O_CREAT, 0o666)
        except OSError:
            break  # The folder takes no new file, so the caller goes on without a lock.
        try:
            lock(descriptor, refusal)
            # The run that held the file may have removed it between our opening and our locking it.
            if marker.exists() and os.path.samestat(os.fstat(descriptor), marker.stat()):
                try:
                    yield
                finally:
                    with suppress(OSError):
                        marker.unlink()
                return
        finally:
            os.close(descriptor)
    yield
