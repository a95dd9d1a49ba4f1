"""Accounts that act on the same targets, or on each other, at the same moments."""

import json
import math
from datetime import UTC, datetime
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from timed_logs import DAY, HOUR, START, Rows, ordinary_log, with_ring

import hiddenclique as hc
from hiddenclique.groups.timing.coordination import Coordination
from hiddenclique.groups.timing.log import timed_rows
from hiddenclique.groups.timing.moments import _pool_prices, scored
from hiddenclique.groups.timing.seeds import _companions


def even_log(seed, rows=6000, users=800, items=200, days=300):
    """Users and items that are numbered apart, and rows at uniform times."""
    rng = np.random.default_rng(seed)
    times = START + rng.integers(days * DAY, size=rows)
    return Rows(rng.integers(users, size=rows), users + rng.integers(items, size=rows), times)


def users(ring):
    return {f"u{account}" for account in ring}


def coordinated(graph, **options):
    return [group for group in hc.find_groups(graph, top=None, **options) if group.kind == "coordinated"]


@pytest.mark.parametrize("within", [1, 30, HOUR, DAY, 7 * DAY])
def test_a_ring_is_found_at_any_scale(within):
    log, ring = with_ring(even_log(0, days=1500), np.random.default_rng(within), within)
    (group,) = hc.find_groups(log.frame())
    assert (group.kind, group.hidden, group.significant) == ("coordinated", False, True)
    assert set(group.vertices) == users(ring) | {f"i{item}" for item in log.targets[-24:]}
    assert [set(moment.accounts) for moment in group.moments] == [users(ring)] * 3
    assert (group.start.timestamp(), group.end.timestamp()) == (log.times[-24:].min(), log.times[-24:].max())
    assert group.share == pytest.approx(np.mean(3 / np.bincount(log.accounts)[ring]))


def test_dates_without_hours_will_do():
    log = even_log(1)
    log, ring = with_ring(log._replace(times=log.times // DAY * DAY), np.random.default_rng(0), 1, targets=4)
    (group,) = hc.find_groups(log.frame())
    assert users(ring) < set(group.vertices)
    assert "with the same time or date" in group._repr_html_()


def test_on_one_side_a_group_holds_only_those_that_acted():
    log = even_log(2)
    log, ring = with_ring(log._replace(targets=log.targets - 800), np.random.default_rng(0), HOUR)
    (group,) = coordinated(log.frame(two_sided=False))
    assert group.vertices == sorted(ring)
    assert {moment.target for moment in group.moments} == set(log.targets[-24:])


@pytest.mark.parametrize("pairs", [list(combinations(range(7), 2)), [(v, (v + 1) % 6) for v in range(6)]])
def test_accounts_that_act_on_each_other(pairs):
    rng = np.random.default_rng(0)
    log = even_log(3)
    log = log._replace(targets=rng.integers(800, size=len(log.times)))
    tails, heads = np.tile(np.array(pairs).T, 8)
    times = np.repeat(rng.choice(log.times, 8), len(pairs)) + rng.integers(600, size=len(tails))
    (group,) = coordinated(log.plus((tails, heads, times)).frame(two_sided=False))
    assert group.vertices == list(range(6))


def test_a_large_ring_on_targets_of_its_own_is_found_whole():
    rng = np.random.default_rng(0)
    accounts, targets = np.mgrid[2000:2120, 3000:3005].reshape(2, -1)
    times = START + 30 * DAY * (targets - 2999) + rng.integers(HOUR, size=len(targets))
    (group,) = hc.find_groups(even_log(4).plus((accounts, targets, times)).frame())
    assert (group.kind, group.size, group.share) == ("coordinated", 125, 1)


def test_the_accounts_may_be_in_the_second_column():
    log, ring = with_ring(even_log(5), np.random.default_rng(0), HOUR)
    frame = log.frame().rename(columns={"user": "firm_id", "item": "Tender"})[["Tender", "firm_id", "time"]]
    (group,) = hc.find_groups(frame)
    assert set(group.moments[0].accounts) == users(ring)
    assert "8 firms and 3 tenders" in repr(group)


@pytest.mark.parametrize("seed", range(12))
def test_cycles_viral_items_and_sittings_are_no_coordination(seed):
    log = ordinary_log(np.random.default_rng(seed), 5000)
    assert not coordinated(log.frame(two_sided=seed % 3 > 0))


def test_a_shared_taste_is_no_coordination():
    rng = np.random.default_rng(0)
    log, _ = with_ring(even_log(6), rng, HOUR, members=20, targets=10)
    assert [group.kind for group in hc.find_groups(log.frame())] == ["coordinated"]
    (group,) = hc.find_groups(log.shuffled(rng).frame())
    assert (group.kind, group.moments) == ("hidden", [])
    assert group.start < group.end


def test_visitors_who_work_through_one_list_are_no_coordination():
    # Each comes once. All start with the same popular items, and a few go on to rate hundreds of others.
    rng = np.random.default_rng(0)
    counts = np.where(rng.random(300) < 0.8, 30, 300)
    odds = np.where(np.arange(1000) < 60, 100.0, 1.0)
    targets = np.concatenate([rng.choice(1000, count, replace=False, p=odds / odds.sum()) for count in counts])
    accounts = np.repeat(np.arange(300), counts)
    times = START + rng.integers(100 * DAY, size=300)[accounts] + rng.integers(1800, size=len(accounts))
    log, _ = kernel_log(Rows(accounts, targets, times))
    assert not list(Coordination(log, 1000).groups(np.empty(0, int)))


def test_a_time_that_belongs_to_the_target_is_no_coordination():
    # Teams write papers, and all the authors of a paper have its date.
    rng = np.random.default_rng(0)
    papers = np.repeat(np.arange(1200), 5)
    authors = 5 * rng.integers(200, size=1200)[papers] + np.tile(np.arange(5), 1200)
    log = Rows(authors, papers, START + DAY * rng.integers(3000, size=1200)[papers])
    assert not coordinated(log.frame())


def test_of_two_like_rings_the_one_that_does_little_else_comes_first():
    rng = np.random.default_rng(0)
    log, busy = with_ring(even_log(7, rows=12_000), rng, HOUR, targets=4)
    log, _ = with_ring(log, rng, HOUR, targets=4)
    log.accounts[-32:] = np.tile(np.arange(2000, 2008), 4)
    first, second = hc.find_groups(log.frame())
    assert users(range(2000, 2008)) < set(first.vertices)
    assert users(busy) < set(second.vertices)


def test_neither_the_order_of_the_rows_nor_their_names_nor_the_threads_matter():
    rng = np.random.default_rng(0)
    log, _ = with_ring(ordinary_log(np.random.default_rng(1), 5000), rng, HOUR)
    log = log._replace(times=log.times // HOUR * HOUR)
    found = hc.find_groups(log.frame(), threads=1)
    assert found[0].kind == "coordinated"
    assert hc.find_groups(log.frame().sample(frac=1, random_state=0), threads=3) == found
    renamed = log._replace(accounts=rng.permutation(log.accounts.max() + 1)[log.accounts])
    assert [group.log10_p for group in hc.find_groups(renamed.frame())] == [group.log10_p for group in found]


def test_around_exclude_and_sizes_apply_to_coordinated_groups():
    log, ring = with_ring(even_log(8), np.random.default_rng(0), HOUR)
    graph = hc.as_graph(log.frame())
    (group,) = hc.find_groups(graph)
    member = f"u{ring[0]}"
    for options in {"around": member}, {"around": f"i{log.targets[-1]}"}, {"k": 11}, {"max_size": 11}:
        assert coordinated(graph, **options)[0].vertices == group.vertices
    for options in {"around": f"u{np.setdiff1d(log.accounts, ring)[0]}"}, {"k": 12}:
        assert not coordinated(graph, **options)
    assert set(hc.find_groups(graph, exclude=member)[0].vertices) == set(group.vertices) - {member}


def test_rows_without_a_time_are_passed_over():
    log, ring = with_ring(even_log(9), np.random.default_rng(0), HOUR)
    frame = log.frame()
    frame.loc[:2000, "time"] = pd.NaT
    assert users(ring) < set(hc.find_groups(frame)[0].vertices)
    frame["time"] = frame["time"].iloc[-1]
    assert not coordinated(frame)


def test_the_command_gives_kind_and_times_and_takes_a_file_of_names(tmp_path, command):
    log, ring = with_ring(even_log(10), np.random.default_rng(0), HOUR)
    log.frame().to_csv(tmp_path / "log.csv", index=False)
    (tmp_path / "known.csv").write_text(f'\ufeffname,reason\r\n"u{ring[0]}",exchange\r\nelsewhere,exchange\r\n')
    exclude = ["--exclude", str(tmp_path / "known.csv"), "--exclude", f"u{ring[1]}"]
    answer = json.loads(command("groups", "log.csv", "--json", *exclude).stdout)
    (group,) = answer["groups"]
    assert (group["kind"], set(answer["excluded"])) == ("coordinated", users(ring[:2]))
    assert set(group["moments"][0]["accounts"]) == users(ring[2:])
    first = log.times[-24:][np.isin(log.accounts[-24:], ring[2:])].min()
    assert datetime.fromisoformat(group["start"]) == datetime.fromtimestamp(first, UTC)


def kernel_log(rows):
    graph = hc.as_graph(rows.frame())
    return timed_rows(graph, np.arange(graph.n)).log, np.flatnonzero(graph.sides == 0)


def test_the_surprise_of_random_sets_is_a_true_bound():
    # The p-value pays for every set, so the likelihood ratios of all the pairs and triples add up to less than 1.
    log, accounts = kernel_log(even_log(11, rows=400, users=14, items=30, days=20))
    sets = [*combinations(accounts, 2), *combinations(accounts, 3)]
    assert sum(math.exp(scored(log, np.array(members), len(accounts)).surprise) for members in sets) < 1


def test_accounts_are_priced_by_their_rank_in_shared_targets():
    log, accounts = kernel_log(even_log(12, rows=300, users=40, items=30))
    targets = {a: set(log.targets[log.accounts == a]) for a in accounts}
    for pair in np.random.default_rng(0).permutation(accounts).reshape(-1, 2):
        prices = _pool_prices(log, np.sort(pair), len(accounts))
        place = int(np.isclose(prices[1], math.log(len(accounts) / 2)))
        first, second = np.sort(pair)[[place, 1 - place]]
        as_alike = sum(len(targets[a] & targets[first]) >= len(targets[second] & targets[first]) for a in accounts) - 1
        assert prices.sum() == pytest.approx(math.log(len(accounts) / 2 * as_alike) + 1)


def test_companions_have_the_evidence_of_their_closest_rows():
    # With so few rows on each target, every row is compared with all the others.
    log, accounts = kernel_log(even_log(13, rows=600, users=60, items=100))
    companions, evidence = _companions(log)
    assert np.diff(log.target_starts).max() <= 16
    for account in accounts[evidence[0, accounts, 0] > 0]:
        other = companions[0, account, 0]
        places = np.flatnonzero(log.accounts == account)
        terms = []
        for place in places:
            on_target = log.targets == log.targets[place]
            gaps = 2 * np.abs(log.ranks[on_target & (log.accounts == other)] - log.ranks[place]) + log.ties[place]
            expected = len(places) * on_target.mean() * gaps * log.shares[other]
            terms.append(-math.log(expected.min(initial=1)))
        assert evidence[0, account, 0] == pytest.approx(sum(terms) - max(terms), abs=1e-4)
    assert evidence.any()
