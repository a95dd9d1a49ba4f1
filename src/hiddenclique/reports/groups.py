"""The report on a search for groups: what is particular to groups, put into the terms of a `Page`."""

import os
from typing import Any

from hiddenclique.blocks.result import Blocks
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.display import counted, harmless
from hiddenclique.graph.graph import Graph, is_weighted
from hiddenclique.groups import wording
from hiddenclique.groups.result import Group, Groups
from hiddenclique.io.measurements import as_matrix
from hiddenclique.io.objects import as_graph
from hiddenclique.io.reading import Reading
from hiddenclique.plots.layout import arrange
from hiddenclique.reports.blocks import blocks_page
from hiddenclique.reports.drawing import network_svg
from hiddenclique.reports.members import member_numbers
from hiddenclique.reports.page import (
    MEMBER_ROWS,
    Detail,
    Finding,
    Page,
    check_page_name,
    undetailed,
    within_limits,
    write_page,
)

#: The most members in each of a picture's two columns, and the most neighbours. More are not legible on a phone.
_PICTURE_ROWS, _NEIGHBOURS = 20, 20


def write_report(graph: Any, groups: Groups | Blocks, path: str | os.PathLike[str], *, name: str | None = None) -> None:
    """Write one web page that shows the listed groups to someone who does not have the data or this library.

    The page has the verdict, a table of the groups, a search by name, and for each group a picture, its members and
    why it stands out. It uses no network. Of very many groups it shows the first, and says how many it leaves out.

    Args:
        graph: The graph that was searched. Give the `Reading` from `load`, and the page says how the file was read.
        groups: What `find_groups` returned. For what `find_blocks` returned, give its matrix in place of the graph.
        path: A name that ends in `.html`. The file appears whole or not at all.
        name: What the page calls the network, such as the name of its file.

    Raises:
        InputError: If the file cannot be written, or a member is not in the graph.
    """
    check_page_name(path)
    if isinstance(groups, Blocks):
        return write_page(blocks_page(as_matrix(graph), groups, name), path)
    reading = graph if isinstance(graph, Reading) else None
    graph = reading.graph if reading else as_graph(graph)
    listed, pictured = (groups[:count] for count in within_limits([group.size for group in groups]))
    numbers = member_numbers(graph, pictured)
    findings = [
        Finding(
            title=f"Group {i + 1}",
            notable=group.hidden,
            facts=wording.figures(group),
            names=[group.vertices[j] for j in group.best_linked()],
            detail=_detail(graph, group, numbers[i]) if i < len(pictured) else None,
        )
        for i, group in enumerate(listed)
    ]
    omissions = [wording.unlisted(groups, len(listed))] * (len(listed) < groups.total)
    omissions += undetailed("group", len(listed), len(pictured))
    about = {
        "How the file was read" if reading else "The network": _input(graph, reading, name),
        "How to read this page": _terms(groups),
    }
    page = Page(
        title=f"Groups in {harmless(name)}" if name else "Groups in a network",
        noun="group",
        verdict=groups.verdict,
        meaning=wording.meaning(groups),
        incomplete=groups.stopped != "done",
        findings=findings,
        total=groups.total,
        omissions=omissions,
        about=about,
    )
    write_page(page, path)


def _detail(graph: Graph, group: Group, members: Vertices) -> Detail:
    layout = arrange(graph, members, _PICTURE_ROWS, _NEIGHBOURS)
    titles, rows = wording.member_table(group, MEMBER_ROWS)
    return Detail(wording.why(group), wording.caveat(group), network_svg(layout), f"{layout.caption}.", titles, rows)


def _input(graph: Graph, reading: Reading | None, name: str | None) -> list[tuple[str, str]]:
    entries = [("name", harmless(name))] if name else []
    if reading:
        entries.append(("format", reading.format))
    links = counted(graph.m, "weighted link" if is_weighted(graph) else "link")
    entries.append(("size", f"{counted(graph.n, 'name')} (vertices) and {links} (edges)"))
    if graph.sides is not None:
        (left, right), count = wording.SIDES, int(graph.sides.sum())
        entries.append(("sides", f"{graph.n - count:,} on the {left} and {count:,} on the {right}"))
    return entries + [("notes", harmless(note)) for note in (reading.notes if reading else [])]


def _terms(groups: Groups) -> list[tuple[str, str]]:
    kinds = [entry for kind, entry in wording.KINDS.items() if kind != "candidate" or groups.counts.get(kind)]
    return [
        *kinds,
        *wording.TERMS.items(),
        ("null model", f"The random network, in technical terms: {groups.null_model}."),
    ]
