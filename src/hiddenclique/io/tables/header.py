"""Where a table's rows of data begin, and what its columns are called."""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np

from hiddenclique.core.errors import FormatError
from hiddenclique.io.assembly import check_count
from hiddenclique.io.origin import Origin, counted, shown
from hiddenclique.io.tables.delimited import split
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import FEW_ROWS, Table
from hiddenclique.io.tables.titles import KNOWN, Titling, titling, words_of

#: The most rows that may come before the header.
_MOST_TITLES = 20


def without_header(origin: Origin, table: Table) -> Table:
    """The rows of data, under the titles of the header or of a comment above them."""
    top = _Top(table)
    titles = top.commented_titles()
    start, header = (
        (0, False) if origin.header is False or len(table.columns) < 2 else top.find_header(origin, bool(titles))
    )
    row, data = table.top[start], table[start + header :]
    origin.notes += [f"skipped {counted(start, 'title row')}"] * bool(start)
    said = row if header else titles
    origin.notes.append(f"header {shown((table.delimiter or ',').join(said))}" if said else "no header")
    if header and len(data) and len(row) > 1:
        # Files that were joined end to end repeat the header, and some programs rule a line under it.
        data = data[~(data.holds(len(row) - 1, row[-1]) & data.holds(len(row) - 2, row[-2]))][top.is_ruled(start) :]
    if header and top.names_rows(start):
        titles = ["", *row]
    elif header and not _integers(row) and (table.delimiter != " " or len(row) == top.width):
        titles = row
    return replace(data, titles=titles) if titles else data


def names_ends(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row has a pair of titles for vertices. Above names such as node17, node1 is no title."""
    stems = {re.sub(r"\d+", "0", x) for other in below if other != row for x in other[:50] if _shape(x) == "digits"}
    cells = [cell for cell in row[:50] if re.sub(r"\d+", "0", cell) not in stems]
    return any(titling(*two) > Titling.TWINS for two in combinations(cells, 2))


def _integers(cells: list[str]) -> list[int]:
    """The cells as integers if all are, and else nothing."""
    return list(map(int, cells)) if all(re.fullmatch(r"[0-9]{1,18}", cell) for cell in cells) else []


def _shape(name: str) -> str:
    return "digits" if re.search(r"\d", name) else "letter" if len(name) == 1 else "words"


class _Top:
    """The first rows of a table, with what the later rows show about its columns. `at` is a row's position."""

    def __init__(self, table: Table) -> None:
        self.table, self.rows = table, table.top
        body = self.rows[min((len(self.rows) + 1) // 3, _MOST_TITLES) :]
        self.width = Counter(map(len, reversed(body))).most_common(1)[0][0]
        body = body[len(body) // 4 :]
        kinds = [{kind_of(row[i]) for row in body if i < len(row)} - {"missing"} for i in range(self.width)]
        #: For each column, whether it has only numbers or dates.
        self.numeric = [bool(found) and "text" not in found for found in kinds]

    def words(self, at: int) -> set[str]:
        return {cell for cell in self.rows[at] if kind_of(cell) == "text"}

    def recurs(self, at: int, but: int | None = None) -> bool:
        """Whether a row shares a word with another. Numbers recur by chance, so they do not count."""
        words = self.words(at)
        return any(words.intersection(row) for i, row in enumerate(self.rows) if row != self.rows[at] and i != but)

    def fits(self, at: int) -> set[bool]:
        """For the cells above columns of numbers, whether they are numbers too."""
        cells = zip(map(kind_of, self.rows[at]), self.numeric, strict=False)
        return {kind != "text" for kind, numeric in cells if numeric and kind != "missing"}

    def is_sentence(self, at: int) -> bool:
        """Whether a row is a lone phrase, or one that spaces have cut into too many cells."""
        cells = sum(map(bool, self.rows[at]))
        return bool(self.words(at)) and (cells < 2 or (self.table.delimiter == " " and cells > self.width))

    def is_data(self, at: int, but: int | None = None) -> bool:
        return self.recurs(at, but) or (self.fits(at) == {True} and not self.is_sentence(at))

    def is_ruled(self, at: int) -> bool:
        """Whether the next row is a line of dashes."""
        return any(re.fullmatch(r"[-+:= ]{3,}", "".join(row)) for row in self.rows[at + 1 : at + 2])

    def names_rows(self, at: int) -> bool:
        """Whether a header lacks the title of a first column that numbers the rows, as R writes it."""
        numbers, lengths = _integers([row[0] for row in self.rows[at + 1 :]]), self.table.lengths
        if not (self.words(at) and numbers and (lengths[at + 1 : at + 9] == lengths[at] + 1).all()):
            return False
        return len({*numbers}) == len(numbers) if not all(self.numeric[1:3]) else min(np.diff([-1, *numbers])) > 0

    def commented_titles(self) -> list[str] | None:
        """The titles in the last comment above the rows, as SNAP, STRING and NumPy write them."""
        above = [text.lstrip("#%/ \t") for line, text in self.table.comments if line < self.table.lines[0]]
        titles = split(above[-1][:10_000], self.table.delimiter) if above else []
        paired = any(titling(*two) for two in combinations(titles[:50], 2))
        return titles if paired and len(titles) == self.table.lengths[0] else None

    def find_header(self, origin: Origin, commented: bool) -> tuple[int, bool]:
        """The first row that is not a title of the whole table, and whether it is the header."""
        wanted = {name for given in origin.columns or () if not (name := str(given).strip().lower()).isdigit()}
        for at, row in enumerate(self.rows[:_MOST_TITLES]):
            if at > 1 and self.is_data(at - 2, but=at):
                break
            named = names_ends(row, self.rows[at + 1 :]) and not self.is_sentence(at)
            if (named or (wanted and wanted <= {*map(str.lower, row)})) and not (at and self.is_data(at - 1, at)):
                if not self.recurs(at) or False in self.fits(at) or wanted or origin.header:
                    return at, True
                if not at and not {*row} <= {cell for other in self.rows[1:] for cell in other}:
                    raise self._undecided(at, "as it reads like titles, but one of them is also a cell below")
        # A row is a title if it could be no edge, or if the next one has words above numbers and so is a header.
        at = 0
        while at + 1 < min(len(self.rows), _MOST_TITLES) and not self.is_data(at):
            if not (self.is_sentence(at) or (False in self.fits(at + 1) and not self.is_data(at + 1))) or self.is_ruled(
                at
            ):
                break
            at += 1
        if origin.header:
            return at, not (commented and re.match(r"#\S", self.table.comments[0][1]))
        return at, at + 1 < len(self.rows) and not self.recurs(at) and self._is_header(at)

    def _is_header(self, at: int) -> bool:
        """Whether a row whose words do not recur among the first rows is the header."""
        row, below, fits = self.rows[at], self.table[at + 1 :], self.fits(at)
        cells = [cell for cell in row if cell]
        if (len(row) > 2 and not row[0] and all(x[0] for x in below.top)) or self.names_rows(at) or self.is_ruled(at):
            return True
        if _integers(row):
            return self._is_numeric_header(at, _integers(row), below)
        if fits == {False, True} and len(cells) == 2:
            raise self._undecided(at, "as it has the only name that is no number")
        if fits or any(below.holds(i, cell).any() for cell in cells[:4] for i in range(len(row[:20]))):
            return False in fits
        shapes = [{_shape(other[i]) for other in below.top if i < len(other)} for i in range(len(row))]
        unlike = sum(bool(cell) and _shape(cell) not in own for cell, own in zip(row, shapes, strict=True))
        if not unlike and any(_shape(cell) != "words" for cell in cells):
            return False
        known = sum(bool(words_of(cell) & KNOWN) for cell in cells)
        if unlike + known > 1:
            return True
        # Where many edges touch no other edge, one more such edge is no surprise.
        ends = np.array([below.codes(0), below.codes(int(len(row) > 1))])
        if len(below) < 4 or (not unlike and (np.bincount(ends.ravel())[ends] == 1).all(axis=0).mean() >= 0.1):
            return False
        if known:
            return True
        raise self._undecided(at, "as its names occur nowhere else")

    def _is_numeric_header(self, at: int, row: list[int], below: Table) -> bool:
        """Whether a row of numbers is the `0,1` of pandas, or a graph's size as `n`, `n m` or `n n m`."""
        ends, rows = _integers([cell for other in below.top for cell in other[:2]]), len(below)
        if row == list(range(self.width)) and self.table.delimiter != " ":
            if not any(cell.isdigit() for other in below.top for cell in other[:2]):
                return True
            if rows >= FEW_ROWS and not any(below.holds(i, name).any() for name in "01" for i in (0, 1)):
                raise self._undecided(at, "as pandas calls columns 0 and 1, and neither is a vertex elsewhere")
        n, m = row[0], row[-1]
        if len(row) == 2 < self.width and m == rows:
            return True
        if len(row) > 3 or self.width < 2 or not ends or max(ends) > n or (len(row) == 3 and row[1] != n):
            return False
        if len(row) == 3 and (self.width == 2 or m == rows):
            check_count(rows, m, "edges", int(below.lines[-1]))
            return True
        if len(row) == 1 or (len(row) == 2 and m == rows and n < m >= FEW_ROWS):
            return True
        # In a file that was cut off, m is larger than any vertex, and most numbers up to n are vertices.
        cut = (
            m > max(rows, n + 1)
            and len(row) == 2
            and len(np.union1d(below.codes(0), below.codes(1))) > max(FEW_ROWS, n / 2)
        )
        if cut or (len(row) == 2 and m == rows and (m > n or rows >= FEW_ROWS)):
            cause = f"as it may declare {n} vertices and {m} edges ({rows} follow{', so the file is truncated' * cut})"
            raise self._undecided(at, cause)
        return False

    def _undecided(self, at: int, reason: str) -> FormatError:
        cause = f"{self.table.place(at)} may be a header or an edge, {reason}"
        return self.table[at:].refusal(cause, "Say which with --header or --no-header.")
