"""Typed columns as cells, written so that one name has one text whatever its column's type."""

import json
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.errors import InputError
from hiddenclique.io.tables.arrow import Cells, from_numpy, strings, to_numpy
from hiddenclique.io.tables.table import SAMPLE, as_text

#: What Python and pandas write for a value that is missing.
_MISSING = "nan", "<NA>", "NaT"
#: The characters that JSON escapes, of those that occur in names. The backslash must be replaced first.
_ESCAPED = '\\"\n\r\t'


def cells_of(column: Any, objects: dict[str, Hashable]) -> Cells:
    """A column in Arrow. Values that Arrow cannot write as text are written by Python, and kept in `objects`."""
    with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
        cells = _in_arrow(column)
        if _is_binary(cells.type):
            distinct = pc.unique(cells)
            return _written_by_python(distinct, objects).take(pc.index_in(cells, distinct))
        # Arrow makes lists of tuples too, but a tuple is one name, as (0, 0) is in a grid.
        if not (pa.types.is_nested(cells.type) and _has_tuples(column)):
            return plain_cells(cells)
    return _written_by_python(column, objects)


def plain_cells(cells: Cells) -> Cells:
    """Chunked cells as numbers, truth values, times or text. Arrow raises an error for a type that has no text."""
    kind = cells.type
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        # A blank turns a column of integers into floats, and databases keep integers as decimals.
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.int64())
    if pa.types.is_decimal(kind):
        return pc.replace_substring_regex(as_text(cells), r"\.0+$|(\.\d*[1-9])0+$", r"\1")
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.chunked_array(list(map(_json_lists, cells.chunks)), pa.string())
    as_text(cells[:1])
    return as_text(cells) if "string" in str(kind) else cells


def _is_binary(kind: Any) -> bool:
    return "binary" in str(kind) and not pa.types.is_nested(kind)


def _has_tuples(column: Any) -> bool:
    return any(isinstance(value, tuple | frozenset) for value in column[:SAMPLE])


def _in_arrow(column: Any) -> Cells:
    """A column as a chunked array of its plain values."""
    cells = column.to_arrow() if hasattr(column, "to_arrow") else column
    if not isinstance(cells, pa.Array | pa.ChunkedArray):
        cells = pa.array(cells, from_pandas=True)
    if isinstance(cells, pa.Array):
        cells = pa.chunked_array([cells])
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    return cells


def _json_lists(lists: Cells) -> Cells:
    """Each list as a JSON array of the text of its items. A list that is missing is blank."""
    items = as_text(cells_of(lists.flatten(), {})).combine_chunks()
    for character in _ESCAPED:
        items = pc.replace_substring(items, character, json.dumps(character)[1:-1])
    nothing, quote, comma, opening, closing = strings([b"", b'"', b", ", b"[", b"]"])
    items = pc.binary_join_element_wise(quote, items, quote, nothing)
    lengths = to_numpy(pc.fill_null(pc.list_value_length(lists), from_numpy(np.zeros(1, np.int32))[0]))
    starts = from_numpy(np.append(0, np.cumsum(lengths)).astype(np.int32))
    joined = pc.binary_join(pa.ListArray.from_arrays(starts, items), comma)
    return pc.if_else(lists.is_valid(), pc.binary_join_element_wise(opening, joined, closing, nothing), nothing)


def _written_by_python(column: Any, objects: dict[str, Hashable]) -> Cells:
    values = column.to_pylist() if hasattr(column, "to_pylist") else list(column)
    texts = list(map(_text, values))
    for text, value in zip(texts, values, strict=True):
        if text and isinstance(value, Hashable) and objects.setdefault(text, value) != value:
            raise InputError(f"{objects[text]!r} and {value!r} look alike, but differ: give them one type")
    return pa.chunked_array([strings([text.encode(errors="backslashreplace") for text in texts])])


def _text(value: Any) -> str:
    """A list as JSON, bytes as the text that they spell or else in hexadecimal, and a missing value as a blank."""
    if isinstance(value, list | set | np.ndarray):
        return json.dumps(list(value), ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        text = value.decode(errors="surrogateescape")
        return text if text.isprintable() else value.hex()
    text = "" if value is None else str(value)
    return "" if text in _MISSING and not isinstance(value, str) else text
