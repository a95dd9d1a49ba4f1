"""The text of one field as a label, a number or a vertex, by the same rules in every format."""

import re
from collections.abc import Hashable, Sequence

from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import shown

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
_NUMBER = re.compile(r"[-+]?(?:(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[-+]?[0-9]+)?|inf(?:inity)?)", re.IGNORECASE)
_TRUTH = {"true": 1.0, "false": 0.0}
#: A longer field is no vertex number, and converting it would be slow.
_LONGEST_NUMBER = 99


def as_labels(names: list[str]) -> Sequence[Hashable]:
    """Integers if every name is one that prints back the same, or else the names as they are."""
    return list(map(int, names)) if all(map(_PLAIN_INTEGER.fullmatch, names)) else names


def as_number(text: str) -> float | None:
    """The number in a field, with a decimal point or comma, or TRUE or FALSE; None if it holds none."""
    text = text.strip().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else _TRUTH.get(text.lower())


def has_doubtful_comma(text: str) -> bool:
    """Whether a number is like 1,200. Some programs write their country's decimal comma, so that could be either."""
    return bool(re.fullmatch(r"\s*-?[1-9]\d?\d?,\d{3}\s*", text))


def vertex_number(field: bytes, n: int, line: int) -> int:
    """A vertex that is numbered from 1 to n, as a number from 0."""
    if not (field.removeprefix(b"-").isdigit() and len(field) <= _LONGEST_NUMBER):
        raise FormatError(f"line {line}: {shown(field)} is not a vertex number")
    if not 1 <= int(field) <= n:
        raise FormatError(f"out of range: vertex {int(field)} on line {line}, and the vertices are 1 to {n}")
    return int(field) - 1
