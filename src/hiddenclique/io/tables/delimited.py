"""Delimited text to a table. Arrow parses it, a block at a time, once comments and padding are out of the way."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError, TooLargeError
from hiddenclique.io.source import HEAD, Source
from hiddenclique.io.tables.arrow import from_numpy, to_numpy
from hiddenclique.io.tables.comments import check_comments, comment_marks
from hiddenclique.io.tables.delimiters import choose_delimiter, usual_width
from hiddenclique.io.tables.table import SAMPLE, Table, as_text, without_blank_rows
from hiddenclique.io.tables.tidying import ATTRIBUTES, FILLED_ATTRIBUTES, LINE_END, REMARK, BadQuote, Tidier
from hiddenclique.io.text import plain_lines
from hiddenclique.native.pool import spread

#: A table may be wider than this only if it has a row for every so many columns, as a matrix has.
MOST_COLUMNS = 1000
_COLUMNS_PER_ROW = 100
#: The bytes in a block. Each column costs Arrow some time for each block, so wide tables have larger ones.
_BLOCK = 1 << 19
_BLOCK_PER_COLUMN = 1 << 12
#: The work of tidying and parsing.
_NANOSECONDS_PER_BYTE = 3.0
#: One very long row must not add its columns to all the others. So it keeps a few spare cells and a few times as many
#: as the mean row has, up to a limit.
_SPARE_CELLS = 16
_TIMES_THE_MEAN = 4
_MOST_KEPT = 100
#: A quoted cell may span this many blocks.
_MOST_JOINED = 64


class _Parsed(NamedTuple):
    """The rows of a block, whose lines count from 0, and the number of its lines."""

    table: Table
    line_count: int


def read(source: Source, most_columns: int = MOST_COLUMNS) -> Table:
    """The table in a text file. Its delimiter is the caller's, or else the one that best explains the first lines."""
    text = source.take()
    if excel_hint := re.match(rb'"?sep=(.?)"?(?=[\r\n])', text):
        text = text[excel_hint.end() :]
    if re.match(rb"\d+::\d+::", text):
        # MovieLens delimits with two colons.
        text = text.replace(b"::", b"\t")
    head = plain_lines(text[:HEAD])
    marks = comment_marks(source, head)
    lines, _ = _first_lines(head, marks)
    delimiter = choose_delimiter(source.delimiter, lines)
    table = parse(text, delimiter, marks, most_columns=most_columns)
    check_comments(source, table)
    return table


def _first_lines(head: bytes, marks: Sequence[bytes]) -> tuple[list[str], bytes]:
    """The first lines that are neither blank nor comments, without attributes and remarks, and the attributes' pattern.

    Empty braces count as attributes only if every line ends in some, but for a header.
    """
    found = re.finditer(rb"(?m)^(?![ \t]*+(?:%b|$)).+" % b"|".join(marks), head)
    lines = [re.sub(rb" # .*", b"", line[0]) for line in islice(found, SAMPLE)]
    all_have_some = all(re.search(rb"%b *$" % ATTRIBUTES, line) for line in lines[1:] or lines)
    attributes = ATTRIBUTES if all_have_some else FILLED_ATTRIBUTES
    return [re.sub(rb".%b$" % attributes, b"", line).decode(errors="ignore") for line in lines], attributes


def parse(
    text: bytes,
    delimiter: str,
    marks: Sequence[bytes],
    first_line: int = 1,
    start: int = 0,
    remarks: bytes = REMARK,
    most_columns: int = MOST_COLUMNS,
) -> Table:
    """The rows of a text from an offset on, but for blank lines. `Tidier` explains `marks` and `remarks`."""
    lines, attributes = _first_lines(plain_lines(text[start : start + HEAD]), marks)
    width = usual_width(lines, delimiter)
    if width > most_columns and width > _COLUMNS_PER_ROW * len(LINE_END.findall(text)):
        raise TooLargeError(f"too wide: its rows have over {most_columns:,} cells, and are too few for a matrix")
    blocks = list(_blocks(text, start, Tidier(delimiter, marks, remarks, attributes), width, first_line))
    return _joined(blocks, width, delimiter)


def _joined(blocks: list[Table], width: int, delimiter: str) -> Table:
    """One table of all the blocks. Those that lack a column get blanks in it."""
    blanks = as_text(pa.nulls(max(map(len, blocks)), pa.string()))
    columns = [
        pa.chunked_array([block.columns[i] if i < len(block.columns) else blanks[: len(block)] for block in blocks])
        for i in range(max(len(block.columns) for block in blocks))
    ]
    lines = np.concatenate([block.lines for block in blocks])
    if all((block.lengths == width).all() for block in blocks):
        lengths = np.broadcast_to(width, len(lines))
    else:
        lengths = np.concatenate([block.lengths for block in blocks])
    comments = [comment for block in blocks for comment in block.comments]
    return Table(columns, lines, lengths, delimiter=delimiter, comments=comments[:SAMPLE])


def block_cuts(text: bytes, start: int, size: int) -> list[int]:
    """The offsets that bound at least one block. Each block ends with the first line that takes it past `size`."""
    cuts = [start]
    while cuts[-1] < len(text) or len(cuts) == 1:
        line_end = next(LINE_END.finditer(text, min(cuts[-1] + size, len(text))))
        cuts.append(line_end.end())
    return cuts


def _blocks(text: bytes, start: int, tidier: Tidier, width: int, line: int) -> Iterator[Table]:
    """The tables in runs of whole lines, parsed side by side. Untidy lines slow only their own block."""
    cuts = block_cuts(text, start, max(_BLOCK, _BLOCK_PER_COLUMN * width))
    count = len(cuts) - 1
    outcomes: dict[int, _Parsed | BadQuote] = {}

    def parse_run(first: int, stop: int) -> _Parsed | BadQuote:
        comments: list[tuple[int, str]] = []
        block = tidier.tidy(text[cuts[first] : cuts[stop]], comments)
        bad_quote = tidier.bad_quote(block)
        if bad_quote is not None:
            return bad_quote
        return _parse_block(block, tidier.delimiter.decode(), width, comments)

    def parse_alone(i: int) -> None:
        outcomes[i] = parse_run(i, i + 1)

    spread(parse_alone, count, _NANOSECONDS_PER_BYTE * len(text))
    first = 0
    while first < count:
        stop = first + 1
        outcome = outcomes.pop(first)
        while isinstance(outcome, BadQuote):
            if not outcome.unclosed or stop == count or stop > first + _MOST_JOINED:
                raise FormatError(f"line {line + outcome.line}: a quote is misplaced or never closed")
            # The cut may have fallen within a quoted cell, so a run of twice as many blocks is tried.
            stop = min(count, first + 2 * (stop - first))
            outcome = parse_run(first, stop)
        table = outcome.table
        table.lines += line
        table.comments = [(line + within, comment) for within, comment in table.comments]
        yield table
        first = stop
        line += outcome.line_count


def _arrow_rows(text: bytes, delimiter: str, width: int, kept: int, odd: list[pyarrow.csv.InvalidRow]) -> pa.Table:
    """The first `kept` columns of the rows that have `width` cells. The other rows are added to `odd`."""

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    names = list(map(str, range(width)))
    return pyarrow.csv.read_csv(
        pa.BufferReader(text or b"\n"),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
        pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False, invalid_row_handler=set_aside),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(names[:kept], pa.string()), include_columns=names[:kept]
        ),
    )


def _parse_block(block: bytes, delimiter: str, width: int, comments: list[tuple[int, str]]) -> _Parsed:
    """A block of strict CSV, most of whose rows have `width` cells."""
    odd: list[pyarrow.csv.InvalidRow] = []
    rows = _arrow_rows(block, delimiter, width, width, odd)
    if odd:
        rows, lengths = _with_odd_rows(rows, odd, delimiter, width)
    else:
        lengths = np.broadcast_to(width, len(rows))
    # Arrow leaves a long column in room for the whole block. A copy takes only what it needs.
    columns = [as_text(pa.concat_arrays(column.chunks or [pa.nulls(0, pa.string())])) for column in rows.columns]
    lines = np.arange(len(lengths) + 1, dtype=np.int32)
    if b'"' in block and block.count(b"\n") > len(lengths):
        # Some quoted cells span lines.
        lines[1:] += np.cumsum(sum(to_numpy(pc.count_substring(column, "\n")) for column in columns))
    table = Table(columns, lines[:-1], lengths, comments=comments)
    return _Parsed(without_blank_rows(table), int(lines[-1]))


def _with_odd_rows(
    usual: pa.Table, odd: list[pyarrow.csv.InvalidRow], delimiter: str, width: int
) -> tuple[pa.Table, Array]:
    """All rows in their order, and the length of each. Arrow wants one width, so each other gets its own parse."""
    lengths = np.full(len(usual) + len(odd), width, np.int32)
    by_width = defaultdict(list)
    for row in odd:
        by_width[row.actual_columns].append(row)
        lengths[row.number - 1] = row.actual_columns
    kept = max(width, min(_MOST_KEPT, _SPARE_CELLS + _TIMES_THE_MEAN * int(lengths.mean())))
    parts = [usual]
    places = np.flatnonzero(lengths == width).tolist()
    for count, rows in by_width.items():
        text = "\n".join(row.text for row in rows).encode() + b"\n"
        parts.append(_arrow_rows(text, delimiter, count, kept, []))
        places += [row.number - 1 for row in rows]
    return pa.concat_tables(parts, promote_options="default").take(from_numpy(np.argsort(places))), lengths
