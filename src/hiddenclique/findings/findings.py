"""The ranked list that a search for groups or for blocks returns."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, TypeVar

from hiddenclique.core.budget import Stopped
from hiddenclique.core.display import html_table

Finding = TypeVar("Finding")

#: The most rows that a notebook shows. `to_frame` has them all.
NOTEBOOK_ROWS = 50


class Findings(Sequence[Finding]):
    """The findings that a search lists, the best first, with its verdict."""

    stopped: Stopped

    @property
    @abstractmethod
    def verdict(self) -> str:
        """What the search has shown, in a few words."""

    @property
    @abstractmethod
    def _listed(self) -> tuple[Finding, ...]:
        """The findings in the order of their ranks."""

    @abstractmethod
    def _notebook_row(self, rank: int, finding: Finding) -> dict[str, object]:
        """A finding's row in a notebook's table, by the title of each column."""

    @abstractmethod
    def _notebook_sentences(self, shown: int) -> list[str]:
        """What follows the verdict above a notebook's table of so many rows."""

    def __getitem__(self, index: Any) -> Any:
        return self._listed[index]

    def __len__(self) -> int:
        return len(self._listed)

    def _repr_html_(self) -> str:
        rows = [self._notebook_row(rank, finding) for rank, finding in enumerate(self[:NOTEBOOK_ROWS], 1)]
        titles = list(rows[0]) if rows else []
        caption = " ".join([f"{self.verdict}.", *self._notebook_sentences(len(rows))])
        return html_table(caption, titles, [list(row.values()) for row in rows])
