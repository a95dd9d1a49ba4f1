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
from hiddenclique.formats.lists import ATTRIBUTE_WEIGHT
from hiddenclique.formats.source import HEAD, Source, plain_lines
from hiddenclique.formats.tables.arrow import from_numpy, strings, to_numpy
from hiddenclique.formats.tables.table import SAMPLE, Table, as_text, without_blank_rows
from hiddenclique.kernels.pool import spread

#: The delimiters, in the order of preference among those that fit alike. Space stands for any run of white space.
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
#: A table may be wider than this only if it has a row for every hundred columns, as a matrix has.
MOST_COLUMNS = 1000
#: The bytes in a block. Each column costs Arrow some time for each block, so wide tables have larger ones.
_BLOCK, _BLOCK_PER_COLUMN = 1 << 20, 1 << 12

#: A second cell that starts with a comment mark shows that names do, as in a network of hashtags.
_MARKED_NAME = re.compile(rb'(?m)^[#%]?[^\s#%,;][^\s,;]*+(?: *+[,;\t] *+| ++)"?([#%])[^\s#%]')
#: What NetworkX writes after an edge.
_ATTRIBUTES = rb"\{(?:'[^\r\n]*)?\}"
_LINE_END = re.compile(rb"\r*\n|\r|\Z")


def read(source: Source) -> Table:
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
    return parse(text, delimiter or max(DELIMITERS.values(), key=lambda each: _fit(lines, each)), marks)


def _first_lines(head: bytes, marks: Sequence[bytes]) -> list[str]:
    found = re.finditer(rb"(?m)^(?![ \t]*+(?:%b|$)).+" % b"|".join(marks), head)
    lines = (re.sub(rb".%b$| # .*" % _ATTRIBUTES, b"", line[0][:100_000]) for line in islice(found, SAMPLE))
    return [line.decode(errors="ignore") for line in lines]


def _masked(line: str) -> str:
    """A line without the delimiters that are in quotes, or that are commas in a number among other cells."""
    line = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"', lambda quoted: re.sub(r"[\s,;|]", "_", quoted[0]), line)
    number = r"(?<![^\s;|])-?[\d.]+(,[\d.]+)+(?![^\s;|])"
    return re.sub(number, "0.5", line) if len(re.split(r"[\s;|]+", line.strip())) > 2 else line


def split(line: str, delimiter: str) -> list[str]:
    """The cells of one line."""
    line = line.replace("\t", " ").strip() if delimiter == " " else line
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


def parse(text: bytes, delimiter: str, marks: Sequence[bytes], first_line: int = 1) -> Table:
    """The rows of a text that are neither blank nor comments. A comment starts with one of the patterns `marks`."""
    tidier = _Tidier(delimiter, marks)
    widths = Counter(len(split(line, delimiter)) for line in _first_lines(plain_lines(text[:HEAD]), marks))
    width = widths.most_common(1)[0][0] if widths else 1
    if width > MOST_COLUMNS and width > 100 * len(_LINE_END.findall(text)):
        raise TooLargeError(f"too wide: its rows have over {MOST_COLUMNS:,} cells, and are too few for a matrix")
    blocks = list(tidier.blocks(text, max(_BLOCK, _BLOCK_PER_COLUMN * width), first_line))
    parts: dict[int, Table] = {}
    spread(lambda i: parts.update({i: _parsed(*blocks[i], delimiter, width)}), len(blocks), 3.0 * len(text))
    tables = [parts[i] for i in range(len(blocks))]
    blanks = as_text(pa.nulls(max(map(len, tables)), pa.string()))
    columns = [
        pa.chunked_array([t.columns[i] if i < len(t.columns) else blanks[: len(t)] for t in tables])
        for i in range(max(len(t.columns) for t in tables))
    ]
    lines, lengths = np.concatenate([t.lines for t in tables]), np.concatenate([t.lengths for t in tables])
    return Table(columns, lines, lengths, None, delimiter, tidier.comments)


class _Tidier:
    """Turns text as people type it into strict CSV with the same lines. It leaves quoted cells alone."""

    def __init__(self, delimiter: str, marks: Sequence[bytes]) -> None:
        self.comments: list[tuple[int, str]] = []
        self.delimiter = edge = delimiter.encode()
        self.pads = [pad for pad in (b" ", b"\t", "\xa0".encode()) if pad != edge]
        self.triggers = [b"{", *{mark[:1] for mark in (*marks, b"#")}]
        parts = {b"d": re.escape(edge), b"q": rb'"(?:[^"]++|"")*+"', b"m": b"|".join(marks), b"a": _ATTRIBUTES}
        parts[b"open"] = rb"(?:(?<![^%b\r\n])|(?<=\xef\xbb\xbf))" % (b" \t" if edge == b" " else parts[b"d"])
        parts[b"pad"] = rb"(?:%b)*+" % b"|".join(self.pads)
        # Where names may hold spaces, a remark can follow only numbers.
        parts[b"before"] = b"" if edge == b" " else rb"(?<![^\r\n])[-+.,;\d \t]*\d"
        self.quoted = re.compile(rb"%(open)b%(pad)b(%(q)b)" % parts)
        self.extras = re.compile(
            rb"%(open)b%(pad)b%(q)b|(?P<comment>(?<![^\r\n])[ \t]*+(?:\xef\xbb\xbf)?(?:%(m)b)[^\r\n]*)"
            rb"|(?P<row>%(before)b)[ \t]+#(?: [^\r\n]*)?(?![^\r\n])|(?:%(d)b|\t)(?P<dict>%(a)b) *(?![^\r\n])" % parts
        )
        self.strict = r'^(?:(?:"(?:[^"]|"")*"|[^"D\r\n][^D\r\n]*|)[D\r\n])*'.replace("D", delimiter)

    def blocks(self, text: bytes, size: int, line: int) -> Iterator[tuple[bytes, int]]:
        """Runs of whole rows, made strict, each with the number of its first line."""
        start, reach = 0, size
        while start < len(text) or not start:
            stop = next(_LINE_END.finditer(text, min(start + reach, len(text)))).end()
            block = self._tidy(text[start:stop], line)
            if b'"' in block and not pc.match_substring_regex(strings([block]), self.strict + "$")[0].as_py():
                good = next(re.finditer(self.strict.replace(")*", ")*+").encode(), block)).end()
                if stop == len(text) or reach > 64 * size or re.match(rb'"(?:[^"]++|"")*+"', block[good:]):
                    raise FormatError(f"line {line + block.count(10, 0, good)}: a quote is misplaced or never closed")
                # The block was cut within a quoted cell.
                reach *= 2
                continue
            yield block, line
            start, reach, line = stop or 1, size, line + block.count(b"\n")

    def _tidy(self, block: bytes, line: int) -> bytes:
        def replacement(found: re.Match[bytes]) -> bytes:
            if found["comment"] and len(self.comments) < SAMPLE:
                before = len(_LINE_END.findall(block, 0, found.start())) - 1
                self.comments.append((line + before, found["comment"].decode().strip("\ufeff \t")))
            if found["dict"]:
                return self.delimiter + next(iter(ATTRIBUTE_WEIGHT.findall(found["dict"])), b"1")
            return found["row"] or b"" if found.lastgroup else found[0]

        if any(trigger in block for trigger in self.triggers):
            block = self.extras.sub(replacement, block)
        bare = self._unpadded(block)
        if b'"' not in block or bare == block.replace(b"\r\n", b"\n"):
            return bare if b'"' not in block else block
        # A zero byte, which no text holds, stands in for each quoted cell.
        pieces = self.quoted.split(block)
        pieces[::2] = self._unpadded(b"\0".join(pieces[::2])).split(b"\0")
        return b"".join(pieces)

    def _unpadded(self, block: bytes) -> bytes:
        block, edge, size = plain_lines(b"\n" + block), self.delimiter, 0
        if edge == b" " and b"\t" in block:
            block = block.replace(b"\t", b" ")
        if edge == b"\t" and b" " in block and re.search(rb"\n\d+ +\d[\d. ]*\n", block):
            # Numbers were typed by hand into a tab-separated file, with spaces between them.
            block = re.sub(rb"(?m)^\d+ +\d[\d. ]*$", lambda row: b"\t".join(row[0].split()), block)
        while size != (size := len(block)):
            for pad in (pad for pad in (*self.pads, *[edge] * (edge == b" ")) if pad[:1] in block):
                for side in edge, b"\n":
                    block = block.replace(pad + side, side).replace(side + pad, side)
        return block[1:]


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


def _parsed(block: bytes, line: int, delimiter: str, width: int) -> Table:
    """A block's rows. Arrow wants rows of one width, so those of each other width get a parse of their own."""
    odd: list[pyarrow.csv.InvalidRow] = []
    parts, by_width = [_arrow_rows(block, delimiter, width, width, odd)], defaultdict(list)
    lengths = np.full(len(parts[0]) + len(odd), width, np.int32)
    for row in odd:
        by_width[row.actual_columns].append(row)
        lengths[row.number - 1] = row.actual_columns
    if odd:
        # One very long row must not add its columns to all the others.
        kept = max(width, 32, 4 * int(lengths.mean()))
        for count, rows in by_width.items():
            parts.append(_arrow_rows("\n".join(row.text for row in rows).encode() + b"\n", delimiter, count, kept, []))
        places = np.array([*np.flatnonzero(lengths == width), *(row.number - 1 for row in chain(*by_width.values()))])
        parts = [pa.concat_tables(parts, promote_options="default").take(from_numpy(np.argsort(places)))]
    columns = [as_text(column).combine_chunks() for column in parts[0].columns]
    lines = np.arange(line, line + len(lengths), dtype=np.int32)
    if b'"' in block and block.count(b"\n") > len(lengths):
        lines[1:] += np.cumsum(sum(to_numpy(pc.count_substring(column, "\n")) for column in columns))[:-1]
    return without_blank_rows(Table(columns, lines, lengths))
