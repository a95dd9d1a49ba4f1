"""Telling comments from the rows whose first cell starts with a comment's mark, as hashtags and order numbers do."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.arrow import strings
from hiddenclique.io.tables.delimiters import choose_delimiter, split
from hiddenclique.io.tables.formula_errors import ERROR_WORD
from hiddenclique.io.tables.numbers import is_number, kind_of
from hiddenclique.io.tables.table import SAMPLE, Table, found_among

#: The patterns that start a comment. A spreadsheet's error, such as #N/A, starts a row.
_ALL_MARKS = (rb"#(?!%b)" % ERROR_WORD.encode(), b"%", b"//")
#: A pattern that nothing matches.
_NO_MARKS = (b"#(?!)",)
#: A second cell that starts with a comment's mark shows that names do, as in a network of hashtags.
_MARKED_NAME = re.compile(rb'(?m)^[#%]?[^\s#%,;][^\s,;]*+(?: *+[,;\t] *+| ++)"?([#%])[^\s#%]')
#: A row may share a name with others in so many of its first columns.
_NAMING_COLUMNS = 6
#: With a space after its mark, a line is taken for a row only if it has this many numbers, as in a matrix.
_LEAST_NUMBERS = 3


def any_marked(names: Iterable[object]) -> bool:
    """Whether some of the names would start a comment."""
    return any(isinstance(name, str) and name.startswith(("#", "%", "//")) for name in names)


def comment_marks(origin: Origin, head: bytes) -> Sequence[bytes]:
    """The patterns that start a comment. A mark that also starts names needs a space or another mark after it."""
    if origin.comments is not None:
        return _ALL_MARKS if origin.comments else _NO_MARKS
    in_names = {*_MARKED_NAME.findall(head), *_marks_under_header(origin, head)}
    return [mark + rb"(?=[\s#%])" if mark[:1] in in_names else mark for mark in _ALL_MARKS]


def _marks_under_header(origin: Origin, head: bytes) -> set[bytes]:
    """The marks of the lines under a row of titles, if each has one and the table would otherwise have no rows."""
    found = re.finditer(rb"(?m)^(?![#%][\s#%]|[ \t,;|]*$).+", head)
    lines = [line[0].decode(errors="ignore") for line in islice(found, SAMPLE)]
    if len(lines) < 3 or lines[0][0] in "#%" or any(line[0] not in "#%" for line in lines[1:]):
        return set()
    delimiter = choose_delimiter(origin.delimiter, lines)
    titles, first = (split(line, delimiter) for line in lines[:2])
    are_titles = not is_number(titles[0]) and first[0][1:] not in titles[:1]
    return {line[0].encode() for line in lines[1:]} if are_titles and 2 <= len(titles) <= len(first) else set()


def check_comments(origin: Origin, table: Table) -> None:
    """Ask about a comment that reads as a row, unless it is plainly a row that was commented out."""
    if origin.comments is not None or not table.comments or not len(table):
        return
    rows = {line: split(text, table.delimiter) for line, text in table.comments if text[0] in "#%"}
    # The first lines may be captions, and the last ones footnotes.
    widths = {*table.lengths[:SAMPLE].tolist(), int(table.lengths[-1])} - {0, 1}
    rows = {line: cells for line, cells in rows.items() if len(cells) in widths and _name(cells)}
    if not rows:
        return
    # Among numbered vertices no name starts with a mark.
    firsts = table.sample(0)
    if not all(map(is_number, firsts[1:] or firsts)):
        _refuse_likely_rows(origin, table, rows)
    if among_rows := [line for line in rows if line > table.lines[0]]:
        origin.notes.append(f"skipped comments that have the shape of a row, from line {among_rows[0]} on")


def _refuse_likely_rows(origin: Origin, table: Table, rows: dict[int, list[str]]) -> None:
    """Refuse a line whose name the table lacks without the mark, and whose other cells fit their columns."""
    wanted = {cell for cells in rows.values() for cell in (_name(cells), *cells[1:_NAMING_COLUMNS])}
    sought = strings([text.encode() for text in wanted])
    held = [found_among(sought, column) for column in table.columns[:_NAMING_COLUMNS]]
    outnumber_rows = sum(line > table.lines[0] for line in rows) > len(table)
    for line, cells in rows.items():
        if any(_name(cells) in names for names in held[:2]):
            continue
        if line > table.lines[0]:
            numbers = sum(map(is_number, cells[1:]))
        else:
            # Whole numbers above the rows may be their titles.
            numbers = sum(kind_of(a) == kind_of(b) == "real" for a, b in zip(cells, table.top[0], strict=False))
        if cells[0][1] in " \t#%":
            fits = numbers >= max(_LEAST_NUMBERS, len(cells) / 2)
        else:
            beside = zip(cells[1:], held[1:], strict=False)
            shares_name = any(cell in names and kind_of(cell) == "text" for cell, names in beside)
            fits = numbers > 0 or shares_name or outnumber_rows
        if fits:
            raise FormatError(
                f"line {line} starts with {shown(cells[0])}, which may be a comment or a name.\n"
                f"If such lines are rows, give {origin.option('comments', False)}\n"
                f"If they are comments, give {origin.option('comments', True)}"
            )


def _name(cells: list[str]) -> str:
    """A comment's first cell without its mark."""
    return cells[0].lstrip("#% \t")
