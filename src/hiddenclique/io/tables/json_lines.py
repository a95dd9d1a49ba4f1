"""JSON records as a table: an object or an array on each line, or all of them in one array.

The fields of an inner object become columns, with titles such as `user.name`. A list stays JSON text in its cell.
"""

import json
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.json

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError, TooLargeError
from hiddenclique.io.origin import no_graph
from hiddenclique.io.source import Source
from hiddenclique.io.tables.arrow import strings
from hiddenclique.io.tables.decoding import CELL_BYTES
from hiddenclique.io.tables.delimited import MOST_COLUMNS, block_cuts
from hiddenclique.io.tables.table import Table, as_text, without_blank_rows
from hiddenclique.io.tables.typed_cells import plain_cells

#: The bytes in a block. Only one block at a time is held as Python's objects.
_BLOCK = 1 << 20
#: Inner objects with more keys than this are maps, whose keys are data and no titles.
_MOST_FIELDS = 100
_ARROW_TYPES = {str: pa.string(), type(None): pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


class _Records(NamedTuple):
    """The cells of some records as an Arrow table of text, their lines, and their lengths if they are arrays."""

    cells: Any
    lines: Array
    lengths: Array | None = None


def read(source: Source) -> Table:
    """The table of a file's records. Objects give it titles, and arrays give it none."""
    blocks = []
    titles: set[str] = set()
    height = 0
    try:
        for block in _blocks(source.take(plain=True)):
            blocks.append(block)
            titles.update(block.cells.column_names)
            height += len(block.lines)
            source.admit(CELL_BYTES * height * len(titles), "its cells")
    except RecursionError:
        raise FormatError("damaged JSON: it is nested too deeply") from None
    if not titles:
        raise no_graph("")
    cells = pa.concat_tables([block.cells for block in blocks], promote_options="default")
    columns = list(map(as_text, cells.columns))
    lines = np.concatenate([block.lines for block in blocks])
    lengths = [block.lengths for block in blocks if block.lengths is not None]
    if not lengths:
        return without_blank_rows(Table(columns, lines, np.broadcast_to(len(columns), height), cells.column_names))
    if len(lengths) < len(blocks):
        raise FormatError("some of its JSON records are objects, and others are arrays")
    return without_blank_rows(Table(columns, lines, np.concatenate(lengths)))


def _blocks(text: bytes) -> Iterator[_Records]:
    if text.lstrip().startswith(b"[") and not _has_second_value(text):
        records = _parsed(text, 1)
        if not all(isinstance(record, dict | list) for record in records):
            records = [records]
        yield _from_objects(records, list(range(1, len(records) + 1)))
        return
    line = 1
    for start, stop in pairwise(block_cuts(text, 0, _BLOCK)):
        block = text[start:stop]
        count = block.count(b"\n")
        cells = _by_arrow(block)
        if cells is not None and len(cells) == count:
            yield _Records(cells, np.arange(line, line + count))
        elif block.strip():
            filled = {number: row for number, row in enumerate(block.split(b"\n"), line) if row.strip()}
            yield _from_objects([_parsed(row, number) for number, row in filled.items()], list(filled))
        line += count


def _has_second_value(text: bytes) -> bool:
    """Whether the first line is a whole JSON value, and more lines follow."""
    first, _, rest = text.lstrip().partition(b"\n")
    try:
        json.loads(first)
    except ValueError:
        return False
    return bool(rest.strip())


def _fraction(text: str) -> str:
    """In JSON, 7.0 is the number 7."""
    return text.removesuffix(".0")


#: Numbers stay as they were written, so that no id is rounded.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=_fraction, parse_constant=str)


def _parsed(text: bytes, line: int) -> Any:
    try:
        return _DECODER.decode(text.decode())
    except json.JSONDecodeError as error:
        raise FormatError(f"line {line + error.lineno - 1}, column {error.colno}: truncated or damaged JSON") from None


def _by_arrow(block: bytes) -> Any:
    """The cells of a block in which all records have the plain fields of the first; None for any other block."""
    try:
        first = json.loads(block[: block.index(b"\n")])
        schema = pa.schema({title: _ARROW_TYPES[type(value)] for title, value in first.items()})
        cells = pyarrow.json.read_json(
            pa.BufferReader(block),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1),
            pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error"),
        )
    except (ValueError, KeyError, AttributeError):
        return None
    return pa.Table.from_arrays([as_text(plain_cells(column)) for column in cells.columns], cells.column_names)


def _from_objects(records: list[Any], lines: list[int]) -> _Records:
    kind = list if records and isinstance(records[0], list) else dict
    for line, record in zip(lines, records, strict=True):
        if not isinstance(record, kind):
            raise FormatError(f"row {line}: the JSON records must all be objects, or all be arrays")
    lengths = None
    if kind is list:
        lengths = np.array(list(map(len, records)))
        records = [dict(enumerate(_with_bare_weight(record))) for record in records]
    columns = dict(_columns(records, ""))
    return _Records(pa.Table.from_arrays(list(columns.values()), list(columns)), np.array(lines), lengths)


def _with_bare_weight(record: list[Any]) -> list[Any]:
    """An array with just the weight in place of an object after two ends, where NetworkX puts an edge's attributes."""
    if len(record) == 3 and isinstance(record[2], dict):
        return [*record[:2], record[2].get("weight", "1")]
    return record


def _columns(records: list[dict[Any, Any]], prefix: str) -> Iterator[tuple[str, Any]]:
    """The title and the cells of each field of some objects."""
    keys = dict.fromkeys(chain.from_iterable(records))
    if len(keys) > MOST_COLUMNS:
        raise TooLargeError(f"too wide: its JSON records have over {MOST_COLUMNS:,} different fields")
    for key in keys:
        title = f"{prefix}{key}".encode(errors="backslashreplace").decode()
        values = [record.get(key) for record in records]
        inner = [value if isinstance(value, dict) else {} for value in values]
        if 0 < len(set(chain.from_iterable(inner))) <= _MOST_FIELDS:
            yield from _columns(inner, f"{title}.")
            values = [None if isinstance(value, dict) else value for value in values]
        if any(value is not None for value in values) or not any(inner):
            yield title, strings(list(map(_cell, values)))


def _cell(value: Any) -> bytes:
    if value is None:
        return b""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="backslashreplace")
