"""`find_groups` with no options on logs with times: labelled accounts, added rings, and logs with no coordination.

HIDDENCLIQUE_LOGS may name a folder of further logs. Each is a CSV of the account, the target and the seconds since
1970, titled `source,target,time` if it has one side. Beside `NAME.csv`, `NAME.labels` may list the bad accounts.
HIDDENCLIQUE_AIRDROP names the folder `src/data` of hop-protocol/hop-airdrop, for the section `sybils`.
"""

import contextlib
import io
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse
from common import FIRST_SEED, data_folder, header, row, run_sections, seeds, timed

import hiddenclique as hc

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from timed_logs import DAY, HOUR, START, Rows, drawn, in_daily_cycle, ordinary_log, with_ring

#: The windows and the least numbers of shared targets that the toolkit is tried with.
WINDOWS = 60, HOUR, DAY, 7 * DAY
LEAST_SHARED = 2, 3, 5


class PublicLog(NamedTuple):
    rows: Rows
    two_sided: bool
    bad: set[int]

    def search(self, rows=None, **options):
        return hc.find_groups((rows or self.rows).frame(self.two_sided), **options)

    def accounts_of(self, group):
        if not self.two_sided:
            return set(group.vertices)
        return {int(name[1:]) for name in group.vertices if name.startswith("u")}


def public_log(accounts, targets, times, two_sided, bad=()):
    codes, names = pd.factorize(np.concatenate([accounts.astype(str), targets.astype(str)]))
    accounts, targets = codes.reshape(2, -1)
    bad = np.flatnonzero(pd.Index(names).isin(list(map(str, bad))))
    return PublicLog(Rows(accounts, targets, np.asarray(times, np.int64)), two_sided, set(bad.tolist()))


def public_logs():
    """The logs by name. Ratings and labels are dropped before any search."""
    folder = data_folder()
    otc = pd.read_csv(folder / "signed/soc-sign-bitcoinotc.csv", header=None)
    truth = pd.read_csv(folder / "signed/otc_gt.csv", header=None)
    yelp = pd.read_csv(folder / "two-sided/yelpzip_metadata.gz", sep="\t", header=None)
    seconds = pd.to_datetime(yelp[4]).to_numpy().astype("datetime64[s]").astype(np.int64)
    logs = {
        "Bitcoin OTC": public_log(otc[0], otc[1], otc[3], False, truth[0][truth[1] == -1]),
        "YelpZip": public_log(yelp[0], -1 - yelp[1], seconds, True, set(yelp[0][yelp[3] == -1])),
    }
    more = os.environ.get("HIDDENCLIQUE_LOGS")
    for path in sorted(Path(more).glob("*.csv")) if more else ():
        table = pd.read_csv(path)
        labels = path.with_suffix(".labels")
        bad = labels.read_text().split() if labels.exists() else ()
        logs[path.stem] = public_log(*(table[title] for title in table), table.columns[0] != "source", bad)
    return logs


def precision(log, groups):
    """The labelled share of the groups' accounts, their labelled number, and the share among accounts as active."""
    flagged = set().union(*groups)
    accounts = pd.Series(np.concatenate([log.rows.accounts, [] if log.two_sided else log.rows.targets]).astype(int))
    activity = np.log2(accounts.value_counts()).astype(int)
    rates = pd.Series(activity.index.isin(log.bad), activity.index).groupby(activity).transform("mean")
    return len(flagged & log.bad) / max(1, len(flagged)), len(flagged & log.bad), float(rates[list(flagged)].mean())


def toolkit_groups(log):
    """For each setting, the ten components of the co-retweet network that have most weight."""
    from coordination_network_toolkit.compute_networks import compute_co_retweet_parallel
    from coordination_network_toolkit.preprocess import preprocess_data

    messages = ((i, a, a, t, "", "", when, []) for i, (a, t, when) in enumerate(np.column_stack(log.rows).tolist()))
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "log.db"))
        preprocess_data(path, messages)
        for window in WINDOWS:
            with contextlib.redirect_stdout(io.StringIO()):
                compute_co_retweet_parallel(path, window, n_threads=2, min_edge_weight=min(LEAST_SHARED))
            with contextlib.closing(sqlite3.connect(path)) as database:
                edges = database.execute("select * from co_retweet_network where user_1 != user_2").fetchall()
            for least in LEAST_SHARED:
                graph = nx.Graph((int(u), int(v), {"weight": weight}) for u, v, weight in edges if weight >= least)
                parts = sorted(nx.connected_components(graph), key=lambda part: -graph.subgraph(part).size("weight"))
                yield f"toolkit, {window} s, {least} shared", parts[:10]


def fraudar_groups(log):
    from fraudar.export import greedy

    matrix = scipy.sparse.csr_matrix((np.ones(len(log.rows.times)), log.rows[:2])).sign().astype(int)
    with contextlib.redirect_stdout(io.StringIO()):
        blocks = greedy.detectMultiple(matrix, greedy.logWeightedAveDegree, 10)
    return [set(accounts) for (accounts, _), _ in blocks]


def labelled():
    header("the first ten groups", "precision", "labelled accounts", "base rate at their activity", "seconds")
    for name, log in public_logs().items():
        if log.bad:
            found, seconds = timed(log.search, top=10)
            row(name, *precision(log, map(log.accounts_of, found)), seconds)


def sybils():
    """Token transfers with no times. Only those who claimed the airdrop have a label, so only they are counted."""
    if "HIDDENCLIQUE_AIRDROP" not in os.environ:
        return
    folder = Path(os.environ["HIDDENCLIQUE_AIRDROP"])
    bad = set((folder / "eliminatedSybilAttackers.csv").read_text().split())
    claimants = bad | set((folder / "eligibleAddresses.txt").read_text().lower().split())
    batches = defaultdict(list)
    for path in sorted(folder.glob("transfers/*/*_batch_*.csv")):
        batches[f"{path.parent.name}, {path.name.split('_')[0]}"].append(pd.read_csv(path, usecols=["from", "to"]))
    header("the first ten groups", "rows", "claimants", "Sybil accounts", "precision", "base rate")
    for name, tables in batches.items():
        # The transfers start each address with a backslash, where the labels have a 0.
        table = pd.concat(tables).dropna().apply(lambda column: "0" + column.str[1:])
        flagged = claimants & {v for group in hc.find_groups(table, top=10) for v in group.vertices}
        present = claimants & set(table.to_numpy().ravel())
        hits = len(flagged & bad)
        row(name, len(table), len(flagged), hits, hits / len(flagged), len(present & bad) / len(present))


def peers():
    header("the first ten groups", "method", "precision", "labelled accounts", "base rate at their activity")
    for name, log in public_logs().items():
        if log.bad:
            for method, groups in toolkit_groups(log):
                row(name, method, *precision(log, groups))
            row(name, "FRAUDAR", *precision(log, fraudar_groups(log)))


#: Coordinated groups come first whatever else is found, so the sections that count only them leave out the rest.
only_coordinated = mock.patch("hiddenclique.groups.find_groups.significant_sets", lambda search: [])


@only_coordinated
def added():
    header("8 accounts on 3 targets: in the first three; found at all, of 20", "an hour", "a day", "a week")
    for name, log in public_logs().items():
        cells = []
        for within in HOUR, DAY, 7 * DAY:
            ranks = []
            for seed in seeds(20):
                rows, ring = with_ring(log.rows, np.random.default_rng(seed), within)
                found = [log.accounts_of(group) for group in log.search(rows, top=50) if group.moments]
                matches = [len(group & set(ring)) >= 0.8 * len(group | set(ring)) for group in found]
                ranks.append(matches.index(True) if any(matches) else np.inf)
            cells.append(f"{sum(rank < 3 for rank in ranks)}; {np.isfinite(ranks).sum()}")
        row(name, *cells)


@only_coordinated
def uncoordinated():
    header("no coordination", "logs with a coordinated group")
    generated = (ordinary_log(np.random.default_rng(seed)).frame(seed % 4 > 0) for seed in seeds(200))
    row("generated", f"{sum(hc.find_groups(frame).counts['coordinated'] > 0 for frame in generated)} of 200")
    for name, log in public_logs().items():
        runs = 20 if len(log.rows.times) < 200_000 else 3
        found = (log.search(log.rows.shuffled(np.random.default_rng(seed))) for seed in seeds(runs))
        row(f"{name}, shuffled", f"{sum(groups.counts['coordinated'] > 0 for groups in found)} of {runs}")


def ten_million():
    header("the whole command, on ten million rows with a hub of a million", "ring first", "seconds", "peak (GB)")
    rng = np.random.default_rng(FIRST_SEED)
    users, rows = 1_000_000, 9_000_000
    accounts = np.append(drawn(rng, rng.lognormal(0, 1, users), rows), np.arange(users))
    targets = np.append(1 + drawn(rng, np.arange(1, 200_001) ** -0.6, rows), np.zeros(users, int))
    log = Rows(accounts, targets, START + in_daily_cycle(rng, rng.integers(365, size=len(accounts))))
    log, ring = with_ring(log, rng, HOUR)
    for name, titles, offset in ("one side", "source,target", 0), ("two sides", "user,item", users):
        with tempfile.TemporaryDirectory() as folder:
            table = pd.DataFrame(np.column_stack([log.accounts, log.targets + offset, log.times]))
            table.to_csv(Path(folder, "log.csv"), index=False, header=[*titles.split(","), "time"])
            start = time.perf_counter()
            command = [sys.executable, "-m", "hiddenclique", "groups", "log.csv", "--json"]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
                first = json.load(process.stdout)["groups"][0]
                _, _, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        row(name, set(map(str, ring)) <= set(first["vertices"]), seconds, usage.ru_maxrss * 1024 / 1e9)


if __name__ == "__main__":
    hc.find_groups(with_ring(ordinary_log(np.random.default_rng(1)), np.random.default_rng(1), HOUR)[0].frame())
    run_sections(labelled, sybils, peers, added, uncoordinated, ten_million)
