"""A table with a row for each vertex, in which one column names it and another weighs it."""

import math
import re
from collections.abc import Set
from dataclasses import replace

from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables import titles
from hiddenclique.io.tables.formula_errors import check_no_error_among
from hiddenclique.io.tables.numbers import exact_numbers, is_number
from hiddenclique.io.tables.table import Table

#: Words in the titles of a column of names, and of a column of numbers that may serve as weights.
NAME_WORDS = titles.GENERIC | titles.NOUNS | {"vertices", "bid"}
_AMOUNT_WORDS = titles.AMOUNTS | {"price", "cost", "profit", "revenue", "size"}
#: A row that starts with one of these holds titles, even if the next title is a number, such as a year.
_NAME_TITLES = {"vertex", "node", "id", "name"}
#: The name of a row in which a spreadsheet adds up the others.
_TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt):?")


def without_titles(table: Table, known: Set[str]) -> Table:
    """The rows of data, under their titles if they have any. `known` are the names of the graph's vertices."""
    rows = table.top
    first = next((i for i, row in enumerate(rows) if _is_data(row, known)), len(rows))
    data = table[first:]
    width = max(map(len, data.top), default=0)
    header = next((row for row in reversed(rows[:first]) if len(row) >= width), table.titles)
    return replace(data, titles=header)


def _is_data(row: list[str], known: Set[str]) -> bool:
    """Whether a row has a number or a vertex in it, and is not a row of titles that happen to be such."""
    # pandas numbers the columns that have no titles, after a blank for its index.
    if row in (["", "0"], ["", "0", "1"]):
        return False
    has_number = any(map(is_number, row))
    if known.isdisjoint(row):
        return has_number and row[0].lower() not in _NAME_TITLES
    return has_number or not any(titles.words_of(cell) & _AMOUNT_WORDS for cell in row if cell not in known)


def weights_by_name(origin: Origin, table: Table, known: Set[str]) -> dict[str, int | float]:
    """The weight beside each name, or NaN if it is blank. Rows that name no vertex, such as a total, are left out."""
    columns = [column for column in range(len(table.columns)) if table.filled(column).any()]
    if len(columns) < 2:
        raise FormatError(f"it must have two columns, a vertex's name and its weight, and it has {len(columns)}")
    named = _name_column(table, columns, known)
    weighed = _weight_column(table, [column for column in columns if column != named])
    if (named, weighed) != (0, 1) or len(columns) > 2:
        origin.notes.append(f"names in column {named + 1}, weights in {weighed + 1}")

    if _starts_with_pandas_titles(table, names_in(table, named, known), known):
        table = table[1:]
    filled = table.filled(named)
    if not filled.all():
        origin.notes.append(f"ignored {counted(int((~filled).sum()), 'row')} with no name")
        table = table[filled]
    names = names_in(table, named, known)
    check_no_error_among(names)
    weights: dict[str, int | float] = {}
    values = exact_numbers(origin, table, weighed).tolist()
    for row, (name, value) in enumerate(zip(names, values, strict=True)):
        if name not in known and _TOTAL.fullmatch(name):
            origin.notes.append(f"ignored the row {shown(name)}")
        elif weights.setdefault(name, value) != value and not math.isnan(value):
            raise FormatError(f"{table.place(row)}: vertex {shown(name)} has two weights")
    return weights


def _starts_with_pandas_titles(table: Table, names: list[str], known: Set[str]) -> bool:
    """Whether a first row `0,1` counts the columns: it cannot be a vertex if the others are words, or 0 comes again."""
    if table.titles or names[:1] != ["0"] or table.top[0] != ["0", "1"]:
        return False
    vertices_are_words = "0" not in known and not any(map(is_number, names[1:]))
    return vertices_are_words or "0" in names[1:]


def names_in(table: Table, column: int, known: Set[str]) -> list[str]:
    """A column as names. A program that holds a whole table as floats writes the vertex 7 as 7.0."""
    cells = table.cells(column)
    if known.isdisjoint(cells) and all(re.fullmatch(r"(-?\d+\.0)?", cell) for cell in cells):
        return [cell.removesuffix(".0") for cell in cells]
    return cells


def _titled(table: Table, column: int, words: Set[str]) -> bool:
    return not words.isdisjoint(titles.words_of(table.title(column)))


def _name_column(table: Table, columns: list[int], known: Set[str]) -> int:
    """The column that names most vertices. Weights can look like numbered vertices, and then the titles decide."""

    def evidence(column: int) -> tuple[bool, int, bool, bool]:
        return (
            not _titled(table, column, titles.WEIGHTS),
            len(known & set(names_in(table, column, known))),
            not _titled(table, column, _AMOUNT_WORDS),
            _titled(table, column, NAME_WORDS),
        )

    scores = {column: evidence(column) for column in columns}
    best = max(scores.values())
    first, *rivals = [column for column in columns if scores[column] == best]
    # Two columns with no titles are a name and then a weight.
    by_position = len(columns) == 2 and not table.has_titles
    if not by_position and any(table.cells(rival) != table.cells(first) for rival in rivals):
        raise table.refusal(
            "cannot tell which column names the vertices", "Keep two columns, with the titles vertex and weight"
        )
    return first


def _weight_column(table: Table, columns: list[int]) -> int:
    """The only column that is left, or that is titled as the weight, or that holds numbers which are not names."""
    plainly = [column for column in columns if titles.is_weight(table.title(column))]
    titled = [column for column in columns if _titled(table, column, titles.WEIGHTS)]
    numeric = [column for column in columns if _holds_amounts(table, column)]
    for found in columns, plainly, titled, numeric:
        if len(found) == 1:
            return found[0]
    raise table.refusal("cannot tell which column holds the weights", "Give that column alone the title weight")


def _holds_amounts(table: Table, column: int) -> bool:
    is_id = _titled(table, column, NAME_WORDS) and not _titled(table, column, _AMOUNT_WORDS)
    is_row_number = table.has_titles and not table.title(column)
    return any(map(is_number, table.sample(column))) and not is_id and not is_row_number
