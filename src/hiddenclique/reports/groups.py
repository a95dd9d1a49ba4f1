"""The report on a search for groups: what is particular to groups, put into the terms of a `Page`."""

from bisect import bisect_right

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.core.display import counted, harmless
from hiddenclique.findings.wording import percent
from hiddenclique.graph.edges import TIME
from hiddenclique.graph.graph import Graph, adjacency_of, is_weighted, side_titles_of, table_of
from hiddenclique.graph.labels import labels_of
from hiddenclique.groups import wording
from hiddenclique.groups.evidence import Evidence, MembersRows
from hiddenclique.groups.in_common import Commonness
from hiddenclique.groups.kinds import NOTABLE
from hiddenclique.groups.members import member_numbers
from hiddenclique.groups.result import Group, Groups
from hiddenclique.io.reading import Reading
from hiddenclique.io.vertex_facts import VertexFacts
from hiddenclique.reports import group_pictures
from hiddenclique.reports.page import (
    MOST_NAMES,
    PICTURE_LINES,
    Detail,
    Finding,
    Kind,
    Listing,
    ListingColumn,
    Page,
    Picture,
    how_many_can_be_named,
    how_many_fit,
)

#: The most rows behind all the groups of a page together.
_EVIDENCE_ROWS = 400_000
#: The terms that only the page uses.
_TERMS = {
    "when": "The times of the first and the last row behind the group, in UTC.",
    "from": "Each row runs as the input gave it.",
    "time": "In UTC.",
    "moment": "The rows of one occasion have one number.",
}


def groups_page(
    graph: Graph, groups: Groups, name: str | None, reading: Reading | None, facts: VertexFacts | None
) -> Page:
    """The page on some groups of a graph. With a `reading`, it says how the file was read."""
    listed = list(groups[: how_many_fit([group.size for group in groups])])
    later = [*groups[len(listed) :], *groups.unlisted]
    later = later[: how_many_can_be_named([len(group.vertices) for group in later])]
    memberships = member_numbers(graph, [*listed, *later])
    describer = _Describer(graph, listed, memberships, facts)
    unlisted = zip(later, memberships[len(listed) :], strict=True)
    kinds = {
        kind: Kind(noun, meaning, wording.CAVEATS[kind], kind in NOTABLE)
        for kind, (noun, meaning) in wording.KINDS.items()
        if groups.counts.get(kind)
    }
    input_heading = "How the file was read" if reading else "The network"
    return Page(
        title=f"Groups in {harmless(name)}" if name else "Groups in a network",
        noun="group",
        verdict=groups.verdict,
        meaning=wording.meaning(groups),
        incomplete=groups.stopped != "done",
        names=list(map(harmless, labels_of(graph, describer.named))),
        has_all_names=len(describer.named) == graph.n,
        findings=list(map(describer.finding, range(len(listed)))),
        details=list(map(describer.detail, range(len(listed)))),
        unlisted=[Finding(group.kind, describer.names(members)) for group, members in unlisted],
        total=groups.total,
        omissions=[wording.unlisted(groups, len(listed))] if len(listed) < groups.total else [],
        kinds=kinds,
        legends=group_pictures.LEGENDS,
        terms=wording.TERMS | _TERMS,
        about={input_heading: _input(graph, reading, name, facts), "How the groups were judged": _method(groups)},
    )


class _Describer:
    """Puts the listed groups into the page's terms. The first `memberships` are theirs."""

    def __init__(
        self, graph: Graph, groups: list[Group], memberships: list[Vertices], facts: VertexFacts | None
    ) -> None:
        self._graph = graph
        self._groups = groups
        self._memberships = memberships
        self._facts = facts
        self._commonness = None if facts is None else Commonness(graph, facts)
        self._index = MembersRows(graph, memberships[: len(groups)])
        self._evidence = list(map(self._index.behind, groups, memberships))
        self._most_rows = _fair_share([len(evidence.rows) for evidence in self._evidence], _EVIDENCE_ROWS)
        #: The vertices whose names the page holds, in ascending order.
        self.named = np.arange(graph.n)
        if graph.n > MOST_NAMES:
            ends = [end for rows, _ in self._evidence for end in (rows.tails, rows.heads)]
            self.named = np.unique(np.concatenate([no_vertices(), *memberships, *ends]))

    def names(self, vertices: Array) -> list[int]:
        """The places of some vertices among the page's names."""
        places: list[int] = np.searchsorted(self.named, vertices).tolist()
        return places

    def finding(self, i: int) -> Finding:
        """The row of a group in the table."""
        group = self._groups[i]
        measures: dict[str, tuple[str, float | str]] = {"members": (f"{group.size:,}", group.size)}
        if group.start and group.end:
            days = dict.fromkeys(str(time.date()) for time in (group.start, group.end))
            measures["when"] = " to ".join(days), group.start.isoformat()
        figures = wording.figures(group)
        values = {"share": group.share, "links": group.edges, "expected": group.expected_edges}
        measures |= {title: (figures[title], round(value, 3)) for title, value in values.items()}
        measures["log10 p"] = figures["log10 p"], round(group.log10_p, 3)
        members = self._memberships[i][np.concatenate(_by_side(group))]
        summary = ", ".join(filter(None, [wording.membership(group), wording.period(group)]))
        return Finding(group.kind, self.names(members), summary, measures)

    def detail(self, i: int) -> Detail:
        """What the reader sees on opening a group."""
        group = self._groups[i]
        members = self._memberships[i]
        paragraphs = [wording.why(group)]
        if self._commonness:
            paragraphs.append(" ".join(self._commonness.sentences(members)))
        figures = {"share": percent(group.share)}
        if group.moments:
            figures["moments"] = f"{len(group.moments):,}"
        else:
            figures |= {title: wording.figures(group)[title] for title in ("links", "expected", "density")}
            if group.overlap is not None:
                figures["overlap"] = f"{group.overlap:.1f}"
        figures["log10 p"] = wording.figures(group)["log10 p"]
        listings = [self._members(group, members, places) for places in _by_side(group)]
        pictures = self._pictures(group, members, self._evidence[i])
        return Detail(paragraphs, figures, pictures, [*listings, self._rows(self._evidence[i])])

    def _pictures(self, group: Group, members: Vertices, evidence: Evidence) -> list[Picture]:
        def labelled(vertices: Vertices) -> list[tuple[int | str, int]]:
            return [(name, 1) for name in self.names(vertices)]

        graph = adjacency_of(self._graph)
        sides = [places[:PICTURE_LINES] for places in _by_side(group)]
        down = members[sides[0]]
        if group.moments:
            pictures = [group_pictures.moments_picture(group, sides[0], down, labelled)]
        else:
            pictures = [
                group_pictures.links_picture(graph, down, members[sides[-1]], labelled),
                group_pictures.contacts_picture(graph, members, down, labelled),
            ]
        if TIME in evidence.rows.columns:
            timeline = group_pictures.timeline_picture(self._index, evidence.rows, down, labelled)
            if timeline:
                pictures.append(timeline)
        return pictures

    def _members(self, group: Group, members: Vertices, places: list[int]) -> Listing:
        """The table of the members in some places, which are all of one side."""
        singular, plural = "member", "members"
        if group.sides is not None:
            side = group.sides[places[0]]
            singular, plural = _side_nouns(self._graph, side)
        columns = [ListingColumn(singular, "name", self.names(members[places]))]
        if self._facts:
            texts = self._facts.of(group.vertices[i] for i in places)
            columns += [ListingColumn(title, "fact", values) for title, values in texts.items() if any(values)]
        for title, values in wording.member_columns(group).items():
            columns.append(ListingColumn(title, "number", [round(values[i], 2) for i in places]))
        return Listing(counted(len(places), singular, plural), columns)

    def _rows(self, evidence: Evidence) -> Listing:
        """The table of the rows behind a group, as far as the page has room."""
        count = len(evidence.rows)
        note = ""
        if count > self._most_rows:
            note = f"This page has room for only the first {self._most_rows:,}. The option --links writes them all."
            first = np.arange(self._most_rows)
            evidence = Evidence(
                evidence.rows.rows(first), None if evidence.moments is None else evidence.moments[first]
            )
        titles = ("between", "and") if table_of(self._graph) is None else ("from", "to")
        ends = evidence.rows.tails, evidence.rows.heads
        columns = [ListingColumn(title, "name", self.names(end)) for title, end in zip(titles, ends, strict=True)]
        for title, values in evidence.columns().items():
            columns.append(ListingColumn(title, "text" if title == "time" else "number", values))
        return Listing(f"The evidence: {counted(count, 'row')}", columns, of_members=False, note=note)


def _by_side(group: Group) -> list[list[int]]:
    """The places of the members of each side, the acting side first and the best linked first."""
    places = group.best_linked()
    if group.sides is None:
        return [places]
    acting = group.side_titles.acting if group.side_titles else 0
    sides = [[i for i in places if group.sides[i] == side] for side in (acting, 1 - acting)]
    return [side for side in sides if side]


def _side_nouns(graph: Graph, side: int) -> tuple[str, str]:
    """What one vertex of a side is called, and what several are."""
    titles = side_titles_of(graph)
    if titles:
        return titles.singular[side], titles.plural[side]
    return f"name on the {wording.SIDES[side]}", f"names on the {wording.SIDES[side]}"


def _fair_share(wants: list[int], room: int) -> int:
    """The most that each may take, so that all together take no more than `room`."""
    return bisect_right(range(1, room + 1), room, key=lambda most: sum(min(want, most) for want in wants))


def _input(graph: Graph, reading: Reading | None, name: str | None, facts: VertexFacts | None) -> list[tuple[str, str]]:
    """The terms and texts that describe the input."""
    entries = []
    if name:
        entries.append(("name", harmless(name)))
    if reading:
        entries.append(("format", reading.format))
    links = counted(graph.m, "weighted link" if is_weighted(graph) else "link")
    entries.append(("size", f"{counted(graph.n, 'name')} and {links}"))
    if graph.sides is not None:
        sides = (counted(int((graph.sides == side).sum()), *_side_nouns(graph, side)) for side in (0, 1))
        entries.append(("sides", " and ".join(sides)))
    if reading:
        entries += [("notes", harmless(note)) for note in reading.notes]
    if facts:
        entries += [("further facts", harmless(note)) for note in facts.notes]
    return entries


def _method(groups: Groups) -> list[tuple[str, str]]:
    """What the kinds mean, and what chance does. A candidate is explained only if there is one."""
    kinds = [entry for kind, entry in wording.KINDS.items() if kind != "candidate" or groups.counts.get(kind)]
    null_model = f"The random network, in technical terms: {groups.null_model}."
    return [*kinds, ("significant", wording.TERMS["significant"]), ("null model", null_model)]
