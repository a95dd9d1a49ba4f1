"""The report on a search for groups: what is particular to groups, put into the terms of a `Page`."""

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.display import counted, harmless
from hiddenclique.graph.graph import Graph, is_weighted, side_titles_of
from hiddenclique.groups import wording
from hiddenclique.groups.result import Group, Groups
from hiddenclique.io.reading import Reading
from hiddenclique.plots.layout import arrange
from hiddenclique.reports.drawing import network_svg
from hiddenclique.reports.members import member_numbers
from hiddenclique.reports.page import MEMBER_ROWS, Detail, Finding, Page, undetailed, within_limits

#: The most members in each of a picture's two columns. More are not legible on a phone.
_PICTURE_ROWS = 20
#: The most neighbours in a picture, for the same reason.
_NEIGHBOURS = 20


def groups_page(graph: Graph, groups: Groups, name: str | None, reading: Reading | None = None) -> Page:
    """The page on some groups of a graph. With a `reading`, it says how the file was read."""
    listed, detailed = within_limits([group.size for group in groups])
    numbers = member_numbers(graph, groups[:detailed])
    findings = [
        Finding(
            title=f"Group {i + 1}",
            notable=group.kind in ("coordinated", "hidden"),
            facts=wording.figures(group),
            names=[group.vertices[j] for j in group.best_linked()],
            detail=_detail(graph, group, numbers[i]) if i < detailed else None,
        )
        for i, group in enumerate(groups[:listed])
    ]
    omissions = []
    if listed < groups.total:
        omissions.append(wording.unlisted(groups, listed))
    if detailed < listed:
        omissions.append(undetailed("group", detailed))
    input_heading = "How the file was read" if reading else "The network"
    return Page(
        title=f"Groups in {harmless(name)}" if name else "Groups in a network",
        noun="group",
        verdict=groups.verdict,
        meaning=wording.meaning(groups),
        incomplete=groups.stopped != "done",
        findings=findings,
        total=groups.total,
        omissions=omissions,
        about={input_heading: _input(graph, reading, name), "How to read this page": _terms(groups)},
    )


def _detail(graph: Graph, group: Group, members: Vertices) -> Detail:
    layout = arrange(graph, members, _PICTURE_ROWS, _NEIGHBOURS)
    titles, rows = wording.member_table(group, MEMBER_ROWS)
    return Detail(wording.why(group), wording.caveat(group), network_svg(layout), f"{layout.caption}.", titles, rows)


def _input(graph: Graph, reading: Reading | None, name: str | None) -> list[tuple[str, str]]:
    """The terms and texts that describe the input."""
    entries = []
    if name:
        entries.append(("name", harmless(name)))
    if reading:
        entries.append(("format", reading.format))
    links = counted(graph.m, "weighted link" if is_weighted(graph) else "link")
    entries.append(("size", f"{counted(graph.n, 'name')} (vertices) and {links} (edges)"))
    if graph.sides is not None:
        on_right = int(graph.sides.sum())
        titles = side_titles_of(graph)
        left, right = titles.plural if titles else (f"on the {side}" for side in wording.SIDES)
        entries.append(("sides", f"{graph.n - on_right:,} {left} and {on_right:,} {right}"))
    if reading:
        entries += [("notes", harmless(note)) for note in reading.notes]
    return entries


def _terms(groups: Groups) -> list[tuple[str, str]]:
    """The page's words with their meanings. A candidate is explained only if there is one."""
    kinds = [entry for kind, entry in wording.KINDS.items() if kind != "candidate" or groups.counts.get(kind)]
    null_model = f"The random network, in technical terms: {groups.null_model}."
    return [*kinds, *wording.TERMS.items(), ("null model", null_model)]
