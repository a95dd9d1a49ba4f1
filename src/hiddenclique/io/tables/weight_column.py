"""Which column holds the weights, and what each row weighs."""

import re
from dataclasses import replace

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError
from hiddenclique.io.edge_weights import ignores_signs
from hiddenclique.io.origin import Origin
from hiddenclique.io.tables import titles
from hiddenclique.io.tables.columns import Column, columns_of
from hiddenclique.io.tables.numbers import numbers
from hiddenclique.io.tables.roles import Roles
from hiddenclique.io.tables.table import Table
from hiddenclique.io.tables.times import looks_like_time, named_time_columns

#: Words in the titles of numbers that are no weights, unless the title also has a word for an amount.
_OTHER_NUMBERS = (titles.KNOWN - {"number", "var", "col", "column"}) | {
    "start",
    "end",
    "zip",
    "postcode",
    "nr",
    "ref",
    "imei",
    "duration",
    "distance",
    "age",
    "balance",
}
#: A title such as `flight_number` names ids, where `number` and `number of calls` may name amounts.
_NUMBERING = re.compile(r"(?i)\w[ _.-]?num(ber)?$")
#: Words in the titles of numbers that are never weights.
_NO_WEIGHTS = titles.TIMES | {"id", "is", "flag", "type"}
#: A refusal offers at most so many columns.
_MOST_OFFERED = 6


def find_weight(origin: Origin, table: Table, ends: list[int], melted: bool, tail_count: int = 1) -> int | None:
    """The column of the weights. Where a guess would decide which rows are edges, the caller is asked.

    The first `tail_count` of the `ends` are the columns of the tails.
    """
    if len(table.columns) <= 2:
        return None
    taken = ends + named_time_columns(origin, table)
    spare = [column for column in columns_of(table) if column.index not in taken]
    for column in spare:
        if titles.is_weight(column.title) or column.title == "w":
            return column.index
    needed = origin.min_weight is not None
    candidates = _candidates(spare, ends, needed)
    titled = any(column.words & titles.AMOUNTS for column in candidates)

    # With no titles, the column after the ends is the weight by convention, even if it has no values.
    third = next((column for column in spare if column.index == max(ends) + 1), None)
    conventional = False
    if third and not table.has_titles:
        if third.kind == "missing":
            return None
        if third in candidates:
            candidates = [third]
            conventional = not (third.never_falls or third.counts_from_zero)

    if not candidates:
        return None
    is_alone = len(candidates) == 1
    if is_alone and (titled or melted or conventional or needed):
        return candidates[0].index
    if needed or ((titled or is_alone) and any(_would_drop_rows(origin, column) for column in candidates)):
        raise _undecided(origin, table, Roles(ends[:tail_count], ends[tail_count:]), candidates)
    return candidates[0].index if is_alone else None


def _candidates(spare: list[Column], ends: list[int], needed: bool) -> list[Column]:
    """The columns of numbers that are most like weights. If one is `needed`, less likely ones will do."""
    numeric = [
        column
        for column in spare
        if column.kind in ("whole", "real") and not column.is_index and not column.words & _NO_WEIGHTS
    ]
    amounts = [column for column in numeric if column.words & titles.AMOUNTS]
    if amounts:
        return amounts
    if not needed:
        numeric = [
            column for column in numeric if not (column.words & _OTHER_NUMBERS or _NUMBERING.search(column.title))
        ]
    unordered = [column for column in numeric if not _orders_rows(column, ends)]
    return numeric if needed and not unordered else unordered


def _would_drop_rows(origin: Origin, column: Column) -> bool:
    # The notes on a column that is only being tried must not reach the user.
    trial = Origin(decimal=origin.decimal)
    weights = row_weights(trial, column.table, column.index)
    return bool((weights == 0).any() or (not ignores_signs(origin) and (weights < 0).any()))


def _undecided(origin: Origin, table: Table, roles: Roles, candidates: list[Column]) -> FormatError:
    advice = []
    for column in candidates[:_MOST_OFFERED]:
        option = origin.option("columns", replace(roles, weight=column.index).spelled(table))
        advice.append(f"If it is column {column.index + 1}, give {option}")
    if origin.min_weight is None:
        advice.append(f"If every row is an edge, give {origin.option('columns', roles.spelled(table))}")
    return table.refusal("which rows are edges depends on which column is the weight", *advice)


def _orders_rows(column: Column, ends: list[int]) -> bool:
    """Whether numbers are times or ids: they are in the range of times, or never fall and come first or mostly rise."""
    rises = column.never_falls and (column.index < min(ends) or 2 * len(set(column.values)) > len(column.values))
    return column.may_be_time or rises or looks_like_time(column.table, column.index)


def row_weights(origin: Origin, table: Table, column: int, melted: bool = False) -> Array:
    """Each row's weight. A row without one weighs 1, unless that would decide whether it is an edge: then NaN."""
    try:
        weights = numbers(origin, table.columns[column], table.place, table.delimiter)
    except FormatError as error:
        raise FormatError(f"the weight in column {column + 1}, {error}") from None
    weights[table.lengths <= column] = 1
    if origin.min_weight is None and not melted:
        _fill_missing(origin, table, column, weights)
    return weights


def _fill_missing(origin: Origin, table: Table, column: int, weights: Array) -> None:
    """Put 1 in place of the weights that are missing."""
    is_nan = np.isnan(weights)
    if not is_nan.any():
        return
    missing = is_nan
    if origin.columns or titles.is_weight(table.title(column)) or (weights == 0).any():
        # In a column that surely holds weights, only a blank is missing. A word such as NA is an unknown weight.
        missing = is_nan & ~table.filled(column)
    unknown = is_nan & ~missing
    if unknown.any() and (weights[~is_nan] > 0).all() and np.isfinite(weights).any():
        raise FormatError(
            f"{table.place(unknown.argmax())}: the weight is NaN or unknown. To drop such rows, give "
            f"{origin.option('min_weight', float(np.nanmin(weights)))}. To keep them, name just the two ends"
        )
    weights[missing] = 1
    origin.notes.append(f"{counted(int(missing.sum()), 'row')} with no weight, taken as 1")
