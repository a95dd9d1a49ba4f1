"""The fields of `Block` and `Blocks`, which `result.py` documents.

They stand apart because `wording.py` makes its sentences from them, and the results show those sentences.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from hiddenclique.core.budget import Stopped


@dataclass(frozen=True)
class BlockFacts:
    """What is known of one block."""

    rows: list[Hashable]
    columns: list[Hashable]
    row_numbers: list[int]
    column_numbers: list[int]
    direction: str
    mean: float
    log10_p: float
    significant: bool
    percentile: float
    means_inside: list[float | None]
    means_outside: list[float | None]

    @property
    def shape(self) -> tuple[int, int]:
        """Its numbers of rows and of columns."""
        return len(self.rows), len(self.columns)


@dataclass(frozen=True)
class BlockSearchFacts:
    """What a search for blocks has found."""

    blocks: tuple[BlockFacts, ...]
    stopped: Stopped
    more: bool
    ranked: str
    symmetric: bool
    surprise: float
    seconds: float = field(compare=False)
    shape: tuple[int, int] | None = None
    notes: list[str] = field(default_factory=list, compare=False)
    by_marks: bool = False

    @property
    def total(self) -> int:
        """How many blocks were found. The search ends at the first one beyond `top`."""
        return len(self.blocks) + 1 if self.more else len(self.blocks)
