"""The nouns for the two sides of a table, from the titles of its ends."""

import re

from hiddenclique.core.display import harmless, shortened
from hiddenclique.graph.side_titles import SideTitles
from hiddenclique.io.tables.titles import ACCOUNTS, words_of

#: Words for those who act, from the surest down: a director acts on a company, and a company on a tender.
_ACTORS = (
    ACCOUNTS | {"author", "reviewer", "rater", "voter", "donor", "director", "student", "player", "buyer", "bidder"},
    frozenset({"firm", "company", "supplier", "vendor", "wallet"}),
)
#: The endings that make a title that of a thing's name, as in `user_id` and `firmName`.
_ID_ENDING = re.compile(r"(?:[-_ .]+(?i:id|name|code|no|key)|(?<=[a-z])(?:Id|ID|Name))$")
_LONGEST_NOUN = 40


def side_titles(tails: list[str], heads: list[str]) -> SideTitles | None:
    """What the titles of the columns of each end say, if they tell the ends apart."""
    if not all([*tails, *heads]):
        return None
    nouns = [list(map(_noun, titles)) for titles in (tails, heads)]
    if nouns[0] == nouns[1]:
        return None
    first, second = (" or ".join(side) for side in nouns)
    firsts, seconds = (" or ".join(map(_plural, side)) for side in nouns)
    return SideTitles((first, second), (firsts, seconds), acting=int(_activity(heads) > _activity(tails)))


def _noun(title: str) -> str:
    noun = (_ID_ENDING.sub("", title) or title).replace("_", " ")
    return shortened(harmless(noun.lower() if noun.istitle() else noun), _LONGEST_NOUN)


def _plural(noun: str) -> str:
    """The English plural of a noun. Anything else, such as an abbreviation in capitals or a plural, is left alone."""
    if re.search(r"(ss|x|ch|sh)$", noun):
        return f"{noun}es"
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}s" if re.search(r"[a-rt-z]$", noun) else noun


def _activity(titles: list[str]) -> list[bool]:
    words = frozenset().union(*map(words_of, titles))
    return [bool(words & actors) for actors in _ACTORS]
