"""The ways in which a time is spelled, and where each keeps its fields.

A cell's *shape* is its text with 0 for every digit, such as `00/00/0000 0:00 PM`. A column has few shapes, however long
it is, so each is matched here just once. Its *layout* says what each digit adds to which field of a time.
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array


class Field(IntEnum):
    """The numbers in a time."""

    YEAR = 0
    MONTH = 1
    DAY = 2
    HOUR = 3
    MINUTE = 4
    SECOND = 5
    MICROSECOND = 6
    #: The minutes by which the clock is ahead of UTC.
    ZONE = 7
    #: 1 for AM and 2 for PM, or 0 on a clock of 24 hours.
    HALF = 8
    #: 1 if the year has only two digits.
    SHORT_YEAR = 9


class TimeLayout(NamedTuple):
    """How the fields come from a cell: each is its constant, plus some digits times their factors."""

    constants: Array
    #: For each digit that counts: its place among the cell's bytes, its field and its factor.
    terms: list[tuple[int, Field, np.int32]]


#: The fields of a date in figures, by the one that comes first.
ORDERS = {
    "day": (Field.DAY, Field.MONTH, Field.YEAR),
    "month": (Field.MONTH, Field.DAY, Field.YEAR),
    "year": (Field.YEAR, Field.MONTH, Field.DAY),
}
_MONTH_NAMES = ["january", "february", "march", "april", "may", "june"]
_MONTH_NAMES += ["july", "august", "september", "october", "november", "december"]
#: The hours by which named zones are ahead of UTC. The American ones are those that the standard for mail defines.
_ZONES = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3}
_ZONES |= {"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_ZONES |= {"msk": 3, "hkt": 8, "sgt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}
#: The Chinese, Japanese and Korean signs after a year, a month and a day, as slashes and spaces of as many bytes.
_ASIAN_UNITS = str.maketrans(dict.fromkeys("年月년월", "/  ") | dict.fromkeys("日일", "   "))
#: A longer cell is a text, even if it spells out its weekday, month and zone.
_LONGEST = 80
#: The digits of a fraction that microseconds hold.
_DECIMALS = 6

_ZONE = (
    rf"(?: ?(?P<zone>{'|'.join(_ZONES)})\b)?"
    r"(?: ?(?P<sign>[-+])(?P<zone_hours>00?)(?::?(?P<zone_minutes>00))?(?!0)(?: [a-z]{3,4}$| ?[(\[].*[)\]]$)?)?"
)
_FRACTION = r"(?:[.,](?P<fraction>0+))?"
_HALF = r" *(?P<half>[ap])\.?m\b\.?"
#: The spellings of a time of day: with colons, as a bare hour, with points after a date, and with no marks after one.
_CLOCKS = [
    re.compile(clock + _ZONE)
    for clock in (
        rf"(?<!0)(?P<hour>00?):(?P<minute>00)(?::(?P<second>00){_FRACTION})?(?!0)(?:{_HALF})?",
        rf"(?<![0.])(?P<hour>00?)(?:\.(?P<minute>00))?{_HALF}",
        rf"(?<=0[ t])(?P<hour>00?)\.(?P<minute>00)(?:\.(?P<second>00){_FRACTION})?(?!0)",
        rf"(?<=^00000000)[ t_]?(?P<hour>00)(?:(?P<minute>00)(?:(?P<second>00){_FRACTION})?)?(?!0)",
    )
]
#: What stands around a date and says nothing: a weekday, the ending of 1st, and the words that join it to a clock.
_FILLER = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b|(?<=0)(?:st|nd|rd|th|t)\b")
_JOINERS = re.compile(r"\b(?:at|of)\b|[\[\],:]|\s-\s")
_COMPACT = re.compile(r" *(0000)(00)(00) *")
_FIGURES = re.compile(r" *(0+)([-/.]) {0,3}(0+)\2 {0,3}(0+)\.? *")
_WORDED = re.compile(r"[-/. ]*(?:(0+)[-/. ]*)?([a-z]{3,9})[-/. ]*(0+)(?:[-/. ]+(0+))?[. ]*")


@lru_cache(4096)
def layout_of(shape: str, order: str) -> TimeLayout | None:
    """The layout of a shape, or None if it spells no time. `order` is for dates in figures that leave it open.

    A time of day with no date lies on 1 January 1970.
    """
    if len(shape) > _LONGEST:
        return None
    # Each byte must keep its place. The other letters beyond ASCII in a time are kinds of spaces.
    text = re.sub(r"[^\S ]", lambda space: " " * len(space[0].encode()), shape).translate(_ASIAN_UNITS).lower()
    if not text.isascii():
        return None
    layout = TimeLayout(np.zeros(len(Field), np.int32), [])
    clock = next(filter(None, (pattern.search(text) for pattern in _CLOCKS)), None)
    if clock:
        _add_clock(layout, clock)
        text = text[: clock.start()] + _blanks(clock) + text[clock.end() :]
    text = _JOINERS.sub(_blanks, _FILLER.sub(_blanks, text))
    if clock and not text.strip():
        layout.constants[list(ORDERS["year"])] = 1970, 1, 1
        return layout
    return layout if _add_date(layout, text, order) else None


def _blanks(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _add(layout: TimeLayout, field: Field, span: tuple[int, int], unit: int = 1) -> None:
    """Let the digits in a span count towards a field, the last of them in this unit."""
    start, stop = span
    for place in range(start, stop):
        layout.terms.append((place, field, np.int32(unit * 10 ** (stop - 1 - place))))


def _add_clock(layout: TimeLayout, clock: re.Match[str]) -> None:
    written = {name for name, text in clock.groupdict().items() if text}
    for field in Field.HOUR, Field.MINUTE, Field.SECOND:
        if field.name.lower() in written:
            _add(layout, field, clock.span(field.name.lower()))
    if "fraction" in written:
        start = clock.start("fraction")
        length = min(len(clock["fraction"]), _DECIMALS)
        _add(layout, Field.MICROSECOND, (start, start + length), 10 ** (_DECIMALS - length))
    if "half" in written:
        layout.constants[Field.HALF] = 1 if clock["half"] == "a" else 2
    if "sign" in written:
        sign = 1 if clock["sign"] == "+" else -1
        _add(layout, Field.ZONE, clock.span("zone_hours"), 60 * sign)
        if "zone_minutes" in written:
            _add(layout, Field.ZONE, clock.span("zone_minutes"), sign)
    elif "zone" in written:
        layout.constants[Field.ZONE] = 60 * _ZONES[clock["zone"]]


def _add_date(layout: TimeLayout, text: str, order: str) -> bool:
    """Add the date that a text spells, and say whether it spells one."""
    if found := _COMPACT.fullmatch(text):
        fields = list(ORDERS["year"])
        spans = [found.span(group) for group in (1, 2, 3)]
    elif found := _FIGURES.fullmatch(text):
        fields = list(ORDERS[order])
        if found[1] == "0000":
            fields = list(ORDERS["year"])
        spans = [found.span(group) for group in (1, 3, 4)]
    elif found := _WORDED.fullmatch(text):
        months = [number for number, name in enumerate(_MONTH_NAMES, 1) if name.startswith(found[2])]
        spans = [found.span(group) for group in (1, 3, 4) if found[group]]
        if not months or len(spans) != 2:
            return False
        layout.constants[Field.MONTH] = months[0]
        fields = [Field.YEAR, Field.DAY] if found[1] == "0000" else [Field.DAY, Field.YEAR]
    else:
        return False
    for field, (start, stop) in zip(fields, spans, strict=True):
        if stop - start not in ((2, 4) if field == Field.YEAR else (1, 2)):
            return False
        _add(layout, field, (start, stop))
        if field == Field.YEAR and stop - start == 2:
            layout.constants[Field.SHORT_YEAR] = 1
    return True
