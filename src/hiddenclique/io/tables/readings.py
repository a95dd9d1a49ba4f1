"""The possible readings of a table, each with a score that adds up the evidence for it.

The points rank the kinds of evidence, and are no probabilities. Titles that name the ends count most, then shared
names, and the place of the columns least. `benchmarks/reading.py` measures how often the result is right.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from hiddenclique.io.tables import titles
from hiddenclique.io.tables.columns import MOST_COMPARED, Column, Doubt, Pair
from hiddenclique.io.tables.table import FEW_ROWS
from hiddenclique.io.tables.titles import Titling

#: A reading wins if it leads every other by this many points.
MARGIN = 3.0

#: For titles such as source and target; gene_a and gene_b, or user and item; and left and right.
_TITLES = {Titling.ENDS: 10.0, Titling.ALIKE: 6.0, Titling.UNLIKE: 6.0, Titling.TWINS: 1.0, Titling.NONE: 0.0}
#: For two titles that say id, as user_id and movie_id do beside tag.
_IDS = 1.0
#: For sharing words or long ids. That beats the place, but not the plainest titles.
_SHARED_NAMES = 7.0
#: For sharing small numbers at all, and in proportion to their overlap. Amounts and vertices do so by chance.
_SHARED_NUMBERS = 1.5
_OVERLAP = 3.0
#: For numbers that never meet themselves, and for pairs that never repeat, times the chance that they would have.
_NO_LOOPS = 1.5
_NO_REPEATS = 1.0
#: For numbers that recur within lists. A list is no amount, and it hides the loops and repeats that would show that.
_LISTED = _NO_LOOPS + _NO_REPEATS
#: For coming first. It is less than the margin, so it decides alone only where nothing speaks for another reading.
_PLACE = 2.5
#: For a further column of names in place of one of the first two. It is just enough to raise the question.
_FURTHER_NAMES = 1.0

#: Against titled columns of which one fixes the other, as a post fixes its author. Their graph is only stars.
_STARS = -3.5
#: Against numbers that look like years or are fractions.
_ODD_IDS = -3.0
#: Against columns that only describe two others, as countries do. It takes back more than shared names give.
_DESCRIPTION = -8.0
#: Such columns have this many times fewer names, and agree in this share more of the rows.
_FEWER_NAMES = 1.5
_MORE_LOOPS = 0.02

#: Titles are compared among this many columns. That is cheap, unlike comparing their values.
_MOST_TITLED = 200


@dataclass(frozen=True)
class TableReading:
    """A column of tails, the columns of their heads, and the points for that choice."""

    tail: Column
    heads: tuple[Column, ...]
    score: float = 0

    @property
    def columns(self) -> set[Column]:
        return {self.tail, *self.heads}

    @cached_property
    def pair(self) -> Pair:
        """The tails and the first column of heads."""
        return Pair(self.tail, self.heads[0])


def scored_readings(columns: list[Column]) -> list[TableReading]:
    """The readings for which anything speaks, the best first."""
    if len(columns) == 2 and _are_plainly_ends(Pair(*columns)):
        return [TableReading(columns[0], (columns[1],))]
    columns = [column for column in columns if column.doubt < Doubt.CERTAIN]
    eligible = _eligible(columns)
    leading = _leading(eligible)
    pairs = [Pair(*two) for two in combinations(columns[:_MOST_TITLED], 2)]
    pairs = [pair for pair in pairs if pair.columns <= set(eligible) or _stands_out(pair, columns)]
    if len(pairs) == 1:
        return [TableReading(pairs[0].tail, (pairs[0].head,))]
    likely = [pair for pair in pairs if pair.shares or pair.titling > Titling.TWINS]
    has_several_details = sum(titles.is_detail(column.title) for column in columns) > 1
    readings = []
    for pair in pairs:
        score = _title_points(pair) + _value_points(pair) + _place_points(pair, leading)
        if pair.are_ids and pair.titling and not has_several_details:
            score += _IDS
        if pair.shares and any(_describes(pair, other) for other in likely):
            score += _DESCRIPTION
        if score > 0:
            readings.append(TableReading(pair.tail, (pair.head,), score))
    return sorted(_with_details(readings, eligible), key=lambda reading: -reading.score)


def _are_plainly_ends(pair: Pair) -> bool:
    """Whether a table's only columns are titled source and target, and hold one kind of thing, even if it is dates."""
    is_period = "from" in pair.tail.words
    return pair.titling == Titling.ENDS and not is_period and pair.tail.kind == pair.head.kind


def _eligible(columns: list[Column]) -> list[Column]:
    """The columns that may be ends whatever their titles. Doubtful ones fill up the two that are needed."""
    plain = [column for column in columns if column.doubt <= Doubt.VALUES]
    if len(columns) >= 2 and _are_odd_ids(Pair(*columns[:2])):
        plain = [*columns[:2], *plain]
    if len(plain) >= 2:
        return plain[:MOST_COMPARED]
    columns = [column for column in columns if column.doubt < Doubt.FRACTIONS]
    least_doubted = sorted(columns, key=lambda column: column.doubt)[:2]
    return [column for column in columns if column in least_doubted]


def _are_odd_ids(pair: Pair) -> bool:
    """Whether a table opens with ids that look like years or like fractions, as those of arXiv do."""
    return pair.head.index == 1 and pair.tail.doubt == pair.head.doubt >= Doubt.LIKE_TIME and pair.shares


def _stands_out(pair: Pair, columns: list[Column]) -> bool:
    """Whether their titles make a reading of two columns, in spite of the doubts about them."""
    if pair.titling and (len(columns) == 2 or (pair.titling > Titling.TWINS and pair.doubt <= Doubt.TITLE)):
        return True
    return pair.titling == Titling.ENDS and pair.both_hold("real")


def _leading(eligible: list[Column]) -> list[Pair]:
    """The first two columns, and also the first two that no count of their names puts in doubt."""
    if len(eligible) < 2:
        return []
    first = Pair(*eligible[:2])
    undoubted = [column for column in eligible if not column.doubt]
    if len(undoubted) < 2:
        return [first]
    second = Pair(*undoubted[:2])
    # In a list of parents and children the second column never repeats, so a doubt about that one does not count.
    # But a column that only rises may as well count the rows, and such a count shares any small numbers.
    may_count_rows = first.head.never_falls and second.shares
    if first.shares and not first.tail.doubt and not may_count_rows:
        return [first]
    return [first, second]


def _title_points(pair: Pair) -> float:
    if pair.tail.may_be_time and pair.head.may_be_time:
        # From and to may be those of a period.
        return min(_TITLES[pair.titling], _TITLES[Titling.TWINS])
    is_two_sided = pair.titling == Titling.UNLIKE or (pair.titling == Titling.ALIKE and not pair.shares)
    if is_two_sided and _one_fixes_other(pair):
        return _TITLES[pair.titling] + _STARS
    return _TITLES[pair.titling]


def _one_fixes_other(pair: Pair) -> bool:
    if pair.holds_lists:
        return pair.tail.never_repeats or pair.head.never_repeats
    return min(pair.partners) == 1


def _value_points(pair: Pair) -> float:
    if not pair.shares:
        return 0
    has_many_rows = len(pair.tail.table) >= FEW_ROWS
    if has_many_rows and pair.size <= 2:
        # Two columns of yes and no describe the rows.
        return 0
    if pair.shares_names:
        return _SHARED_NAMES
    if not (has_many_rows or pair.holds_lists) or pair.titling == Titling.UNLIKE:
        return 0
    points = _SHARED_NUMBERS + _OVERLAP * pair.bare_overlap
    if pair.holds_lists:
        return points + _LISTED
    if not pair.loops:
        points += _NO_LOOPS * (1 - math.exp(-pair.chance_loops))
    if not pair.repeats:
        points += _NO_REPEATS * (1 - math.exp(-pair.chance_repeats))
    if pair.doubt >= Doubt.LIKE_TIME:
        points += _ODD_IDS
    return points


def _place_points(pair: Pair, leading: list[Pair]) -> float:
    if pair in leading:
        return _PLACE
    for first in leading:
        further = pair.columns - first.columns
        if len(further) == 1 and not pair.titling and not pair.shares and is_like_vertices(further.pop(), first):
            return _FURTHER_NAMES
    return 0


def is_like_vertices(column: Column, ends: Pair) -> bool:
    """Whether a column has recurring names, and too many for a trait or at least as many as one of the `ends`."""
    # Numbers with no title are amounts by convention, and so are any numbers beside two columns of words.
    may_be_ids = column.title and not (ends.tail.holds_names and ends.head.holds_names)
    if column.doubt or not (column.holds_names or may_be_ids):
        return False
    return len(column.names) >= min(FEW_ROWS, len(ends.tail.names), len(ends.head.names))


def _describes(pair: Pair, other: Pair) -> bool:
    """Whether two columns say something about the ends in `other`: they have far fewer names, and often agree."""
    if pair.columns & other.columns or pair.loops <= other.loops + _MORE_LOOPS * len(pair.tail.table):
        return False
    return other.size > _FEWER_NAMES * pair.size


def _with_details(readings: list[TableReading], eligible: list[Column]) -> list[TableReading]:
    """The readings, with one that links an account to all of its details in place of those that take just one."""
    details = [
        column
        for column in eligible
        if titles.is_detail(column.title) and not column.words & (titles.TAILS | titles.HEADS)
    ]
    accounts = [column for column in eligible if column.words & titles.ACCOUNTS and not column.words & titles.DETAILS]
    if len(details) < 2:
        return readings
    joined = []
    for account in accounts:
        parts = [reading.score for reading in readings if reading.columns <= {account, *details}]
        joined.append(TableReading(account, tuple(details), max([_TITLES[Titling.UNLIKE], *parts])))

    def is_replaced(reading: TableReading) -> bool:
        # Two columns of phones that share numbers may also be those of calls.
        return not reading.pair.shares_names and any(reading.columns <= whole.columns for whole in joined)

    return joined + [reading for reading in readings if not is_replaced(reading)]
