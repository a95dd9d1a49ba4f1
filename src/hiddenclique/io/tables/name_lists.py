"""Cells that list several names, such as `a; b`, `['a', 'b']` and `@a @b`, and telling them from `Smith, John`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.arrow import Cells, from_numpy, strings, to_numpy
from hiddenclique.io.tables.numbers import matches
from hiddenclique.io.tables.table import Table, found_among

#: What may stand between two names, from the least usual inside a name to the most.
_RARE_IN_NAMES = ";", "|", "\n"
_SEPARATORS = *_RARE_IN_NAMES, " and ", " & ", " / ", ",", " "
#: How a list is written: its separators, or none if it is in brackets.
Syntax: TypeAlias = tuple[str, ...]
_BRACKETS: Syntax = ()
#: Any of these may stand between names that show where they start, as handles do.
_ANY_SEPARATOR: Syntax = *_RARE_IN_NAMES, ",", " "
_BRACKETED = r"(?s)(?:\[|\{|c?\(|set\()(.*)[\]})]"
#: `[deleted]` is a name. Brackets hold a list if they are empty, or hold a quote, a comma or only numbers.
_PLAINLY_BRACKETED = r"""(?s)[\[{]\s*(?:['"].*|.*,.*|[\d\s]*)[\]}]"""
_QUOTED = r"""\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|(\d+)(?:\s+|$)|([^,]+)),?"""
#: A handle, a hashtag or a mail address, and an address that follows its owner's name.
_MARKED = r"(?:[@#][\pL\pN_.@-]+|[^\s;|,<>@]+@[^\s;|,<>@]+)"
_DISPLAYED = r'(?:(?:"[^"]*"|[^;,<>"])*<[^<>]*@[^<>]*>)'
#: The control character that is put between the names of a cell, to cut it there.
_CUT = "\x1f"

#: A column is judged from about so many letters of the cells that may be lists.
_JUDGED_LETTERS = 100_000
#: Pieces are names if this share of them behave as names do. It is over a half, as `Paris` may stand by `Paris, Texas`.
_MOST_PIECES = 0.6
#: With this share the caller is asked.
_SOME_PIECES = 0.25
#: Lists differ in length, so they show at least so many. The parts of a name have one or two.
_SEVERAL_LENGTHS = 3
#: So few cells may be names that happen to hold a separator.
_FEW_CELLS = 2
#: An address or a title has fewer commas than a list of this many names.
_LONG_LIST = 6
#: A semicolon or a bar in a smaller share of the names than this is a stray one.
_STRAY_SHARE = 0.02


class _ListVerdict(IntEnum):
    """What the cells of a column hold."""

    NAMES = 0
    UNSURE = 1
    LISTS = 2


class _ListFinding(NamedTuple):
    """How a column would be cut, what speaks for that, and a cell to show."""

    syntax: Syntax
    verdict: _ListVerdict
    example: str


def list_syntaxes(origin: Origin, table: Table, ends: Sequence[int]) -> dict[int, Syntax]:
    """For each of the columns of the `ends` that holds lists, how they are written."""
    cells = {column: table.distinct(column) for column in ends}
    text = table.names.text()
    if origin.lists is False or not any(mark.encode() in text for mark in (*_SEPARATORS, "[", "{")):
        return {}
    findings = {}
    for column in ends:
        others = np.concatenate([cells[other] for other in ends if other != column])
        if finding := _finding(table.names[cells[column]], table.names[others]):
            findings[column] = finding
    likely = {column: finding for column, finding in findings.items() if finding.verdict != _ListVerdict.NAMES}
    if origin.lists and findings and not likely:
        # Some column has lists, says the caller. It is the one with the least usual separator, or else the last.
        column = min(reversed(findings), key=lambda column: _rank(findings[column].syntax))
        likely = {column: findings[column]}
    for column, finding in likely.items():
        if finding.verdict == _ListVerdict.UNSURE and not origin.lists:
            raise table.refusal(
                f"column {column + 1} has cells such as {shown(finding.example)}, which may be one name or several",
                f"If such a cell lists several names, give {origin.option('lists', True)}",
                f"If it is one name, give {origin.option('lists', False)}",
            )
        origin.notes.append(f"column {column + 1} lists names, as in {shown(finding.example, 40)}")
    return {column: finding.syntax for column, finding in likely.items()}


def _rank(syntax: Syntax) -> int:
    return min(map(_SEPARATORS.index, syntax), default=0)


def _finding(cells: Cells, others: Cells) -> _ListFinding | None:
    """The best way to cut a column's distinct `cells`, if any is. `others` are those of the ends' other columns."""
    bracketed = cells.filter(pc.or_(pc.starts_with(cells, "["), pc.starts_with(cells, "{")))
    plain = bracketed.filter(from_numpy(matches(bracketed, _PLAINLY_BRACKETED)))
    if len(plain) and len(bracketed) >= _MOST_PIECES * len(cells):
        # Coordinates, such as [0, 1], are names, and so they are found at both ends.
        is_shared = _share_among(plain, others) >= _SOME_PIECES
        return _ListFinding(
            _BRACKETS, _ListVerdict.UNSURE if is_shared else _ListVerdict.LISTS, _longest(_sample(plain))
        )
    findings = list(_by_separator(cells, others))
    best = next((finding for finding in findings if finding.verdict != _ListVerdict.NAMES), None)
    if best is None:
        return findings[0] if findings else None
    if len(best.syntax) == 1:
        # Some writers mix separators. A second one counts only on the evidence of what the first leaves.
        pieces, _ = split(_sample(cells), best.syntax)
        for further in _by_separator(pc.unique(pieces), others):
            if further.verdict == _ListVerdict.LISTS and further.syntax != _BRACKETS:
                return best._replace(syntax=best.syntax + further.syntax)
    return best


def _by_separator(cells: Cells, others: Cells) -> Iterator[_ListFinding]:
    """What speaks for each separator that some cell holds."""
    for separator in _SEPARATORS:
        sample = _sample(cells.filter(pc.match_substring(cells, separator)))
        if len(sample):
            yield _judged(separator, sample, cells, others)


def _sample(cells: Cells) -> Cells:
    """The first cells, up to `_JUDGED_LETTERS`."""
    lengths = to_numpy(pc.binary_length(cells[:_JUDGED_LETTERS]))
    return cells[: 1 + int(np.searchsorted(np.cumsum(lengths), _JUDGED_LETTERS))]


def _longest(cells: Cells) -> str:
    return str(max(cells.to_pylist(), key=len))


def _share_among(cells: Cells, others: Cells) -> float:
    """The share of some distinct cells that are among the `others`."""
    return len(found_among(cells, others)) / len(cells)


def _judged(separator: str, sample: Cells, cells: Cells, others: Cells) -> _ListFinding:
    """What a `sample` of the cells that hold a separator shows about it."""
    if separator == "," and matches(sample, r"(?s)c?\(.*\)").all():
        # These are tuples of Python or vectors of R, unless all have one length, as coordinates do.
        _, counts = split(sample, _BRACKETS)
        return _ListFinding(_BRACKETS, _ListVerdict.UNSURE if np.ptp(counts) else _ListVerdict.NAMES, _longest(sample))
    syntax = (separator,)
    _, counts = split(sample, syntax)
    several = sample.filter(from_numpy(counts > 1))
    if not len(several):
        # A separator that ends a cell, as in `a;`, says nothing.
        return _ListFinding(syntax, _ListVerdict.NAMES, _longest(sample))
    example = _longest(several)
    gap = f"[{''.join(_ANY_SEPARATOR)}]"
    if matches(several, f"{_MARKED}(?:{gap}+{_MARKED})+{gap}*").all():
        return _ListFinding(_ANY_SEPARATOR, _ListVerdict.LISTS, example)
    return _ListFinding(syntax, _verdict(separator, several, cells, others), example)


def _verdict(separator: str, several: Cells, cells: Cells, others: Cells) -> _ListVerdict:
    """Whether cells are lists, to judge by their pieces: a name also stands alone, and has no fixed place in a cell."""
    pieces, counts = split(several, (separator,))
    if separator != " " and matches(pieces, f"{_MARKED}|{_DISPLAYED}").all():
        return _ListVerdict.LISTS
    bare = _bare(pieces)
    texts = bare.to_pylist()
    alone = found_among(bare, _bare(cells)) | found_among(bare, _bare(others))
    alone_share = sum(text in alone for text in texts) / len(texts)
    if _share_among(several, others) > alone_share:
        return _ListVerdict.NAMES
    lengths_vary = len(np.unique(counts)) >= _SEVERAL_LENGTHS
    free = alone | _moving(texts, counts) if lengths_vary else alone
    free_share = sum(text in free for text in texts) / len(texts)
    if separator == " ":
        # The words of titles move about too, but they have capitals.
        is_prose = matches(pieces, r"\p{Lu}\pL*").mean() >= _SOME_PIECES
        return _ListVerdict.UNSURE if (alone_share if is_prose else free_share) >= _MOST_PIECES else _ListVerdict.NAMES
    if free_share >= _MOST_PIECES and (separator in _RARE_IN_NAMES or len(several) > _FEW_CELLS):
        return _ListVerdict.LISTS
    if free_share >= _SOME_PIECES:
        return _ListVerdict.UNSURE
    if separator not in _RARE_IN_NAMES:
        return _ListVerdict.UNSURE if counts.max() >= _LONG_LIST else _ListVerdict.NAMES
    holders = to_numpy(pc.match_substring(cells, separator))
    if holders.mean() < _STRAY_SHARE:
        return _ListVerdict.NAMES
    if f"{separator} " in _longest(several):
        return _ListVerdict.UNSURE
    # Ids such as sp|P04637|P53_HUMAN all have the same parts.
    has_one_form = holders.all() and counts.min() == counts.max()
    return _ListVerdict.NAMES if has_one_form or len(several) <= _FEW_CELLS else _ListVerdict.UNSURE


def _bare(names: Cells) -> Cells:
    """Names without what only one spelling may have: a wallet's capitals, a handle's @ or a phone number's plus."""
    return pc.utf8_ltrim(pc.utf8_lower(names), "@+")


def _moving(pieces: list[str], counts: Array) -> set[str]:
    """The pieces whose place varies, counted from either end of their cells. The town in an address keeps its place."""
    places = ((i, count - i) for count in counts.tolist() for i in range(count))
    from_start = defaultdict(set)
    from_end = defaultdict(set)
    for piece, (before, after) in zip(pieces, places, strict=True):
        from_start[piece].add(before)
        from_end[piece].add(after)
    return {piece for piece in from_start if len(from_start[piece]) > 1 and len(from_end[piece]) > 1}


def split(cells: Cells, syntax: Syntax) -> tuple[Cells, Array]:
    """The names in all the cells, one after another, and how many each cell has."""
    if syntax == _BRACKETS:
        cut = _cut_in_brackets(cells)
    else:
        # A separator between quotes belongs to a name, as in "Smith, John" <js@example.org>.
        separator = "|".join(map(re.escape, syntax))
        cut = pc.replace_substring_regex(cells, f'(?s)((?:"[^"]*"|.)*?)(?:{separator}|$)', rf"\1{_CUT}")
    lists = pc.split_pattern(cut, _CUT)
    names = pc.utf8_trim_whitespace(pc.list_flatten(lists))
    is_name = to_numpy(pc.binary_length(names)) > 0
    owners = to_numpy(pc.list_parent_indices(lists))[is_name]
    return names.filter(from_numpy(is_name)), np.bincount(owners, minlength=len(cells))


def _cut_in_brackets(cells: Cells) -> Cells:
    """Lists as JSON, Python, NumPy, R and PostgreSQL write them, with `_CUT` after each name."""
    nested = matches(cells, r"(?s)\[\s*[\[{(].*[\]})]\s*\]|\{\s*['\"][^'\"]*['\"]\s*:.*")
    if nested.any():
        cell = cells[int(nested.argmax())].as_py()
        raise FormatError(f"{shown(cell)} holds records or lists, and not names: put just the names in its column")
    inside = pc.replace_substring_regex(cells, f"^(?:{_BRACKETED})$", r"\1")
    cut = pc.replace_substring_regex(inside, _QUOTED, rf"\1\2\3\4{_CUT}")
    cut = pc.if_else(from_numpy(matches(cells, _BRACKETED)), cut, cells)
    escaped = pc.match_substring(cut, "\\")
    texts = [_unescaped(text).encode(errors="backslashreplace") for text in cut.filter(escaped).to_pylist()]
    return pc.replace_with_mask(cut, escaped, strings(texts).cast(cut.type))


def _unescaped(text: str) -> str:
    """A text with the escapes of JSON, and the one that Python adds for an apostrophe, undone."""
    with suppress(ValueError):
        as_json = re.sub(r'\\.|"', lambda found: {"\\'": "'", '"': '\\"'}.get(found[0], found[0]), text)
        return str(json.loads(f'"{as_json}"', strict=False))
    return text
