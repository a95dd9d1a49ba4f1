"""Which column holds the weights, and what each row weighs."""

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, counted
from hiddenclique.io.tables import titles
from hiddenclique.io.tables.columns import Column, columns_of
from hiddenclique.io.tables.numbers import numbers
from hiddenclique.io.tables.table import Table

#: Words in the titles of numbers that are no weights, unless the title also has a word for an amount.
_OTHER_NUMBERS = (titles.KNOWN - {"number", "var", "col", "column"}) | {
    "start",
    "end",
    "zip",
    "postcode",
    "nr",
    "ref",
    "imei",
}
_OTHER_NUMBERS |= {"duration", "distance", "age", "balance"}


def find_weight(origin: Origin, table: Table, ends: list[int], melted: bool) -> int | None:
    """The column of the weights. Where a guess would decide which rows are edges, the caller is asked."""
    spare = [column for column in columns_of(table) if column.index not in ends] if len(table.columns) > 2 else []
    if named := [column for column in spare if titles.is_weight(column.title) or column.title == "w"]:
        return named[0].index
    numeric = [column for column in spare if column.kind in ("whole", "real") and not column.is_index]
    numeric = [column for column in numeric if not column.words & (titles.TIMES | {"id", "is", "flag", "type"})]
    worded = [column for column in numeric if column.words & titles.AMOUNTS]
    numeric = [column for column in numeric if not column.words & _OTHER_NUMBERS or origin.min_weight is not None]
    found = worded or [column for column in numeric if not _orders_rows(column, ends)]
    found = found or numeric * (origin.min_weight is not None)
    # With no titles, the column after the ends is the weight by convention, even if it has no values.
    third = next((c for c in spare if c.index == max(ends) + 1 and not table.has_titles), None)
    if third and (third in found or third.kind == "missing"):
        found = [third] * (third in found)
    usual = third in found and third and not third.never_falls
    if len(found) == 1 and (worded or melted or usual or origin.min_weight is not None):
        return found[0].index
    cuts = ((row_weights(Origin(decimal=origin.decimal), table, column.index) <= 0).any() for column in found)
    if found and (origin.min_weight is not None or ((worded or len(found) == 1) and any(cuts))):
        options = (origin.option("columns", table.spelled([*ends, column.index])) for column in found[:6])
        advice = [f"If it is column {c.index + 1}, give {option}" for c, option in zip(found, options, strict=False)]
        if origin.min_weight is None:
            advice.append(f"If every row is an edge, give {origin.option('columns', table.spelled(ends))}")
        raise table.refusal("which rows are edges depends on which column is the weight", *advice)
    return found[0].index if len(found) == 1 else None


def _orders_rows(column: Column, ends: list[int]) -> bool:
    """Whether numbers are times or ids: they are in the range of times, or never fall and come first or mostly rise."""
    rises = column.never_falls and (column.index < min(ends) or 2 * len(set(column.values)) > len(column.values))
    return column.may_be_time or rises


def row_weights(origin: Origin, table: Table, column: int, melted: bool = False) -> Array:
    """Each row's weight. A row without one weighs 1, unless that would decide whether it is an edge: then NaN."""
    try:
        weights = numbers(origin, table.columns[column], table.place, table.delimiter)
    except FormatError as error:
        raise FormatError(f"the weight in column {column + 1}, {error}") from None
    weights[table.lengths <= column] = 1
    if origin.min_weight is None and not melted and (missing := np.isnan(weights)).any():
        if origin.columns or titles.is_weight(table.title(column)) or (weights == 0).any():
            missing &= ~table.filled(column)
        if (
            (unknown := np.isnan(weights) & ~missing).any()
            and (weights[~np.isnan(weights)] > 0).all()
            and np.isfinite(weights).any()
        ):
            raise FormatError(
                f"{table.place(unknown.argmax())}: the weight is NaN or unknown. To drop such rows, give "
                f"{origin.option('min_weight', float(np.nanmin(weights)))}. To keep them, name just the two ends"
            )
        weights[missing] = 1
        origin.notes.append(f"{counted(int(missing.sum()), 'row')} with no weight, taken as 1")
    return weights
