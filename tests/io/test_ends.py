"""Which columns of a log are taken as the ends, and when the caller is asked."""

import random
from itertools import permutations

import pytest
from layouts import advice

import hiddenclique as hc
from hiddenclique.io.origin import Origin
from hiddenclique.io.tables.ends import find_ends
from hiddenclique.io.tables.frames import from_columns
from hiddenclique.io.tables.roles import Roles, named_columns


def log(titles, row, rows=120):
    """A table from a template, whose cells are parted by ` / `.

    In it a, b, c and d are four of 30 accounts, x, y and z are each one of 20 things, k is one of 4, and i is the row.
    A cell that starts with ? is blank in half of the rows, and one with ~ loses what follows that in half of them.
    """
    rng = random.Random(0)
    cells = []
    for i in range(rows):
        values = dict(zip("abcd", rng.sample(range(100, 130), 4), strict=True))
        values |= {letter: rng.randrange(100, 120) for letter in "xyz"}
        values |= {"i": i, "k": rng.randrange(4), "day": f"2024-03-{rng.randint(10, 28)}"}
        cells.append([_shortened(rng, cell) for cell in row.format(**values).split(" / ")])
    return from_columns(list(map(list, zip(*cells, strict=True))), titles.split(",") if titles else None)


def _shortened(rng, cell):
    kept, _, rest = cell.replace("?", "~").partition("~")
    return kept + rest if rng.random() < 0.5 else kept


@pytest.mark.parametrize(
    ("titles", "row", "ends"),
    [
        ("src_ip,dst_ip,time,proto", "192.168.100.{a} / 192.168.100.{b} / {day} / p{k}", "src_ip,dst_ip"),
        ("time,proto,client,server", "{day} / p{k} / 192.168.100.{a} / 172.116.200.{x}", "client,server"),
        ("", "{i}.5 / 192.168.100.{a} / 192.168.100.{b} / p{k}", "2,3"),
        ("when,wer,wen,dauer", "{day} / +44 7700 900{a} / +44 7700 900{b} / {x}", "wer,wen"),
        ("", "{k} / 0770 090 0{a} / 0770 090 0{b}", "2,3"),
        ("", "{x} / 1250000000000000{a} / 1250000000000000{b}", "2,3"),
        (
            "object_id,account_id,content_id,timestamp_share",
            "o{x} / u{a} / c{i} / 1600000{i:03}",
            "object_id,account_id",
        ),
        ("content_id,account_id,object_id", "c{i} / u{a} / o{x}", "account_id,object_id"),
        ("tweet_id,user_id,retweeted_user_id", "t{i} / u{a} / u{b}", "user_id,retweeted_user_id"),
        ("ref,target,source", "r{i} / t{i} / u{a}", "source,target"),
        ("", "{a} / r{i} / ['{b}', '{c}', '{d}']", "1,3"),
        ("a_id,a_name,b_id,b_name", "{a} / u{a} / {b} / u{b}", "a_id,b_id"),
        ("tweet_id,screen_name,hashtags", "t{i} / u{a} / #h{x}~ #h{y}", "screen_name,hashtags"),
        ("user_id,product_id,ip", "u{a} / p{x} / 10.0.0.{y}", "user_id,product_id"),
        ("card,merchant,city", "c{a} / m{x} / t{y}", "card,merchant"),
        ("userId,movieId,tag", "{a} / {x} / t{y}", "userId,movieId"),
        ("from,to,who,whom", "{day} / 2024-03-2{k} / u{a} / u{b}", "who,whom"),
        ("", "Mon Mar 04 10:1{k}:00 +0000 2024 / u{a} / g{x}", "2,3"),
        ("created_by,assigned_to,created", "u{a} / u{b} / {day}", "created_by,assigned_to"),
        ("sender,receiver,approved_by", "u{a} / u{b} / u{c}", "sender,receiver"),
        ("From,To,Cc,Bcc,Subject", "u{a} / u{b} / ?u{c} / ?u{d} / s{x}", "From,To+Cc+Bcc"),
        ("Cc,To,From", "?m{x}@x.org / u{b}@x.org / u{a}@x.org", "From,To+Cc"),
        ("From,To,Cc", "u{a} / u{b}~; u{d} / ?u{c}; u{d}", "From,To+Cc"),
        ("account,device,phone,address", "u{a} / d{x} / ?0770090{y}1 / {z} High St", "account,device+phone+address"),
        ("ip,device_id,customer_id,date", "10.0.0.{x} / d{y} / {i} / {day}", "customer_id,ip+device_id"),
        ("", "k{k} / g{x} / u{a} / u{b}~; u{c}; u{d}", "3,4"),
        ("lang,wer,nennt", "l{x} / u{a} / ['u{b}'~, 'u{c}']", "wer,nennt"),
        ("lang,wer,nennt", "l{x} / u{a} / @u{b}~ @u{c}", "wer,nennt"),
        ("", "g{x} / U {a} <u{a}@x.org> / u{b}@x.org", "2,3"),
        ("", "g{x} / +447700900{a} / 447700900{b}", "2,3"),
        ("", "g{x} / 0xAB{a} / 0xab{b}", "2,3"),
    ],
)
def test_the_reading_that_clearly_wins(titles, row, ends):
    table = log(titles, row)
    assert find_ends(Origin(), table).spelled(table) == ends


@pytest.mark.parametrize(
    ("titles", "row", "ends"),
    [
        ("From,To,Kopie", "u{a} / u{b} / ?u{c}", "From,To+Kopie"),
        ("node2,node1,Cc", "u{a} / u{b} / ?u{c}", "node1,node2+Cc"),
        ("from,to,cc", "u{a} / u{b} / land{k}", "from,to"),
        ("sender,recipient1,recipient2", "u{a} / u{b} / ?u{c}", "sender,recipient1+recipient2"),
        ("user,reply_to,mentions", "u{a} / ?u{b} / u{c}~ @u{d}", "user,reply_to+mentions"),
        ("", "u{a} / u{b} / ?u{c}", "1,2+3"),
        ("Konto,Gerät,Telefon", "u{a} / d{x} / t{y}", "Konto,Gerät+Telefon"),
        ("account,device,browser_print", "u{a} / d{x} / f{y}", "account,device+browser_print"),
        ("account,device,ip,ip_country", "u{a} / d{x} / 10.0.0.{y} / c{z}", "account,device+ip"),
        ("account,phone1,phone2", "u{a} / t{x} / t{y}", "account,phone1+phone2"),
        ("email,device,ip", "u{a} / d{x} / 10.0.0.{y}", "email,device+ip"),
        ("user,product,store", "u{a} / p{x} / s{y}", "user,store"),
        ("post_id,user_id,hashtag", "p{a}{k} / u{a} / h{x}", "user_id,hashtag"),
    ],
)
def test_a_close_reading_is_asked_about_and_its_option_names_it(titles, row, ends):
    table = log(titles, row)
    try:
        found = find_ends(Origin(), table)
    except hc.FormatError as refusal:
        offered = str(refusal)
    else:
        pytest.fail(f"read as {found}")
    assert f"columns={ends!r}" in offered
    assert named_columns(Origin(columns=ends), table).spelled(table) == ends


@pytest.mark.parametrize("titles", ["date,user", "source,target", ""])
def test_times_are_never_ends(titles):
    with pytest.raises(hc.FormatError, match="no two columns"):
        find_ends(Origin(), log(titles, "{day} / u{a}"))


def test_the_column_that_is_named_as_the_time_is_no_end():
    assert find_ends(Origin(time=1), log("", "{x} / {a} / {b}")) == Roles([1], [2])


@pytest.mark.parametrize(
    ("columns", "roles"),
    [
        ("From,To+Cc", Roles([0], [1, 2])),
        ("1 + 2,cc,5", Roles([0, 1], [2], 4)),
        ("From,C++", Roles([0], [3])),
        ("From,C+++To", Roles([0], [3, 1])),
        ("From,To,a+b", Roles([0], [1], 4)),
        (["From", "Cc+a+b"], Roles([0], [2, 4])),
    ],
)
def test_a_plus_joins_columns_unless_it_is_part_of_a_title(columns, roles):
    table = log("From,To,Cc,C++,a+b", "{a} / {b} / {c} / {d} / {x}")
    assert named_columns(Origin(columns=columns), table) == roles


@pytest.mark.parametrize(
    ("columns", "cause"),
    [("From,To+Bcc", "no column is called 'bcc'"), ("From,To+From", "twice"), ("1,2,3+4", "weight is one column")],
)
def test_a_wrong_use_of_the_plus_is_refused(columns, cause):
    with pytest.raises(hc.InputError, match=cause):
        named_columns(Origin(columns=columns), log("From,To,Cc,n", "{a} / {b} / {c} / {x}"))


def test_unknown_titles_above_lists_are_not_taken_for_an_edge(read):
    rows = [f"{'|'.join(names[1:])},{names[0]}" for names in permutations(["ann", "bo", "cy", "di", "ed"], 3)]
    lone = [f"fay|{name},{name}{name}" for name in ("gus", "hal", "ida", "jo", "kim", "lu", "max", "ned")]
    with pytest.raises(hc.FormatError, match="--header or --no-header"):
        read("\n".join(["whom,who", "ann,bo", *lone, *rows]))


def test_the_advice_for_several_columns_gives_a_link_for_each(read):
    text = "Von,An,Kopie\n" + "".join(f"u{i % 7},u{(i + 1) % 7},u{(i + 2 + i % 5) % 7}\n" for i in range(35))
    with pytest.raises(hc.FormatError) as refusal:
        read(text)
    assert {"columns": "Von,An+Kopie"} in advice(refusal.value)
