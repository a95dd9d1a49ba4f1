"""What a search for blocks returns."""

from dataclasses import dataclass
from typing import Any

from hiddenclique.blocks import wording
from hiddenclique.blocks.facts import BlockFacts, BlockSearchFacts
from hiddenclique.core.display import excerpt
from hiddenclique.findings.findings import Findings
from hiddenclique.findings.member_table import MemberTable

#: The columns of the table of members. Scripts may read the CSV by position, so new columns go last.
_COLUMNS = "block", "axis", "name", "number", "mean_inside", "mean_outside", "direction", "mean", "log10_p"


@dataclass(frozen=True)
class Block(BlockFacts):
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

    def __repr__(self) -> str:
        rows = excerpt(self.rows, most=4, longest=30)
        columns = excerpt(self.columns, most=4, longest=30)
        return f"<Block: {wording.headline(self)}; rows {rows}; columns {columns}>"


@dataclass(frozen=True)
class Blocks(BlockSearchFacts, Findings[Block]):
    """The significant blocks of a matrix, the sharpest first: that with the most evidence for each of its columns.

    Attributes:
        stopped: Whether the search was cut short.
        more: Whether the matrix has further significant blocks, beyond the `top` that were asked for.
        ranked: What the values were ranked within: "rows" or "columns".
        symmetric: Whether the matrix is symmetric, so that each block has one set for its rows and its columns.
        surprise: Minus the natural logarithm of the least bound on a p-value that the search saw. It is negative if
            that bound was over 1, and so can serve as a test statistic even where nothing is significant.
        shape: The numbers of rows and of columns that the search was narrowed to, or None.
        notes: How the matrix was read, such as which columns describe the rows and were left out.
        by_marks: Whether only the places of the values counted, as in a matrix of two values or a large sparse one.
    """

    blocks: tuple[Block, ...]

    @property
    def verdict(self) -> str:
        """What the search has shown, in a few words."""
        return wording.verdict(self)

    @property
    def null_model(self) -> str:
        """The random matrices that the p-values are about, in words."""
        return wording.null_model(self)

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each row and each column of each block, and the columns of `--csv`."""
        return members_of(self).to_frame()

    def __repr__(self) -> str:
        if not self:
            return f"<Blocks: {self.verdict}>"
        shapes = [f"{len(block.rows)} × {len(block.columns)}" for block in self]
        return f"<Blocks: {self.verdict}; {excerpt(shapes, most=10)}>"

    @property
    def _listed(self) -> tuple[Block, ...]:
        return self.blocks

    def _notebook_row(self, rank: int, finding: Block) -> dict[str, object]:
        return {
            "block": rank,
            **wording.figures(finding),
            "row titles": excerpt(finding.rows, most=6, longest=30),
            "column titles": excerpt(finding.columns, most=6, longest=30),
        }

    def _notebook_sentences(self, shown: int) -> list[str]:
        return wording.meaning(self)


def members_of(blocks: Blocks) -> MemberTable:
    """A row for each row and each column of each block. A symmetric block has only rows."""
    members = []
    for rank, block in enumerate(blocks, 1):
        axes = ["row"] * len(block.rows)
        if not blocks.symmetric:
            axes += ["column"] * len(block.columns)
        names = block.rows + block.columns
        numbers = block.row_numbers + block.column_numbers
        for i, axis in enumerate(axes):
            members.append(
                {
                    "block": rank,
                    "axis": axis,
                    "name": names[i],
                    "number": numbers[i],
                    "mean_inside": block.means_inside[i],
                    "mean_outside": block.means_outside[i],
                    "direction": block.direction,
                    "mean": block.mean,
                    "log10_p": block.log10_p,
                }
            )
    return MemberTable(dict.fromkeys(_COLUMNS), members)
