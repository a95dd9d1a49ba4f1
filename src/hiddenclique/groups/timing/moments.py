"""The score of a set of accounts by the times of their rows, as `moments_kernel.py` defines it."""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.groups.timing.log import places_of
from hiddenclique.groups.timing.log_kernel import Log
from hiddenclique.groups.timing.moments_kernel import MOMENT, OTHER_TARGETS, OTHER_TIMES, MomentTable, SharedRows, weigh
from hiddenclique.groups.timing.pools_kernel import Pools, price_members
from hiddenclique.native.keys import pack
from hiddenclique.theory.price_kernel import log_choose, size_price

#: The gaps that are tried, in microseconds: none, and from a second to twelve days in steps of four times.
_GAPS = np.append(0, 10**6 * 4 ** np.arange(11))


class TimedSet(NamedTuple):
    """Some accounts in ascending order, with their moments."""

    accounts: Vertices
    surprise: float
    #: For each account: the moments that it is in, and about how much it adds to the surprise.
    hits: Array
    gains: Array
    #: The places of the accounts' rows in the moments, in ascending order, and the moment of each, numbered from 0.
    places: Array
    moments: Array


def scored(log: Log, accounts: Vertices, active: int) -> TimedSet:
    """The moments and the surprise of some accounts in ascending order, in a log where so many are `active`."""
    size = len(accounts)
    pool_prices = _pool_prices(log, accounts, active)
    prices = np.array([pool_prices.sum(), log_choose(active, size)])
    rows = _shared_rows(log, accounts, prices + size_price(size) + math.log(len(_GAPS)))
    count = len(rows.places)
    found = MomentTable(
        records=np.zeros(count, MOMENT),
        of_row=np.zeros(count, np.int64),
        is_hit=np.zeros(count, np.bool_),
        terms=np.zeros((2, count)),
        marks=np.zeros(size, np.int64),
    )
    surprise = weigh(log, rows, found, _GAPS)

    is_inside = (found.of_row >= 0) & found.records["kept"][found.of_row]
    places = rows.places[is_inside]
    starts_moment = np.diff(found.of_row[is_inside], prepend=-1) > 0
    is_hit = is_inside & found.is_hit
    hits = np.bincount(rows.members[is_hit], minlength=size)
    terms = [np.bincount(rows.members[is_hit], of_null[is_hit], size) for of_null in found.terms]

    # The first to be named pays for finding the set at all, and any member could have been the first.
    pool_prices[pool_prices.argmax()] = np.sort(pool_prices)[(size - 1) // 2]
    at_other_times = terms[OTHER_TIMES] - pool_prices
    on_other_targets = terms[OTHER_TARGETS] - math.log(active / size)

    # A member also changes the price of saying who was at each moment, whether it was there or not.
    numbers = np.cumsum(starts_moment) - 1
    present = found.records["members"][found.of_row[is_inside][starts_moment]]
    absences = np.log(size / np.maximum(1, size - present))
    presences = np.log(size / present) - absences
    on_other_targets -= absences.sum() + np.bincount(rows.members[is_hit], presences[numbers[is_hit[is_inside]]], size)
    return TimedSet(accounts, surprise, hits, np.minimum(at_other_times, on_other_targets), places, numbers)


def _shared_rows(log: Log, accounts: Vertices, prices: Array) -> SharedRows:
    """The accounts' rows on the targets that they share."""
    sizes = log.account_starts[accounts + 1] - log.account_starts[accounts]
    firsts = np.cumsum(sizes) - sizes
    places = places_of(log, accounts)
    members = np.repeat(np.arange(len(accounts)), sizes)
    ranks = log.ranks[places]
    lives = np.maximum.reduceat(ranks + log.ties[places], firsts) - np.minimum.reduceat(ranks, firsts)

    # So far each member's rows on one target lie side by side.
    targets = log.targets[places]
    is_first = np.diff(pack(members, targets), prepend=-1) > 0
    runs = np.cumsum(is_first) - 1
    repeats = np.bincount(runs)[runs]
    # An account's rows on itself stand for all its rows.
    repeats = np.where(targets == accounts[members], sizes[members], repeats)

    order = np.argsort(places)
    target_firsts = np.flatnonzero(np.diff(targets[order], prepend=-1))
    sharers = np.add.reduceat(is_first[order], target_firsts, dtype=np.int64)
    slots = np.maximum.reduceat(repeats[order], target_firsts)[sharers > 1].sum()
    sharers = np.repeat(sharers, np.diff(target_firsts, append=len(order)))
    kept = order[sharers > 1]
    return SharedRows(
        places=places[kept],
        members=members[kept],
        repeats=repeats[kept],
        sharers=sharers[sharers > 1],
        by_time=np.argsort(ranks[kept], kind="stable"),
        lives=lives,
        activity=np.sort(pack(members, ranks)),
        slots=np.array([slots, sizes.mean()]),
        prices=prices,
    )


def _pool_prices(log: Log, accounts: Vertices, active: int) -> Array:
    """What it costs to name each of some accounts."""
    n = len(log.shares)
    rows = int((log.account_starts[accounts + 1] - log.account_starts[accounts]).sum())
    pools = Pools(np.zeros(n, np.int32), np.zeros(n, np.int32), np.zeros(n, np.bool_), np.zeros(rows + 1, np.int64))
    pools.sizes[0] = active
    named = accounts.copy()
    prices = np.empty(len(accounts))
    price_members(log, pools, named, prices)
    return np.asarray(prices[np.argsort(named)])
