"""What a search for blocks returns."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from hiddenclique.blocks import wording
from hiddenclique.core.budget import Stopped
from hiddenclique.core.display import excerpt, html_table

#: The columns of the table that has a row for each row and each column of each block.
COLUMNS = "block", "axis", "name", "number", "mean_inside", "mean_outside", "direction", "mean", "log10_p"
#: The most rows that a notebook shows. `Blocks.to_frame` has them all.
_NOTEBOOK_ROWS = 50


@dataclass(frozen=True)
class Block:
    """Some rows and columns of a matrix, whose values are raised or lowered where they cross.

    Attributes:
        rows: The titles of its rows, or their numbers from 0 if the matrix has no titles.
        columns: The same for its columns. In a symmetric matrix they are its rows.
        row_numbers: The numbers of its rows, from 0. Titles may repeat, and these do not.
        column_numbers: The same for its columns.
        direction: "raised" or "lowered".
        mean: The mean of its values, in the matrix's own unit.
        log10_p: Base-10 logarithm of a bound on the chance that noise holds any block this surprising.
        significant: Whether that chance is under 0.01.
        percentile: The share of the values of its own row, or column if the columns were ranked, that are lower than
            a typical value of the block, so 0.5 is ordinary.
        means_inside: For each of its rows and then each of its columns, the mean of that line within the block.
        means_outside: The same for the rest of each line. A mean of no values is None.
    """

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

    def __repr__(self) -> str:
        rows, columns = (excerpt(own, 4, longest=30) for own in (self.rows, self.columns))
        return f"<Block: {wording.headline(self)}; rows {rows}; columns {columns}>"


@dataclass(frozen=True)
class Blocks(Sequence[Block]):
    """The significant blocks of a matrix, the sharpest first: that with the most evidence for each of its columns.

    Attributes:
        stopped: Whether the search was cut short.
        more: Whether the matrix has further significant blocks, beyond the `top` that were asked for.
        ranked: What the values were ranked within: "rows" or "columns".
        symmetric: Whether the matrix is symmetric, so that each block has one set for its rows and its columns.
        surprise: Minus the natural logarithm of the least bound on a p-value that the search saw. It is negative if
            that bound was over 1, and so can serve as a test statistic even where nothing is significant.
    """

    blocks: tuple[Block, ...]
    stopped: Stopped
    more: bool
    ranked: str
    symmetric: bool
    surprise: float
    seconds: float = field(compare=False)

    def __getitem__(self, index: Any) -> Any:
        return self.blocks[index]

    def __len__(self) -> int:
        return len(self.blocks)

    @property
    def total(self) -> int:
        """How many blocks were found. The search ends at the first one beyond `top`."""
        return len(self) + self.more

    @property
    def verdict(self) -> str:
        """What the search has shown, in a few words."""
        return wording.verdict(self)

    @property
    def null_model(self) -> str:
        """The random matrices that the p-values are about, in words."""
        line = self.ranked[:-1]
        return f"each {line}'s values in a random order" + (
            ", but symmetric" if self.symmetric else f", {line} by {line}"
        )

    def members(self) -> Iterator[tuple[Any, ...]]:
        """The `COLUMNS` of each row and column of each block. A symmetric block has only rows."""
        for rank, block in enumerate(self.blocks, 1):
            axes = ["row"] * len(block.rows) + ["column"] * (0 if self.symmetric else len(block.columns))
            names, numbers = block.rows + block.columns, block.row_numbers + block.column_numbers
            for line in zip(axes, names, numbers, block.means_inside, block.means_outside, strict=False):
                yield rank, *line, block.direction, block.mean, block.log10_p

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each row and each column of each block, and the columns of `--csv`."""
        import pandas

        return pandas.DataFrame(list(self.members()), columns=list(COLUMNS))

    def __repr__(self) -> str:
        shapes = excerpt(["{} × {}".format(*block.shape) for block in self], 10)
        return f"<Blocks: {self.verdict}{f'; {shapes}' * bool(self)}>"

    def _repr_html_(self) -> str:
        rows = [
            [rank, *wording.figures(block).values(), *(excerpt(own, 6, 30) for own in (block.rows, block.columns))]
            for rank, block in enumerate(self.blocks[:_NOTEBOOK_ROWS], 1)
        ]
        titles = ["block", *wording.figures(self[0]), "row titles", "column titles"] if rows else []
        return html_table(" ".join([f"{self.verdict}.", *wording.meaning(self)]), titles, rows)
