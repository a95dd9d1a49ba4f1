"""The vertices that two columns name, in the order of their names, so that the order of the rows changes nothing."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import unguarded
from hiddenclique.io.fields import as_labels
from hiddenclique.io.tables.arrow import Cells, from_numpy, to_numpy
from hiddenclique.io.tables.table import Table, as_text
from hiddenclique.native.pool import spread_range

#: An integer that fits in 64 bits and prints back the same.
_SHORT_INTEGER = r"^(0|-?[1-9]\d{0,17})$"
#: The work of giving a row's two ends their new numbers.
_NANOSECONDS_PER_ROW = 20.0


def with_like_ends(table: Table, ends: list[int]) -> Table:
    """Where a program wrote one column of the ends as 7 and another as 7.0, the table with all as 7."""
    samples = {column: table.sample(column) for column in ends}
    dotted = [column for column in ends if {cell[-2:] for cell in samples[column]} == {".0"}]
    if not dotted or not any(all(map(str.isdigit, sample)) for sample in samples.values()):
        return table
    columns = list(table.columns)
    for column in dotted:
        columns[column] = pc.replace_substring_regex(as_text(columns[column]), r"^(\d+)\.0$", r"\1")
    return replace(table, columns=columns)


def vertices(
    table: Table, tail: int, head: int, two_sided: bool, more: Cells | None
) -> tuple[list[Hashable], Array, Array | None]:
    """The labels, the rows of tails and of heads as places among them, and the sides. `more` are other names."""
    # Each of `codes`, `used` and `places` has a row for the tails and one for the heads.
    codes = table.codes(tail), table.codes(head)
    listed = np.empty(0, np.int32) if more is None else table.names.number(more)[1]
    used = np.zeros((2, table.names.count), np.bool_)
    used[0, table.distinct(tail)] = True
    used[0, listed] = True
    used[1, table.distinct(head)] = True
    labels, present = _labels(table, tail, head, used)

    places = np.empty(used.shape, np.int32)
    places[:, present] = np.arange(len(present))
    sides = None
    if two_sided and used.all(axis=0).any():
        # A name in both columns is two vertices, so every label says which side it is on.
        prefixes = _prefixes(table, tail, head)
        sides, members = np.nonzero(used[:, present])
        labels = [f"{prefixes[side]}{labels[i]}" for side, i in zip(sides.tolist(), members.tolist(), strict=True)]
        places[sides, present[members]] = np.arange(len(members))
    elif two_sided:
        sides = used[1, present]

    ends = np.empty((2, len(table)), np.int32)

    def renumber(start: int, stop: int) -> None:
        for i in 0, 1:
            ends[i, start:stop] = places[i].take(codes[i][start:stop])

    spread_range(renumber, len(table), _NANOSECONDS_PER_ROW * len(table))
    return labels, ends, sides


def _prefixes(table: Table, tail: int, head: int) -> tuple[str, str]:
    """What the labels of the two sides begin with: their columns' titles, if those tell them apart."""
    first, second = table.title(tail), table.title(head)
    if table.has_titles and first and second and first != second:
        return f"{first}:", f"{second}:"
    return "L", "R"


def _labels(table: Table, tail: int, head: int, used: Array) -> tuple[list[Hashable], Array]:
    """The sorted labels of the `used` names, and their codes. The table forgets the two columns, to save memory."""
    present = np.flatnonzero(used.any(axis=0))
    names = table.names[present]
    types = [table.columns[tail].type, table.columns[head].type]
    table.forget([tail, head])
    labels, order = _sorted_labels(table, names, set(types))
    present = present[order]
    is_integer = [pa.types.is_integer(kind) for kind in types]
    if table.objects is not None and is_integer.count(True) == 1:
        # One of a frame's two columns holds integers, and they stay integers.
        were_integers = used[is_integer.index(True), present]
        labels = [int(str(label)) if was else label for label, was in zip(labels, were_integers, strict=True)]
    return labels, present


def _sorted_labels(table: Table, names: Cells, kinds: set[pa.DataType]) -> tuple[list[Any], Array]:
    """The sorted labels of some names, and their places among the names. `kinds` are the types of their columns."""
    # A frame's labels are its own values, unless its two columns disagree on their type.
    keeps_values = table.objects is not None and (len(kinds) == 1 or bool(table.objects))
    kind = kinds.pop()
    may_be_integers = not keeps_values or pa.types.is_integer(kind)
    if may_be_integers and pc.all(pc.match_substring_regex(names, _SHORT_INTEGER)).as_py():
        values = to_numpy(names.cast(pa.int64()))
        order = np.argsort(values)
        return values[order].tolist(), order
    order = to_numpy(pc.sort_indices(names))
    names = names.take(from_numpy(order))
    if table.objects:
        return [table.objects.get(name, name) for name in names.to_pylist()], order
    if keeps_values:
        return names.cast(kind).to_pylist(), order
    labels: Any = as_labels(names.to_pylist())
    if table.delimiter.strip(" ") and pc.any(pc.starts_with(names, "'")).as_py():
        labels = unguarded(labels)
    elif isinstance(labels[0], str):
        return labels, order
    # Long integers, and names that lost their apostrophe, do not sort as their text did.
    return sorted(labels), order[np.argsort(np.array(labels, object))]
