"""A table's timed rows, sorted by target and by account."""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import check
from hiddenclique.graph.graph import Graph, side_titles_of, table_of, times_of
from hiddenclique.groups.timing.log_kernel import Log
from hiddenclique.native.keys import halves, pack

#: An account passes a row on promptly if its own rows would be as close to those on it less often than this.
_PROMPT = 0.05
#: The usual length of a sitting is taken from about this many rows.
_SAMPLE = 100_000


class SortedRows(NamedTuple):
    """A `Log`, and for each of its places the number of the row that it came from."""

    log: Log
    origins: Array


def timed_rows(graph: Graph, order: Vertices) -> SortedRows | None:
    """The rows of a graph that have a time, if any has. The log's vertex i is the graph's `order[i]`."""
    table = table_of(graph)
    times = times_of(graph)
    if table is None or times is None:
        return None
    is_timed = ~np.isnat(times)
    if not is_timed.any():
        return None
    if not is_timed.all():
        table = table.rows(is_timed)
        times = times[is_timed]
    accounts, targets = table.tails, table.heads
    if graph.sides is not None:
        titles = side_titles_of(graph)
        tail_acts = graph.sides[accounts] == (titles.acting if titles else 0)
        accounts, targets = np.where(tail_acts, accounts, targets), np.where(tail_acts, targets, accounts)
    numbers = np.empty(graph.n, np.int32)
    numbers[order] = np.arange(graph.n)
    return _sorted(graph.n, numbers[accounts], numbers[targets], times.view(np.int64), graph.sides is None)


def _sorted(n: int, accounts: Array, targets: Array, times: Array, one_sided: bool) -> SortedRows:
    """The log of some rows among `n` vertices, with times in microseconds. Their order makes no difference."""
    origins = np.argsort(times).astype(np.int32)
    clock = times[origins]
    check()
    firsts = np.flatnonzero(np.diff(clock, prepend=clock[0] - 1)).astype(np.int32)
    ties = np.diff(firsts, append=np.int32(len(clock)))
    ranks = np.repeat(firsts, ties)
    if len(firsts) < len(clock):
        origins = origins[np.argsort(pack(ranks, accounts[origins]))]
        check()
    accounts = accounts[origins]
    targets = targets[origins]
    sittings = _sittings(accounts)

    # From here on a row is known by its position in the order of time.
    keys = np.sort(pack(targets, np.arange(len(clock), dtype=np.int32)))
    check()
    if one_sided:
        relays = _relays(n, accounts, targets, keys, ranks)
        keys = np.sort(np.concatenate([keys, pack(accounts[relays], relays)]))
    targets, positions = map(np.ascontiguousarray, halves(keys))
    del keys
    shares = (np.bincount(accounts, minlength=n) / len(clock)).astype(np.float32)
    accounts = accounts[positions]
    check()
    _, places = halves(np.sort(pack(accounts, np.arange(len(accounts), dtype=np.int32))))
    check()
    target_starts = _starts(targets, n)
    ranks = ranks[positions]
    log = Log(
        clock=clock,
        accounts=accounts,
        targets=targets,
        ranks=ranks,
        ties=np.repeat(ties, ties)[positions],
        target_starts=target_starts,
        account_starts=_starts(accounts, n),
        places=np.ascontiguousarray(places),
        shares=shares,
        lifetimes=_lifetimes(clock, ranks, target_starts),
        sittings=sittings,
    )
    return SortedRows(log, origins[positions])


def places_of(log: Log, accounts: Vertices) -> Array:
    """The places of some accounts' rows, one account after another."""
    starts = log.account_starts[accounts]
    sizes = log.account_starts[accounts + 1] - starts
    firsts = np.cumsum(sizes) - sizes
    return np.asarray(log.places[np.repeat(starts - firsts, sizes) + np.arange(sizes.sum())])


def _starts(vertices: Array, n: int) -> Array:
    """Where each vertex's rows would start if they were sorted by vertex, and then where the last ends."""
    return np.concatenate([[0], np.cumsum(np.bincount(vertices, minlength=n))])


def _lifetimes(clock: Array, ranks: Array, target_starts: Array) -> Array:
    has_several = np.diff(target_starts) > 1
    firsts = ranks[target_starts[:-1][has_several]]
    lasts = ranks[target_starts[1:][has_several] - 1]
    return np.sort(clock[lasts] - clock[firsts])


def _sittings(accounts: Array) -> Array:
    """`Log.sittings`, from the accounts of the rows in the order of time."""
    count = len(accounts)
    # From one account to the next, the difference of the keys is larger than any run.
    distances = np.diff(np.sort(pack(accounts, np.arange(count))), append=pack(accounts.max() + 1, 0))
    # A row is its account's last in a run unless the next one is in the run too.
    lengths = 2 ** np.arange(count.bit_length() + 1)
    sample = distances[:: 1 + count // _SAMPLE]
    return np.array([length / np.minimum(sample, length).mean() for length in lengths])


def _relays(n: int, accounts: Array, targets: Array, by_target: Array, ranks: Array) -> Array:
    """The positions of the rows that an account makes just as another acts on it, other than answers.

    Such a row also counts as a row on the account itself. So accounts that pass something round a circle share
    targets, although no two of them act on the same one.
    """
    by_account = np.sort(pack(accounts, np.arange(len(accounts), dtype=np.int32)))
    actors, positions = halves(by_account)
    acted_on, incoming = halves(by_target)
    following = np.searchsorted(by_target, by_account)
    own_ranks = ranks[positions]
    reach = (_PROMPT * len(ranks) / np.maximum(1, np.bincount(targets, minlength=n)))[actors]
    is_prompt = np.zeros(len(ranks), np.bool_)
    for neighbours in np.maximum(following - 1, 0), np.minimum(following, len(ranks) - 1):
        check()
        is_prompt |= (acted_on[neighbours] == actors) & (np.abs(ranks[incoming[neighbours]] - own_ranks) < reach)
    prompt = positions[is_prompt]
    arcs = np.sort(pack(accounts, targets))
    answers = pack(targets[prompt], accounts[prompt])
    is_answered = arcs[np.searchsorted(arcs, answers) % len(arcs)] == answers
    return np.asarray(prompt[~is_answered])
