"""What a search for groups returns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from hiddenclique.core.budget import Stopped
from hiddenclique.core.display import excerpt, html_table
from hiddenclique.groups import wording
from hiddenclique.groups.member_table import member_frame

#: The most rows that a notebook shows. `Groups.to_frame` has them all.
_NOTEBOOK_ROWS = 50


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
            It is 0 for a candidate that is a variant of a listed group.
        significant: Whether that chance is under 0.01. Only `candidates=True` lists groups for which it is not.
        hidden: Whether the group is significant, and its members are strangers outside it. A significant group
            that is not hidden is a community.
        independent: The number of members with a life of their own: an ordinary number of links outside the group.
        overlap: How close linked members are through their outside contacts. Strangers score about 1, and the
            members of a community often 2 or more. It is None if too few members have outside links to tell.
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
    links: list[int]
    expected_links: list[float]
    outside_links: list[int]
    sides: list[int] | None

    @property
    def kind(self) -> str:
        """One of "hidden", "community" and "candidate"."""
        return "hidden" if self.hidden else "community" if self.significant else "candidate"

    def best_linked(self) -> list[int]:
        """The members' positions in `vertices`, from the most links inside the group to the fewest."""
        return sorted(range(self.size), key=lambda i: -self.links[i])

    def __repr__(self) -> str:
        return f"<Group: {wording.headline(self)}; {excerpt(self.vertices, 6, longest=30)}>"

    def _repr_html_(self) -> str:
        titles, rows = wording.member_table(self, _NOTEBOOK_ROWS)
        rest = f" These are the {len(rows)} best-linked members." * (len(rows) < self.size)
        return html_table(f"A {wording.headline(self)}. {wording.why(self)}{rest}", titles, rows)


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
        return wording.verdict(self)

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each member of each listed group, and the columns of `--csv`.

        The `vertex` column holds the labels as they are. A vertex that is in two groups has two rows.
        """
        return member_frame(self)

    def __repr__(self) -> str:
        sizes = f", of sizes {excerpt([group.size for group in self], 10)}" if self else ""
        return f"<Groups: {self.verdict}; {len(self)} listed{sizes}>"

    def _repr_html_(self) -> str:
        rows = [
            [rank, *wording.figures(group).values(), excerpt(group.vertices, 10, longest=30)]
            for rank, group in enumerate(self.groups[:_NOTEBOOK_ROWS], 1)
        ]
        caption = [f"{self.verdict}.", *wording.meaning(self), wording.unlisted(self, len(rows))]
        titles = ["group", *wording.figures(self[0]), "names"] if rows else []
        return html_table(" ".join([*filter(None, caption), f"Null model: {self.null_model}."]), titles, rows)
