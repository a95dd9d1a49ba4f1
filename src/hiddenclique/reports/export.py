"""The whole graph with its groups, for Gephi, Cytoscape and NetworkX."""

import os
from typing import Any

from hiddenclique.core.errors import InputError
from hiddenclique.graph.graph import Graph
from hiddenclique.groups.members import member_numbers
from hiddenclique.groups.result import Groups
from hiddenclique.io.source import suffix_of
from hiddenclique.io.vertex_facts import as_facts
from hiddenclique.io.writing import Written, write_graphml
from hiddenclique.reports.searched import graph_of


def check_export_name(path: str | os.PathLike[str]) -> None:
    """Refuse a file name that other programs would not open as GraphML."""
    if suffix_of(path) != ".graphml":
        raise InputError(f"an export's name must end in .graphml, and {path} does not")


def export_groups(graph: Any, groups: Groups, path: str | os.PathLike[str], *, about: Any = None) -> Written:
    """Write the whole graph as GraphML, with the listed groups as attributes of its vertices.

    Each vertex has its `label`; the rank of its first `group`, or 0; that group's `kind`, or "none"; all of its
    `groups`, as in ";1;4;"; and their number, `group_count`. Edge weights and sides are kept as `write` keeps them.

    Args:
        graph: The graph that was searched, or the `Reading` that `load` gave.
        groups: What `find_groups` returned.
        path: A name that ends in `.graphml`. The file appears whole or not at all.
        about: Facts about the vertices, as `write_report` takes them. Each column becomes an attribute.

    Returns:
        A record of the file, whose `notes` say what it could not keep.

    Raises:
        InputError: If the file cannot be written, a member is not in the graph, or XML cannot hold a label.
    """
    check_export_name(path)
    graph = graph_of(graph)
    attributes = _attributes(graph, groups)
    if about is not None:
        attributes |= as_facts(about, graph).of(graph.labels, beside=[*attributes, "weight", "bipartite"])
    return write_graphml(graph, path, attributes)


def _attributes(graph: Graph, groups: Groups) -> dict[str, Any]:
    """A list with a value for each vertex, by the name of the attribute."""
    first_ranks = [0] * graph.n
    kinds = ["none"] * graph.n
    all_ranks = [";"] * graph.n
    counts = [0] * graph.n
    for rank, (group, members) in enumerate(zip(groups, member_numbers(graph, groups), strict=True), 1):
        for v in members.tolist():
            if not first_ranks[v]:
                first_ranks[v] = rank
                kinds[v] = group.kind
            all_ranks[v] += f"{rank};"
            counts[v] += 1
    labels = list(map(str, graph.labels))
    return {"label": labels, "group": first_ranks, "kind": kinds, "groups": all_ranks, "group_count": counts}
