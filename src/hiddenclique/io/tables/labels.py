"""The vertices that two columns name, in the order of their names, so that the order of the rows changes nothing."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import unguarded
from hiddenclique.io.assembly import as_labels
from hiddenclique.io.tables.arrow import Cells, from_numpy, to_numpy
from hiddenclique.io.tables.table import Table, as_text
from hiddenclique.native.pool import spread_range

_SHORT_INTEGER = r"^(0|-?[1-9]\d{0,17})$"


def with_like_ends(table: Table, tail: int, head: int) -> Table:
    """Where a program wrote one end as 7 and the other as 7.0, the table with both as 7."""
    for plain, dotted in ((tail, head), (head, tail)) if max(tail, head) < len(table.columns) else ():
        if all(map(str.isdigit, table.sample(plain))) and {cell[-2:] for cell in table.sample(dotted)} == {".0"}:
            whole = pc.replace_substring_regex(as_text(table.columns[dotted]), r"^(\d+)\.0$", r"\1")
            return replace(table, columns=[whole if i == dotted else own for i, own in enumerate(table.columns)])
    return table


def vertices(
    table: Table, tail: int, head: int, two_sided: bool, more: Array
) -> tuple[list[Hashable], Array, Array | None]:
    """The labels, the rows of tails and of heads as places among them, and the sides. `more` are other names' codes."""
    codes = table.codes(tail), table.codes(head)
    used, places = np.zeros((2, table.names.count), np.bool_), np.empty((2, table.names.count), np.int32)
    used[0, table.distinct(tail)] = used[1, table.distinct(head)] = used[0, more] = True
    present = np.flatnonzero(used.any(axis=0))
    names, kinds = table.names[present], {table.columns[tail].type, table.columns[head].type}
    whole = [pa.types.is_integer(table.columns[column].type) for column in (tail, head)]
    table.forget([tail, head])
    labels, order = _sorted_labels(table, names, kinds)
    present, ends = present[order], np.empty((2, len(table)), np.int32)
    if table.objects is not None and whole.count(True) == 1:
        # One of a frame's two columns holds integers, and they stay integers.
        labels = [int(str(x)) if own else x for x, own in zip(labels, used[whole.index(True), present], strict=True)]
    places[:, present], sides = np.arange(len(present)), used[1, present] if two_sided else None
    if two_sided and used.all(axis=0).any():
        prefixes = [f"{table.title(tail)}:", f"{table.title(head)}:"]
        prefixes = prefixes if table.has_titles and len({":", *prefixes}) == 3 else ["L", "R"]
        sides, members = np.nonzero(used[:, present])
        labels = [f"{prefixes[side]}{labels[i]}" for side, i in zip(sides.tolist(), members.tolist(), strict=True)]
        places[sides, present[members]] = np.arange(len(members))

    def renumber(start: int, stop: int) -> None:
        for i in 0, 1:
            ends[i, start:stop] = places[i].take(codes[i][start:stop])

    spread_range(renumber, len(table), 20.0 * len(table))
    return labels, ends, sides


def _sorted_labels(table: Table, names: Cells, kinds: set[pa.DataType]) -> tuple[list[Any], Array]:
    """The sorted labels of some names, and their places among the names. `kinds` are the types of their columns."""
    # A frame's labels are its own values, unless its two columns disagree on their type.
    own, kind = table.objects is not None and (len(kinds) == 1 or bool(table.objects)), kinds.pop()
    if (not own or pa.types.is_integer(kind)) and pc.all(pc.match_substring_regex(names, _SHORT_INTEGER)).as_py():
        values = to_numpy(names.cast(pa.int64()))
        order = np.argsort(values)
        return values[order].tolist(), order
    order = to_numpy(pc.sort_indices(names))
    names = names.take(from_numpy(order))
    if own:
        objects = table.objects or {}
        return [objects.get(name, name) for name in (names if objects else names.cast(kind)).to_pylist()], order
    labels: Any = as_labels(names.to_pylist())
    if table.delimiter.strip(" ") and pc.any(pc.starts_with(names, "'")).as_py():
        labels = unguarded(labels)
    elif isinstance(labels[0], str):
        return labels, order
    return sorted(labels), order[np.argsort(np.array(labels, object))]
