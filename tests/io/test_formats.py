"""Files as people save them, whole and damaged."""

import csv
import gzip
import io
import json
import random

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from paths import TESTS
from reference import edge_set, random_matrix

import hiddenclique as hc
from hiddenclique.graph.graph import edge_weights, is_weighted
from hiddenclique.io import source
from hiddenclique.io.registry import WRITERS

CASES = TESTS / "cases"


def table(path):
    with path.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


EXPECTED = table(CASES / "EXPECTED.tsv")
GOOD = [row["file"] for row in EXPECTED if row["expect"] == "ok"]
TEXTS = [name for name in GOOD if not name.endswith((".b", ".gz"))]


def edges(text):
    return {frozenset(edge.split("~")) for edge in text.split("|") if edge}


def test_public_graphs_match_their_manifest(data):
    for row in table(data / "MANIFEST.tsv"):
        graph = hc.read(data / row["file"], index=0 if "graphs" in row["format"] else None)
        assert (row["file"], graph.n, graph.m) == (row["file"], int(row["n"]), int(row["m"]))


@pytest.mark.parametrize("name", GOOD)
def test_gzip_and_a_name_that_says_nothing(read, name):
    content = (CASES / name).read_bytes()
    packed = content if name.endswith(".gz") else gzip.compress(content)
    assert edge_set(read(packed)) == edge_set(hc.read(CASES / name))
    with pytest.raises(hc.FormatError, match="truncated"):
        read(packed[:-9])


@pytest.mark.parametrize("name", TEXTS)
def test_line_ends_marks_and_encodings(read, name):
    text, expected = (CASES / name).read_text("utf-8-sig"), edge_set(hc.read(CASES / name))
    for changed in "\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.rstrip(), text + "\n\n":
        assert edge_set(read(changed, name)) == expected
    assert edge_set(read("\n" + text.replace("\n", " \n"), name)) == expected
    assert edge_set(read(text.encode("utf-16"), name, encoding="utf-16")) == expected
    assert edge_set(read(text.encode("utf-16"), name)) == expected


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("NA,null\nnan,NA\nNone,N/A\n", {}, "NA~null|nan~NA|None~N/A"),
        ("1 2\n2 3\n", {"header": True}, "2~3"),
        ("from to\nto x\nx from\n", {}, "from~to|to~x|x~from"),
        ("source,target\na,b\nsource,target\nb,c\n", {}, "a~b|b~c"),
        ("Friends of 2024\n\nsource,target,\na,b,\n,,\nb,c,\n", {}, "a~b|b~c"),
        ("My network\nexported on Monday at noon\nu v\n1 2\n2 3\n3 4\n4 5\n", {}, "1~2|2~3|3~4|4~5"),
        ("sep=;\nfrom;to\na, b;c\nc;d\n", {}, "a, b~c|c~d"),
        (",a,b\n0,x,y\n1,y,z\n", {}, "x~y|y~z"),
        ('"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n"3" "c" "d"\n', {}, "a~b|b~c|c~d"),
        ("when,gene_a,gene_b\n1,x,y\n2,y,z\n", {}, "x~y|y~z"),
        (",a,b\n,b,c\n,c,a\n", {}, "a~b|b~c|c~a"),
        (",,from,to\n,,b,c\n,,c,a\n", {}, "b~c|c~a"),
        ("ann|bo\nbo|cy\n", {}, "ann~bo|bo~cy"),
        ("a b\nb c\nstart end\nc a\n", {}, "a~b|b~c|start~end|c~a"),
        ("Friends, by year\nperson_a,person_b\nann,bo\nbo,cy\n", {}, "ann~bo|bo~cy"),
        ("id,friend,note\n7,8,x\n7,9,y\n8,9,z\n", {}, "7~8|7~9|8~9"),
        ("id,one,other\n1,7,8\n2,7,9\n3,8,9\n", {}, "7~8|7~9|8~9"),
        ("from,to\nhall,Room # 5\nRoom # 5,yard\n", {}, "hall~Room # 5|Room # 5~yard"),
        ("a b # old, and weak\nb c\n", {}, "a~b|b~c"),
        ("".join(f"{i % 2 + 2} {i % 2 + 3} 4 5 6 7 8 9\n" for i in range(12)), {}, "2~3|3~4"),
        ("k,l,m\nx,y,z\nz,x,y\n", {"columns": "m,k"}, "z~x|y~z"),
        ("Mary Ann\tBob Lee\nBob Lee\tCy\n", {}, "Mary Ann~Bob Lee|Bob Lee~Cy"),
        ('"New York" Boston\nBoston "St. Paul"\n', {}, "New York~Boston|Boston~St. Paul"),
        ('a ,"b " \n"b ", c\n', {}, "a~b |b ~c"),
        ('from,to\n"two\nlines",b\n', {}, "two\nlines~b"),
        ("1\t2\n2 3\n3\t4\n4\t5\n", {}, "1~2|2~3|3~4|4~5"),
        ("1 2 0,5\n2 3 1,5\n", {}, "1~2|2~3"),
        ("1 2 # first\n# all\n2 3\n#3 4\n", {}, "1~2|2~3"),
        ("#cats,#dogs\n# a comment\n#dogs,#fish\n", {}, "#cats~#dogs|#dogs~#fish"),
        ('tag,user\n"#cats",ann\nbo,ann\n', {"header": True}, "#cats~ann|bo~ann"),
        ("-1 2\n2 +3\n", {}, "-1~2|2~+3"),
        ("1 2 0\n2 3 1\n3 4 1\n4 5 1\n", {}, "2~3|3~4|4~5"),
        ("source,target,weight\n1,2,0.0\n2,3,1e-9\n3,4,\n", {}, "2~3|3~4"),
        ("# source target weight\n1 2 0\n2 3 5\n", {}, "2~3"),
        ("a b {'weight': 0}\nb c {}\n", {}, "b~c"),
        ("a b -1\nb c 2\nc d 0.5\nd a 1\n", {"min_weight": 1}, "b~c|d~a"),
        ("1 2\n2 1\n2 3\n", {"mutual": True}, "1~2"),
        ("% bip unweighted\n1 1\n1 2\n", {}, "L1~R1|L1~R2"),
        ("3 3 2\n1 2\n2 3\n", {}, "1~2|2~3"),
        ("0 1 1\n0 0 0\n1 0 0\n", {"mutual": True}, "0~2"),
        ("-1 1 -1\n1 -1 1\n-1 1 -1\n", {}, "0~1|1~2"),
        ("0,0.5,0\n0.5,0,2\n0,2,0\n", {"min_weight": 1}, "1~2"),
        ("a,b,c\n0,1,0\n1,0,0\n0,0,0\n", {}, "a~b"),
        (",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", {}, "0~1|1~2"),
        ("name,a,b,c\nc,,1,\na,,,\nb,,,1\n", {"format": "matrix"}, "b~c"),
        ('"a" "b" "c"\n"a" 0 1 0\n"b" 1 0 0\n"c" 0 0 0\n', {}, "a~b"),
        ("p edge 3 2\ne 1 2 0\ne 2 3 4\n", {}, "1~2|2~3"),
        ("%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0\n2\n0\n", {}, "1~2|2~3"),
        ("4 2 11\n9 2 5\n9 1 5 3 0\n9 2 0\n9\n", {}, "1~2|2~3"),
        ("A_\nBw\n", {"index": 1}, "0~1|0~2|1~2"),
        ("graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 weight 1e-05 ] ]", {"min_weight": 0.5}, ""),
        ('graph [ node [ id 1 label "x" ] node [ id 2 label "x" ] edge [ source 1 target 2 ] ]', {}, "1~2"),
        ("*Vertices 3\n*Arcs\n1 2\n2 1\n1 3\n*Edges\n2 3\n", {"mutual": True}, "1~2|2~3"),
        ("*Vertices 2\n1 a\n2 b\n*Matrix\n0 1\n0 0\n*Partition x\n*Vertices 2\n1\n1\n", {}, "a~b"),
    ],
)
def test_reads(read, text, options, expected):
    assert edge_set(read(text, **options)) == edges(expected)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("1 2\n2 3\n4", "line 3"),
        ("1 2 5\n2 3 5\n3 4 5\n4 5", "line 4.*cut off"),
        ("a b\nb New York\nc a\n", "line 2.*quotes"),
        ('from,to\na,b\nb,"c', "line 3.*quote"),
        ("from,to\na,b\nSmith, J,b\n", "line 3"),
        ("from,to,weight\na,b,-1\n", "line 2.*--min-weight"),
        ("1 2 1\n2 3 -1\n", "line 2.*--min-weight"),
        ("from,to,weight\na,b,heavy\n", "line 2.*not a number"),
        ("owl,hen\nann,bo\nbo,cy\ncy,di\ndi,ann\n", "--header or --no-header"),
        ("target,weight\na,1.5\nb,2.5\nc,3.5\n", "missing endpoint column"),
        ("Network 1\n1 2\n2 3\n", "--header or --no-header"),
        ("ann\nann,bo\nbo,cy\n", "line 1"),
        ("from,to\nann,bo\n#cats,bo\n", "line 3.*comment or a name"),
        ("# Nodes: 3 Edges: 3\n1 2\n2 3\n3 4\n4 5\n", "contradicts"),
        ("# Nodes: 3 Edges: 3\n1 2\n2 3\n", "truncated"),
        ("% sym unweighted\n% 3 3 3\n1 2\n", "truncated"),
        (b"a\x81,b\n", "--encoding"),
        ("0 1 1 0\n1 0 1 0\n1 1 0 1\n", "truncated"),
        ("0 1 -1\n1 0 0\n-1 0 0\n", "--min-weight"),
        ("p edge 3 1\ne 1 2\ne 2 3\n", "contradicts"),
        ("e 1 2\ne 2 3\ne 1 3\n", "problem line"),
        (b"11\np edge 9 1\n" + bytes(9), "truncated"),
        ("A_\nBw\n", "--index"),
        ("graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]", "out of range: line 2"),
        ("graph [ node [ id 1 ]\n", "truncated"),
        ("<graphml><graph><node id='a'/>", "truncated"),
        ("<!DOCTYPE x [<!ENTITY a 'b'>]><graphml/>", "entity"),
        ("*Vertices 2\n*Edges\n1 3\n", "out of range: vertex 3 on line 3"),
        ("*Vertices 99999999999\n*Edges\n", "too large"),
        ('{"vertices": []}', "JSON"),
        ("digraph G {\n a -> b\n}\n", "DOT"),
    ],
)
def test_refuses(read, content, cause):
    with pytest.raises(hc.InputError, match=cause):
        read(content)


@pytest.mark.parametrize("cell", ["NaN", "n/a", "#DIV/0!", "1,1"])
def test_a_damaged_matrix_is_not_taken_for_an_edge_list(read, cell):
    with pytest.raises(hc.FormatError):
        read((CASES / "matrix_labelled.csv").read_text().replace("alder,0,0", f"alder,0,{cell}"))


def test_names_that_look_alike_are_kept_and_noted(tmp_path):
    (tmp_path / "g.csv").write_text("from,to\nZo\u00eb,a\nZoe\u0308,a\n", encoding="utf-8")
    reading = hc.load(tmp_path / "g.csv")
    assert (reading.graph.n, "look alike" in str(reading)) == (3, True)


@pytest.mark.parametrize(("header", "index"), [(True, True), (True, False), (False, True), (False, False)])
def test_a_large_matrix_of_weights(read, header, index):
    matrix, names = random_matrix(230, 0.8, 0), [f"v{i}" for i in range(230)]
    frame = pd.DataFrame(matrix * np.random.default_rng(0).random(matrix.shape), names, names)
    assert np.array_equal(read(frame.to_csv(header=header, index=index)).to_numpy(), matrix)


def test_limits(read, monkeypatch):
    monkeypatch.setattr("hiddenclique.io.text.LONGEST_LINE", 100)
    with pytest.raises(hc.TooLargeError, match="line 2"):
        read("a b\n" + "x" * 300 + " y\n")
    monkeypatch.setattr(source, "_ANY_EXPANSION_UP_TO", 1 << 20)
    with pytest.raises(hc.TooLargeError, match="unpacks"):
        read(gzip.compress(b"\n" * (1 << 25)))


def test_labels_are_integers_only_if_all_print_back(read):
    assert read("10 2\n2 99999999999999999999\n").labels == [2, 10, 99999999999999999999]
    assert read("10 2\n2 02\n").labels == ["02", "10", "2"]


NAMES = [
    "a b",
    " pad ",
    "007",
    "NA",
    "#x",
    "%",
    'q"q',
    '"',
    "é,;|",
    "=1+1",
    "c",
    "p",
    "source",
    "{x}",
    "<t>",
    "t\tt",
    "l\nl",
    "l\rl",
    "l\r\nl",
    "l\n#l",
    "\ufeffb",
    "'=1+1",
    "@at",
    "target_id",
]


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("seed", range(12))
def test_write_then_read_gives_the_same_graph(tmp_path, format, seed):
    n = [0, 1, 2, 3, 9, 17, 17, 17, 17, 63, 70, 600][seed]
    original = nx.from_numpy_array(random_matrix(n, 0.01 if n > 100 else 0.4, seed))
    if n == 17:
        original = nx.relabel_nodes(original, dict(enumerate(random.Random(seed).sample(NAMES, n))))
    path = tmp_path / f"g{WRITERS[format].suffixes[0]}{'.gz' * (seed % 2)}"
    written, again = hc.write(original, path), hc.read(path)
    renamed = nx.relabel_nodes(original, dict(zip(original, written.names, strict=True)))
    assert edge_set(again) == edge_set(hc.as_graph(renamed))
    assert bool(written.notes) == ({str(label) for label in again.labels} != {str(node) for node in original})


def test_files_of_other_libraries(tmp_path):
    matrix = random_matrix(40, 0.3, 0)
    graph, sparse = nx.from_numpy_array(matrix), scipy.sparse.csr_array(matrix.astype(float))
    writers = {
        "a.npy": lambda path: np.save(path, matrix),
        "a.txt": lambda path: np.savetxt(path, matrix),
        "a.csv": lambda path: pd.DataFrame(matrix).to_csv(path),
        "b.csv": lambda path: nx.to_pandas_edgelist(graph).to_csv(path),
        "a.npz": lambda path: scipy.sparse.save_npz(path, sparse),
        "a.mtx": lambda path: scipy.io.mmwrite(path, sparse),
        "b.mtx": lambda path: scipy.io.mmwrite(path, matrix.astype(int)),
        "a.s6": lambda path: nx.write_sparse6(graph, path),
        "a.g6": lambda path: nx.write_graph6(graph, path),
        "a.gml": lambda path: nx.write_gml(graph, path),
        "a.net": lambda path: nx.write_pajek(
            nx.Graph({str(v): [] for v in graph} | {str(v): list(map(str, graph[v])) for v in graph}), path
        ),
        "a.graphml": lambda path: nx.write_graphml(nx.from_numpy_array(matrix.astype(int)), path),
        "b.gml": lambda path: igraph.Graph.Adjacency(matrix.tolist()).write_gml(path),
    }
    for name, write in writers.items():
        write(str(tmp_path / name))
        assert np.array_equal(hc.read(tmp_path / name).to_numpy(), matrix), name
    for name, read in ("c.g6", nx.read_graph6), ("c.graphml", nx.read_graphml), ("c.mtx", scipy.io.mmread):
        hc.write(matrix, tmp_path / name)
        assert np.array_equal(hc.as_graph(read(tmp_path / name)).to_numpy(), matrix)


@pytest.mark.parametrize("n", [1, 2, 4, 5, 8, 16, 17, 100])
def test_sparse6_padding(read, n):
    for seed in range(30):
        matrix = random_matrix(n, 2 / n, seed)
        assert np.array_equal(read(nx.to_sparse6_bytes(nx.from_numpy_array(matrix))).to_numpy(), matrix)


def _binary_samples():
    full, sparse = io.BytesIO(), io.BytesIO()
    np.save(full, random_matrix(9, 0.5, 0))
    scipy.sparse.save_npz(sparse, scipy.sparse.csr_array(random_matrix(9, 0.5, 0)), compressed=False)
    return {"a.npy": full.getvalue(), "a.npz": sparse.getvalue()}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [*GOOD, *_binary_samples()])
def test_a_damaged_file_gives_a_graph_or_our_error(read, name):
    content, rng = _binary_samples().get(name) or (CASES / name).read_bytes(), random.Random(name)
    pieces = [b"", b"\n", b'"', b",", b" ", b"-", b"9" * 25, b"\xff", b"#", b"[", b"]", b"0", b"*", b"\t"]
    refused = 0
    for _ in range(80):
        start = rng.randrange(min(len(content), rng.choice([40, 4000])))
        damaged = content[:start] + rng.choice(pieces) + content[start + rng.choice([0, 1, 5, 9999]) :]
        try:
            graph = read(damaged, name)
            assert len(set(graph.labels)) == graph.n
        except hc.InputError:
            refused += 1
    assert refused


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "g.graphml").write_text("old")
    with pytest.raises(hc.InputError, match="control character"):
        hc.write(nx.Graph([("a", "\x1b")]), tmp_path / "g.graphml")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_commands_say_what_was_read_and_lost(command):
    done = command("convert", CASES / "el_loops_duplicates.txt", "g.g6")
    assert "edgelist, n = 14, m = 26; no header; dropped" in done.stderr
    assert "cannot keep the labels" in done.stderr
    assert json.loads(command("find", "g.g6", "--json").stdout)["graph"] == {"n": 14, "m": 26, "format": "graph6"}
    assert "twice" in command("find", CASES / "dimacs_count_doubled.col").stderr
    shown = command("find", "-", "--no-header", stdin="\x1b[31mred,[bold]b\n").stdout
    assert "[bold]b" in shown
    assert "\x1b" not in shown


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_new_formats_as_networkx_writes_them(tmp_path):
    graph = nx.relabel_nodes(nx.les_miserables_graph(), str.lower)
    graph.add_node("alone")
    writers = {
        "a.gexf": nx.write_gexf,
        "a.json": lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
        "a.cyjs": lambda graph, path: path.write_text(json.dumps(nx.cytoscape_data(graph))),
        "multi": nx.write_multiline_adjlist,
        "lists": nx.write_adjlist,
    }
    for name, write in writers.items():
        write(graph, tmp_path / name)
        found = hc.read(tmp_path / name)
        expected = nx.to_numpy_array(graph, found.labels, weight=None if name == "lists" else "weight")
        assert found.n == len(graph)
        assert np.array_equal(found.to_scipy().toarray(), expected), name


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ('{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 0, "target": 1}]}', {}, "a~b"),
        ("a pp b c\nb pp c\nc pd d\nd pp e a\ne pp b\nf\ng pp a\n", {}, "a~b|a~c|b~c|c~d|d~e|a~d|b~e|a~g"),
        ("a: b c\nb: c\n", {"format": "adjlist"}, "a~b|a~c|b~c"),
        ("c made by hand\np tw 3 1\nc an edge\n1 3\n", {}, "1~3"),
        ('graph [ node [ id 1 label "a\rb" ] node [ id 2 label "a\nb" ] edge [ source 1 target 2 ] ]', {}, "a\rb~a\nb"),
    ],
)
def test_lists_and_json(read, text, options, expected):
    assert edge_set(read(text, **options)) == edges(expected)


def test_the_advice_on_an_adjacency_list_reads_it(read):
    text = "\n".join(nx.generate_adjlist(nx.les_miserables_graph()))
    with pytest.raises(hc.FormatError, match=r"--format adjlist$"):
        read(text)
    assert read(text, format="adjlist").m == 254


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("// made by hand\ngraph {\na -- b\n}\n", "DOT"),
        ("# a\nb 1\nc 2\n# b\nc 1\n", "LGL"),
        ("3\n1 1\n2 0 2\n1 1\n", "LAD"),
        ("DL n=3\nformat = edgelist1\ndata:\n1 2\n", "UCINET"),
        ("nodedef>name VARCHAR\na\nedgedef>node1 VARCHAR,node2 VARCHAR\na,b\n", "GDF"),
        ("1 First\n2 Second\n#\n1 2\n", "TGF"),
        ('<?xml version="1.0"?>\n<graph label="x"><node id="1"/></graph>', "XGMML"),
        ("<!DOCTYPE html>\n<html><body>Not found</body></html>", "HTML"),
        ('{"nodes": [], "links": []}\n{"nodes": [], "links": []}\n', "JSON"),
        ("p hs 3 1\n1 2 3\n", "no plain graph"),
        (b"\x80\x04\x95", "pickle"),
    ],
)
def test_a_foreign_format_is_refused_by_name(read, content, name):
    with pytest.raises(hc.FormatError, match=name):
        read(content)


def test_vertex_weights_are_kept_exactly(read, tmp_path):
    graph = read(f"p edge 3 1\nn 1 {2**62 + 1}\ne 1 2\nn 3 0\n")
    hc.write(graph, tmp_path / "again.clq")
    assert hc.read(tmp_path / "again.clq").vertex_weights.tolist() == [2**62 + 1, 1, 0]
    assert read("p edge 2 1\ne 1 2\n").vertex_weights is None


@pytest.mark.parametrize("format", WRITERS)
def test_weights_and_sides_are_written_or_their_loss_is_noted(tmp_path, format):
    graph = hc.as_graph([(0, 2, 0.1), (0, 3, 1200), (1, 3, 1e-9)], columns="1,2,3", two_sided=True)
    notes, again = hc.write(graph, tmp_path / "g.xz", format).notes, hc.read(tmp_path / "g.xz")
    assert ("the edge weights are left out" not in notes) == is_weighted(again)
    assert not is_weighted(again) or edge_weights(again).tolist() == [0.1, 1200, 1e-9]
    assert ("the sides are left out" not in notes) == (again.sides is not None)


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", "@SUM(A1)", "+cmd", "-x", "'=2", "-5", "o'k"]
    hc.write(nx.path_graph(names), tmp_path / "g.csv")
    cells = {cell for row in csv.reader((tmp_path / "g.csv").read_text().splitlines()) for cell in row}
    assert {cell for cell in cells if cell[0] in "=@+-"} == {"-5"}
    assert hc.read(tmp_path / "g.csv").labels == sorted(names)


@pytest.mark.parametrize("label", ["a\0b", "\ud800"])
def test_a_label_that_could_not_be_read_back_is_not_written(tmp_path, label):
    with pytest.raises(hc.InputError, match="label"):
        hc.write(nx.Graph([("a", label)]), tmp_path / "g.csv")
