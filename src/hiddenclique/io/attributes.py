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
from hiddenclique.io.fields import as_number, has_doubtful_comma
from hiddenclique.io.origin import shown

#: Under each attribute's name, its text for those vertices that have it, by their numbers from 0.
VertexAttributes: TypeAlias = Mapping[str, Mapping[int, str]]

#: Numbers under these names identify a vertex or its side, or say where and in what colour it is drawn.
_NO_WEIGHTS = {
    "id",
    "key",
    "suid",
    "index",
    "name",
    "shared name",
    "shared_name",
    "label",
    "bipartite",
    "type",
    "selected",
    "x",
    "y",
    "z",
    "r",
    "g",
    "b",
}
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
    return [spelling for spelling in attributes if spelling.lower() == name.lower()]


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
    are_whole = all(isinstance(value, int | Integral) for value in values)
    return np.array(values, np.int64 if are_whole else np.float64)


def checked_weights(weights: Array, labels: Sequence[Hashable]) -> Array:
    """A copy of the vertices' weights as int64 or float64, if a search can add them up."""
    faults = {"missing": np.isnan(weights), "infinite": np.isinf(weights), "negative": weights < 0}
    for fault, faulty in faults.items():
        if faulty.any():
            raise InputError(f"the weight of vertex {shown(labels[int(faulty.argmax())])} is {fault}")
    if weights.dtype.kind != "f":
        return np.array(weights, np.int64)
    if weights.max(initial=0) > np.finfo(float).max / (len(weights) + 1):
        raise InputError("the weights are so large that their sum could be infinite")
    return np.array(weights, np.float64)
