"""The table with a row for each member of each finding, which both the CSV and the data frame hold."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class MemberTable(NamedTuple):
    """The members of some findings."""

    #: Each column's title, and its type in pandas, or None to let pandas choose one from the values.
    columns: Mapping[str, str | None]
    #: Each member's values, by the titles of the columns.
    rows: list[dict[str, Any]]

    def with_columns(self, more: Mapping[str, list[str]]) -> "MemberTable":
        """The table with further columns at its end."""
        rows = [row | {title: values[i] for title, values in more.items()} for i, row in enumerate(self.rows)]
        return MemberTable({**self.columns, **dict.fromkeys(more)}, rows)

    def to_lists(self) -> list[list[Any]]:
        """The titles, and then each row's values in the same order."""
        titles = list(self.columns)
        return [titles, *([row[title] for title in titles] for row in self.rows)]

    def to_frame(self) -> Any:
        """The table as a pandas frame. A column that states its type has it even if there are no rows."""
        import pandas

        series = {
            title: pandas.Series([row[title] for row in self.rows], dtype=dtype)
            for title, dtype in self.columns.items()
        }
        return pandas.DataFrame(series)
