"""The fields of `Group` and `Groups`, which `result.py` documents.

They stand apart because `wording.py` makes its sentences from them, and the results show those sentences.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from hiddenclique.core.budget import Stopped
from hiddenclique.graph.side_titles import SideTitles


class Moment(NamedTuple):
    """One occasion on which some accounts of a coordinated group acted on a target."""

    target: Hashable
    start: datetime
    end: datetime
    accounts: list[Hashable]


class Unlisted(NamedTuple):
    """A group that was found but is beyond `top`."""

    kind: str
    vertices: list[Hashable]


@dataclass(frozen=True)
class GroupFacts:
    """What is known of one group."""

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
    side_titles: SideTitles | None
    strangers_p: float
    share: float
    start: datetime | None = None
    end: datetime | None = None
    moments: list[Moment] = field(default_factory=list)
    variant: bool = False

    @property
    def kind(self) -> str:
        """One of "coordinated", "hidden", "community" and "candidate"."""
        if self.moments:
            return "coordinated"
        if self.hidden:
            return "hidden"
        return "community" if self.significant else "candidate"

    def moments_of_members(self) -> list[int]:
        """For each member, the number of moments in which it acted, or on the side of the targets was acted on."""
        counts = Counter(account for moment in self.moments for account in moment.accounts)
        if self.sides is not None:
            counts.update(moment.target for moment in self.moments)
        return [counts[label] for label in self.vertices]

    def best_linked(self) -> list[int]:
        """The members' positions in `vertices`, from the most moments or links inside the group to the fewest."""
        strengths = self.moments_of_members() if self.moments else self.links
        return sorted(range(self.size), key=lambda i: -strengths[i])


@dataclass(frozen=True)
class GroupSearchFacts:
    """What a search for groups has found."""

    groups: tuple[GroupFacts, ...]
    stopped: Stopped
    null_model: str
    seconds: float = field(compare=False)
    counts: dict[str, int]
    around: list[Hashable]
    excluded: list[Hashable]
    k: int | None
    max_size: int | None
    empty: bool
    timed: bool
    unlisted: list[Unlisted] = field(default_factory=list, repr=False)

    @property
    def total(self) -> int:
        """How many groups were found, whatever `top` is."""
        return sum(self.counts.values())
