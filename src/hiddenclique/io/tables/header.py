"""Where a table's rows of data begin, and what its columns are called."""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError
from hiddenclique.io.counts import check_count
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.columns import Column, cell_kind
from hiddenclique.io.tables.delimiters import split_comment
from hiddenclique.io.tables.roles import joined_names
from hiddenclique.io.tables.row_checks import without_totals
from hiddenclique.io.tables.table import FEW_ROWS, Table
from hiddenclique.io.tables.titles import KNOWN, Titling, titling, words_of
from hiddenclique.native.keys import distinct

#: The most rows that may come before the header.
_MOST_TITLES = 20
#: A pair of titles is looked for among so many cells of a row.
_MOST_PAIRED = 50
#: R's header is one cell shorter than each of the rows below it, of which so many are checked.
_ROWS_BELOW = 8
#: Whether a row's names recur anywhere is checked for so many of them, in so many columns.
_NAMES_SOUGHT = 4
_COLUMNS_SEARCHED = 20
#: Above fewer rows than this, or if this share of the edges touch no other, new names in a row are no surprise.
_LEAST_TO_RECUR = 4
_MANY_LONE_EDGES = 0.1
_LISTED_NUMBERS = re.compile(r"\d+(?:(?:[;|] ?|, )\d+)+")


def without_header(origin: Origin, table: Table) -> Table:
    """The rows of data, under the titles of the header or of a comment above them."""
    top = _Top(table)
    titles = top.commented_titles()
    start = 0
    has_header = False
    if origin.header is not False and len(table.columns) >= 2:
        start, has_header = top.find_header(origin, commented=bool(titles))
    row = table.top[start]
    if start:
        origin.notes.append(f"skipped {counted(start, 'title row')}")
    header = row if has_header else titles
    origin.notes.append(f"header {shown(', '.join(header))}" if header else "no header")
    if has_header:
        data = top.rows_under(start)
        if top.names_rows(start):
            titles = ["", *row]
        elif not _integers(row) and (table.delimiter != " " or len(row) == top.width):
            titles = row
    else:
        data = table[start:]
    return replace(data, titles=titles) if titles else data


def names_ends(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row has a pair of titles for vertices. Above names such as node17, node1 is no title."""
    names = (cell for other in below if other != row for cell in other[:_MOST_PAIRED])
    stems = {_stem(name) for name in names if _shape(name) == "digits"}
    cells = [cell for cell in row[:_MOST_PAIRED] if _stem(cell) not in stems]
    return any(titling(*two) > Titling.TWINS for two in combinations(cells, 2))


def _integers(cells: list[str]) -> list[int]:
    """The cells as integers if all are, and else nothing."""
    return list(map(int, cells)) if all(re.fullmatch(r"[0-9]{1,18}", cell) for cell in cells) else []


def _kind(cell: str) -> str:
    """The `cell_kind`, but with a list of whole numbers as `whole`, since it is no more a title than they are."""
    return "whole" if _LISTED_NUMBERS.fullmatch(cell) else cell_kind(cell)


def _stem(name: str) -> str:
    """What names such as node1 and node17 have in common."""
    return re.sub(r"\d+", "0", name)


def _shape(name: str) -> str:
    """Whether a name has `digits`, holds a mail `address`, is one `letter`, or is `words`."""
    if re.search(r"\d", name):
        return "digits"
    if re.search(r"\w@\w", name):
        return "address"
    return "letter" if len(name) == 1 else "words"


class _Top:
    """The first rows of a table, with what the later rows show about its columns. `at` is a row's position."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.rows = table.top
        # The width is judged without the first third, which may be titles, and the kinds from later rows still.
        body = self.rows[min((len(self.rows) + 1) // 3, _MOST_TITLES) :]
        self.width = Counter(map(len, reversed(body))).most_common(1)[0][0]
        body = body[len(body) // 4 :]
        kinds = [{_kind(row[i]) for row in body if i < len(row)} - {"missing"} for i in range(self.width)]
        #: For each column, whether it has only numbers or dates.
        self.numeric = [bool(found) and "text" not in found for found in kinds]

    def words(self, at: int) -> set[str]:
        """A row's cells that are neither numbers nor dates."""
        return {cell for cell in self.rows[at] if _kind(cell) == "text"}

    def recurs(self, at: int, but: int | None = None) -> bool:
        """Whether a row shares a word with another. Numbers recur by chance, so they do not count."""
        words = self.words(at)
        return any(words.intersection(row) for i, row in enumerate(self.rows) if row != self.rows[at] and i != but)

    def fits(self, at: int) -> set[bool]:
        """For the cells above columns of numbers, whether they are numbers too."""
        cells = zip(map(_kind, self.rows[at]), self.numeric, strict=False)
        return {kind != "text" for kind, numeric in cells if numeric and kind != "missing"}

    def is_sentence(self, at: int) -> bool:
        """Whether a row is a lone phrase, or one that spaces have cut into too many cells."""
        cells = sum(map(bool, self.rows[at]))
        return bool(self.words(at)) and (cells < 2 or (self.table.delimiter == " " and cells > self.width))

    def is_data(self, at: int, but: int | None = None) -> bool:
        """Whether a row is like the others, leaving the one at `but` aside."""
        return self.recurs(at, but) or (self.fits(at) == {True} and not self.is_sentence(at))

    def is_ruled(self, at: int) -> bool:
        """Whether the next row is a line of dashes."""
        return any(re.fullmatch(r"[-+:= ]{3,}", "".join(row)) for row in self.rows[at + 1 : at + 2])

    def rows_under(self, at: int) -> Table:
        """The data under a header. Files that were joined end to end repeat it, and some programs rule it off."""
        header = self.rows[at]
        data = self.table[at + 1 :]
        if not len(data) or len(header) < 2:
            return data
        last = len(header) - 1
        repeats = data.holds(last, header[last])
        if repeats.any():
            data = data[~(repeats & data.holds(last - 1, header[last - 1]))]
        return data[1:] if self.is_ruled(at) else data

    def names_rows(self, at: int) -> bool:
        """Whether a header lacks the title of a first column that numbers the rows, as R writes it."""
        numbers = _integers([row[0] for row in self.rows[at + 1 :]])
        lengths = self.table.lengths
        is_one_short = (lengths[at + 1 :][:_ROWS_BELOW] == lengths[at] + 1).all()
        if not (self.words(at) and numbers and is_one_short):
            return False
        if all(self.numeric[1:3]):
            # Beside other numbers the first column may be vertices, so it must also rise.
            return all(earlier < later for earlier, later in pairwise(numbers))
        return len(set(numbers)) == len(numbers)

    def commented_titles(self) -> list[str] | None:
        """The titles in the last comment above the rows, as SNAP, STRING and NumPy write them.

        The logs of Zeek and of web servers have them in a comment that starts with `fields`.
        """
        above = [text.lstrip("#%/ \t") for line, text in self.table.comments if line < self.table.lines[0]]
        for text in above:
            word, *titles = split_comment(text, self.table.delimiter) or [""]
            if word in ("fields", "Fields:") and len(titles) == self.table.lengths[0]:
                return titles
        titles = split_comment(above[-1], self.table.delimiter) if above else []
        paired = any(titling(*two) for two in combinations(titles[:_MOST_PAIRED], 2))
        return titles if paired and len(titles) == self.table.lengths[0] else None

    def find_header(self, origin: Origin, commented: bool) -> tuple[int, bool]:
        """The first row that is not a title of the whole table, and whether it is the header."""
        at = self._row_that_names_ends(origin)
        if at is not None:
            return at, True
        at = 0
        while at + 1 < min(len(self.rows), _MOST_TITLES) and self._is_title(at):
            at += 1
        if origin.header:
            # A header whose first title starts with # was taken for a comment.
            is_in_comment = commented and re.match(r"#\S", self.table.comments[0][1])
            return at, not is_in_comment
        return at, at + 1 < len(self.rows) and not self.recurs(at) and self._is_header(at)

    def _row_that_names_ends(self, origin: Origin) -> int | None:
        """A row above the data with a pair of titles for vertices, or with the titles that the caller names."""
        given = [str(name).strip().lower() for name in origin.columns or ()]
        for at, row in enumerate(self.rows[:_MOST_TITLES]):
            if at > 1 and self.is_data(at - 2, but=at):
                break
            has_pair = names_ends(row, self.rows[at + 1 :]) and not self.is_sentence(at)
            titles = [cell.lower() for cell in row]
            wanted = {name for text in given for name in joined_names(text, titles) if not name.isdigit()}
            has_wanted = wanted and wanted <= set(titles)
            if not (has_pair or has_wanted) or (at > 0 and self.is_data(at - 1, but=at)):
                continue
            if not self.recurs(at) or False in self.fits(at) or wanted or origin.header:
                return at
            if at == 0 and not set(row) <= {cell for other in self.rows[1:] for cell in other}:
                raise self._undecided(at, "as it reads like titles, but one of them is also a cell below")
        return None

    def _is_title(self, at: int) -> bool:
        """Whether a row titles the whole table: it could be no edge, or the next has words above numbers."""
        if self.is_data(at) or self.is_ruled(at):
            return False
        return self.is_sentence(at) or (False in self.fits(at + 1) and not self.is_data(at + 1))

    def _is_header(self, at: int) -> bool:
        """Whether a row whose words do not recur among the first rows is the header."""
        row = self.rows[at]
        below = self.table[at + 1 :]
        has_blank_corner = len(row) > 2 and not row[0] and all(other[0] for other in below.top)
        if has_blank_corner or self.names_rows(at) or self.is_ruled(at):
            return True
        numbers = _integers(row)
        if numbers:
            return self._counts_columns(at, numbers, below) or self._declares_size(at, numbers, below)
        cells = [cell for cell in row if cell]
        fits = self.fits(at)
        if fits == {False, True} and len(cells) == 2:
            raise self._undecided(at, "as it has the only name that is no number")
        if fits:
            return False in fits
        columns = range(min(len(row), _COLUMNS_SEARCHED))
        if any(below.holds(i, cell).any() for cell in cells[:_NAMES_SOUGHT] for i in columns):
            return False
        return self._differs_from_names(at, cells, without_totals(Origin(), below))

    def _differs_from_names(self, at: int, cells: list[str], below: Table) -> bool:
        """Whether a row of words that occur nowhere else is a header, to judge by its filled `cells` alone."""
        row = self.rows[at]
        shapes = [{_shape(other[i]) for other in below.top if i < len(other)} for i in range(len(row))]
        unlike = sum(_shape(cell) not in usual for cell, usual in zip(row, shapes, strict=True) if cell)
        if not unlike and any(_shape(cell) != "words" for cell in cells):
            return False
        known = sum(bool(words_of(cell) & KNOWN) for cell in cells)
        if unlike + known > 1:
            return True
        if len(below) < _LEAST_TO_RECUR:
            return False
        ends = np.array([below.codes(0), below.codes(1 if len(row) > 1 else 0)])
        degrees = np.bincount(ends.ravel())
        lone_edges = (degrees[ends] == 1).all(axis=0)
        # A list seldom recurs as a whole, though its names do.
        has_lists = any(Column(below, i).holds_lists for i in range(min(len(row), 2)))
        if not unlike and not has_lists and lone_edges.mean() >= _MANY_LONE_EDGES:
            return False
        if known:
            return True
        raise self._undecided(at, "as its names occur nowhere else")

    def _counts_columns(self, at: int, row: list[int], below: Table) -> bool:
        """Whether a row of numbers is the `0,1` that pandas writes for columns with no titles."""
        if row != list(range(self.width)) or self.table.delimiter == " ":
            return False
        if not any(cell.isdigit() for other in below.top for cell in other[:2]):
            return True
        if len(below) >= FEW_ROWS and not any(below.holds(i, name).any() for name in "01" for i in (0, 1)):
            raise self._undecided(at, "as pandas calls columns 0 and 1, and neither is a vertex elsewhere")
        return False

    def _declares_size(self, at: int, row: list[int], below: Table) -> bool:
        """Whether a row of numbers is the graph's size, as `n`, `n m` or `n n m`."""
        n, m = row[0], row[-1]
        if len(row) == 2 and self.width > 2 and m == len(below):
            return True
        ends = _integers([cell for other in below.top for cell in other[:2]])
        if len(row) > 3 or self.width < 2 or not ends or max(ends) > n:
            return False
        if len(row) == 1:
            return True
        if len(row) == 2:
            return self._is_n_and_m(at, n, m, below)
        if row[1] == n and (self.width == 2 or m == len(below)):
            check_count(len(below), m, "edges", int(below.lines[-1]))
            return True
        return False

    def _is_n_and_m(self, at: int, n: int, m: int, below: Table) -> bool:
        """Whether two numbers above vertices up to n count those and the edges, though they look like an edge."""
        rows = len(below)
        doubt = f"as it may declare {n} vertices and {m} edges"
        if m == rows:
            if m > n and rows >= FEW_ROWS:
                return True
            if m > n or rows >= FEW_ROWS:
                raise self._undecided(at, f"{doubt} ({rows} follow)")
        # In a file that was cut off, m is larger than any vertex, and most numbers up to n are vertices.
        if m > max(rows, n + 1) and len(distinct(np.append(below.codes(0), below.codes(1)))) > max(FEW_ROWS, n / 2):
            raise self._undecided(at, f"{doubt} ({rows} follow, so the file is truncated)")
        return False

    def _undecided(self, at: int, reason: str) -> FormatError:
        cause = f"{self.table.place(at)} may be a header or an edge, {reason}"
        return self.table[at:].refusal(cause, "Say which with --header or --no-header.")
