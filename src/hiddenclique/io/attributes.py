"""What a file says of its vertices besides their names, any of which the user may choose as their weights."""

import re
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import InputError
from hiddenclique.core.weights import HEAVIEST
from hiddenclique.io.assembly import as_number, has_doubtful_comma
from hiddenclique.io.origin import shown

#: Under each attribute's name, its text for those vertices that have it, by their numbers from 0.
VertexAttributes: TypeAlias = Mapping[str, Mapping[int, str]]

#: Numbers under these names identify a vertex, or say where and in what colour it is drawn.
_NO_WEIGHTS = {"id", "key", "suid", "index", "name", "shared name", "shared_name", "label", "bipartite", "selected"}
_NO_WEIGHTS |= {"x", "y", "z", "r", "g", "b"}
_INTEGER = re.compile(r"\s*[-+]?[0-9]{1,99}\s*")


def possible_weights(attributes: VertexAttributes) -> list[str]:
    """The names of the attributes that could be weights. Those that are called so come first."""
    names = [
        name
        for name, texts in attributes.items()
        if name.lower() not in _NO_WEIGHTS and any(map(_is_quantity, texts.values()))
    ]
    return sorted(names, key=lambda name: "weight" not in name.lower())


def _is_quantity(text: str) -> bool:
    return as_number(text) is not None and not text.strip().isalpha()


def spellings(attributes: VertexAttributes, name: str) -> list[str]:
    """The attribute of just this name, or else those whose names differ from it only in case."""
    if name in attributes:
        return [name]
    return [own for own in attributes if own.lower() == name.lower()]


def offered(attributes: VertexAttributes) -> str:
    """A clause for a message, on the attributes that could be named instead."""
    if names := possible_weights(attributes):
        return f"the attributes that hold numbers are {', '.join(map(shown, names))}"
    return "the vertices have no attribute that holds numbers"


def numbers_of(attributes: VertexAttributes, name: str, labels: Sequence[Hashable]) -> Array:
    """An attribute's number for each vertex. Integers stay exact."""
    names = spellings(attributes, name)
    if len(names) != 1:
        raise InputError(f"no vertex has the attribute {shown(name)}; {offered(attributes)}")
    texts = attributes[names[0]]
    numbers: list[int | float] = []
    for v, label in enumerate(labels):
        if v not in texts:
            raise InputError(f"the weight of vertex {shown(label)} is missing: it has no attribute {shown(name)}")
        text = texts[v]
        number = int(text) if _INTEGER.fullmatch(text) else as_number(text)
        if number is None or has_doubtful_comma(text):
            raise InputError(
                f"the weight of vertex {shown(label)} is {shown(text)}, which is not a number with a decimal point"
            )
        numbers.append(number)
    return exact_array(numbers, labels)


def exact_array(values: list[Any], labels: Sequence[Hashable]) -> Array:
    """Python's numbers as an array, with NaN for None. Integers are never rounded unless a float is among them."""
    for label, value in zip(labels, values, strict=True):
        if value is not None and not isinstance(value, int | float | np.bool_ | Real | Decimal):
            raise InputError(f"the weight of vertex {shown(label)} is {shown(value)}, which is not a number")
        if isinstance(value, int | Integral) and abs(int(value)) > HEAVIEST:
            raise InputError(f"the weight of vertex {shown(label)} does not fit in 64 bits")
    return np.array(values, np.int64 if all(isinstance(value, int | Integral) for value in values) else np.float64)
