"""Delimited text to a table. Arrow parses it, a block at a time, once comments and padding are out of the way."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from hiddenclique.core.errors import FormatError, InputError, TooLargeError
from hiddenclique.io.source import HEAD, Source, plain_lines
from hiddenclique.io.tables.arrow import from_numpy, to_numpy
from hiddenclique.io.tables.table import SAMPLE, Table, as_text, without_blank_rows
from hiddenclique.io.tables.tidying import ATTRIBUTES, LINE_END, REMARK, Tidier
from hiddenclique.native.pool import spread

#: The delimiters, in the order of preference among those that fit alike. Space stands for any run of white space.
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
#: A table may be wider than this only if it has a row for every hundred columns, as a matrix has.
MOST_COLUMNS = 1000
#: The bytes in a block. Each column costs Arrow some time for each block, so wide tables have larger ones.
_BLOCK, _BLOCK_PER_COLUMN = 1 << 19, 1 << 12
#: A quoted cell may span this many blocks.
_MOST_JOINED = 64

#: A second cell that starts with a comment mark shows that names do, as in a network of hashtags.
_MARKED_NAME = re.compile(rb'(?m)^[#%]?[^\s#%,;][^\s,;]*+(?: *+[,;\t] *+| ++)"?([#%])[^\s#%]')


def read(source: Source, most_columns: int = MOST_COLUMNS) -> Table:
    """The table in a text file. Its delimiter is the caller's, or else the one that best explains the first lines."""
    text = source.take()
    if found := re.match(rb'"?sep=(.?)"?(?=[\r\n])', text):
        text = text[found.end() :]
    if re.match(rb"\d+::\d+::", text):
        # MovieLens delimits with two colons.
        text = text.replace(b"::", b"\t")
    head = plain_lines(text[:HEAD])
    in_names = set(_MARKED_NAME.findall(head))
    marks = [mark + rb"(?=[\s#%])" * (mark in in_names) for mark in (b"#", b"%", b"//")]
    delimiter = DELIMITERS.get(source.delimiter or "", (source.delimiter or "").replace("\\t", "\t"))
    if delimiter and delimiter not in DELIMITERS.values():
        raise InputError(f"--delimiter must be one of {', '.join(DELIMITERS)}, not {delimiter!r}")
    lines = [_masked(line[:2000]) for line in _first_lines(head, marks)]
    return parse(
        text,
        delimiter or max(DELIMITERS.values(), key=lambda each: _fit(lines, each)),
        marks,
        most_columns=most_columns,
    )


def _first_lines(head: bytes, marks: Sequence[bytes]) -> list[str]:
    found = re.finditer(rb"(?m)^(?![ \t]*+(?:%b|$)).+" % b"|".join(marks), head)
    lines = (re.sub(rb".%b$| # .*" % ATTRIBUTES, b"", line[0]) for line in islice(found, SAMPLE))
    return [line.decode(errors="ignore") for line in lines]


def _masked(line: str, numbers: bool = True) -> str:
    """A line without the delimiters that are in quotes, and with `numbers` the commas in a number."""
    line = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"', lambda quoted: re.sub(r"[\s,;|]", "_", quoted[0]), line)
    number = r"(?<![^\s;|])-?[\d.]+(,[\d.]+)+(?![^\s;|])"
    return re.sub(number, "0.5", line) if numbers and len(re.split(r"[\s;|]+", line.strip())) > 2 else line


def split(line: str, delimiter: str) -> list[str]:
    """The cells of one line."""
    line = line.replace("\t", " ").strip() if delimiter == " " else line
    if '"' not in line or len(line) > csv.field_size_limit():
        return [cell.strip() for cell in line.split(delimiter.strip(" ") or None)]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def _fit(lines: list[str], delimiter: str) -> tuple[bool, ...]:
    """How well a delimiter explains the lines, in the order of what matters. The first few may be titles."""
    rows = [line.split(delimiter.strip(" ") or None) for line in lines]
    later = [[cell.strip() for cell in row] for row in rows[min(len(rows) // 2, 10) :]]
    body = [row for row in later if any(row[1:])]
    if 2 * len(body) <= len(later):
        return False, any(len(row) > 1 for row in rows)
    even = Counter(map(len, body)).most_common(1)[0][1] > 0.9 * len(later)
    columns = [set(column) - {""} for column in islice(zip(*body, strict=False), 12)]
    shared = any(3 * len(a & b) > min(len(a), len(b)) > 1 for a, b in combinations(columns, 2))
    numeric = all(cell.isdigit() for row in body for cell in row[:2])
    # Spaces are common within names, and the other delimiters are not.
    return True, numeric, delimiter != " " or (even and shared), even, shared or delimiter in "\t;"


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
    first = _first_lines(plain_lines(text[start : start + HEAD]), marks)
    widths = Counter(len(_masked(line, numbers=False).split(delimiter.strip(" ") or None)) for line in first)
    width = max(1, widths.most_common(1)[0][0]) if widths else 1
    if width > most_columns and width > 100 * len(LINE_END.findall(text)):
        raise TooLargeError(f"too wide: its rows have over {most_columns:,} cells, and are too few for a matrix")
    blocks = list(_blocks(text, start, Tidier(delimiter, marks, remarks), width, first_line))
    blanks = as_text(pa.nulls(max(map(len, blocks)), pa.string()))
    columns = [
        pa.chunked_array([own.columns[i] if i < len(own.columns) else blanks[: len(own)] for own in blocks])
        for i in range(max(len(own.columns) for own in blocks))
    ]
    lines = np.concatenate([own.lines for own in blocks])
    even = all((own.lengths == width).all() for own in blocks)
    lengths = np.broadcast_to(width, len(lines)) if even else np.concatenate([own.lengths for own in blocks])
    return Table(columns, lines, lengths, None, delimiter, [each for own in blocks for each in own.comments][:SAMPLE])


def _blocks(text: bytes, start: int, tidier: Tidier, width: int, line: int) -> Iterator[Table]:
    """The tables in runs of whole lines, parsed side by side. Untidy lines slow only their own block."""
    size, cuts, done = max(_BLOCK, _BLOCK_PER_COLUMN * width), [start], {}
    while cuts[-1] < len(text) or len(cuts) == 1:
        cuts.append(next(LINE_END.finditer(text, min(cuts[-1] + size, len(text)))).end())

    def parsed(first: int, stop: int) -> tuple[Table, int] | tuple[int, bool]:
        comments: list[tuple[int, str]] = []
        block = tidier.tidy(text[cuts[first] : cuts[stop]], comments)
        return tidier.bad_quote(block) or _parsed(block, tidier.delimiter.decode(), width, comments)

    first, count = 0, len(cuts) - 1
    spread(lambda i: done.update({i: parsed(i, i + 1)}), count, 3.0 * len(text))
    while first < count:
        stop, (block, more) = first + 1, done.pop(first)
        while not isinstance(block, Table):
            if not more or stop == count or stop > first + _MOST_JOINED:
                raise FormatError(f"line {line + block}: a quote is misplaced or never closed")
            # The cut may have fallen within a quoted cell.
            stop = min(count, 2 * stop - first)
            block, more = parsed(first, stop)
        block.lines += line
        block.comments = [(line + own, comment) for own, comment in block.comments]
        yield block
        first, line = stop, line + more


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


def _parsed(block: bytes, delimiter: str, width: int, comments: list[tuple[int, str]]) -> tuple[Table, int]:
    """A block's rows, and its number of lines.

    Arrow wants rows of one width, so those of each other width get a parse of their own.
    """
    odd: list[pyarrow.csv.InvalidRow] = []
    parts, by_width = [_arrow_rows(block, delimiter, width, width, odd)], defaultdict(list)
    lengths = np.full(len(parts[0]) + len(odd), width, np.int32) if odd else np.broadcast_to(width, len(parts[0]))
    for row in odd:
        by_width[row.actual_columns].append(row)
        lengths[row.number - 1] = row.actual_columns
    if odd:
        # One very long row must not add its columns to all the others.
        kept = max(width, min(100, 16 + 4 * int(lengths.mean())))
        for count, rows in by_width.items():
            parts.append(_arrow_rows("\n".join(row.text for row in rows).encode() + b"\n", delimiter, count, kept, []))
        places = np.array([*np.flatnonzero(lengths == width), *(row.number - 1 for row in chain(*by_width.values()))])
        parts = [pa.concat_tables(parts, promote_options="default").take(from_numpy(np.argsort(places)))]
    columns = [as_text(own.chunk(0) if own.num_chunks == 1 else own.combine_chunks()) for own in parts[0].columns]
    lines = np.arange(len(lengths) + 1, dtype=np.int32)
    if b'"' in block and block.count(b"\n") > len(lengths):
        lines[1:] += np.cumsum(sum(to_numpy(pc.count_substring(column, "\n")) for column in columns))
    return without_blank_rows(Table(columns, lines[:-1], lengths, comments=comments)), int(lines[-1])
