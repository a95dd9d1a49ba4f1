"""The weights of vertices, from the objects and the files in which callers have them."""

import os
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.core.weights import HEAVIEST
from hiddenclique.formats.objects import is_instance
from hiddenclique.formats.origin import shown
from hiddenclique.formats.reading import naming, read_table
from hiddenclique.formats.recognition import binary_format
from hiddenclique.formats.source import Source


def as_weights(weights: Any, labels: Sequence[Hashable], source: Any = None) -> Array:
    """A weight for each label, as int64 or float64, checked.

    `weights` is a sequence in the order of the labels, a mapping from them, or the name of an attribute of the
    vertices of `source`, which is then a graph of NetworkX or igraph.
    """
    if isinstance(weights, str):
        weights = _attribute(source, weights)
    elif isinstance(weights, Mapping) or is_instance(weights, "pandas", "Series"):
        weights = list(map(dict(weights.items()).get, labels))
    elif not isinstance(weights, list | tuple | range):
        weights = np.ma.filled(weights.astype(object), np.nan) if np.ma.is_masked(weights) else np.asarray(weights)
        if weights.ndim != 1:
            raise InputError("weights must be a number for each vertex, a mapping from labels, or an attribute's name")
    if len(weights) != len(labels):
        raise InputError(
            f"there must be a weight for each of the {len(labels):,} vertices, and there are {len(weights):,}"
        )
    if not (isinstance(weights, np.ndarray) and weights.dtype.kind in "bif"):
        weights = _numbers(list(weights), labels)
    for faulty, fault in (np.isnan(weights), "missing"), (np.isinf(weights), "infinite"), (weights < 0, "negative"):
        if faulty.any():
            raise InputError(f"the weight of vertex {shown(labels[int(faulty.argmax())])} is {fault}")
    if weights.dtype.kind == "f" and weights.max(initial=0) > np.finfo(float).max / (len(weights) + 1):
        raise InputError("the weights are so large that their sum could be infinite")
    return np.array(weights, np.float64 if weights.dtype.kind == "f" else np.int64)


def _attribute(source: Any, name: str) -> list[Any]:
    if is_instance(source, "networkx", "Graph"):
        values = [value for _, value in source.nodes(data=name)]
    elif is_instance(source, "igraph", "Graph"):
        values = source.vs[name] if name in source.vs.attributes() else [None] * source.vcount()
    else:
        raise InputError(f"weights={name!r} names an attribute, which only the graphs of NetworkX and igraph have")
    if values and all(value is None for value in values):
        raise InputError(f"the weights are missing: no vertex has the attribute {name!r}")
    return values


def _numbers(values: list[Any], labels: Sequence[Hashable]) -> Array:
    """Python's numbers as an array, with NaN for None. Integers are never rounded unless a float is among them."""
    for label, value in zip(labels, values, strict=True):
        if value is not None and not isinstance(value, int | float | np.bool_ | Real | Decimal):
            raise InputError(f"the weight of vertex {shown(label)} is {shown(value)}, which is not a number")
        if isinstance(value, int | Integral) and abs(int(value)) > HEAVIEST:
            raise InputError(f"the weight of vertex {shown(label)} does not fit in 64 bits")
    return np.array(values, np.int64 if all(isinstance(value, int | Integral) for value in values) else np.float64)


def read_weights(path: str | os.PathLike[str], labels: Sequence[Hashable]) -> tuple[Array, list[str]]:
    """The weights in a table with a row for each vertex, its name and then its weight; and notes on the reading.

    If the vertices are only numbered, one column of weights in their order will do.
    """
    from hiddenclique.formats.tables.numbers import exact_numbers, kind_of
    from hiddenclique.formats.tables.table import as_text

    with naming(path):
        source, known = Source(path), set(map(str, labels))
        table = read_table(source, binary_format(source))
        # The weights come first only if the last column holds names that are words.
        swapped = any(len(row) == 2 and row[1] in known and kind_of(row[1]) == "text" for row in table.top[1:])
        named, weighed = (-1, 0) if swapped else (0, -1)
        # Titles have no number where the weight belongs, and name no vertex.
        rows = (
            i for i, row in enumerate(table.top) if row and (row[named] in known or kind_of(row[weighed]) != "text")
        )
        table = table[next(rows, len(table.top)) :]
        width = max(map(len, table.top), default=0)
        if width != 2 and not (width == 1 and isinstance(labels, range)):
            raise FormatError(f"it must have two columns, a vertex's name and its weight, and it has {width}")
        values = exact_numbers(source, table, weighed % width)
        if width == 1:
            return as_weights(values, labels), source.notes
        by_name: dict[str, Any] = {}
        names = as_text(table.columns[named]).to_pylist()
        for row, (name, value) in enumerate(zip(names, values.tolist(), strict=True)):
            if by_name.setdefault(name, value) != value == value:
                raise FormatError(f"{table.place(row)}: vertex {shown(name)} has two weights")
        if strangers := len(by_name.keys() - known):
            source.notes.append(f"ignored {counted(strangers, 'name')} that the graph does not have")
        return as_weights(by_name, list(map(str, labels))), source.notes
