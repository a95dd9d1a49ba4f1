"""Numbering the names in an edge list, and joining names into the lines of one.

Needs: names as Arrow stores them, which is one array of bytes and the place where each name starts.

Why fast: a name is looked up by a 64-bit key, and most keys are exact, so that the names need no comparing.
"""

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import inline, kernel
from hiddenclique.native.scalars import Pointer, at, bit_length, prefetch

#: 2⁶⁴ over the golden ratio, which is the multiplier of Fibonacci hashing.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
#: The 64-bit prime of the FNV hash, which mixes the bytes of a long name.
_PRIME = 0x100000001B3
#: A number of up to this many digits fits in its key, below the bit that marks it as a number.
_MOST_DIGITS = 18
_IS_NUMBER = 1 << 62
#: The sign bit marks a key that is only a hash.
_IS_HASH = -(1 << 63)
#: A name of up to this many bytes fits in its key, so that equal keys mean equal names.
_SHORT = 7
_ZERO = ord("0")
#: How many names ahead each stage of a look-up is prefetched.
_AHEAD = 8


@inline
def _home(key: int, mask: int) -> int:
    """The slot where the search for a key starts. Fibonacci hashing spreads consecutive numbers with no collisions."""
    return int(np.int64(np.uint64(key) * _GOLDEN >> np.uint64(64 - bit_length(mask))))


@inline
def _is_name(stored: Pointer, bounds: Pointer, name: Pointer, length: int) -> bool:
    """Whether `name` is the stored one from `bounds[0]` to `bounds[1]`."""
    if bounds[1] - bounds[0] != length:
        return False
    differences = 0
    for j in range(length):
        differences |= stored[bounds[0] + j] ^ name[j]
    return differences == 0


@kernel
def name_keys(text: Array, starts: Array, keys: Array) -> None:
    """Give a key to each name i, which is `text[starts[i] : starts[i + 1]]`.

    A short name is its own key, and so is a number of up to 18 digits. Any other name gets a negative hash.
    """
    letters = at(text, 0)
    for i in range(len(keys)):
        start, stop = starts[i], starts[i + 1]
        # The leading 1 tells 007 from 7.
        key = 1
        j = start
        while j < stop and 0 <= letters[j] - _ZERO <= 9:
            key = 10 * key + (letters[j] - _ZERO)
            j += 1
        length = stop - start
        if j == stop and length <= _MOST_DIGITS:
            keys[i] = key | _IS_NUMBER
            continue
        key = length
        factor = 256 if length <= _SHORT else _PRIME
        for j in range(start, stop):
            key = key * factor + letters[j]
        if length > _SHORT:
            # The high half is the better mixed, so it is folded into the low one.
            key = (key ^ (key >> 32)) | _IS_HASH
        keys[i] = key


@kernel
def number_names(
    text: Array, starts: Array, keys: Array, slots: Array, known: Array, ends: Array, count: int, out: Array
) -> int:
    """Write each name's number to `out`, numbering new names from `count` on. Returns the new count.

    Needs: the names with their `name_keys`; a hash table `slots`, whose rows are a key and 1 + its number; and the
    names so far, where number i is `known[ends[i] : ends[i + 1]]`. The last three must have room for every name.

    Why fast: a look-up misses the cache up to three times, and each of those is prefetched some names earlier.
    """
    letters = at(text, 0)
    stored = at(known, 0)
    mask = len(slots) - 1
    last = len(keys) - 1
    for i in range(len(keys)):
        prefetch(slots, 2 * _home(keys[min(i + 3 * _AHEAD, last)], mask))
        if keys[i] < 0:
            prefetch(ends, slots[_home(keys[min(i + 2 * _AHEAD, last)], mask), 1])
            prefetch(known, ends[max(0, slots[_home(keys[min(i + _AHEAD, last)], mask), 1] - 1)])
        name = at(letters, starts[i])
        length = starts[i + 1] - starts[i]
        slot = _home(keys[i], mask)
        while slots[slot, 1]:
            if slots[slot, 0] == keys[i] and (
                keys[i] >= 0 or _is_name(stored, at(ends, slots[slot, 1] - 1), name, length)
            ):
                break
            slot = (slot + 1) & mask
        number = slots[slot, 1] - 1
        if number < 0:
            number = count
            count += 1
            slots[slot, 0] = keys[i]
            slots[slot, 1] = count
            ends[count] = ends[number] + length
            for j in range(length):
                stored[ends[number] + j] = name[j]
        out[i] = number
    return count


@kernel
def mark(numbers: Array, used: Array) -> None:
    """Set `used` at each of `numbers`. NumPy would first copy them to 64 bits."""
    for number in numbers:
        used[number] = True


@kernel
def rehash(slots: Array, larger: Array) -> None:
    """Move the rows of a hash table of names into a larger one, which starts as zeros."""
    mask = len(larger) - 1
    for i in range(len(slots)):
        if slots[i, 1]:
            slot = _home(slots[i, 0], mask)
            while larger[slot, 1]:
                slot = (slot + 1) & mask
            larger[slot, 0] = slots[i, 0]
            larger[slot, 1] = slots[i, 1]


@kernel
def join_pieces(pieces: Array, offsets: Array, chosen: Array, out: Array) -> None:
    """Write the `chosen` pieces of text one after another."""
    source, target = at(pieces, 0), at(out, 0)
    length = 0
    for piece in chosen:
        for i in range(offsets[piece], offsets[piece + 1]):
            target[length] = source[i]
            length += 1
