"""The transcript of a search, from which a certificate is made. docs/formats.md gives its format.

Computes: a list of numbers under 2¹⁶ that says how each node was bounded, and which branches were taken.

Needs: room for the largest node, which the caller sees to by emptying the transcript when it `is_full`.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import inline
from hiddenclique.native.scalars import Pointer, Status, new_status

#: A transcript is full at so many numbers.
_FULL = 1 << 20


class Transcript(NamedTuple):
    """The numbers that have been written, whose count is the status's `length`."""

    status: Status
    numbers: Array

    def take(self) -> bytes:
        """Empty the transcript, and return what it held."""
        taken = self.numbers[: self.status["length"][0]].astype("<u2").tobytes()
        self.status["length"] = 0
        return taken


def new_transcript(capacity: int) -> Transcript:
    """An empty transcript for tasks of up to so many members.

    A node has at most as many classes as members, and each of its conflicts uses up a class or a member.
    """
    return Transcript(new_status(length=0), np.empty(_FULL + 4 * (capacity + 3) ** 2, np.uint16))


@inline
def is_full(transcript: Transcript) -> bool:
    """Whether the search must pause."""
    return bool(transcript.status[0].length >= _FULL)


@inline
def write(transcript: Transcript, number: int) -> None:
    """Add one number."""
    transcript.numbers[transcript.status[0].length] = number
    transcript.status[0].length += 1


@inline
def write_list(transcript: Transcript, numbers: Pointer, count: int) -> None:
    """Add a list, after its length."""
    write(transcript, count)
    for j in range(count):
        write(transcript, numbers[j])


@inline
def write_ranks(transcript: Transcript, places: Pointer, count: int) -> None:
    """Add, for each of some places, the number of them that are lower."""
    for j in range(count):
        rank = 0
        for other in range(count):
            rank += places[other] < places[j]
        write(transcript, rank)
