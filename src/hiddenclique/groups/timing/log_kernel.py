"""A log as kernels take it, and the accounts that act in the company of some rows.

Computes: for some rows, the evidence that each other account keeps them company. A row of that account on the same
target is evidence of -ln e, where e is the number of rows so close that chance would give it. These terms are added up
in two ways, and both leave one out, because one coincidence means nothing. One way takes all the terms, and the other
only those that lie far apart in time, which two accounts cannot get from one sitting. This only proposes accounts,
and `moments_kernel.py` judges them.

Needs: a `Company` that no other thread is using, and that is all zeros at first. It is left so.

Why fast: a row is compared only with the few that lie beside it in memory, and no pair of accounts is ever stored.
A first pass counts the accounts in a table that fits the cache, and only those that come twice are looked up.
"""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import prefetch

#: A row is compared with this many rows of its target on each side.
_REACH = 16
#: The work of comparing one row, in nanoseconds.
ROW_WORK = 10 * _REACH
#: The bits of an account's number that the first pass looks at.
_LAST_BITS = (1 << 15) - 1
#: The surroundings of up to this many rows of the next accounts are fetched ahead.
_AHEAD = 16

#: The two ways of adding up, as positions in what has a value for each.
ALL = 0
APART = 1

#: The evidence about one account: its terms in each way, the largest, and the latest with its occasion and its rank.
_TALLY = np.dtype(
    [
        ("totals", np.float32, 2),
        ("largest", np.float32),
        ("latest", np.float32),
        ("occasion", np.int32),
        ("rank", np.int32),
    ],
    align=True,
)


class Log(NamedTuple):
    """The rows that have a time."""

    #: All the times in ascending order, in microseconds. So `clock[rank]` is the time of a rank.
    clock: Array
    #: By place: each row's account, target and rank, and how many rows have that rank.
    accounts: Array
    targets: Array
    ranks: Array
    ties: Array
    #: The rows on target t have the places from `target_starts[t]` up to `target_starts[t + 1]`.
    target_starts: Array
    #: The places of account a's rows, in ascending order, are `places[account_starts[a] : account_starts[a + 1]]`.
    account_starts: Array
    places: Array
    #: Each account's share of all the rows.
    shares: Array
    #: The microseconds from the first row to the last on each target that has several, in ascending order.
    lifetimes: Array
    #: For each i, the mean number of rows that an account has among 2^i rows in a run, if it has any there.
    sittings: Array


class Company(NamedTuple):
    """The scratch of one thread."""

    tallies: Array
    #: The accounts that have a tally.
    met: Array
    #: How often the accounts with each value of their last bits lie beside the rows, up to twice.
    seen: Array


def new_company(n: int) -> Company:
    """Scratch for a log of `n` vertices."""
    return Company(np.zeros(n, _TALLY), np.zeros(n, np.int32), np.zeros(_LAST_BITS + 1, np.uint8))


@inline
def _pace(log: Log, target: int, first: int, last: int) -> float:
    """A target's rows for each rank: over the whole log, or between two places if that is more."""
    rows = log.target_starts[target + 1] - log.target_starts[target]
    pace = rows / len(log.clock)
    if rows <= 2 * _REACH:
        # So few rows may all be those of one group.
        return float(pace)
    span = log.ranks[last] + log.ties[last] - log.ranks[first]
    return float(max(pace, (last - first) / span))


@inline
def _beside(log: Log, place: int) -> tuple[int, int]:
    """The first and the last place that a row is compared with."""
    target = log.targets[place]
    return max(place - _REACH, log.target_starts[target]), min(place + _REACH, log.target_starts[target + 1] - 1)


@routine
def _count(log: Log, company: Company, places: Array, clear: bool) -> None:
    """Count the accounts beside some rows as `seen`, or else clear their counts."""
    for place in places:
        first, last = _beside(log, place)
        for account in log.accounts[first : last + 1]:
            bits = account & _LAST_BITS
            company.seen[bits] = 0 if clear else min(2, company.seen[bits] + 1)


@routine
def _meet(log: Log, company: Company, met: int, place: int, occasion: int, occasions: int, below: int) -> int:
    """Tally the accounts under `below` beside a row, and return how many have been `met` now.

    The row belongs to one of so many `occasions`, which count from 1. An account gets one term for each.
    """
    first, last = _beside(log, place)
    tries = occasions * _pace(log, log.targets[place], first, last)
    for other in range(first, last + 1):
        account = log.accounts[other]
        if company.seen[account & _LAST_BITS] < 2 or account >= below:
            continue
        as_close = 2 * abs(log.ranks[other] - log.ranks[place]) + log.ties[place]
        expected = tries * as_close * log.shares[account]
        if expected >= 1:
            continue
        term = -math.log(np.float32(expected))
        tally = company.tallies[account]
        if not tally.occasion:
            company.met[met] = account
            met += 1
        elif tally.occasion != occasion:
            since = abs(log.ranks[other] - tally.rank)
            if since > as_close:
                tally.totals[APART] += min(term, math.log(since / as_close))
        if tally.occasion != occasion:
            tally.occasion = occasion
            tally.rank = log.ranks[other]
            tally.latest = 0
        if term > tally.latest:
            tally.totals[ALL] += term - tally.latest
            tally.latest = term
            tally.largest = max(tally.largest, term)
    return met


@inline
def _take(company: Company, account: int) -> tuple[float, float]:
    """An account's evidence in each way. Its tally is cleared."""
    tally = company.tallies[account]
    evidence = tally.totals[ALL] - tally.largest, tally.totals[APART]
    tally.totals[ALL] = tally.totals[APART] = tally.largest = 0
    tally.occasion = 0
    return evidence


@inline
def _insert(accounts: Array, evidence: Array, account: int, found: float) -> None:
    """Put an account into a short list that is in falling order of evidence, if it belongs there."""
    i = len(accounts)
    while i > 0 and evidence[i - 1] < found:
        if i < len(accounts):
            accounts[i] = accounts[i - 1]
            evidence[i] = evidence[i - 1]
        i -= 1
    if i < len(accounts):
        accounts[i] = account
        evidence[i] = found


@kernel
def find_companions(log: Log, company: Company, companions: Array, evidence: Array, start: int, stop: int) -> None:
    """For the accounts `start` to `stop` and each way, list the earlier accounts with most `evidence`, best first.

    `evidence` starts as zeros.
    """
    for account in range(start, stop):
        first, end = log.account_starts[account], log.account_starts[account + 1]
        places = log.places[first:end]
        for coming in log.places[end : end + min(len(places), _AHEAD)]:
            for offset in range(-_REACH, _REACH + 1, _REACH):
                place = min(max(0, coming + offset), len(log.places) - 1)
                prefetch(log.accounts, place)
                prefetch(log.ranks, place)
            prefetch(log.targets, coming)
            prefetch(log.ties, coming)
        if len(places) < 2:
            continue
        _count(log, company, places, False)
        met = 0
        for i in range(len(places)):
            met = _meet(log, company, met, places[i], i + 1, len(places), account)
        _count(log, company, places, True)
        for other in company.met[:met]:
            in_all, apart = _take(company, other)
            if in_all > 0:
                _insert(companions[ALL, account], evidence[ALL, account], other, in_all)
                _insert(companions[APART, account], evidence[APART, account], other, apart)


@kernel
def find_company(log: Log, company: Company, places: Array, moments: Array, count: int, evidence: Array) -> int:
    """Meet the accounts beside rows that lie in `count` ascending `moments`, numbered from 0.

    Returns their number. They are the first of `company.met`, and their `evidence` is in the same order.
    """
    _count(log, company, places, False)
    met = 0
    for i in range(len(places)):
        met = _meet(log, company, met, places[i], moments[i] + 1, count, len(log.shares))
    _count(log, company, places, True)
    for i in range(met):
        evidence[i], _ = _take(company, company.met[i])
    return met
