"""The sentences that explain blocks. The terminal, notebooks, pictures and the report all take them from here."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from hiddenclique.core.display import counted, harmless, shortened
from hiddenclique.groups.wording import TERMS as GROUP_TERMS
from hiddenclique.groups.wording import cut_short, so_far

if TYPE_CHECKING:
    from hiddenclique.blocks.result import Block, Blocks

#: The terms that the sentences and tables use.
TERMS = {
    "block": "Some rows and some columns, whose values are raised or lowered where they cross.",
    "percentile": "Where a typical value of the block stands among those that it was ranked with: 50% is ordinary.",
    "significant": "Values in a random order would hold a block this striking less than once in 100 tries.",
    "log10 p": GROUP_TERMS["log10 p"],
}
CAVEAT = (
    "This does not say why. A batch of measurements that were made together looks the same, as do rows that move "
    "together for any other reason."
)


def verdict(blocks: "Blocks") -> str:
    """What a search has shown, in one line."""
    text = counted(len(blocks), "significant block")
    if blocks.more:
        return f"more than {text}"
    return so_far(text, blocks.stopped, bool(blocks))


def meaning(blocks: "Blocks") -> list[str]:
    """The sentences that say what the verdict means."""
    sentences = cut_short(blocks.stopped, "blocks")
    if blocks:
        sentences.append(f"A block is {TERMS['block'][0].lower()}{TERMS['block'][1:]}")
    elif blocks.stopped == "done":
        sentences.append(
            "The search found no rows and columns whose values stand out together by more than chance allows. That "
            "does not prove that there are none, because a small or faint block can escape it."
        )
    line = blocks.ranked[:-1]
    sentences.append(f"Values were ranked within each {line}, so a {line}'s own level and scale do not count.")
    if blocks.symmetric:
        sentences.append("The matrix is symmetric, so a block has the same rows as columns. The diagonal is ignored.")
    return sentences


def figures(block: "Block") -> dict[str, str]:
    """A block's row in a table of blocks, by the title of each column."""
    return {
        "kind": block.direction,
        "shape": "{:,} × {:,}".format(*block.shape),
        "mean": number(block.mean),
        "percentile": _percent(block.percentile),
        "log10 p": f"{block.log10_p:,.1f}",
    }


def number(value: float | None) -> str:
    """A mean, in any unit."""
    return "" if value is None else f"{value:,.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.3g}"


def _percent(share: float) -> str:
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"


def headline(block: "Block") -> str:
    """A block's direction and main figures."""
    shape = f"{counted(len(block.rows), 'row')} × {counted(len(block.columns), 'column')}"
    return f"{block.direction}, {shape}, mean {number(block.mean)}, log10 p = {block.log10_p:,.1f}"


def why(block: "Block", ranked: str) -> str:
    """One sentence on why a block stands out."""
    raised = block.direction == "raised"
    share = _percent(block.percentile if raised else 1 - block.percentile)
    return (
        f"A typical value in it is {'higher' if raised else 'lower'} than {share} of the values in its own "
        f"{ranked[:-1]}, where chance would give 50%."
    )


def tallied(titles: Sequence[Hashable], most: int, longest: int = 40) -> str:
    """The first `most` titles in a phrase. Titles that repeat, as the classes of samples do, are counted."""
    counts = Counter(titles).most_common()
    names = [shortened(harmless(title), longest) + f" (×{count:,})" * (count > 1) for title, count in counts[:most]]
    rest = sum(count for _, count in counts[most:])
    return ", ".join(names) + f", and {rest:,} more" * bool(rest)
