"""Blocks on the terminal."""

from typing import TYPE_CHECKING

from hiddenclique.blocks import wording
from hiddenclique.cli.print_findings import print_findings, print_wrapped

if TYPE_CHECKING:
    from hiddenclique.blocks.result import Blocks

#: The most titles that are named on a side of the first block, which is the one that most readers want.
_NAMED_FIRST = 40
#: The same for any later block.
_NAMED = 8


def print_blocks(blocks: "Blocks") -> None:
    """The verdict and its meaning, then the blocks, then how to find more."""
    print_findings(
        verdict=blocks.verdict,
        meaning=wording.meaning(blocks),
        headlines=[f"block {rank}: {wording.headline(block)}" for rank, block in enumerate(blocks, 1)],
        explain=lambda rank: _explain(blocks, rank),
        advice=["To find the others, add --top all."] if blocks.more else [],
        null_model=blocks.null_model,
    )


def _explain(blocks: "Blocks", rank: int) -> None:
    """Why the block of this rank stands out, and the titles of its rows and columns."""
    block = blocks[rank - 1]
    print_wrapped(wording.why(block, blocks.ranked), indent="  ", later_indent="  ")
    sides = {"members": block.rows} if blocks.symmetric else {"rows": block.rows, "columns": block.columns}
    most = _NAMED_FIRST if rank == 1 else _NAMED
    for side, titles in sides.items():
        print_wrapped(f"{side}: {wording.tallied(titles, most)}", indent="  ", later_indent="    ")
