"""What a search for groups returns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from hiddenclique.core.display import excerpt, html_table
from hiddenclique.core.result import Stopped


@dataclass(frozen=True)
class Group:
    """A set of vertices that are linked more tightly than their degrees explain.

    Attributes:
        vertices: The members, in the caller's own labels. In a two-sided graph they are from both sides.
        size: Their number.
        edges: The edges among them.
        density: The share of their pairs that are edges. In a two-sided graph a pair has one vertex of each side.
        expected_edges: The edges that the null model expects among them.
        log10_p: Base-10 logarithm of a bound on the chance that the null model gives any set this surprising.
        significant: Whether that chance is under 0.01. Only `candidates=True` lists groups for which it is not.
        hidden: Whether the group is significant, and its members are strangers outside it. A significant group
            that is not hidden is a community.
        independent: The number of members with a life of their own: an ordinary number of links outside the group.
        overlap: How much the members' outside contacts overlap, as a multiple of what is usual for strangers.
            It is None if too few members have outside links to tell.
        heaviness: The share of comparable edges that are lighter than a typical edge of the group, so 0.5 is
            ordinary. It is None if the search used no weights.
        links: For each member, its links inside the group.
        expected_links: For each member, those that the null model expects.
        outside_links: For each member, its links to vertices outside the group.
        sides: For each member, its side, 0 or 1. It is None unless the graph is two-sided.
    """

    vertices: list[Hashable]
    size: int
    edges: int
    density: float
    expected_edges: float
    log10_p: float
    significant: bool
    hidden: bool
    independent: int
    overlap: float | None
    heaviness: float | None
    links: list[int] = field(repr=False)
    expected_links: list[float] = field(repr=False)
    outside_links: list[int] = field(repr=False)
    sides: list[int] | None = field(repr=False)

    @property
    def kind(self) -> str:
        """One of "hidden", "community" and "candidate"."""
        return "hidden" if self.hidden else "community" if self.significant else "candidate"

    def _repr_html_(self) -> str:
        members = zip(self.vertices, self.links, self.expected_links, strict=True)
        edges = f"{self.edges} edges where {self.expected_edges:.1f} are expected"
        title = f"{self.size} members, {edges}, log10 p = {self.log10_p:.1f}"
        return html_table(title, ["member", "links inside", "expected"], [[v, a, f"{b:.2f}"] for v, a, b in members])


@dataclass(frozen=True)
class Groups(Sequence[Group]):
    """The first groups of a search: hidden groups, then communities, then candidates.

    Attributes:
        stopped: Whether the search was cut short.
        null_model: The random graphs that the p-values are about, in words.
        counts: How many groups of each `Group.kind` were found, whatever `top` is.
        around: The vertices that the search was confined to the surroundings of, if any.
    """

    groups: tuple[Group, ...]
    stopped: Stopped
    null_model: str
    seconds: float = field(compare=False)
    counts: dict[str, int]
    around: list[Hashable]

    @property
    def total(self) -> int:
        """How many groups were found, whatever `top` is."""
        return sum(self.counts.values())

    def __getitem__(self, index: Any) -> Any:
        return self.groups[index]

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def verdict(self) -> str:
        """What the search has shown, in a few words."""
        count = f"{len(self)} significant group{'s' * (len(self) != 1)}"
        if self.stopped == "done":
            return count if self.groups else "nothing unusual"
        return f"search incomplete ({self.stopped.replace('_', ' ')}): {count} so far"

    def _repr_html_(self) -> str:
        rows = [
            [
                rank,
                g.size,
                g.edges,
                f"{g.expected_edges:.1f}",
                f"{g.density:.2f}",
                f"{g.log10_p:.1f}",
                excerpt(g.vertices),
            ]
            for rank, g in enumerate(self.groups, 1)
        ]
        titles = ["rank", "size", "edges", "expected", "density", "log10 p", "members"]
        return html_table(f"{self.verdict}. Null model: {self.null_model}.", titles if rows else [], rows)
