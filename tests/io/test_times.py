"""The times of a log: how they are found and read, and how a graph keeps them."""

import pickle
import random
import re
import shlex
import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import hiddenclique as hc
from hiddenclique.graph.graph import is_weighted, table_of, times_of


def moments(count=60, step=1, days=300):
    """Times in no order, each a whole number of steps of so many seconds."""
    rng = random.Random(0)
    return [datetime(2024, 1, 1) + timedelta(seconds=rng.randrange(days * 86400 // step) * step) for _ in range(count)]


def pairs(count):
    rng = random.Random(1)
    return [[f"user{v}" for v in rng.sample(range(20), 2)] for _ in range(count)]


def log(titles, *columns):
    """A text with two ends and some more columns, and no header if `titles` is None."""
    rows = [[*ends, *map(str, cells)] for ends, *cells in zip(pairs(len(columns[0])), *columns, strict=True)]
    header = [] if titles is None else [["source", "target", *titles.split(",")]]
    return "".join(",".join(f'"{cell}"' if "," in cell else cell for cell in row) + "\n" for row in header + rows)


def spelled(times, spelling):
    return [time.strftime(spelling) for time in times]


def epochs(times, unit=1):
    return [int(time.replace(tzinfo=UTC).timestamp()) * unit for time in times]


def problem_of(graph):
    with pytest.raises(hc.InputError) as caught:
        times_of(graph)
    return str(caught.value)


def offers(problem):
    """The options that a problem offers, as keywords."""
    found = [shlex.split(option) for option in re.findall(r"give --(time .*|date-order \w+)", problem)]
    return [{name.replace("-", "_"): value} for name, value in found]


SPELLINGS = {
    86400: "%Y-%m-%d|%Y/%m/%d|%Y%m%d|%d/%m/%Y|%m/%d/%y|%d.%m.%Y|%d-%b-%y|%b %d, %Y|%A, %d %B %Y|%Y-%b-%d|%d%b%Y|"
    "%Y年%m月%d日|%Y년 %m월 %d일",
    3600: "%b %d %Y %I%p|%Y%m%d%H",
    60: "%Y-%m-%d %H:%M|%m/%d/%Y %I:%M %p|%d.%m.%y %H.%M|%B %d, %Y at %I:%M\u202f%p|%H:%M %d/%m/%Y|%d/%m/%Y, %H:%M",
    1: "%Y-%m-%dT%H:%M:%S|%Y-%m-%d %H:%M:%S.000|%Y-%m-%dT%H:%M:%SZ|%Y-%m-%d %H:%M:%S UTC|%Y%m%dT%H%M%SZ|%Y%m%d%H%M%S|"
    "%a %b %d %H:%M:%S %Y|%d-%m-%Y %H:%M:%S|%Y-%m-%d %H:%M:%S,000|%Y-%m-%dT%H:%M:%S.000000000Z|%d-%b-%y %I:%M:%S %p",
}


@pytest.mark.parametrize("padded", [True, False])
@pytest.mark.parametrize(
    ("step", "spelling"), [(step, one) for step, many in SPELLINGS.items() for one in many.split("|")]
)
def test_a_spelling_is_read(read, step, spelling, padded):
    times = moments(step=step)
    cells = spelled(times, spelling)
    if not padded:
        cells = [re.sub(r"(^|[/ ])0(?=\d[/ :,])", r"\1", cell) for cell in cells]
    assert times_of(read(log("date", cells))).tolist() == times


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT%H:%M:%S%z",
        "%Y-%m-%d %H:%M:%S %z",
        "%a, %d %b %Y %H:%M:%S %z (PDT)",
        "%a %b %d %H:%M:%S %z %Y",
        "[%d/%b/%Y:%H:%M:%S %z]",
        "%a %b %d %Y %H:%M:%S GMT%z (Some Summer Time)",
        "%m/%d/%Y %I:%M:%S %p %Z",
    ],
)
def test_zones_are_taken_to_utc(read, spelling):
    zones = [timezone(timedelta(hours=hours)) for hours in (-7, 5.5, 0, -3.5)]
    times = moments()
    local = [time.replace(tzinfo=UTC).astimezone(zones[i % 4]) for i, time in enumerate(times)]
    assert times_of(read(log("sent", spelled(local, spelling)))).tolist() == times


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        ("March 3rd, 2024 12:05 a.m.", "2024-03-03T00:05"),
        ("3 Sept 2024 12:05 PM EST", "2024-09-03T17:05"),
        ("1st of May 99", "1999-05-01"),
        ("2024-02-29 24:00", "2024-03-01"),
        ("2024/02/29 1:02:03.25 +01", "2024-02-29T00:02:03.25"),
        ("", "NaT"),
        ("N/A", "NaT"),
    ],
)
def test_spellings_may_be_mixed(read, cell, time):
    cells = [*spelled(moments(), "%Y-%m-%d"), cell]
    assert str(times_of(read(log("date", cells)))[-1]) == str(np.datetime64(time, "us"))


@pytest.mark.parametrize("titles", ["Date,Time", "call_date,call_time", None])
@pytest.mark.parametrize("date", ["%d/%m/%Y", "%Y%m%d"])
@pytest.mark.parametrize("clock", ["%H:%M:%S", "%I:%M:%S %p"])
def test_date_and_time_may_be_two_columns(read, titles, date, clock):
    times = moments()
    text = log(titles, spelled(times, date), spelled(times, clock))
    for time in None, "3+4", "4+3":
        assert times_of(read(text, time=time)).tolist() == times
    assert times_of(read(text, time=3)).tolist() == [time.replace(hour=0, minute=0, second=0) for time in times]


@pytest.mark.parametrize("title", ["duration", "talk_time"])
def test_a_length_of_time_is_no_time_of_day(read, title):
    days = moments(step=86400)
    text = log(f"date,{title}", spelled(days, "%Y-%m-%d"), spelled(moments(), "00:%M:%S"))
    assert times_of(read(text)).tolist() == days


@pytest.mark.parametrize(
    ("title", "unit"),
    [
        (None, 1),
        (None, 10**3),
        ("ts", 1),
        ("created_utc", 1),
        ("timestamp_share", 10**3),
        ("time", 10**6),
        ("timestamp", 10**9),
    ],
)
def test_counts_from_1970_are_read(read, title, unit):
    assert times_of(read(log(title, epochs(moments(), unit)))).tolist() == moments()


def test_seconds_may_have_fractions_beside_ratings_with_no_header(read):
    text = log(None, [1 + i % 5 for i in range(60)], [f"{count}.72836" for count in epochs(moments())])
    graph = read(text)
    assert times_of(graph).tolist() == [time + timedelta(microseconds=728360) for time in moments()]
    assert is_weighted(graph)


def test_the_public_ratings_have_their_times(data):
    times = times_of(hc.read(data / "signed" / "soc-sign-bitcoinotc.csv", min_weight=1))
    assert (str(times.min())[:10], str(times.max())[:10]) == ("2010-11-08", "2016-01-25")


def test_the_days_of_spreadsheets_are_read(read):
    days = [(time - datetime(1899, 12, 30)) / timedelta(days=1) for time in moments()]
    assert times_of(read(log("Date", days))).tolist() == moments()


@pytest.mark.parametrize("title", ["amount", "transaction_id", "phone", "created_by", "start_balance", "response_time"])
def test_ids_and_amounts_are_no_times(read, title):
    assert times_of(read(log(title, epochs(moments())), columns="1,2")) is None


@pytest.mark.parametrize(
    ("title", "numbers"),
    [
        (None, range(1_500_000_000, 1_500_000_060)),
        (None, random.Random(0).sample(range(10**9, 2 * 10**9), 60)),
        ("xyz", epochs(moments())),
        ("timestamp", range(20, 1220, 20)),
    ],
)
def test_doubtful_numbers_are_asked_about(read, title, numbers):
    text = log(title, numbers)
    (offer,) = offers(problem_of(read(text, columns="1,2")))
    assert times_of(read(text, columns="1,2", **offer)).astype("M8[s]").astype(int).tolist() == list(numbers)


def test_an_open_order_of_day_and_month_is_asked_about(read):
    days = [time for time in moments(200, 86400) if time.day <= 12]
    text = log("date", spelled(days, "%d/%m/%Y"))
    problem = problem_of(read(text))
    assert "either way round" in problem
    day_first, month_first = offers(problem)
    assert times_of(read(text, **day_first)).tolist() == days
    assert times_of(read(text, **month_first)).tolist() == [day.replace(day=day.month, month=day.day) for day in days]


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y"])
def test_one_date_among_many_settles_the_order(read, spelling):
    days = [datetime(2024, 3, 4)] * 70_000
    days[50_123] = datetime(2024, 3, 14)
    assert times_of(read(log("date", spelled(days, spelling)))).tolist() == days


def test_a_wrong_order_is_refused_with_the_right_one(read):
    days = moments(step=86400)
    text = log("date", spelled(days, "%d/%m/%Y"))
    (offer,) = offers(problem_of(read(text, date_order="month")))
    assert times_of(read(text, **offer)).tolist() == days


def test_a_short_year_that_may_come_first_is_asked_about(read):
    days = [day for day in moments(step=86400) if day.day > 12]
    assert "year could come first" in problem_of(read(log("date", spelled(days, "%y/%m/%d"))))


def test_several_times_are_asked_about(read):
    first, second = moments(), moments(days=9)
    text = log("opened,closed", first, second)
    assert [times_of(read(text, **offer)).tolist() for offer in offers(problem_of(read(text)))] == [first, second]


@pytest.mark.parametrize("cell", ["yesterday", "2023-02-29", "2024-01-05 25:00", "2024-01-05 10:00 XYZ", "5 Mai 2024"])
def test_an_unreadable_time_stops_only_what_needs_it(read, cell):
    cells = moments()
    cells[30] = cell
    text = log("date", cells)
    graph = read(text)
    assert hc.find(graph).size == hc.find(read(text, time=False)).size
    assert re.match(rf"line 32: '{cell}' in column 3 cannot be read.*\n.*--no-time", problem_of(graph))
    assert times_of(read(text, time=False)) is None
    assert np.isnat(times_of(read(text.replace(cell, "")))).sum() == 1


def test_rounded_counts_are_a_problem(read):
    assert "rounded" in problem_of(read(log("timestamp", ["1.70E+12", "1.71E+12"] * 30)))


def test_a_time_that_names_no_column_is_refused_at_once(read):
    with pytest.raises(hc.InputError, match="no column is called 'when'"):
        read(log("date", moments()), time="when")


def frame_of(times):
    return pd.DataFrame(pairs(len(times)), columns=["source", "target"]).assign(at=times)


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_typed_times_are_read(tmp_path, unit, zone):
    times = pd.DatetimeIndex([*moments(), None]).as_unit(unit)
    frame = frame_of(times.tz_localize("UTC").tz_convert(zone))
    frame.to_parquet(tmp_path / "log.parquet")
    sources = frame, frame.set_index("at"), pl.from_pandas(frame), hc.read(tmp_path / "log.parquet")
    for source in sources:
        assert times_of(hc.as_graph(source)).tolist() == [*moments(), None]


def test_typed_dates_and_times_of_day_are_joined(tmp_path):
    rows = [[*ends, time.date(), time.time()] for ends, time in zip(pairs(60), moments(), strict=True)]
    titles = ["source", "target", "date", "time"]
    assert times_of(hc.as_graph(pd.DataFrame(rows, columns=titles))).tolist() == moments()
    book = openpyxl.Workbook()
    for row in [titles, *rows]:
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    assert times_of(hc.read(tmp_path / "log.xlsx")).tolist() == moments()


def test_the_times_of_a_workbook_are_read(tmp_path):
    frame_of(moments()).to_excel(tmp_path / "log.xlsx", index=False)
    assert times_of(hc.read(tmp_path / "log.xlsx")).tolist() == moments()


def test_reading_times_imports_no_pandas(tmp_path):
    (tmp_path / "a.csv").write_text(log("date,time", spelled(moments(), "%d/%m/%Y"), spelled(moments(), "%H:%M")))
    (tmp_path / "b.csv").write_text(log("ts", [*epochs(moments()), ""]))
    frame_of([*moments(), None]).to_parquet(tmp_path / "c.parquet")
    program = "import sys, hiddenclique as hc; list(map(hc.read, sys.argv[1:])); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program, *tmp_path.iterdir()], check=False).returncode == 0


def timed_rows(graph):
    table = table_of(graph)
    rows = zip(table.tails, table.heads, times_of(graph).tolist(), strict=True)
    return {(graph.labels[tail], graph.labels[head], time) for tail, head, time in rows}


def test_copies_keep_the_times(read):
    graph = read(log("weight,date", [1 + i % 3 for i in range(60)], moments()))
    rows = timed_rows(graph)
    assert timed_rows(pickle.loads(pickle.dumps(graph))) == rows

    part = graph.subgraph([9, 2, 5, 7, 11, 0, 3, 15])
    assert timed_rows(part) == {row for row in rows if {*row[:2]} <= set(part.labels)}

    planted = hc.plant_into(graph, 5, rng=0).graph
    assert len(times_of(planted)) == len(table_of(planted))
    assert set(times_of(planted).tolist()) <= set(moments())
    assert len(timed_rows(planted) & rows) > 50


def test_copies_keep_the_problem(read):
    graph = read(log("weight,date", [2] * 60, ["03/04/2024"] * 60))
    copies = [pickle.loads(pickle.dumps(graph)), graph.subgraph(range(12))]
    for copy in [*copies, hc.plant_into(graph, 4, rng=0).graph]:
        assert problem_of(copy) == problem_of(graph)


@pytest.mark.parametrize("weight", ["", ",1"])
def test_times_change_no_group(read, weight):
    graph = hc.plant_into(np.triu(np.random.default_rng(0).random((80, 80)) < 0.08, 1), 9, rng=0).graph
    ends = np.argwhere(np.triu(graph.to_numpy()))
    rows = [f"v{u},v{v},{time}{weight}\n" for (u, v), time in zip(ends, moments(len(ends)), strict=True)]
    text = f"source,target,date{',weight' if weight else ''}\n{''.join(rows)}"
    timed, plain = read(text), read(text, time=False)
    assert len(times_of(timed)) == timed.m
    assert not is_weighted(timed)
    found, expected = (hc.find_groups(graph, rng=0).to_frame() for graph in (timed, plain))
    assert len(found)
    pd.testing.assert_frame_equal(found.drop(columns=["start", "end"]), expected.drop(columns=["start", "end"]))


@pytest.mark.parametrize("title", ["date", "timestamp", "date,time", None])
def test_no_cells_stop_the_reading(read, title):
    pool = ["", "0", "-1", "1e400", "inf", "nan", "NaT", "x", "é", "1700000000", "99999999999999999999", "45000.5"]
    pool += ["2024", "20240131", "2024-01-31", "9999-12-31", "0000-00-00", "1/2/03", "13:05", "0:00+14", "1.7E+12"]
    rng = random.Random(0)
    for _ in range(60):
        count = rng.choice([1, 3, 30])
        columns = [rng.choices(rng.sample(pool, rng.randint(1, 3)), k=count) for _ in (title or "").split(",")]
        assert read(log(title, *columns), columns="1,2", header=title is not None, two_sided=False).m


def test_a_least_weight_keeps_the_times_or_the_problem(read):
    graph = read(log("weight,date", [1 + i % 3 for i in range(60)], moments()))
    rows = timed_rows(graph)
    heavy = hc.as_graph(graph, min_weight=3)
    weights = graph.to_scipy().toarray()
    place = list(graph.labels).index
    assert timed_rows(heavy) == {row for row in rows if weights[place(row[0]), place(row[1])] >= 3}
    assert (heavy.to_scipy().toarray() == np.where(weights >= 3, weights, 0)).all()
    graph = read(log("weight,date", [2] * 60, ["03/04/2024"] * 60))
    assert problem_of(hc.as_graph(graph, min_weight=2)) == problem_of(graph)


@pytest.mark.parametrize("title", [None, "when", "t"])
def test_seconds_with_fractions_are_no_weights(read, title):
    graph = read(log(title, [f"{count}.5" for count in epochs(moments())]))
    assert times_of(graph).tolist() == [time + timedelta(seconds=0.5) for time in moments()]
    assert not is_weighted(graph)
