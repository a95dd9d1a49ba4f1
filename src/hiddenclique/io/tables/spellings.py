"""One name in two spellings, such as `@x` and `x`.

Each rule turns the distinct names into *keys*, and names with one key are *twins*. Unless there are twins, the names
stay as they are written.
"""

from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.arrow import Cells, from_numpy, to_numpy
from hiddenclique.io.tables.name_index import NameIndex
from hiddenclique.io.tables.numbers import matches

#: Mail addresses and wallets, in which capitals mean nothing.
_CASELESS = r"[^\s@]+@[^\s@]+|0[xX][0-9a-fA-F]{16,}"
_AROUND_ADDRESS = r"^(?:[^<>]*<\s*([^<>\s]+@[^<>\s]+)\s*>|mailto:(.*))$"
_PHONE = r"\+?\(?\d[\d ()-]{5,}\d"
#: The code of a country has up to so many digits.
_LONGEST_COUNTRY_CODE = 3
#: What may be added to a name. The part of a match that is in parentheses belongs to the name.
_DECORATIONS = (
    # The rest of a link, a mark such as #, and zeros.
    r"^(?:.*/|www\.)?[^\pL\pN]*0*([^/]+)/?$",
    # Spaces and punctuation, as in an IBAN.
    r"[^\pL\pN]+()",
    # The address after a person's name.
    r'^"?([^<>"]+?)"? *<.*>$',
)

#: Two ways of writing name the same things if this share of the names in the rarer one have a twin. Few do by chance.
_MANY_TWINS = 0.25
#: Fewer twins than this may be chance, however few the names are.
_LEAST_TWINS = 3
#: In a long list some words differ only in capitals. Below this share of the names, they get a warning.
_STRAY_TWINS = 0.01
#: Shorter names, such as a and A, are symbols, whose capitals do count.
_SHORTEST_WORD = 3
#: Whether one end's names are the other's with a decoration is first tried on so many of each.
_TRIED_NAMES = 5_000


def respelled(origin: Origin, names: NameIndex, tails: Array, heads: Array) -> Array | None:
    """For each code, that of the spelling which stands for it, or None if no name of the two ends has a twin.

    `tails` and `heads` say for each code whether that end has it.
    """
    if origin.join_spellings is False:
        return None
    used = np.flatnonzero(tails | heads)
    written = names[used]
    keys = _keys(origin, written, names.text())
    if keys is None and not origin.two_sided and not (tails & heads).any():
        keys = _undecorated(origin, written, tails[used])
    if keys is None:
        return None
    first, second = _example(written, keys)
    joined = counted(len(written) - _count(keys), "second spelling")
    origin.notes.append(f"joined {joined}, such as {shown(first)} and {shown(second)}")
    codes = np.arange(names.count, dtype=np.int32)
    codes[used], _ = names.number(pa.chunked_array([keys.cast(pa.string())]))
    return codes


def _keys(origin: Origin, written: Cells, text: bytes) -> Cells | None:
    """The keys under the rules up to the last that finds twins. `text` has all the names, to rule out most at once."""
    found = None
    keys = written
    count = len(written)
    has_capitals = not text.isascii() or text not in (text.lower(), text.upper())
    if b"<" in text or b"mailto:" in text:
        keys = pc.replace_substring_regex(keys, _AROUND_ADDRESS, r"\1\2")
    if has_capitals and (b"@" in text or b"0x" in text):
        keys = pc.if_else(from_numpy(matches(keys, _CASELESS)), pc.utf8_lower(keys), keys)
    if b"+" in text or b"(" in text:
        keys = _dialled(keys)
    if keys is not written and _count(keys) < count:
        found = keys
        count = _count(keys)

    if b"@" in text and (marked := int(to_numpy(pc.starts_with(keys, "@")).sum())):
        keys = pc.replace_substring_regex(keys, "^@(.)", r"\1")
        if twins := count - _count(keys):
            if twins < _MANY_TWINS * min(marked, len(keys) - marked):
                _ask(origin, written, keys)
            found = keys
            count -= twins

    if has_capitals:
        is_word = to_numpy(pc.utf8_length(keys)) >= (0 if origin.join_spellings else _SHORTEST_WORD)
        lowered = pc.if_else(from_numpy(is_word), pc.utf8_lower(keys), keys)
        twins = count - _count(lowered)
        if twins and (origin.join_spellings or twins >= _STRAY_TWINS * count):
            _ask(origin, pc.unique(keys), pc.utf8_lower(pc.unique(keys)))
            return _for_twins(keys, lowered)
        if twins:
            first, second = _example(pc.unique(keys), pc.utf8_lower(pc.unique(keys)))
            option = origin.option("join_spellings", True)
            origin.notes.append(f"warning: {shown(first)} and {shown(second)} are two vertices without {option}")
    return found


def _dialled(names: Cells) -> Cells:
    """The names, with phone numbers as bare digits, and with a plus and their country's code where a twin has these."""
    is_marked = pc.or_(pc.starts_with(names, "+"), pc.starts_with(names, "("))
    if not matches(names.filter(is_marked), _PHONE).any():
        return names
    is_phone = from_numpy(matches(names, _PHONE))
    phones = pc.replace_substring_regex(names.filter(is_phone), r"\(0\)|[ ()-]", "")
    international = phones.filter(pc.starts_with(phones, "+"))
    if len(international):
        # Where most numbers are of one country, the middle one is too.
        middle = international.take(pc.sort_indices(international))[len(international) // 2].as_py()
        for length in range(1 + _LONGEST_COUNTRY_CODE):
            prefixed = pc.replace_substring_regex(phones, r"^0*(\d+)$", rf"{middle[: 1 + length]}\1")
            phones = pc.if_else(pc.is_in(prefixed, international), prefixed, phones)
    return pc.replace_with_mask(names, is_phone, phones)


def _undecorated(origin: Origin, written: Cells, is_tail: Array) -> Cells | None:
    """Keys for two ends that share no name, if those of one are the other's with something around them."""

    tails, heads = written.filter(from_numpy(is_tail)), written.filter(from_numpy(~is_tail))
    enough = max(_LEAST_TWINS, _MANY_TWINS * min(len(tails), len(heads)))
    for decoration, (decorated, plain) in product(_DECORATIONS, [(tails, heads), (heads, tails)]):
        has_some = _twins(decorated[:_TRIED_NAMES], plain[:_TRIED_NAMES], decoration) > 0
        if has_some and _twins(decorated, plain, decoration) >= enough:
            keys = _bare(written, decoration)
            _ask(origin, written, keys)
            return _for_twins(pc.replace_substring_regex(written, decoration, r"\1"), keys)
    return None


def _for_twins(names: Cells, keys: Cells) -> Cells:
    """The key of each name that shares it with a different name, and any other name as it is."""
    name_codes = to_numpy(pc.dictionary_encode(names).indices)
    key_codes = to_numpy(pc.dictionary_encode(keys).indices)
    _, firsts = np.unique(name_codes, return_index=True)
    has_twin = np.bincount(key_codes[firsts])[key_codes] > 1
    return pc.if_else(from_numpy(has_twin), keys, names)


def _bare(names: Cells, decoration: str) -> Cells:
    return pc.replace_substring_regex(pc.utf8_lower(names), decoration, r"\1")


def _twins(decorated: Cells, plain: Cells, decoration: str) -> int:
    """How many of the `plain` names are among the others, once those have lost their decoration."""
    return int(to_numpy(pc.is_in(pc.utf8_lower(plain), _bare(decorated, decoration))).sum())


def _count(keys: Cells) -> int:
    return int(pc.count_distinct(keys).as_py())


def _example(written: Cells, keys: Cells) -> tuple[str, str]:
    """Two distinct names that have one key."""
    codes = to_numpy(pc.dictionary_encode(keys).indices)
    first, second = np.flatnonzero(codes == np.bincount(codes).argmax())[:2].tolist()
    return written[first].as_py(), written[second].as_py()


def _ask(origin: Origin, written: Cells, keys: Cells) -> None:
    """Refuse twins that may be different things, unless the caller has said to join them."""
    if origin.join_spellings:
        return
    first, second = _example(written, keys)
    raise FormatError(
        f"{shown(first)} and {shown(second)} may be two spellings of one name, "
        f"and there are {counted(len(written) - _count(keys), 'such pair')}.\n"
        f"If each pair is one vertex, give {origin.option('join_spellings', True)}\n"
        f"If they are different vertices, give {origin.option('join_spellings', False)}"
    )
