"""The guesses that wait their turn: a priority queue that is filled and emptied in batches."""

import numpy as np

from hiddenclique.core.arrays import Array, largest

#: Beyond this many waiting guesses, the least promising half is forgotten.
_MOST_WAITING = 1 << 21
#: The batches' worth of guesses that are kept at hand, so that the whole queue is seldom looked at.
_BATCHES_AT_HAND = 24
#: Slots for remembering which sets were tried. A collision only means that a set is tried twice.
_SLOTS = 1 << 21

_ENTRY = np.dtype([("priority", np.float32), ("parent", np.int32), ("vertex", np.int32)])


class Frontier:
    """Sets of vertices, best first. Each is a set already taken, known by its number, and one more vertex."""

    def __init__(self, depth: int) -> None:
        #: The sets taken so far, padded with -1. Number 0 is the empty set.
        self._sets = np.full((256, depth), -1, np.int32)
        self._count = 1
        self._tried = np.zeros(_SLOTS, np.uint32)
        self._at_hand = np.empty(0, _ENTRY)
        self._stored: list[Array] = []
        self._cutoff = np.inf

    def push(self, priorities: Array, parents: Array, vertices: Array) -> None:
        """Add guesses."""
        entries = np.empty(len(priorities), _ENTRY)
        entries["priority"], entries["parent"], entries["vertex"] = priorities, parents, vertices
        urgent = priorities >= self._cutoff
        self._at_hand = np.concatenate([self._at_hand, entries.compress(urgent)])
        if not urgent.all():
            self._stored.append(entries.compress(~urgent))

    def pop(self, count: int) -> tuple[Array, Array, Array]:
        """Take up to `count` of the best sets that are new: their numbers, vertices and priorities."""
        while True:
            crowded = len(self._at_hand) > 4 * _BATCHES_AT_HAND * count or sum(map(len, self._stored)) > _MOST_WAITING
            if len(self._at_hand) < count or crowded:
                self._restock(_BATCHES_AT_HAND * count)
            entries, self._at_hand = _split(self._at_hand, count)
            sets = self._sets[entries["parent"]]
            sets[np.arange(len(sets)), (sets >= 0).sum(axis=1)] = entries["vertex"]
            new = self._first_visits(sets)
            if len(new) or not len(entries):
                break
        return self._numbered(sets[new]), sets[new], entries["priority"][new]

    def _numbered(self, sets: Array) -> Array:
        """Remember sets that have been taken, and return their numbers. A number holds until the next `pop`."""
        if self._count + len(sets) > len(self._sets):
            self._forget_childless()
            self._sets = np.resize(self._sets, (2 * (self._count + len(sets)), self._sets.shape[1]))
        numbers = self._count + np.arange(len(sets))
        self._count += len(sets)
        self._sets[numbers] = sets
        return numbers

    def _forget_childless(self) -> None:
        """Renumber the sets, keeping those that a waiting guess extends. The cap on those bounds the memory."""
        needed = np.zeros(self._count, np.bool_)
        for entries in self._at_hand, *self._stored:
            needed[entries["parent"]] = True
        needed[0] = True
        numbers = np.cumsum(needed, dtype=np.int32) - 1
        for entries in self._at_hand, *self._stored:
            entries["parent"] = numbers[entries["parent"]]
        self._sets, self._count = self._sets[: self._count][needed], int(needed.sum())

    def _restock(self, count: int) -> None:
        waiting = np.concatenate([self._at_hand, *self._stored])
        if len(waiting) > _MOST_WAITING:
            waiting = _split(waiting, _MOST_WAITING // 2)[0]
        self._at_hand, rest = _split(waiting, count)
        self._stored = [rest]
        self._cutoff = self._at_hand["priority"].min(initial=np.inf)

    def _first_visits(self, sets: Array) -> Array:
        """The rows that were not tried before, in any order of their vertices."""
        mixed = (sets + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
        hashes, rows = np.unique((mixed ^ mixed >> np.uint64(32)).sum(axis=1), return_index=True)
        slots, marks = hashes % np.uint64(_SLOTS), (hashes >> np.uint64(32)).astype(np.uint32) | 1
        new = self._tried[slots] != marks
        self._tried[slots] = marks
        return np.sort(rows[new])


def _split(entries: Array, count: int) -> tuple[Array, Array]:
    """The `count` entries of highest priority, and the others."""
    chosen = np.zeros(len(entries), np.bool_)
    chosen[largest(entries["priority"], count)] = True
    return entries.compress(chosen), entries.compress(~chosen)
