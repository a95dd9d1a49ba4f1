"""The sets of accounts from which coordinated groups are grown.

An account's companions are the few earlier accounts that keep it most company, as `log_kernel.py` measures that.
"""

from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest
from hiddenclique.graph.sparse import from_edges
from hiddenclique.groups.louvain import partitions
from hiddenclique.groups.timing.log_kernel import ALL, APART, ROW_WORK, Company, Log, find_companions, new_company
from hiddenclique.groups.view import NullModel, View
from hiddenclique.native.pool import spread_range

#: The most companions of an account.
_COMPANIONS = 4
#: Circles are sought among the companions of this many of the most promising accounts.
_CIRCLED = 20_000


def seed_lists(log: Log) -> Iterator[Iterator[Vertices]]:
    """Several lists of seeds, each with the most promising first."""
    companions, evidence = _companions(log)
    for way in APART, ALL:
        # The best companion is left out, or couples would come before all the larger groups.
        promise = evidence[way, :, 1:].sum(axis=1)
        yield _circles(companions[way], evidence[way])
        yield _with_companions(companions[way], evidence[way], promise)
    yield _with_companions(companions[APART, :, :1], evidence[APART, :, :1], evidence[APART, :, 0])


def _companions(log: Log) -> tuple[Array, Array]:
    """For each way of adding up and each account: its companions, and the evidence for them or else 0."""
    n = len(log.shares)
    companions = np.zeros((2, n, _COMPANIONS), np.int32)
    evidence = np.zeros((2, n, _COMPANIONS), np.float32)
    idle: list[Company] = []

    def find(first_row: int, stop_row: int) -> None:
        start, stop = np.searchsorted(log.account_starts[:-1], [first_row, stop_row]).tolist()
        try:
            company = idle.pop()
        except IndexError:
            company = new_company(n)
        find_companions(log, company, companions, evidence, start, stop)
        idle.append(company)

    spread_range(find, len(log.places), ROW_WORK * len(log.places))
    return companions, evidence


def _with_companions(companions: Array, evidence: Array, promise: Array) -> Iterator[Vertices]:
    """Each account with its companions."""
    accounts = np.flatnonzero(promise)
    for account in accounts[np.argsort(-promise[accounts], kind="stable")]:
        yield np.sort(np.append(companions[account, evidence[account] > 0], account))


def _circles(companions: Array, evidence: Array) -> Iterator[Vertices]:
    """The parts of the graph of companions.

    A large group cannot grow from a few members, because the others look like a burst that explains their timing.
    Nor can a chain, in which each account keeps company with only the next.
    """
    promise = evidence.sum(axis=1)
    chosen = largest(promise, min(_CIRCLED, int(np.count_nonzero(promise))))
    # A companion with under half the evidence of the best is more likely there by chance.
    rows, columns = np.nonzero(2 * evidence[chosen] > evidence[chosen, :1])
    accounts, ends = np.unique(np.append(chosen[rows], companions[chosen[rows], columns]), return_inverse=True)
    if not len(accounts):
        return
    graph = from_edges(len(accounts), *ends.reshape(2, -1))
    model = NullModel.fit(graph.degrees(), None, np.zeros(graph.n, np.bool_))
    circles = []
    for parts in partitions(View.of(graph, model)):
        circles += np.split(accounts[np.argsort(parts, kind="stable")], np.cumsum(np.bincount(parts))[:-1])
    large = [circle for circle in circles if len(circle) > 2]
    yield from sorted(large, key=lambda circle: -promise[circle].mean())
