"""The sentences that explain blocks. The terminal, notebooks, pictures and the report all take them from here."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from hiddenclique.core.display import counted, harmless, shortened
from hiddenclique.findings.wording import LOG10_P, cut_short, percent, so_far

# The command imports this file even to show its help, which must not wait for NumPy.
if TYPE_CHECKING:
    from hiddenclique.blocks.facts import BlockFacts, BlockSearchFacts

_BLOCK = "some rows and some columns, whose values are raised or lowered where they cross."
#: The terms that the sentences and tables use.
TERMS = {
    "block": _BLOCK.capitalize(),
    "percentile": "Where a typical value of the block stands among those that it was ranked with: 50% is ordinary.",
    "significant": "Values in a random order would hold a block this striking less than once in 100 tries.",
    "log10 p": LOG10_P,
}
#: What a block's standing out does not prove.
CAVEAT = (
    "This does not say why. A batch of measurements that were made together looks the same, as do rows that move "
    "together for any other reason."
)
#: A mean between these is written as a whole number, where three digits would need an exponent.
_WHOLE_FROM = 1e3
_WHOLE_BELOW = 1e12


def verdict(blocks: "BlockSearchFacts") -> str:
    """What a search has shown, in one line."""
    shape = _shape(blocks)
    text = counted(len(blocks.blocks), "significant block") + shape
    if blocks.more:
        return f"more than {text}"
    none = f"no significant block{shape}" if shape else "nothing unusual"
    return so_far(text, blocks.stopped, bool(blocks.blocks), none)


def _shape(blocks: "BlockSearchFacts") -> str:
    """The end of a phrase about blocks, for a search that the caller has narrowed to one shape."""
    if blocks.shape is None:
        return ""
    height, width = blocks.shape
    return f" of exactly {counted(height, 'row')} and {counted(width, 'column')}"


def meaning(blocks: "BlockSearchFacts") -> list[str]:
    """The sentences that say what the verdict means."""
    sentences = cut_short(blocks.stopped, "blocks")
    if blocks.blocks:
        sentences.append(f"A block is {_BLOCK}")
    elif blocks.stopped == "done":
        sentences.append(
            "The search found no rows and columns whose values stand out together by more than chance allows. That "
            "does not prove that there are none, because a small or faint block can escape it."
        )
    if shape := _shape(blocks):
        sentences.append(f"The search was told to look only for blocks{shape}, and says nothing of others.")
    line = blocks.ranked.removesuffix("s")
    if blocks.by_marks:
        sentences.append("It counted only which cells differ from the commonest value, and not by how much.")
    else:
        sentences.append(f"Values were ranked within each {line}. No row's or column's own level and scale count.")
    if blocks.symmetric:
        sentences.append("The matrix is symmetric, so a block has the same rows as columns. The diagonal is ignored.")
    return sentences


def null_model(blocks: "BlockSearchFacts") -> str:
    """The random matrices that the p-values are about."""
    if blocks.by_marks:
        return "a random matrix whose rows and columns differ from the commonest value as often as these do"
    line = blocks.ranked.removesuffix("s")
    across = "columns" if blocks.ranked == "rows" else "rows"
    manner = "but symmetric" if blocks.symmetric else f"once any differences between the {across} are taken out"
    return f"each {line}'s values in a random order, {manner}"


def figures(block: "BlockFacts") -> dict[str, str]:
    """A block's row in a table of blocks, by the title of each column."""
    return {
        "kind": block.direction,
        "shape": f"{len(block.rows):,} × {len(block.columns):,}",
        "mean": number(block.mean),
        "percentile": percent(block.percentile),
        "log10 p": f"{block.log10_p:,.1f}",
    }


def number(value: float | None) -> str:
    """A mean, in any unit."""
    if value is None:
        return ""
    if _WHOLE_FROM <= abs(value) < _WHOLE_BELOW:
        return f"{value:,.0f}"
    return f"{value:.3g}"


def headline(block: "BlockFacts") -> str:
    """A block's direction and main figures."""
    shape = f"{counted(len(block.rows), 'row')} × {counted(len(block.columns), 'column')}"
    return f"{block.direction}, {shape}, mean {number(block.mean)}, log10 p = {block.log10_p:,.1f}"


def why(block: "BlockFacts", ranked: str) -> str:
    """One sentence on why a block stands out."""
    if block.direction == "raised":
        comparison = f"higher than {percent(block.percentile)}"
    else:
        comparison = f"lower than {percent(1 - block.percentile)}"
    line = ranked.removesuffix("s")
    return f"A typical value in it is {comparison} of the values in its own {line}, where chance would give 50%."


def tallied(titles: Sequence[Hashable], most: int, longest: int = 40) -> str:
    """The first `most` titles in a phrase. Titles that repeat, as the classes of samples do, are counted."""
    counts = Counter(titles).most_common()
    phrases = []
    for title, count in counts[:most]:
        name = shortened(harmless(title), longest)
        phrases.append(f"{name} (×{count:,})" if count > 1 else name)
    rest = sum(count for _, count in counts[most:])
    if rest:
        phrases.append(f"and {rest:,} more")
    return ", ".join(phrases)
