"""What a search for groups returns."""

from dataclasses import dataclass
from typing import Any

from hiddenclique.core.display import excerpt, html_table
from hiddenclique.findings.findings import NOTEBOOK_ROWS, Findings
from hiddenclique.findings.member_table import MemberTable
from hiddenclique.groups import wording
from hiddenclique.groups.facts import GroupFacts, GroupSearchFacts

#: The columns of the table of members, with their types in pandas. Scripts may read the CSV by position, so new
#: columns go last.
_COLUMNS = {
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
    "share": "float64",
    "start": "datetime64[us, UTC]",
    "end": "datetime64[us, UTC]",
}


@dataclass(frozen=True)
class Group(GroupFacts):
    """A set of vertices that act together, or that are linked more tightly than their degrees explain.

    Attributes:
        vertices: The members, in the caller's own labels. In a two-sided graph they are from both sides. In a
            one-sided one, a coordinated group has only the accounts that acted, and `moments` has their targets.
        size: Their number.
        edges: The edges among them.
        density: The share of their pairs that are edges. In a two-sided graph a pair has one vertex of each side.
        expected_edges: The edges that the null model expects among them.
        log10_p: Base-10 logarithm of a bound on the chance that the null model gives any set this surprising.
            It is 0 for a candidate that is a variant of a listed group.
        significant: Whether that chance is under 0.01. Only `candidates=True` lists groups for which it is not.
        hidden: Whether its `kind` is "hidden": its members are strangers outside it, which is unusual in the network.
        independent: The number of members with a usual number of links outside the group: at least two, and more than
            a tenth of the vertices have in all.
        overlap: How close the members are through their outside contacts. Strangers score about 1, and the members
            of a community often 2 or more. It is None if too few members have outside links to tell.
        heaviness: The share of comparable edges that are lighter than a typical edge of the group, so 0.5 is
            ordinary. It is None if the search used no weights.
        links: For each member, its links inside the group.
        expected_links: For each member, those that the null model expects.
        outside_links: For each member, its links to vertices outside the group.
        sides: For each member, its side, 0 or 1. It is None unless the graph is two-sided.
        side_titles: The `singular` and `plural` nouns for the two sides, and the side that is `acting`. It is None
            unless the columns of a two-sided table have titles.
        strangers_p: About the chance that random vertices would have as few links outside and as much overlap.
        share: How much of a member's activity lies in the group, on average: of its rows in a coordinated group, and
            of its links in any other.
        start: The time of the group's first row, in UTC. It is None if the input has no times.
        end: That of its last row.
        moments: For a coordinated group, each occasion's `target`, `start`, `end` and `accounts`, the earliest first.
        variant: Whether it is a candidate that would be significant only by the evidence of a group that it overlaps.
    """

    def __repr__(self) -> str:
        return f"<Group: {wording.headline(self)}; {excerpt(self.vertices, most=6, longest=30)}>"

    def _repr_html_(self) -> str:
        titles, rows = wording.member_table(self, NOTEBOOK_ROWS)
        caption = f"A {wording.headline(self)}. {wording.why(self)}"
        if len(rows) < self.size:
            caption += f" These are the {len(rows)} best-linked members."
        return html_table(caption, titles, rows)


@dataclass(frozen=True)
class Groups(GroupSearchFacts, Findings[Group]):
    """The first groups of a search: coordinated groups, hidden groups, communities, and then candidates.

    Attributes:
        stopped: Whether the search was cut short.
        null_model: The random graphs that the p-values are about, in words.
        counts: How many groups of each `Group.kind` were found, whatever `top` is.
        around: The vertices that the search was confined to the surroundings of, if any.
        excluded: The vertices that were left out.
        k: The size that the caller asked for, if any.
        max_size: The caller's limit on the size, if any.
        empty: Whether there was no edge to search.
        timed: Whether the input had times.
        unlisted: The `kind` and the `vertices` of each group beyond `top`, in the order of their ranks.
    """

    groups: tuple[Group, ...]

    @property
    def verdict(self) -> str:
        """What the search has shown, in a few words."""
        return wording.verdict(self)

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each member of each listed group, and the columns of `--csv`.

        The `vertex` column holds the labels as they are. A vertex that is in two groups has two rows.
        """
        frame = members_of(self).to_frame()
        # Any other mix of labels stays as objects, because pandas would turn 1 into 1.0 beside a 2.5.
        if all(type(label) is int for label in frame["vertex"]):
            frame["vertex"] = frame["vertex"].infer_objects()
        return frame

    def __repr__(self) -> str:
        listed = f"{len(self)} listed"
        if self:
            listed += f", of sizes {excerpt([group.size for group in self], most=10)}"
        return f"<Groups: {self.verdict}; {listed}>"

    @property
    def _listed(self) -> tuple[Group, ...]:
        return self.groups

    def _notebook_row(self, rank: int, finding: Group) -> dict[str, object]:
        return {"group": rank, **wording.figures(finding), "names": excerpt(finding.vertices, most=10, longest=30)}

    def _notebook_sentences(self, shown: int) -> list[str]:
        sentences = wording.meaning(self)
        unlisted = wording.unlisted(self, shown)
        if unlisted:
            sentences.append(unlisted)
        return [*sentences, f"Null model: {self.null_model}."]


def members_of(groups: Groups) -> MemberTable:
    """A row for each member of each listed group."""
    members = []
    for rank, group in enumerate(groups, 1):
        of_group = {
            "group": rank,
            "size": group.size,
            "edges": group.edges,
            "expected_edges": group.expected_edges,
            "density": group.density,
            "log10_p": group.log10_p,
            "kind": group.kind,
            "hidden": group.hidden,
            "significant": group.significant,
            "independent": group.independent,
            "overlap": group.overlap,
            "heaviness": group.heaviness,
            "share": group.share,
            "start": group.start,
            "end": group.end,
        }
        for i, label in enumerate(group.vertices):
            of_member = {
                "vertex": label,
                "links": group.links[i],
                "expected_links": group.expected_links[i],
                "outside_links": group.outside_links[i],
                "side": None if group.sides is None else group.sides[i],
            }
            members.append(of_group | of_member)
    return MemberTable(_COLUMNS, members)
