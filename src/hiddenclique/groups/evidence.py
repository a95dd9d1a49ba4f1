"""The rows of the input that lie behind a group.

For a coordinated group those are the rows of its moments, and for any other all the rows between two members.
"""

from collections.abc import Hashable
from datetime import datetime
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.edges import TIME, WEIGHT, Edges
from hiddenclique.graph.graph import Graph, adjacency_of, table_of
from hiddenclique.groups.facts import GroupFacts


class Evidence(NamedTuple):
    """Some rows, the earliest or else the largest first, and for a coordinated group each row's moment from 1."""

    rows: Edges
    moments: Array | None

    def columns(self) -> dict[str, list[object]]:
        """What is known of each row besides its ends, as numbers and text."""
        columns: dict[str, list[object]] = {}
        if WEIGHT in self.rows.columns:
            columns["amount"] = list(map(_amount, self.rows.columns[WEIGHT].tolist()))
        if TIME in self.rows.columns:
            columns["time"] = list(as_text(self.rows.columns[TIME]))
        if self.moments is not None:
            columns["moment"] = self.moments.tolist()
        return columns


def _amount(weight: float) -> float | str:
    if not np.isfinite(weight):
        return "" if np.isnan(weight) else str(weight)
    return int(weight) if weight == int(weight) and abs(weight) < 2**53 else weight


def as_text(times: Array) -> list[str]:
    """Times with as many digits as any of them needs. A missing one is blank."""
    known = times[~np.isnat(times)]
    unit = next(unit for unit in ("D", "s", "ms", "us") if (known.astype(f"datetime64[{unit}]") == known).all())
    texts = times.astype(f"datetime64[{unit}]").astype(str).tolist()
    return [text.replace("NaT", "").replace("T", " ") for text in texts]


class MembersRows:
    """The rows that touch the members of some groups, indexed so that each group's are quick to find."""

    def __init__(self, graph: Graph, memberships: list[Vertices]) -> None:
        self._graph = graph
        self._table = table_of(graph)
        if self._table is None:
            return
        is_member = np.zeros(graph.n, np.bool_)
        is_member[np.concatenate([no_vertices(), *memberships])] = True
        ends = self._table.tails, self._table.heads
        rows = [np.flatnonzero(is_member[end]) for end in ends]
        owners = np.concatenate([end[some] for end, some in zip(ends, rows, strict=True)])
        self._rows = np.concatenate(rows)[np.argsort(owners, kind="stable")]
        self._starts = np.append(0, np.bincount(owners, minlength=graph.n).cumsum())

    def _positions(self, vertex: int) -> Array:
        return self._rows[self._starts[vertex] : self._starts[vertex + 1]]

    def times_of(self, member: int) -> Array:
        """The times of all a member's rows that have one, in a graph with times."""
        assert self._table is not None
        times = self._table.columns[TIME][self._positions(member)]
        return np.asarray(times[~np.isnat(times)])

    def behind(self, group: GroupFacts, members: Vertices) -> Evidence:
        """The rows behind a group, whose members are these vertices."""
        table = self._table
        if table is None:
            tails, heads = all_edges(adjacency_of(self._graph).subgraph(members))
            return Evidence(Edges(self._graph.labels, members[tails], members[heads]), None)
        positions = np.unique(np.concatenate(list(map(self._positions, members.tolist()))))
        if TIME in table.columns:
            positions = positions[np.argsort(table.columns[TIME][positions], kind="stable")]
        elif table.weights is not None:
            positions = positions[np.argsort(-table.weights[positions], kind="stable")]
        rows = table.rows(positions)
        if not group.moments:
            return Evidence(rows.rows(np.isin(rows.tails, members) & np.isin(rows.heads, members)), None)
        moments = self._moments(group, rows)
        return Evidence(rows.rows(moments > 0), moments[moments > 0])

    def _moments(self, group: GroupFacts, rows: Edges) -> Array:
        """For each of some rows in the order of time, the number of its moment, or 0."""
        times = rows.columns[TIME]
        numbers = np.zeros(len(rows), np.int64)
        for number, moment in enumerate(group.moments, 1):
            start = np.searchsorted(times, _instant(moment.start), "left")
            end = np.searchsorted(times, _instant(moment.end), "right")
            accounts = set(moment.accounts)
            for i in range(start, end):
                tail, head = rows.labels[rows.tails[i]], rows.labels[rows.heads[i]]
                if not numbers[i] and self._is_part(tail, head, moment.target, accounts):
                    numbers[i] = number
        return numbers

    def _is_part(self, tail: Hashable, head: Hashable, target: Hashable, accounts: set[Hashable]) -> bool:
        """Whether a row at the time of a moment belongs to it."""
        if self._graph.sides is not None and tail == target:
            return head in accounts
        # An account that passes something on is present on itself.
        return tail in accounts and target in (tail, head)


def _instant(time: datetime) -> np.datetime64:
    return np.datetime64(time.replace(tzinfo=None), "us")
