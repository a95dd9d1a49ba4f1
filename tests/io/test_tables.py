"""The rules that turn a table into a graph: its header, ends, weights and sides."""

import bz2
import io
import lzma
import random
import subprocess
import sys
import zipfile
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from layouts import advice, edges_of, outcome, random_layout

import hiddenclique as hc
from hiddenclique.io.tables import delimited
from hiddenclique.io.tables.name_index import NameIndex

KARATE = [(u + 1, v + 1) for u, v in nx.karate_club_graph().edges]
RATINGS = [(u, i) for u in range(1, 13) for i in range(1, 9) if random.Random(9 * u + i).random() < 0.5]


def table(header, row, pairs=KARATE):
    """A row for each pair, from a template of its ends u and v, its number i, and random w, t (small) and x."""
    rng = random.Random(0)
    rows = [
        row.format(u=u, v=v, i=i, w=rng.randint(1, 5), t=rng.randint(1, 5), x=rng.randrange(1000, 10**6))
        for i, (u, v) in enumerate(pairs)
    ]
    return "\n".join([header] * bool(header) + rows) + "\n"


def named(tail, head=None, pairs=KARATE):
    return {frozenset((tail.format(u), (head or tail).format(v))) for u, v in pairs}


def weights_of(graph):
    entries = graph.to_scipy().tocoo()
    names = list(map(str, graph.labels))
    return {
        "~".join(sorted((names[u], names[v]))): w
        for u, v, w in zip(entries.row, entries.col, entries.data, strict=True)
    }


def test_a_random_layout_is_read_right_or_refused_with_advice_that_works(tmp_path):
    outcomes = Counter(outcome(random_layout(seed), tmp_path / "table.txt") for seed in range(300))
    assert set(outcomes) == {"right", "refused"}
    assert outcomes["right"] > 255


@pytest.mark.parametrize(
    ("trait", "seeds"),
    [
        ("numbers listed with commas", [21434, 22867, 43335, 47045, 47864]),
        ("listed numbers beside other numbers", [25956, 41012]),
        ("listed numbers only in the first rows", [25665]),
        ("lists in a short file", [24085, 40018, 41657, 41784, 46718]),
        ("lists of second spellings between spaces", [23168, 40065, 46491, 47525]),
        ("copies that either end may have sent", [40972, 41135, 45586, 46314]),
        ("listed phone numbers that resemble times", [39079]),
        ("a short count of the rows where weights would be", [38854]),
        ("handles that resemble graph6", [49090]),
        ("blank last cells that resemble SIF", [49907]),
        ("lists whose spaces line up by chance", [206000, 610211]),
        ("unknown titles above mail addresses", [306133]),
        ("a column of types, and times that spaces would cut", [309309]),
        ("whole numbers before a date with spaces", [401168, 501229]),
        ("listed names that stand alone only in another spelling", [407799, 407994, 501825, 716700]),
    ],
)
def test_a_hard_layout_is_read_right_or_refused_with_advice_that_works(tmp_path, trait, seeds):
    outcomes = {outcome(random_layout(seed), tmp_path / "table.txt") for seed in seeds}
    assert outcomes <= {"right", "refused"}, trait


@pytest.mark.parametrize(
    ("header", "row", "name"),
    [
        ("source,target,source_type,target_type", "{u},{v},t{w},t{w}", "{}"),
        ("src_port,dst_port,src_ip,dst_ip,bytes", "{w},{w},10.0.0.{u},10.0.0.{v},{x}", "10.0.0.{}"),
        ("person,friend,from,to", "p{u},p{v},199{w},200{w}", "p{}"),
        ("a,b,start,end", "{u},{v},199{w},200{w}", "{}"),
        ("who,knows,start,end", "p{u},p{v},{w},{v}", "p{}"),
        ("source,sender,receiver", "web{w},p{u},p{v}", "p{}"),
        ("sender_id,sender_name,receiver_id,receiver_name", "{u},n{u},{v},n{v}", "{}"),
        ("employee_id,manager_id", "{u},{v}", "{}"),
        ("call_id,a_number,b_number,duration", "{i},+44{u},+44{v},{x}", "+44{}"),
        ("txid,paid_by,paid_to,eur", "{i},{u},{v},{x}.5", "{}"),
        ("edge_id,left,right", "e{i},{u},{v}", "{}"),
        ("wombat,numbat", "{u},{v}", "{}"),
        ("V1,V2,V3", "{u},{v},{w}", "{}"),
        ('"","V1","V2"', '"{i}",{u},{v}', "{}"),
        ("0,1,2", "n{u},n{v},{w}", "n{}"),
        ("level_0,level_1,0", "n{u},n{v},{w}", "n{}"),
        ("protein1 protein2 fusion combined_score", "9606.P{u} 9606.P{v} 0 {w}00", "9606.P{}"),
        ("#ID A\tID B\tMethod", "P{u}\tP{v}\tmethod {w}", "P{}"),
        ("Report\nSource: CRM\nExported,2024-01-01\n\nSource,Target,Weight", "n{u},n{v},{w}", "n{}"),
        ("People,,Tie\nfrom,to,weight", "n{u},n{v},{w}", "n{}"),
        ("from,to,genres", "n{u},n{v},a|b{w}", "n{}"),
        ("date,source,target", "0{w}/0{w}/2024 10:00,{u},{v}", "{}"),
        ("", "{u} {v} {w}", "{}"),
        ("", "{u} {v} {w} 14000{i:05}", "{}"),
        ("", "{u} {v} 199{w} 200{w}", "{}"),
        ("", "14000{i:05} {u} {v}", "{}"),
        ("", "20{u:02} 20{v:02} {w}", "20{:02}"),
        ("", "0704.{u:04} 0704.{v:04} {w}", "0704.{:04}"),
        ("", "{u} pp {v}", "{}"),
        (",V1,V2", "{i},4479000000{u:02},4479000000{v:02}", "4479000000{:02}"),
        ("id,from,to,type", "{i},4000000{u:02},4000000{v:02},t{w}", "4000000{:02}"),
        ("", "{u},{v},c{w},c{t}", "{}"),
        ("From Bank,Account,To Bank,Account", "b{w},n{u},b{t},n{v}", "n{}"),
        ("page_id,link_id", "{u}0000,{v}0000", "{}0000"),
        ("  source target weight", "{i} {u} {v} {w}", "{}"),
        ("row,col,x", "n{u},n{v},{w}", "n{}"),
        ("Person,Knows", "n{u},n{v}", "n{}"),
        ("", "{u}::{v}::{w}", "{}"),
        ("from,to", "{u},{v}.0", "{}"),
        ("| who | knows |\n|---|---|", "| n{u} | n{v} |", "n{}"),
        ("", "T{i},n{u},n{v},{x}", "n{}"),
        ("", "n{u} likes{w} n{v}", "n{}"),
        ("", "Dr {u},Dr {v}", "Dr {}"),
        ("", "Smith, {u};Smith, {v}", "Smith, {}"),
        ("", '5" n{u},5" n{v}', '5" n{}'),
        ("", "  {u:4}   {v:4}\t {w} ", "{}"),
    ],
)
def test_the_ends_are_found(read, header, row, name):
    graph = read(table(header, row))
    assert edges_of(graph) == named(name)
    assert graph.sides is None


@pytest.mark.parametrize(
    ("header", "row", "name"),
    [
        ("", "{i},{u},{v}", "{}"),
        ("", "{w} {u} {v}", "{}"),
        ("", "n{u},n{v},c{v},c{i}", "n{}"),
        ("from,to,hops", "n{u},n{v},{i}", "n{}"),
        ("from,to,score,amount", "n{u},n{v},{w},-{x}", "n{}"),
        ("from;to;weight", "n{u};n{v};{w},200", "n{}"),
    ],
)
def test_an_ambiguous_table_is_refused_and_an_option_in_the_message_reads_it(read, header, row, name):
    text = table(header, row).replace("n1,n2,0", "n1,n2,9").replace("n1,n3,1\n", "n1,n3,0\n")
    with pytest.raises(hc.FormatError) as refusal:
        read(text)
    graphs = []
    for option in advice(refusal.value):
        try:
            graphs.append(edges_of(read(text, **option)))
        except hc.FormatError as error:
            assert advice(error)
    assert named(name) in graphs


def test_a_refusal_shows_the_columns_and_keeps_the_weight_in_its_advice(read):
    with pytest.raises(hc.FormatError, match=r"(?s)2: '1', '1', '1'.*--columns 2,3,4\n"):
        read(table("", "{i},{u},{v},{w}.5"))


@pytest.mark.parametrize(
    ("header", "row", "prefixes"),
    [
        ("user_id,item_id", "{u},{v}", ("user_id:{}", "item_id:{}")),
        ("userId,movieId,rating,timestamp", "{u},{v},{w},14000{i:05}", ("userId:{}", "movieId:{}")),
        ("order_id,customer,product,category", "{i},{u},{v},c{w}", ("customer:{}", "product:{}")),
        ("user,item,from_country,to_country", "{u},{v},c{w},c{t}", ("user:{}", "item:{}")),
        (":START_ID(Person),:END_ID(Movie)", "{u},{v}", (":START_ID(Person):{}", ":END_ID(Movie):{}")),
        ("author,paper", "a{u},p{v}", ("a{}", "p{}")),
        ("", "a{u} p{v} {w}", ("a{}", "p{}")),
        ("% bip unweighted", "{u} {v}", ("L{}", "R{}")),
    ],
)
def test_two_sides_are_kept_apart(read, header, row, prefixes):
    graph = read(table(header, row, RATINGS))
    assert edges_of(graph) == named(*prefixes, RATINGS)
    assert {str(x) for x, side in zip(graph.labels, graph.sides, strict=True) if side} == {
        prefixes[1].format(i) for i in range(1, 9)
    }
    merged = read(table(header, row, RATINGS), two_sided=False)
    assert merged.sides is None
    assert merged.n == (20 if "a{u}" in row else 12)


@pytest.mark.parametrize("header", ["", "wombat_id,burrow_id", "wombat,burrow"])
def test_numbers_that_may_be_two_sides_are_asked_about(read, header):
    with pytest.raises(hc.FormatError, match=r"(?s)--two-sided.*--one-sided"):
        read(table(header, "{u},{v}", RATINGS))
    assert read(table(header, "{u},{v}", RATINGS), two_sided=True).n == 20


def test_a_rectangular_matrix_is_two_sided_on_request(read):
    text = ",e1,e2,e3\nann,1,0,1\nbo,0,1,2\n"
    with pytest.raises(hc.FormatError, match="--two-sided"):
        read(text.replace("2\n", "1\n"))
    graph = read(text, two_sided=True, format="matrix")
    assert (weights_of(graph), graph.sides.tolist()) == (
        {"ann~e1": 1, "ann~e3": 1, "bo~e2": 1, "bo~e3": 2},
        [0, 0, 1, 1, 1],
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b 2\nb a 3\nb c 0\nc d 1\n", {"a~b": 5, "c~d": 1}),
        ("from,to,amount\na,b,2\nb,a,3\nb,c,0\n", {"a~b": 5}),
        ("a b\nb a\nb c\n", {"a~b": 1, "b~c": 1}),
        ("a b\nb c 4\nc a\n", {"a~b": 1, "b~c": 4, "a~c": 1}),
        ("a b 1,200\nb c 3,500\n", {"a~b": 1200, "b~c": 3500}),
        ('from,to,amount\na,b,"$1,200.50"\nb,c,$3\n', {"a~b": 1200.5, "b~c": 3}),
        ("a;b;1.200,5\nb;c;0,25\n", {"a~b": 1200.5, "b~c": 0.25}),
        ("a;b;1,200\nb;c;950\n", {"a~b": 1200, "b~c": 950}),
        ("a\tb\t0,200\nb\tc\t1,200\n", {"a~b": 0.2, "b~c": 1.2}),
        ("a b 1400000000\nb c 1400000500\n", {"a~b": 1, "b~c": 1}),
        ("from,to,year,is_fraud\na,b,2001,0\nb,c,2002,1\n", {"a~b": 1, "b~c": 1}),
        ("from,to,score\na,b,-\nb,c,0.5\n", {"a~b": 1, "b~c": 0.5}),
        ("a b None -1\nb c None 1\n", {"a~b": 1, "b~c": 1}),
        ("a b {'weight': 2.5, 'x': \"o'k\"}\nb c {}\n", {"a~b": 2.5, "b~c": 1}),
        (",a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\n", {"a~b": 2, "b~c": 3}),
        (",a,b,c\na,0,2,0\nb,1,0,3\nc,0,0,0\n", {"a~b": 3, "b~c": 3}),
        ("p edge 3 2\ne 1 2 5\ne 2 3 7\n", {"1~2": 5, "2~3": 7}),
        ("3 2 1\n2 5\n1 5 3 7\n2 7\n", {"1~2": 5, "2~3": 7}),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 5\n2 1 5\n", {"1~2": 5}),
        ("%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n2 1 5\n", {"1~2": 5}),
        ("*Vertices 3\n*Matrix\n0 5 0\n5 0 0\n0 0 0\n", {"1~2": 5}),
        ("*Vertices 3\n*Arcs\n1 2 5\n2 1 2\n2 3\n", {"1~2": 7, "2~3": 1}),
        ("% sym dynamic\n1 2 +1 1\n2 1 -1 2\n1 2 +1 3\n2 3 -1 5\n2 3 +1 4\n", {"1~2": 1}),
    ],
)
def test_weights(read, text, expected):
    assert weights_of(read(text, "g.graph" if text.startswith("3 2 1") else "g")) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("from,to,weight\na,b,1,200\nb,c,2,500\n", "line 2.*quotes"),
        ("from,to,weight\na,b,950\nb,c,2,500\nc,d,7\n", "line 3.*quotes"),
        ("a;b;1.5\nb;c;2,5\n", "line 2.*decimal point"),
        ("from,to,weight\na,b,NaN\nb,c,2\n", "line 2.*NaN.*--min-weight 2"),
        (table("from,to,amount", "n{u},n{v},{w}") + "n1,n9,about 5\n", "line 80.*not a number"),
        (table("from,to", "{u},{v}") + "7,NULL\n8,9\n", "line 80 has a word"),
        (table("from,to", "n{u},n{v}") + "n7,NULL\nn8,n9\n", "line 80 has 'NULL'.*\n.*--skip-incomplete"),
        (table("from\tto", "n{u}\tn{v}") + "\\N\tn7\nn8\tn9\n", "line 80 has .*N' in column 1"),
        (table("[0, 1],", "[{u}, {v}],"), "without its outer brackets"),
        (table("id,name,age", "{i},n{i},{w}"), "may list vertices"),
        ('a,b\nb,"c\nc,d\nd,"e\n', "line 2.*quote"),
        ('from,to\n"x\ny",b\nb,\n', "line 4"),
        ("source,target\na,target\nb,a\n", "--header or --no-header"),
        (",a,b,c\na,1,.5,.2\nb,.5,1,.3\nc,.2,.3,1\n", "real-valued.*min_weight"),
        (",a,b,c\na,1,,\nb,.5,1,\nc,.2,.3,1\n", "real-valued.*min_weight"),
        (table("Var1,Var2,value", "n{u},n{v},0.{x}", [(u, v) for u in range(6) for v in range(6)]), "real-valued"),
        (table("gene,s1,s2,s3,s4", "g{i},{w},{u},{v},{x}"), "not a graph|not square"),
        (table("gene,liver,brain,heart", "g{i},{w},{u},{v}"), "more than one pair"),
        (table("x,y,z", "0.{x},{w}.{x},1.{x}"), "no two columns"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(read, text, cause):
    with pytest.raises(hc.FormatError, match=cause):
        read(text)


def test_min_weight_applies_to_each_row_and_drops_those_with_no_weight(read):
    text = "from,to,weight\na,b,2\nb,a,2\nb,c,5\nc,b,1\nc,d,\nd,e,NA\ne,f,-9\n"
    assert weights_of(read(text, min_weight=3)) == {"b~c": 5}


def test_spaces_within_lists_of_names_delimit_nothing(read):
    def row(sender, count):
        return f"u{sender}@x.org,7," + ";".join(
            f"Ann Lee{i % 3} <u{i % 5}@x.org>" for i in range(sender, sender + count)
        )

    rows = [row(9, 4), *(row(sender, 2) for sender in range(8))]
    text = "\n".join(["sender_id,amount,receiver_id", *rows])
    assert weights_of(read(text)) == weights_of(read(text, delimiter="comma"))


def test_each_answer_about_a_null_holds(read):
    text = "from,to\na,b\nb,NULL\nb,c\n"
    assert list(read(text, skip_incomplete=True).labels) == ["a", "b", "c"]
    assert list(read(text, columns="from,to").labels) == ["NULL", "a", "b", "c"]


def test_numbers_that_identify_are_no_weights(read):
    plain = weights_of(read(table("from,to", "n{u},n{v}")))
    assert weights_of(read(table("from,to,FLIGHT_NUMBER", "n{u},n{v},{w}"))) == plain
    assert weights_of(read(table("from,to,number", "n{u},n{v},{w}"))) != plain


def test_titles_in_a_comment_of_fields(read):
    heading = "#separator \\x09\n#fields\tsrc\tdst\tdst_port\n#types\taddr\taddr\tport"
    assert weights_of(read(table(heading, "n{u}\tn{v}\t{w}"))) == weights_of(read(table("from,to", "n{u},n{v}")))


def test_explicit_options_are_obeyed(read):
    assert read("source,target\na,b\n", header=False).m == 2
    assert read("x y\nz w\na b 1\nb c 2\nc a 3\n", header=False).m == 5
    with pytest.raises(hc.FormatError, match="line 1"):
        read("Title\na,b\nb,c\n", header=False)
    assert read("#node1\tnode2\na\tb\nb\tc\n", header=True).m == 2
    assert weights_of(read("a;b;1,200\n", decimal="comma")) == {"a~b": 1.2}
    assert read("a,b,0\nb,c,-1\n", columns="1,2").m == 2


def test_blocks_do_not_show(read, monkeypatch):
    rng, names = random.Random(0), ["a", "b c", '"d, e"', '"f\n\n#g"', '"h""i"', '"j\rk"', '5" l', " m ", '" n"']
    rows = [
        rng.choice(["{},{}", "{} , {},2", "{},{},", "# it's \"odd\n{},{}", "\n{},{}\r"]).format(*rng.sample(names, 2))
        for _ in range(3000)
    ]
    text = "from,to,weight\n" + "\n".join(rows) + "\n"
    whole = read(text)
    assert sorted(whole.labels) == sorted(["a", "b c", "d, e", "f\n\n#g", 'h"i', "j\rk", '5" l', "m", " n"])
    for size in 64, 101, 1000:
        monkeypatch.setattr(delimited, "_BLOCK", size)
        monkeypatch.setattr(delimited, "_BLOCK_PER_COLUMN", 1)
        assert weights_of(read(text)) == weights_of(whole)
        with pytest.raises(hc.FormatError, match=f"line {text.count(chr(10)) + 1} has nothing"):
            read(text + "a,\n")


def test_numbering_names_agrees_with_a_dictionary():
    rng = random.Random(0)
    pool = ["".join(rng.choices(rng.choice(["ab\0é", "019"]), k=rng.randrange(22))) for _ in range(40_000)]
    cells, names, expected = rng.choices(pool, k=150_000), NameIndex(), {"": 0}
    codes, _ = names.number(pa.chunked_array([cells[:7], cells[7:]])[3:])
    assert codes.tolist() == [expected.setdefault(cell, len(expected)) for cell in cells[3:]]
    assert names[np.arange(names.count)].to_pylist() == list(expected)


@pytest.mark.parametrize("delimiter", ", \t")
def test_a_very_long_line_is_dealt_with_at_once(read, delimiter):
    line = delimiter.join(map(str, range(200_000))) + "\n"
    with pytest.raises(hc.TooLargeError, match="too wide"):
        read(line)
    with pytest.raises(hc.FormatError, match="200,000"):
        read(f"1{delimiter}2\n{line}")
    assert read(table("", "{u}" + delimiter + "{v}") + line, columns="1,2").m == 79


@pytest.mark.parametrize("name", ["Zoë", "Ødegård", "ÀÉÎ", "x€", "é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, name, encoding):
    for text in (
        f"from,to\n{name},b\n",
        table("from,to", "n{u},n{v}") * 30 + f"{name},n1\n",
        table("", name + "{u} " + name + "{v}"),
    ):
        assert any(label.startswith(name) for label in read(text.encode(encoding)).labels)


def test_archives_and_workbooks(read):
    text, packed, book = table("from,to", "{u},{v}").encode(), io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {
            "README.txt": b"hello",
            "x/calls.csv": text,
            "__MACOSX/._edges.csv": b"",
            "nodes.csv": b"",
        }.items():
            archive.writestr(name, content)
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame().to_excel(writer, sheet_name="Empty")
        pd.DataFrame({"id": [1]}).to_excel(writer, sheet_name="Nodes")
        pd.DataFrame(KARATE, columns=["a", "b"]).to_excel(writer, sheet_name="Calls", startrow=2, startcol=1)
    for content, index, name in (packed, 0, "x/calls.csv"), (book, 1, "Calls"):
        with pytest.raises(hc.FormatError, match=f"--index {index} reads '{name}'"):
            read(content.getvalue())
        assert edges_of(read(content.getvalue(), index=index)) == named("{}")
    assert read(packed.getvalue().replace(b"calls", b"edges")).m == 78
    for content in bz2.compress(text), lzma.compress(text), pd.read_csv(io.BytesIO(text)).to_parquet():
        assert edges_of(read(content)) == named("{}")
        with pytest.raises(hc.FormatError, match="truncated"):
            read(content[:-20])


def test_reading_a_text_file_does_not_import_pandas(tmp_path):
    (tmp_path / "g.csv").write_text(table("id,from,to,amount", '{i},n{u},n{v},"{w},200"') + "\n,n1,n2\n")
    script = (
        "import sys, hiddenclique as hc; hc.read('g.csv'); assert not {'pandas', 'scipy.sparse'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 0
