"""What GEXF, GraphML, METIS and NDE really say, where a plain reading would miss it."""

import re
from xml.etree import ElementTree

import igraph
import networkx as nx
import pytest
from layouts import edges_of

import hiddenclique as hc
from hiddenclique.graph.graph import edge_weights


def gexf(edges, attribute='<attribute id="w" title="Weight" type="double"/>'):
    nodes = "".join(f'<node id="{name}"/>' for name in "abc")
    return (
        f'<gexf><graph mode="dynamic"><attributes class="edge">{attribute}</attributes>'
        f"<nodes>{nodes}</nodes><edges>{edges}</edges></graph></gexf>"
    )


@pytest.mark.parametrize("key", ["w", "weight"])
def test_every_value_of_a_dynamic_weight_counts(read, key):
    values = "".join(f'<attvalue for="{key}" value="{value}" start="{year}"/>' for year, value in enumerate([1, 7, 2]))
    text = gexf(
        f'<edge source="a" target="b" weight="1"><attvalues>{values}</attvalues></edge>'
        '<edge source="b" target="c" weight="3"/>'
    )
    assert edge_weights(read(text)).tolist() == [10, 3]
    assert edges_of(read(text, min_weight=5)) == {frozenset("ab")}


def test_an_edge_of_gexf_has_the_default_weight(read):
    attribute = '<attribute id="w" title="weight" type="double"><default>4</default></attribute>'
    text = gexf('<edge source="a" target="b"/><edge source="b" target="c" weight="2"/>', attribute)
    assert edge_weights(read(text)).tolist() == [4, 2]


def graphml(edges, keys="", default="undirected"):
    nodes = "".join(f'<node id="{name}"/>' for name in "abc")
    return f'<graphml>{keys}<graph edgedefault="{default}">{nodes}{edges}</graph></graphml>'


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("true", "false")])
@pytest.mark.parametrize("default", ["directed", "undirected"])
def test_graphml_has_two_spellings_of_truth(read, yes, no, default):
    edges = f'<edge source="a" target="b" directed="{yes}"/><edge source="b" target="c" directed="{no}"/>'
    assert edges_of(read(graphml(edges, default=default), mutual=True)) == {frozenset("bc")}


@pytest.mark.parametrize(
    ("scope", "weights"), [("graph", None), ("graphml", None), ("node", None), ("edge", [5]), ("all", [5])]
)
def test_a_default_of_graphml_holds_only_in_its_scope(read, scope, weights):
    key = f'<key id="d0" for="{scope}" attr.name="weight" attr.type="double"><default>5</default></key>'
    found = edge_weights(read(graphml('<edge source="a" target="b"/>', key)))
    assert weights == (None if found is None else found.tolist())


@pytest.mark.filterwarnings("ignore:.*boolean")
@pytest.mark.parametrize("suffix", ["graphml", "gml", "net"])
def test_the_types_of_igraph_are_sides_in_files(tmp_path, suffix):
    graph = igraph.Graph.Bipartite([0, 0, 1, 1, 1], [(0, 2), (0, 3), (1, 3), (1, 4)])
    graph.write(str(tmp_path / f"g.{suffix}"))
    assert hc.read(tmp_path / f"g.{suffix}").sides.tolist() == [0, 0, 1, 1, 1]


def test_a_type_that_an_edge_does_not_cross_is_no_side(tmp_path):
    graph = igraph.Graph.Full(3)
    graph.vs["type"] = [False, True, True]
    graph.write(str(tmp_path / "g.graphml"))
    assert hc.read(tmp_path / "g.graphml").sides is None


def test_written_ids_fit_the_schema_and_labels_come_back_whole(tmp_path):
    names = ["Ann Lee", "Ann_Lee", "Ann_x0020_Lee", "a@b.org", " ", "x\ty\r\n", "<&\"'>", "東京", "½", "😀", "plain"]
    hc.write(nx.path_graph(names), tmp_path / "g.graphml")
    ids = [node.get("id") for node in ElementTree.parse(tmp_path / "g.graphml").iterfind(".//{*}node")]
    assert all(re.fullmatch(r"[-.:\w]+", node_id, re.ASCII) for node_id in ids if node_id != "東京")
    assert ids[-1] == "plain"
    assert list(hc.read(tmp_path / "g.graphml").labels) == names
    nx.write_graphml(nx.read_graphml(tmp_path / "g.graphml").subgraph(ids[:4]), tmp_path / "again.graphml")
    assert set(hc.read(tmp_path / "again.graphml").labels) == set(names[:4])


def metis(graph, fmt=""):
    lines = [f"{len(graph)} {graph.number_of_edges()} {fmt}"]
    for v in sorted(graph):
        fields = [f"{u + 1} 3" if fmt.endswith("1") else str(u + 1) for u in graph[v]]
        lines.append(" ".join(["9"] * (len(fmt) == 2) + fields))
    return "\n".join(lines) + "\n"


LIKE_DEGREES = {
    "cycle": nx.cycle_graph(9),
    "path": nx.path_graph(9),
    "matching": nx.random_regular_graph(1, 8, seed=0),
    "petersen": nx.petersen_graph(),
    "complete": nx.complete_graph(5),
    "ladder": nx.ladder_graph(6),
    "long cycle": nx.cycle_graph(3000),
    "large": nx.random_regular_graph(4, 3000, seed=0),
}


@pytest.mark.parametrize("name", LIKE_DEGREES)
@pytest.mark.parametrize("fmt", ["", "1", "10", "11"])
def test_metis_with_like_degrees_needs_no_extension(read, name, fmt):
    graph = LIKE_DEGREES[name]
    expected = {frozenset((str(u + 1), str(v + 1))) for u, v in graph.edges}
    assert edges_of(read(metis(graph, fmt), "g.txt")) == expected


@pytest.mark.parametrize("n", [12, 3000])
def test_as_many_edges_as_vertices_under_their_count_are_no_metis(read, n):
    pairs = [(v, v % n + 1) for v in range(1, n + 1)]
    text = f"{n} {n}\n" + "".join(f"{u} {v}\n" for u, v in pairs)
    with pytest.raises(hc.InputError, match="may be a header or an edge"):
        read(text, "g.txt")


@pytest.mark.parametrize("n", [13, 1200])
def test_nde_is_refused_with_advice_that_works(read, n):
    graph = nx.barabasi_albert_graph(n, 2, seed=0)
    lines = [f"{n}\n", *(f"{first} {second}\n" for first, second in [*graph.degree, *graph.edges])]
    with pytest.raises(hc.InputError, match=f"NDE.*Delete its first {n + 1:,} lines"):
        read("".join(lines), "g.txt")
    assert edges_of(read("".join(lines[n + 1 :]))) == {frozenset(map(str, edge)) for edge in graph.edges}
