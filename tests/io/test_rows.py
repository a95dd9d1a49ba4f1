"""From the roles of a table's columns to its edges: lists, several columns for an end, spellings and ledgers."""

import csv
import io
import json
import random
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from layouts import edges_of

import hiddenclique as hc
from hiddenclique.graph.edges import TIME
from hiddenclique.graph.graph import is_weighted, table_of, times_of

KARATE = nx.karate_club_graph()
PAIRS = list(KARATE.edges)
FRIENDS = {u: [v for v in KARATE[u] if v > u] for u in KARATE}
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprst" for vowel in "aeiou"]
WORDS = ["".join(random.Random(i).sample(SYLLABLES, 3)) for i in range(200)]


def text_of(header, rows):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([header.split(","), *rows])
    return out.getvalue()


def club(name):
    return {frozenset((name(u), name(v))) for u, v in PAIRS}


def word(u):
    return WORDS[u]


def address(u):
    return f"{WORDS[u]}@example.org"


def person(u):
    return f"{WORDS[u % 9].title()}, {WORDS[50 + u // 9].title()}"


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "log.csv").write_text(text)
        return hc.load(tmp_path / "log.csv", **options)

    return load


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        (word, "; ".join),
        (word, ";".join),
        (word, "|".join),
        (word, ", ".join),
        (word, "\n".join),
        (word, lambda names: "".join(f"{name};" for name in names)),
        (word, str),
        (word, json.dumps),
        (word, lambda names: str(np.array(names)).replace("\n", "")),
        (word, lambda names: "{" + ",".join(names) + "}" if names else ""),
        (word, lambda names: (", " if len(names) % 2 else "; ").join(names)),
        (word, " / ".join),
        (person, " and ".join),
        (str, ";".join),
        (str, lambda names: str(list(map(int, names)))),
        (address, ", ".join),
        (address, " ".join),
        (lambda u: f"@{word(u)}", " ".join),
        (person, "; ".join),
        (person, str),
        (lambda u: f'O\'{word(u)} "é"', json.dumps),
        (lambda u: f'O\'{word(u)} "é"', str),
    ],
)
def test_a_list_gives_a_link_for_each_name(load, name, cell):
    rows = [(name(u), cell([name(v) for v in friends])) for u, friends in FRIENDS.items()]
    reading = load(text_of("from,to", rows))
    assert edges_of(reading.graph) == club(name)
    assert "column 2 lists names" in str(reading)


@pytest.mark.parametrize(
    "name",
    [
        person,
        lambda u: person(u).replace(",", ""),
        lambda u: f"{u} High Street, {word(u % 5)}, {word(60 + u % 2)}",
        lambda u: f"sp|P{u}|{word(u)}_HUMAN",
        lambda u: f"({u // 6}, {u % 6})",
        lambda u: f"{word(u)}, Inc." if u % 3 else word(u),
        lambda u: "[deleted]" if u == 5 else word(u),
        lambda u: f"+44 20 7946 {u:04}",
    ],
)
def test_a_name_may_hold_a_separator(load, name):
    assert edges_of(load(text_of("from,to", [(name(u), name(v)) for u, v in PAIRS])).graph) == club(name)
    graph = load(text_of("user,item", [(f"u{u}", name(v)) for u, v in PAIRS])).graph
    assert edges_of(graph) == {frozenset((f"u{u}", name(v))) for u, v in PAIRS}


def test_cells_that_may_be_lists_are_asked_about_and_only_they_are_cut(load):
    rows = [(f"Club {u}", " ".join(word(v) for v in KARATE[u])) for u in KARATE]
    text = text_of("group,members", rows)
    with pytest.raises(hc.FormatError, match=r"(?s)column 2 .*--lists\n.*--no-lists"):
        load(text)
    assert edges_of(load(text, lists=True).graph) == {
        frozenset((f"Club {u}", word(v))) for u in KARATE for v in KARATE[u]
    }
    assert edges_of(load(text, lists=False).graph) == set(map(frozenset, rows))


@pytest.mark.parametrize("cell", [lambda names: str(tuple(names)), lambda names: f"c({json.dumps(names)[1:-1]})"])
def test_lists_in_parentheses_are_asked_about(load, cell):
    text = text_of("from,to", [(word(u), cell(list(map(word, friends)))) for u, friends in FRIENDS.items()])
    with pytest.raises(hc.FormatError, match="--lists"):
        load(text)
    assert edges_of(load(text, lists=True).graph) == club(word)


def test_empty_braces_are_never_a_vertex(load):
    text = 'from,to\na,"{b,c}"\nb,{c}\nc,{}\nd,"{a,b}"\n'
    for written in text, text.replace("{}", '"{}"'):
        assert edges_of(load(written).graph) == set(map(frozenset, ["ab", "ac", "bc", "da", "db"]))


def test_a_list_of_records_is_refused(load):
    with pytest.raises(hc.FormatError, match="records"):
        load(text_of("from,to", [(word(u), json.dumps([{"name": word(v), "id": v}])) for u, v in PAIRS]))


def test_each_link_has_the_weight_and_the_time_of_its_row(load):
    text = "From,To,Cc,Size,Date,Subject\na,b; c,d,2,2024-01-01,x\nb,,,3,2024-01-02,y\nc; d,a,N/A,5,2024-01-03,z\n"
    reading = load(text, columns="From,To+Cc,Size", lists=True)
    edges = table_of(reading.graph)
    days = times_of(reading.graph).astype("datetime64[D]").astype(str)
    rows = zip(edges.tails, edges.heads, edges.weights, days, strict=True)
    assert [(edges.labels[u] + edges.labels[v], weight, day[-1]) for u, v, weight, day in rows] == [
        ("ab", 2, "1"),
        ("ac", 2, "1"),
        ("ad", 2, "1"),
        ("ca", 5, "3"),
        ("da", 5, "3"),
    ]
    for note in "columns 1 and 2+3", "times in 5 'Date'", "unused column 6 'Subject'", "skipped 1 row":
        assert note in str(reading)


def test_columns_of_different_kinds_take_prefixes(load):
    text = "account,device,phone1,phone2\n1,1,555-0100,\n2,1,,555-0100\n3,2,555-0101,-\n"
    graph = load(text, columns="account,device+phone1+phone2").graph
    links = "1 device:1", "2 device:1", "3 device:2", "1 phone1:555-0100", "2 phone1:555-0100", "3 phone1:555-0101"
    assert edges_of(graph) == {frozenset(f"account:{link}".split()) for link in links}
    assert [label.startswith("account:") for label in graph.labels] == (graph.sides == 0).tolist()


def test_a_kind_at_both_ends_leaves_one_side(load):
    graph = load("user,mention,tag\nann,bob,x\nbob,cyd,x\ncyd,ann,y\n", columns="user,mention+tag").graph
    assert (graph.sides, graph.m, len(hc.find(graph).vertices)) == (None, 6, 3)


def test_columns_that_share_small_numbers_are_asked_about(load):
    text = text_of("wombat,burrow,tree", [(u, v, (u + v) % 7) for u, v in PAIRS])
    with pytest.raises(hc.FormatError, match=r"(?s)--two-sided.*--one-sided"):
        load(text, columns="1,2+3")
    assert load(text, columns="1,2+3", two_sided=True).graph.n == 26 + 25 + 7
    assert load(text, columns="1,2+3", two_sided=False).graph.n == 34


def test_the_integers_of_a_frame_stay_integers():
    frame = pd.DataFrame({"from": [1, 2, 3], "to": [2, 3, 4], "cc": [3, None, 1]})
    graph = hc.as_graph(frame, columns="from,to+cc")
    assert (list(graph.labels), graph.m) == ([1, 2, 3, 4], 4)


def wallet(u):
    return f"0x{random.Random(u).getrandbits(160):040x}"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (word, lambda u: f"@{word(u)}"),
        (address, lambda u: f"{word(u).title()} X <{address(u)}>"),
        (address, lambda u: f'"{person(u)}" <{address(u).upper()}>'),
        (wallet, lambda u: "0x" + wallet(u)[2:].upper()),
        (lambda u: f"4477009001{u:02}", lambda u: f"+4477009001{u:02}"),
        (lambda u: f"077009001{u:02}", lambda u: f"+44 7700 9001{u:02}"),
        (lambda u: f"004477009001{u:02}", lambda u: f"+4477009001{u:02}"),
        (lambda u: f"(202) 555-01{u:02}", lambda u: f"+1202555 01{u:02}"),
    ],
)
def test_two_spellings_are_joined(load, first, second):
    text = text_of("from,to", [(first(u), second(v)) for u, v in PAIRS])
    reading = load(text)
    assert nx.is_isomorphic(nx.Graph(map(tuple, edges_of(reading.graph))), KARATE)
    assert "joined 17 second spellings" in str(reading)
    assert load(text, join_spellings=False).graph.n == 51


@pytest.mark.parametrize(
    "second",
    [
        str.title,
        lambda name: f"@{name.title()}",
        "#{}".format,
        "[{}]".format,
        lambda name: f"{name[:2]} {name[2:]}",
        "{0} <{0}@example.org>".format,
        "https://example.org/{}/".format,
    ],
)
def test_doubtful_spellings_are_asked_about(load, second):
    text = text_of("from,to", [(word(u), second(word(v))) for u, v in PAIRS])
    with pytest.raises(hc.FormatError, match=r"(?s)two spellings.*--join-spellings\n.*--no-join-spellings"):
        load(text)
    joined = edges_of(load(text, join_spellings=True).graph)
    assert {frozenset(map(str.lower, edge)) for edge in joined} == club(word)
    assert load(text, join_spellings=False).graph.n == 51


def test_a_stray_twin_gets_a_warning_and_symbols_get_none(load):
    rows = [(word(u), word(u + 1)) for u in range(199)]
    reading = load(text_of("from,to", [*rows, (word(0), word(9).upper())]))
    assert (reading.graph.n, "--join-spellings" in str(reading)) == (201, True)
    assert "spelling" not in str(load("from,to\na,A\nA,b\nb,a\n"))


def test_spellings_are_joined_within_lists(load):
    rows = [(address(u), ", ".join(f'"{person(v)}" <{address(v)}>' for v in friends)) for u, friends in FRIENDS.items()]
    assert edges_of(load(text_of("From,To", rows)).graph) == club(address)


def test_pairs_from_a_program_are_taken_as_they_are():
    assert hc.as_graph([("ann", "@ann"), ("Ann", "ann; @ann"), ("Total", 5)]).n == 6


@pytest.mark.parametrize("header", ["source,target,kind,place", "a,b,c,d"])
@pytest.mark.parametrize("name", ["1.{:02}E+18", "1,{:02}E+18", "1234567890123{:02}000"])
def test_rounded_ids_are_refused(load, header, name):
    rows = [(name.format(u), name.format(v), word(u % 4), word(9 + v % 5)) for u, v in PAIRS]
    with pytest.raises(hc.FormatError, match="rounded"):
        load(text_of(header, rows), columns=None if "E" in name else "1,2")


def test_one_rounded_id_is_refused_but_a_rounded_amount_is_not(load):
    with pytest.raises(hc.FormatError, match=re.escape("1.25E+18")):
        load(text_of("from,to", [*PAIRS * 9, (1, "1.25E+18"), *PAIRS]))
    assert load(text_of("from,to,amount,fee", [(u, v, "1.25E+18", "1.25E+18") for u, v in PAIRS])).graph.m == 78


LEDGER = [("2024-03-06", word(u), word(v), 1 + u) for u, v in PAIRS]
SUM = sum(row[-1] for row in LEDGER)


@pytest.mark.parametrize(
    "last", [f"Total,,,{SUM}", f",,TOTAL:,{SUM}", f"Total (78 payments),,,{SUM}", f",,,{SUM}", "Subtotal,,,1\nTotal,2"]
)
def test_a_last_row_of_totals_is_skipped(load, last):
    reading = load(text_of("Date,Payer,Payee,Amount", LEDGER) + last + "\n")
    assert edges_of(reading.graph) == club(word)
    assert "of totals" in str(reading)
    assert len(times_of(reading.graph)) == 78


@pytest.mark.parametrize("last", ["TRL,78", "T,00000079", "Count,80", f"TRAILER,78,{SUM}"])
def test_a_trailer_that_counts_the_rows_is_skipped(load, last):
    text = text_of("Payer,Payee,Amount", [row[1:] for row in LEDGER]) + last + "\n"
    assert edges_of(load(text).graph) == club(word)
    with_record = text.replace("Payer,Payee,Amount", "HDR,20240306,1")
    assert edges_of(load(with_record, header=True).graph) == club(word)


def test_a_first_record_is_asked_about_even_above_a_trailer(load):
    with pytest.raises(hc.FormatError, match="--header"):
        load(text_of("HDR,20240306", [*((f"p{u}", f"p{v}") for u, v in PAIRS), ("TRL", 78)]))


def test_an_end_that_equals_the_number_of_rows_is_no_trailer(load):
    rows = [(word(u), 50 + v) for u, v in PAIRS]
    assert load(text_of("user,item", [*rows, ("zed", 78)])).graph.m == 79


def test_each_month_may_end_with_its_totals(load):
    rows = [*LEDGER[:40], ("Subtotal", "", "", 9), *LEDGER[40:]]
    graph = load(text_of("Date,Payer,Payee,Amount", rows)).graph
    assert (edges_of(graph), len(times_of(graph))) == (club(word), 78)


def test_a_firm_called_total_is_no_row_of_totals(load):
    text = text_of("Payer,Payee,Amount", [row[1:] for row in LEDGER])
    assert load(text + "Total Oil,77,5\n").graph.m == 79
    with pytest.raises(hc.FormatError, match=r"totals.*--columns Payer,Payee"):
        load(text + "Total,Shell,5\n")
    assert load(text + "Total,Shell,5\n", columns="Payer,Payee").graph.m == 79


@pytest.mark.parametrize("debit", ["-2.50", "(2.50)", "2.50-", "($2.50)"])
def test_signed_amounts(load, debit):
    text = f"from,to,amount\na,b,4\nb,a,{debit}\nb,c,{debit}\nc,d,0\n"
    with pytest.raises(hc.FormatError, match=r"(?s)line 3.*ratings, give --min-weight 4\n.*money.*--absolute"):
        load(text)
    assert load(text, min_weight=4).graph.m == 1
    assert table_of(load(text, absolute=True).graph).totals.tolist() == [6.5, 2.5]
    assert table_of(load(text, absolute=True, min_weight=3).graph).totals.tolist() == [4]
    unweighted = load(text, weighted=False).graph
    assert (unweighted.m, is_weighted(unweighted)) == (2, False)
    assert load(text, weighted=False, min_weight=1).graph.m == 1


def test_a_table_of_bids_is_no_matrix(load):
    rows = [(f"lot{i}", word(j), 100 + 7 * i + j) for i in range(12) for j in range(5)]
    assert load(text_of("tender,firm,bid", rows)).graph.m == 60
    with pytest.raises(hc.FormatError, match=r"(?s)real-valued.*--columns gene,sample"):
        load(text_of("gene,sample,value", rows))
    assert load(text_of("gene,sample,value", rows), columns="gene,sample").graph.m == 60


def test_rows_with_a_blank_end_are_skipped_on_request(load):
    text = text_of("Date,Payer,Payee,Amount", [*LEDGER[:9], ("soon", word(99), "", "a lot"), *LEDGER[9:]])
    with pytest.raises(hc.FormatError, match=r"line 11 has nothing in column 3.*--skip-incomplete"):
        load(text)
    graph = load(text, skip_incomplete=True).graph
    assert (edges_of(graph), graph.n, len(times_of(graph))) == (club(word), 34, 78)


def test_times_that_cannot_be_read_stop_only_those_who_name_them(load):
    text = text_of("from,to,date", [(u, v, f"0{1 + u % 9}/0{1 + v % 9}/2024") for u, v in PAIRS])
    reading = load(text)
    assert (reading.graph.m, "no times (" in str(reading)) == (78, True)
    with pytest.raises(hc.FormatError, match="--date-order"):
        times_of(reading.graph)
    with pytest.raises(hc.FormatError, match="--date-order"):
        load(text, time="date")
    assert len(times_of(load(text, date_order="day").graph)) == 78
    assert times_of(load(text, time=False).graph) is None


def test_a_column_that_is_named_as_the_time_is_no_weight(load):
    graph = load(text_of("from,to,round", [(u, v, (u + v) % 5) for u, v in PAIRS]), time="round").graph
    assert (graph.m, is_weighted(graph)) == (78, False)


def test_a_column_of_an_end_may_be_blank_throughout(load):
    graph = load(text_of("From,To,Cc", [(word(u), word(v), "") for u, v in PAIRS]), columns="From,To+Cc").graph
    assert edges_of(graph) == club(word)
    graph = load(text_of("a,b,c", [(word(u), word(v), "") for u, v in PAIRS]), columns="a,b+c").graph
    assert edges_of(graph) == club(word)


def test_a_list_in_every_row_does_not_hide_the_delimiter(read):
    rows = [f"u{i},u{(i + 1) % 20}; u{(i + 2) % 20}\n" for i in range(20)]
    graph = read("from,to\n" + "".join(rows))
    assert (graph.n, graph.m) == (20, 40)


def test_bidders_and_auctions_are_the_ends_of_a_table_of_bids(read):
    rows = [f"{8_000_000 + i // 5},{10 + i}.5,{i / 9:.4f},buyer{i * 7 % 23},{i * 7 % 23 * 3}\n" for i in range(200)]
    graph = read("auctionid,bid,bidtime,bidder,bidderrate\n" + "".join(rows))
    assert sorted(map(int, (graph.sides.sum(), (1 - graph.sides).sum()))) == [23, 40]
    assert "buyer0" in graph.labels


def test_spaces_within_dates_do_not_cut_a_file_of_tabs(read):
    graph = read("".join(f"{i % 20}\t07 Aug 2022\t{(i % 20 + 1 + i // 20) % 20}\tKNOWS\n" for i in range(60)))
    assert graph.to_scipy().sum() == 2 * graph.m == 120


def test_a_count_of_the_rows_is_not_silently_an_end(read):
    rows = [f"{i * i % 37},{i + 1},{(5 * i + 3) % 37};{(11 * i + 7) % 37}\n" for i in range(45)]
    with pytest.raises(hc.InputError, match="--columns 1,3"):
        read("".join(rows))


def test_sets_that_end_a_line_are_no_attributes(load):
    assert edges_of(load("from\tto\na\t{'b', 'c'}\nb\t{'c'}\n").graph) == set(map(frozenset, ["ab", "ac", "bc"]))


def test_edges_that_all_have_empty_attributes_are_read(load):
    assert edges_of(load("a b {}\nb c {}\n").graph) == set(map(frozenset, ["ab", "bc"]))


def test_joining_spellings_keeps_the_capitals_of_other_names(load):
    graph = load("from,to\nAnn,Bob\nann,Cyd\nBob,Cyd\n", join_spellings=True).graph
    assert set(graph.labels) == {"ann", "Bob", "Cyd"}


@pytest.mark.parametrize("row", ["b,#REF!", "#REF!,d", "#REF!,#REF!", "b,#N/A", 'b,"#DIV/0!"'])
def test_the_error_of_a_formula_is_no_name_in_text(load, row):
    with pytest.raises(hc.FormatError, match=r"Mend or delete") as refusal:
        load(f"source,target\na,b\n{row}\nc,a\n")
    assert "line 3" in str(refusal.value)


def test_only_the_weight_counts_among_the_attributes_in_a_json_array(load):
    graph = load('["a", "b", {"year": 2020, "weight": 2}]\n["b", "c", {"year": 0}]\n').graph
    assert graph.to_scipy().toarray().tolist() == [[0, 2, 0], [2, 0, 1], [0, 1, 0]]


def test_one_json_array_is_one_edge(load):
    assert list(load("[1,2]\n").graph.labels) == [1, 2]


@pytest.mark.parametrize("moment", [pd.Timestamp, np.datetime64, str, lambda day: pd.Timestamp(day).to_pydatetime()])
@pytest.mark.parametrize("vertices", [None, ["a", "b", "c", "d"]])
def test_triples_may_end_in_a_time(moment, vertices):
    days = ["2024-01-13", "2024-01-14", "2024-01-15"]
    graph = hc.as_graph(list(zip("abc", "bca", map(moment, days), strict=True)), vertices=vertices)
    assert sorted(table_of(graph).columns[TIME].astype("datetime64[D]").astype(str)) == days


def test_a_list_of_numbers_is_no_weight(load):
    with pytest.raises(hc.FormatError, match="'12, 10' is not a number"):
        load('source,target,weight\na,b,"12, 10"\nb,c,3\n')
