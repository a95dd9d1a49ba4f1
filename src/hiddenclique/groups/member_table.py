"""The table with a row for each member of each group, which both the CSV and the data frame hold."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hiddenclique.groups.result import Groups

#: Each column's title, and its type in pandas. Scripts may read the CSV by position, so new columns go last.
COLUMNS = {
    "group": "int64",
    "vertex": "object",
    "links": "int64",
    "expected_links": "float64",
    "size": "int64",
    "edges": "int64",
    "expected_edges": "float64",
    "density": "float64",
    "log10_p": "float64",
    "kind": "object",
    "hidden": "bool",
    "significant": "bool",
    "outside_links": "int64",
    "side": "Int64",
    "independent": "int64",
    "overlap": "float64",
    "heaviness": "float64",
}


def member_rows(groups: "Groups") -> Iterator[dict[str, Any]]:
    """A row for each member, with the titles of `COLUMNS` in their order."""
    for rank, group in enumerate(groups, 1):
        for i, label in enumerate(group.vertices):
            own = {
                "group": rank,
                "vertex": label,
                "links": group.links[i],
                "expected_links": group.expected_links[i],
                "outside_links": group.outside_links[i],
                "side": None if group.sides is None else group.sides[i],
            }
            yield {title: own[title] if title in own else getattr(group, title) for title in COLUMNS}


def member_frame(groups: "Groups") -> Any:
    """The rows as a pandas frame, whose columns have the same types even if there are no rows."""
    import pandas

    rows = list(member_rows(groups))
    frame = pandas.DataFrame(
        {title: pandas.Series([row[title] for row in rows], dtype=kind) for title, kind in COLUMNS.items()}
    )
    # Any other mix of labels stays as objects, because pandas would turn 1 into 1.0 beside a 2.5.
    if all(type(row["vertex"]) is int for row in rows):
        frame["vertex"] = frame["vertex"].infer_objects()
    return frame
