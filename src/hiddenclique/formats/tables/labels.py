"""The vertices that two columns name, in the order of their names, so that the order of the rows changes nothing."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import unguarded
from hiddenclique.formats.arcs import as_labels
from hiddenclique.formats.tables.arrow import to_numpy
from hiddenclique.formats.tables.table import Table, as_text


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
    codes, ends = (table.codes(tail), table.codes(head)), np.empty((2, len(table)), np.int32)
    used, places = np.zeros((2, table.names.count), np.bool_), np.empty((2, table.names.count), np.int32)
    used[0, codes[0]] = used[1, codes[1]] = used[0, more] = True
    labels, present = _sorted_labels(table, tail, head, np.flatnonzero(used.any(axis=0)))
    places[:, present], sides = np.arange(len(present)), used[1, present] if two_sided else None
    if two_sided and used.all(axis=0).any():
        prefixes = [f"{table.title(tail)}:", f"{table.title(head)}:"]
        prefixes = prefixes if table.has_titles and len({":", *prefixes}) == 3 else ["L", "R"]
        sides, members = np.nonzero(used[:, present])
        labels = [f"{prefixes[side]}{labels[i]}" for side, i in zip(sides.tolist(), members.tolist(), strict=True)]
        places[sides, present[members]] = np.arange(len(members))
    for i in 0, 1:
        np.take(places[i], codes[i], out=ends[i], mode="clip")
    return labels, ends, sides


def _sorted_labels(table: Table, tail: int, head: int, codes: Array) -> tuple[list[Any], Array]:
    """The labels of some names in order, and their codes in that order. A frame's labels are its own values."""
    names, kind = table.names[codes], table.columns[tail].type
    own = table.objects is not None and (kind == table.columns[head].type or bool(table.objects))
    if (not own or pa.types.is_integer(kind)) and pc.all(
        pc.match_substring_regex(names, r"^(0|-?[1-9]\d{0,17})$")
    ).as_py():
        values = to_numpy(names.cast(pa.int64()))
        return np.sort(values).tolist(), codes[np.argsort(values)]
    codes = codes[to_numpy(pc.sort_indices(names))]
    names = table.names[codes]
    if own:
        typed = names if table.objects else names.cast(kind)
        return [(table.objects or {}).get(name, name) for name in typed.to_pylist()], codes
    labels: Any = as_labels(names.to_pylist())
    if table.delimiter.strip(" ") and pc.any(pc.starts_with(names, "'")).as_py():
        labels = unguarded(labels)
    elif isinstance(labels[0], str):
        return labels, codes
    return sorted(labels), codes[np.argsort(np.array(labels, object))]
