"""The evidence that a set of accounts act at the same moments.

Computes: a log likelihood ratio under each of two null models. The set's surprise is the smaller of the two.

- Other times. Who acted on what is given, so a shared taste is no evidence. A row on a target falls into a moment as
  often as the log's rows do, or the rows that outsiders have on that target, whichever is more.
- Other targets. When each account acted is given, so a sitting or a short life is no evidence. An account has a
  target's row in a moment as often as it has any of the log's rows, in all or since its last hit, whichever is more.

One member of a moment only says when it is, and brings no evidence. Each moment pays for having been chosen.

Needs: the `SharedRows` of the set, and room for as many `MomentTable` as there are rows.

Why fast: only the rows on targets that members share are visited, and all gaps are tried in one call.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.groups.timing.log_kernel import Log
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.keys import pack_inline
from hiddenclique.theory.price_kernel import log_choose

_log_choose = routine(log_choose)

#: The longest that a moment may last, in microseconds. Accounts that only share a season are not coordinated.
_LONGEST = 31 * 86_400 * 10**6
#: A target's pace is also measured over this many times a moment's length on each side, which steadies it.
_SURROUNDINGS = 4
#: Accounts that are active together may like a target at least this many times more than others do, without any plan.
_TASTE = 2.0
#: The two null models, as positions in what has a value for each.
OTHER_TIMES = 0
OTHER_TARGETS = 1

#: A moment's ranks and members. `chance` is that of any one row on its target to fall into it. `crowd` is the rows that
#: it has, and `usual` those that it would have without the members. The next three are for each null model.
MOMENT = np.dtype(
    [
        ("first_rank", np.int64),
        ("end_rank", np.int64),
        ("members", np.int64),
        ("chance", np.float64),
        ("crowd", np.float64),
        ("usual", np.float64),
        ("price", np.float64, 2),
        ("total", np.float64, 2),
        ("least", np.float64, 2),
        ("kept", np.bool_),
    ],
    align=True,
)


class SharedRows(NamedTuple):
    """The rows of a set's members on the targets that two or more of them have, in ascending order of place."""

    places: Array
    #: For each row: its member's position in the set, that member's rows on the target, and the members on the target.
    members: Array
    repeats: Array
    sharers: Array
    #: The rows' positions in the order of their times.
    by_time: Array
    #: For each member, the ranks that its whole life in the log spans.
    lives: Array
    #: All of the members' rows, shared or not, as ascending keys of the member and the rank.
    activity: Array
    #: For each null model: the most moments that there could be, and the price of naming the members.
    slots: Array
    prices: Array


class MomentTable(NamedTuple):
    """The moments of a set for one gap."""

    #: A `MOMENT` for each. Only those that are `kept` count.
    records: Array
    #: For each row: its moment or -1, whether it is a hit, and the evidence in it under each null model.
    of_row: Array
    is_hit: Array
    terms: Array
    #: Scratch for an integer for each member.
    marks: Array


@inline
def _position(values: Array, start: int, stop: int, value: int) -> int:
    """The first position from `start` to `stop` at which ascending values are at least `value`."""
    while start < stop:
        middle = (start + stop) // 2
        if values[middle] < value:
            start = middle + 1
        else:
            stop = middle
    return start


@inline
def _time(log: Log, place: int) -> int:
    return int(log.clock[log.ranks[place]])


@routine
def _outsiders(log: Log, rows: SharedRows, target: int, first_rank: int, end_rank: int) -> int:
    """The rows that others than the members have on a target, in a range of ranks."""
    start = _position(log.ranks, log.target_starts[target], log.target_starts[target + 1], first_rank)
    stop = _position(log.ranks, start, log.target_starts[target + 1], end_rank)
    count = len(rows.places)
    return stop - start - (_position(rows.places, 0, count, stop) - _position(rows.places, 0, count, start))


@routine
def _describe(log: Log, rows: SharedRows, moments: MomentTable, number: int, first: int, last: int, gap: int) -> None:
    """Fill in the window of the moment that has the rows `first` to `last`, its chances and its price."""
    moment = moments.records[number]
    total = len(log.clock)
    target = log.targets[rows.places[first]]
    end_time = _time(log, rows.places[last]) + gap
    moment.first_rank = log.ranks[rows.places[first]]
    moment.end_rank = _position(log.clock, moment.first_rank, total, end_time + 1)
    width = moment.end_rank - moment.first_rank

    inside = _outsiders(log, rows, target, moment.first_rank, moment.end_rank)
    before = max(0, moment.first_rank - _SURROUNDINGS * width)
    after = min(total, moment.end_rank + _SURROUNDINGS * width)
    around = _outsiders(log, rows, target, before, after) * width / (after - before)
    # The log's other targets stand for one more outsider. If they live for a moment only, this one may too.
    duration = end_time - _time(log, rows.places[first])
    short_lived = _position(log.lifetimes, 0, len(log.lifetimes), duration + 1) / max(1, len(log.lifetimes))
    outsiders = _outsiders(log, rows, target, 0, total) + 1
    moment.chance = max(width / total, (max(inside, around) + short_lived) / outsiders)
    moment.usual = moment.chance * outsiders
    # On average a member finds half of the others already there.
    moment.crowd = inside + (moment.members + 1) / 2
    moment.price[OTHER_TIMES] = _log_choose(rows.sharers[first], moment.members) + math.log(moment.members)
    moment.price[OTHER_TARGETS] = _log_choose(len(rows.lives), moment.members)
    moment.kept = True


@routine
def _cut(log: Log, rows: SharedRows, moments: MomentTable, gap: int) -> int:
    """Cut the rows into moments, mark the hits, and return the number of moments."""
    places = rows.places
    for member in range(len(moments.marks)):
        moments.marks[member] = -1
    count = 0
    first = 0
    members = 0
    for i in range(len(places)):
        moments.is_hit[i] = moments.marks[rows.members[i]] != first
        moments.marks[rows.members[i]] = first
        members += moments.is_hit[i]
        has_next = i + 1 < len(places) and log.targets[places[i + 1]] == log.targets[places[i]]
        if has_next and _time(log, places[i + 1]) - _time(log, places[i]) <= gap:
            continue
        is_moment = members > 1 and _time(log, places[i]) - _time(log, places[first]) <= _LONGEST
        for j in range(first, i + 1):
            moments.of_row[j] = count if is_moment else -1
        if is_moment:
            moments.records[count].members = members
            _describe(log, rows, moments, count, first, i, gap)
            count += 1
        first = i + 1
        members = 0
    return count


@inline
def _chance_at_other_times(log: Log, rows: SharedRows, i: int, moment: Any) -> float:
    """The chance of the hit in row i, given that its member acts on that target."""
    repeats = rows.repeats[i]
    width = moment.end_rank - moment.first_rank
    # An account that returns to a target does so within its own life.
    return float(max(repeats * moment.chance, (repeats - 1) * width / rows.lives[rows.members[i]]))


@inline
def _chance_on_other_targets(log: Log, rows: SharedRows, i: int, moment: Any, since: int) -> float:
    """The chance of the hit in row i, given when its member acts. Its last hit was at the rank `since`, or -1."""
    chance = moment.crowd * log.shares[log.accounts[rows.places[i]]]
    if since < 0:
        return float(chance)
    since = min(since, moment.first_rank)
    member = rows.members[i]
    start = _position(rows.activity, 0, len(rows.activity), pack_inline(member, since))
    stop = _position(rows.activity, start, len(rows.activity), pack_inline(member, moment.end_rank))
    # One who does little tends to choose what everyone chooses. So it counts as no less busy than a usual visitor.
    busy = max(stop - start, log.sittings[math.ceil(math.log2(moment.end_rank - moment.first_rank))])
    # The longer a sitting, the more it may work through a list that others are shown too.
    taste = max(_TASTE, math.sqrt(busy))
    return float(max(chance, taste * moment.usual * busy / (moment.end_rank - since)))


@routine
def _add_terms(log: Log, rows: SharedRows, moments: MomentTable, count: int, null: int) -> None:
    """Under one null model, set the term of each hit in a kept moment, and each moment's sum of them and the least."""
    for number in range(count):
        moments.records[number].total[null] = 0.0
        moments.records[number].least[null] = math.inf
    # A mark is the first rank of the member's latest moment.
    for member in range(len(moments.marks)):
        moments.marks[member] = -1
    for i in rows.by_time:
        if moments.of_row[i] < 0 or not moments.is_hit[i] or not moments.records[moments.of_row[i]].kept:
            continue
        moment = moments.records[moments.of_row[i]]
        if null == OTHER_TIMES:
            chance = _chance_at_other_times(log, rows, i, moment)
        else:
            chance = _chance_on_other_targets(log, rows, i, moment, moments.marks[rows.members[i]])
        moments.marks[rows.members[i]] = moment.first_rank
        term = -math.log(min(1.0, chance))
        moments.terms[null, i] = term
        moment.total[null] += term
        moment.least[null] = min(moment.least[null], term)


@inline
def _worth(moment: Any, null: int) -> float:
    """The evidence in a moment, less the price of saying who was there."""
    return float(moment.total[null] - moment.least[null] - moment.price[null]) if moment.kept else 0.0


@routine
def _choose(rows: SharedRows, moments: MomentTable, count: int, null: int) -> tuple[float, float]:
    """The surprise in the best choice of moments, and what each of them pays for being chosen.

    If about j of the slots are chosen, each pays ln(slots / j), and all together pay j more.
    """
    best = -math.inf
    best_price = math.inf
    chosen = 1
    while chosen <= max(1, count):
        price = math.log(max(1.0, rows.slots[null] / chosen))
        total = -chosen - math.log(chosen)
        for number in range(count):
            total += max(0.0, _worth(moments.records[number], null) - price)
        if total > best:
            best = total
            best_price = price
        chosen *= 2
    return best - rows.prices[null], best_price


@routine
def _weigh(log: Log, rows: SharedRows, moments: MomentTable, gap: int) -> float:
    """The surprise for one gap. The moments that are kept are those whose times stand out."""
    count = _cut(log, rows, moments, gap)
    _add_terms(log, rows, moments, count, OTHER_TIMES)
    at_other_times, price = _choose(rows, moments, count, OTHER_TIMES)
    for number in range(count):
        moments.records[number].kept = _worth(moments.records[number], OTHER_TIMES) > price
    _add_terms(log, rows, moments, count, OTHER_TARGETS)
    on_other_targets, _ = _choose(rows, moments, count, OTHER_TARGETS)
    return min(at_other_times, on_other_targets)


@kernel
def weigh(log: Log, rows: SharedRows, moments: MomentTable, gaps: Array) -> float:
    """The surprise for the best of some gaps, whose moments are left in `moments`."""
    best = -math.inf
    best_gap = gaps[0]
    for gap in gaps:
        surprise = _weigh(log, rows, moments, gap)
        if surprise > best:
            best = surprise
            best_gap = gap
    return _weigh(log, rows, moments, best_gap)
