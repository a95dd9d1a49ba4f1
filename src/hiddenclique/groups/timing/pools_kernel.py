"""The price of naming a set of accounts, to someone who knows who acted on what but not when.

Computes: for each member, the logarithm of the odds against drawing a member from a pool. A pool is the accounts that
share at least so many targets with the members that have been named. So accounts with the same rare targets are cheap
to name, which is right, because few other sets like them could have been tried.

Needs: `Pools` of zeros, but for the number of all accounts in `sizes[0]`.

Why fast: each of the members' targets is visited once, and crowded ones not at all.
"""

import math
from typing import NamedTuple

from hiddenclique.core.arrays import Array
from hiddenclique.groups.timing.log_kernel import Log
from hiddenclique.native.jit import inline, kernel, routine

#: A target with more rows than this says too little about its accounts to be worth visiting them.
_CROWDED = 10_000
#: What each member pays, beyond its share of a pool, for the choice of that pool.
_POOL_PRICE = 1.0


class Pools(NamedTuple):
    """The accounts by how many targets they share with the members that have been named."""

    #: For each account: that number, or -1 once it is named; and one more than the last target that counted.
    shared: Array
    last_target: Array
    #: For each target, whether a named member has it.
    is_known: Array
    #: For each number, the unnamed accounts that share at least so many targets.
    sizes: Array


@routine
def _name(log: Log, pools: Pools, member: int) -> None:
    """Take a member out of the pools, and count its targets for all who share them."""
    for level in range(pools.shared[member] + 1):
        pools.sizes[level] -= 1
    pools.shared[member] = -1
    for place in log.places[log.account_starts[member] : log.account_starts[member + 1]]:
        target = log.targets[place]
        start, stop = log.target_starts[target], log.target_starts[target + 1]
        if pools.is_known[target] or stop - start > _CROWDED:
            continue
        pools.is_known[target] = True
        for account in log.accounts[start:stop]:
            if pools.shared[account] >= 0 and pools.last_target[account] != target + 1:
                pools.last_target[account] = target + 1
                pools.shared[account] += 1
                pools.sizes[pools.shared[account]] += 1


@inline
def _sort_by_shared(members: Array, start: int, shared: Array) -> None:
    """Put the members from `start` on in falling order of their shared targets. They are nearly so already."""
    for i in range(start + 1, len(members)):
        member = members[i]
        j = i
        while j > start and shared[members[j - 1]] < shared[member]:
            members[j] = members[j - 1]
            j -= 1
        members[j] = member


@kernel
def price_members(log: Log, pools: Pools, members: Array, prices: Array) -> None:
    """Fill in what each member costs, and reorder them as they are named. The richest pool in members is drawn from."""
    for i in range(len(members)):
        _sort_by_shared(members, i, pools.shared)
        least_odds = math.inf
        quietest = i
        chosen = i
        for j in range(i, len(members)):
            if log.shares[members[j]] < log.shares[members[quietest]]:
                quietest = j
            odds = pools.sizes[pools.shared[members[j]]] / (j - i + 1)
            if odds < least_odds:
                least_odds = odds
                # A quiet member brings few targets, and so keeps the next pools small.
                chosen = quietest
        members[i], members[chosen] = members[chosen], members[i]
        prices[i] = math.log(least_odds) + (_POOL_PRICE if i else 0.0)
        _name(log, pools, members[i])
