"""The fields of `Group` and `Groups`, which `result.py` documents.

They stand apart because `wording.py` makes its sentences from them, and the results show those sentences.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from hiddenclique.core.budget import Stopped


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

    @property
    def kind(self) -> str:
        """One of "hidden", "community" and "candidate"."""
        if self.hidden:
            return "hidden"
        return "community" if self.significant else "candidate"

    def best_linked(self) -> list[int]:
        """The members' positions in `vertices`, from the most links inside the group to the fewest."""
        return sorted(range(self.size), key=lambda i: -self.links[i])


@dataclass(frozen=True)
class GroupSearchFacts:
    """What a search for groups has found."""

    groups: tuple[GroupFacts, ...]
    stopped: Stopped
    null_model: str
    seconds: float = field(compare=False)
    counts: dict[str, int]
    around: list[Hashable]

    @property
    def total(self) -> int:
        """How many groups were found, whatever `top` is."""
        return sum(self.counts.values())
