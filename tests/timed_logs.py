"""Generated logs with no coordination, and rings to add to any log, for the tests and for `benchmarks/rings.py`."""

from typing import NamedTuple

import numpy as np
import pandas as pd

HOUR = 3600
DAY = 24 * HOUR
START = 1_700_006_400


class Rows(NamedTuple):
    """Who acted on what, and when, in seconds since 1970."""

    accounts: np.ndarray
    targets: np.ndarray
    times: np.ndarray

    def frame(self, two_sided=True):
        times = pd.to_datetime(self.times, unit="s")
        if not two_sided:
            return pd.DataFrame({"source": self.accounts, "target": self.targets, "time": times})
        users = np.char.add("u", self.accounts.astype(str))
        return pd.DataFrame({"user": users, "item": np.char.add("i", self.targets.astype(str)), "time": times})

    def plus(self, other):
        return Rows(*map(np.concatenate, zip(self, other, strict=True)))

    def shuffled(self, rng):
        return self._replace(times=rng.permutation(self.times))


def drawn(rng, odds, count):
    return rng.choice(len(odds), count, p=odds / odds.sum())


def in_daily_cycle(rng, days):
    """A time on each of some days, most often in the evening."""
    return days * DAY + (rng.normal(19, 3, len(days)) % 24 * HOUR).astype(int)


def ordinary_log(rng, rows=20_000):
    """A log with a daily cycle, viral items and sittings. Its sizes and its other traits are drawn at random."""
    users = rows // rng.choice([4, 15, 60])
    items = rows // rng.choice([10, 50, 200])
    days = rng.choice([10, 60, 700])
    activity = rng.lognormal(0, rng.choice([0.5, 1.3]), users)
    popularity = np.arange(1, items + 1) ** -rng.choice([0.5, 1.0])

    mean_sitting = rng.choice([1, 3, 8, 20])
    owners = drawn(rng, activity, rows // mean_sitting)
    life = rng.choice([days, max(1, days // 10)])
    first_days = rng.integers(days - life + 1, size=users)
    starts = in_daily_cycle(rng, first_days[owners] + rng.integers(life, size=len(owners)))
    sittings = np.repeat(np.arange(len(owners)), rng.geometric(1 / mean_sitting, len(owners)))
    accounts = owners[sittings]
    times = starts[sittings] + rng.integers(mean_sitting * rng.choice([20, 200]), size=len(sittings))

    targets = drawn(rng, popularity, len(accounts))
    tastes = rng.choice([1, 1, 5])
    by_taste = targets - targets % tastes + accounts % tastes
    targets = np.where(rng.random(len(targets)) < 0.7, by_taste, targets)
    log = Rows(accounts, targets, times)
    for viral in range(rng.choice([5, 40])):
        item = items + tastes + viral if rng.random() < 0.5 else rng.integers(items)
        (start,) = in_daily_cycle(rng, rng.integers(days, size=1))
        length = rng.choice([600, 3 * HOUR, DAY])
        # A viral item takes some of the attention of those who are there, and draws others in.
        is_taken = (times >= start) & (rng.random(len(times)) < 0.4 * np.exp(-np.abs(times - start) / length))
        log.targets[: len(times)][is_taken] = item
        crowd = drawn(rng, activity, rng.choice([5, 30, rows // 100]))
        log = log.plus((crowd, np.full(len(crowd), item), start + rng.exponential(length, len(crowd)).astype(int)))
    unit = rng.choice([1, 1, 60, DAY])
    return log._replace(times=START + log.times // unit * unit)


def with_ring(log, rng, within, members=8, targets=3):
    """The log with some of its accounts acting on some of its targets, `within` so many seconds for each; and those."""
    ring = rng.choice(np.unique(log.accounts), members, replace=False)
    chosen = rng.choice(np.setdiff1d(log.targets, ring), targets, replace=False)
    starts = np.repeat(rng.choice(log.times, targets), members)
    times = starts + rng.integers(within, size=len(starts))
    if not (log.times % DAY).any():
        times -= times % DAY
    return log.plus((np.tile(ring, targets), np.repeat(chosen, members), times)), ring
