"""The search for coordinated groups. A seed drops the accounts that add nothing, and takes in those that join it.

The refiner cannot do this step, because the moments change with the members, where a view's edges stay as they are.
"""

from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest
from hiddenclique.core.budget import check
from hiddenclique.groups.refiner import ScoredSet
from hiddenclique.groups.timing.log import places_of
from hiddenclique.groups.timing.log_kernel import Log, find_company, new_company
from hiddenclique.groups.timing.moments import TimedSet, scored
from hiddenclique.groups.timing.seeds import seed_lists
from hiddenclique.native.keys import pack

#: A list of seeds is given up when seeds with this many accounts in all have given no new group since the last. A large
#: log may have one for every so many rows, up to a limit.
_LEAST_PATIENCE = 600
_ROWS_PER_ACCOUNT = 200
_MOST_PATIENCE = 2500
#: A set is known if over this share of its members are in groups that have been found.
_MOSTLY = 0.5
#: A set takes in at most as many accounts at once as it has, but may always take this many.
_FEWEST_NEWCOMERS = 4
#: The fewest accounts that can act together.
_PAIR = 2
#: A member must be in so many moments, because any crowd has one in common.
_FEWEST_HITS = 2
#: A set stops growing after so many rounds in a row without gain.
_IDLE_ROUNDS = 2


class Coordination:
    """The search in one log, for sets of up to `most` accounts."""

    def __init__(self, log: Log, most: int) -> None:
        self._log = log
        self._most = most
        self._active = int(np.count_nonzero(log.shares))
        self._company = new_company(len(log.shares))
        self._evidence = np.zeros(len(log.shares))
        self._is_known = np.zeros(len(log.shares), np.bool_)

    def groups(self, suspects: Vertices) -> Iterator[TimedSet]:
        """Significant sets, which may overlap. Those of any `suspects` are sought first."""
        yield from self._from_seeds(map(self._with_company, suspects[self._log.shares[suspects] > 0]))
        for seeds in seed_lists(self._log):
            yield from self._from_seeds(seeds)

    def _with_company(self, account: int) -> Vertices:
        """An account and those that keep it most company."""
        alone = np.array([account])
        places = places_of(self._log, alone)
        newcomers = self._newcomers(places, np.arange(len(places)), alone, 2 * _FEWEST_NEWCOMERS)
        return np.sort(np.append(newcomers, account))

    def _from_seeds(self, seeds: Iterator[Vertices]) -> Iterator[TimedSet]:
        patience = np.clip(len(self._log.clock) // _ROWS_PER_ACCOUNT, _LEAST_PATIENCE, _MOST_PATIENCE)
        wasted = 0
        for seed in seeds:
            if wasted > patience:
                return
            if self._is_known[seed].mean() > _MOSTLY:
                continue
            wasted += len(seed)
            found = self._grown(seed[: self._most])
            if found is not None and ScoredSet(found.accounts, found.surprise).significant:
                if self._is_known[found.accounts].mean() <= _MOSTLY:
                    wasted = 0
                self._is_known[found.accounts] = True
                yield found

    def _grown(self, seed: Vertices) -> TimedSet | None:
        """The most surprising set that a seed leads to, if it leads to any."""
        found = self._pruned(seed)
        if found is None:
            return None
        best = found
        tried = found.accounts
        idle_rounds = 0
        while idle_rounds < _IDLE_ROUNDS:
            size = len(found.accounts)
            room = min(max(size, _FEWEST_NEWCOMERS), self._most - size)
            newcomers = self._newcomers(*self._simultaneous(found), tried, room)
            if not len(newcomers):
                break
            tried = np.concatenate([tried, newcomers])
            found = self._pruned(np.sort(np.concatenate([found.accounts, newcomers])))
            if found is None:
                break
            idle_rounds += 1
            if found.surprise > best.surprise:
                best = found
                idle_rounds = 0
        return best

    def _simultaneous(self, found: TimedSet) -> tuple[Array, Array]:
        """The members' rows that have the time of one of theirs in a moment, and those moments in ascending order.

        They lead on to other targets, as along a chain of accounts that each pass something to the next.
        """
        log = self._log
        places = places_of(log, found.accounts)
        keys, in_moments = (pack(log.accounts[rows], log.ranks[rows]) for rows in (places, found.places))
        by_key = np.argsort(in_moments)
        matches = by_key[np.searchsorted(in_moments, keys, sorter=by_key) % len(by_key)]
        is_matched = in_moments[matches] == keys
        moments = found.moments[matches[is_matched]]
        order = np.argsort(moments, kind="stable")
        return places[is_matched][order], moments[order]

    def _newcomers(self, places: Array, moments: Array, tried: Vertices, room: int) -> Vertices:
        """Up to `room` accounts that keep most company with rows in some moments, and are neither known nor tried."""
        count = find_company(self._log, self._company, places, moments, int(moments[-1]) + 1, self._evidence)
        met = self._company.met[:count]
        evidence = self._evidence[:count]
        is_promising = (evidence > 0) & ~self._is_known[met]
        is_promising[is_promising] = ~np.isin(met[is_promising], tried)
        return met[is_promising][largest(evidence[is_promising], room)].astype(np.int64)

    def _pruned(self, accounts: Vertices) -> TimedSet | None:
        """What is left of some accounts once all that remain add to the surprise. It is None if too few are."""
        while len(accounts) >= _PAIR:
            check()
            found = scored(self._log, accounts, self._active)
            gains = np.where(found.hits >= _FEWEST_HITS, found.gains, -np.inf)
            weak = int(np.count_nonzero(gains <= 0))
            if not weak:
                return found
            if not len(found.places):
                break
            # Weak members spoil the moments of the others, so only the weaker half goes at once.
            accounts = accounts[largest(gains, len(accounts) - (weak + 1) // 2)]
        return None
