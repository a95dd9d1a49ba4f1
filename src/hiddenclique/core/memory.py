"""Refusing work that cannot fit in memory, and sparing collections of garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from hiddenclique.core import machine
from hiddenclique.core.errors import TooLargeError

#: Requests below this are not worth a question to the operating system.
_SMALL = 1 << 26


def available() -> int:
    """The bytes that this process may still take, within every limit that is set on it."""
    return machine.process_room().size


def fits(size: float) -> bool:
    """Whether `size` more bytes can be had."""
    return size < _SMALL or size <= available()


def require(size: float, what: str) -> None:
    """Raise `TooLargeError` unless `size` more bytes can be had."""
    if not fits(size):
        room = machine.process_room()
        within = f" within {room.limit}" if room.limit else ""
        raise TooLargeError(
            f"too large: {what} needs {_amount(size)} of memory, and {_amount(room.size)} is free{within}"
        )


@contextmanager
def without_collecting() -> Iterator[None]:
    """For work that makes many objects and little garbage. Each would bring the next collection nearer."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def _amount(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
