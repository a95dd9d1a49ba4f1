"""The rows behind the groups, as a table for a spreadsheet."""

import os
from itertools import repeat
from typing import Any

from hiddenclique.core.display import csv_bytes
from hiddenclique.core.files import whole_file
from hiddenclique.graph.labels import labels_of
from hiddenclique.groups.evidence import MembersRows
from hiddenclique.groups.members import member_numbers
from hiddenclique.groups.result import Groups
from hiddenclique.reports.searched import graph_of

#: The columns after the group and the two ends. Each is blank where it does not apply.
_FURTHER = "amount", "time", "moment"


def write_links(graph: Any, groups: Groups, path: str | os.PathLike[str]) -> None:
    """Write a CSV of the rows behind each listed group, with the columns group, from, to, amount, time and moment.

    A coordinated group has the rows of its moments, and any other group all the rows between two of its members.

    Args:
        graph: The graph that was searched, or the `Reading` that `load` gave.
        groups: What `find_groups` returned.
        path: The file, which appears whole or not at all.

    Raises:
        InputError: If the file cannot be written, or a member is not in the graph.
    """
    graph = graph_of(graph)
    memberships = member_numbers(graph, groups)
    index = MembersRows(graph, memberships)
    with whole_file(path) as stream:
        stream.write(csv_bytes([["group", "from", "to", *_FURTHER]]))
        for rank, (group, members) in enumerate(zip(groups, memberships, strict=True), 1):
            evidence = index.behind(group, members)
            ends = (map(str, labels_of(graph, end)) for end in (evidence.rows.tails, evidence.rows.heads))
            known = evidence.columns()
            further = (known.get(title, repeat("")) for title in _FURTHER)
            stream.write(csv_bytes(zip(repeat(rank), *ends, *further)))
