"""The rows of a log that lie behind a group, and how much of its members' activity they are."""

from datetime import UTC, datetime, timedelta

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.groups.timing.log import SortedRows, places_of
from hiddenclique.groups.timing.log_kernel import Log
from hiddenclique.groups.timing.moments import TimedSet

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def ranks_inside(log: Log, vertices: Vertices) -> Array:
    """The ranks of the rows from one to another of some vertices, which are in ascending order."""
    places = places_of(log, vertices)
    targets = log.targets[places]
    is_inside = vertices[np.searchsorted(vertices, targets) % len(vertices)] == targets
    # An account's rows on itself only repeat some of its other rows.
    return np.asarray(log.ranks[places[is_inside & (targets != log.accounts[places])]])


def span_of(log: Log, ranks: Array) -> float:
    """The share of the log's rows that lie in the time of the middle half of some rows, or 1 if there are none."""
    if not len(ranks):
        return 1.0
    ordered = np.sort(ranks)
    quarter = len(ordered) // 4
    end = np.searchsorted(log.clock, log.clock[ordered[-1 - quarter]], "right")
    return float(end - ordered[quarter]) / len(log.clock)


def rows_in_moments(rows: SortedRows, timed: TimedSet) -> Array:
    """For each account of a set, the number of its rows that lie in the set's moments."""
    _, firsts = np.unique(rows.origins[timed.places], return_index=True)
    owners = np.searchsorted(timed.accounts, rows.log.accounts[timed.places[firsts]])
    return np.bincount(owners, minlength=len(timed.accounts))


def share_in_moments(rows: SortedRows, timed: TimedSet) -> float:
    """The share of an account's rows that lie in its set's moments, on average."""
    all_rows = np.rint(rows.log.shares[timed.accounts] * float(len(rows.log.clock)))
    return float(np.mean(rows_in_moments(rows, timed) / all_rows))


def time_of(log: Log, rank: int) -> datetime:
    """The time of a rank, in UTC."""
    return _EPOCH + timedelta(microseconds=int(log.clock[rank]))
