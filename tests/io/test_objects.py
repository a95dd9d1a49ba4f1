"""`as_graph` on the objects of other libraries."""

import json

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

import hiddenclique as hc
from hiddenclique.graph.graph import edge_weights
from hiddenclique.io.registry import WRITERS

ROWS = [(0, 1, 2.0), (1, 2, 5.0), (2, 3, 0.0), (3, 4, 1.0), (0, 2, 7.0)]


def _matrix(rows):
    matrix = np.zeros((5, 5))
    for u, v, weight in rows:
        matrix[u, v] = matrix[v, u] = weight
    return matrix


def _frame(rows):
    return pd.DataFrame(rows, columns=["source", "target", "weight"])


INPUTS = [
    lambda rows: rows,
    lambda rows: iter(rows),
    np.array,
    _matrix,
    lambda rows: np.triu(_matrix(rows)),
    lambda rows: scipy.sparse.csr_array(_matrix(rows)),
    lambda rows: pd.DataFrame(_matrix(rows)),
    _frame,
    pd.DataFrame,
    lambda rows: _frame(rows).set_index(["source", "target"]),
    lambda rows: _frame(rows).astype({"source": "category", "target": "Int32"}),
    lambda rows: pl.from_pandas(_frame(rows)),
    lambda rows: pl.from_pandas(_frame(rows)).lazy(),
    lambda rows: pa.table(_frame(rows)),
]
OBJECTS = [
    lambda rows: nx.from_pandas_edgelist(_frame(rows), edge_attr=True),
    lambda rows: nx.from_pandas_edgelist(_frame(rows), edge_attr=True).edges(data=True),
    lambda rows: nx.from_pandas_edgelist(_frame(rows), edge_attr=True).edges(data="weight"),
    lambda rows: nx.from_pandas_edgelist(_frame(rows), edge_attr=True, create_using=nx.MultiDiGraph),
    lambda rows: nx.from_pandas_edgelist(_frame(rows), edge_attr=True, create_using=nx.MultiGraph).edges,
    lambda rows: nx.from_pandas_edgelist(_frame(rows), edge_attr=True, create_using=nx.MultiGraph).edges(
        keys=True, data=True
    ),
    lambda rows: [(u, v, {"weight": weight}) for u, v, weight in rows],
    lambda rows: igraph.Graph([row[:2] for row in rows], edge_attrs={"weight": [row[2] for row in rows]}),
]


@pytest.mark.parametrize("dress", INPUTS)
def test_weights_mean_the_same_in_every_table_and_matrix(dress):
    graph = hc.as_graph(dress(ROWS))
    assert list(graph.labels) == [0, 1, 2, 3, 4]
    assert np.array_equal(graph.to_scipy().toarray(), _matrix(ROWS))
    assert np.array_equal(hc.as_graph(graph, min_weight=3).to_scipy().toarray(), _matrix([ROWS[1], ROWS[4]]))
    signed = [*ROWS, (1, 4, -3.0)]
    with pytest.raises(hc.InputError, match=r"negative.*min_weight=1"):
        hc.as_graph(dress(signed))
    assert np.array_equal(hc.as_graph(dress(signed), min_weight=1).to_scipy().toarray(), _matrix(ROWS))


@pytest.mark.parametrize("dress", OBJECTS)
@pytest.mark.parametrize("weight", [0.0, -3.0, np.nan, None, "strong", -np.inf])
def test_an_edge_of_an_object_is_an_edge_whatever_its_weight(dress, weight):
    rows = [(u, v, weight if (u, v) == (0, 1) else 2.0) for u in range(5) for v in range(u + 1, 5)]
    result = hc.find(dress(rows))
    assert (result.size, result.optimal) == (5, True)
    assert hc.find_independent_set(dress(rows)).size == 1
    assert hc.as_graph(dress(rows), min_weight=1.5).m == 9
    assert hc.as_graph(hc.as_graph(dress(rows)), two_sided=False).m == 10


@pytest.mark.parametrize("dress", OBJECTS)
def test_an_object_keeps_its_weights_and_min_weight_cuts_just_where_it_says(dress):
    signed = [*ROWS, (1, 4, -3.0)]
    graph = hc.as_graph(dress(signed))
    assert np.array_equal(graph.to_scipy().toarray(), _matrix(signed))
    assert graph.to_scipy().nnz == graph.to_scipy(weighted=False).sum() == 12
    for source in dress(signed), graph:
        assert [hc.as_graph(source, min_weight=least).m for least in (-3, 0, 1, 3)] == [6, 5, 4, 2]


def test_arcs_whose_weights_cancel_are_an_edge():
    arcs = nx.DiGraph()
    arcs.add_weighted_edges_from([(0, 1, 2), (1, 0, -2), (1, 2, 10**400), (2, 1, -np.inf), (0, 2, 0)])
    assert np.array_equal(edge_weights(hc.as_graph(arcs)), [0, 0, np.nan], equal_nan=True)
    assert hc.as_graph(arcs, mutual=True).m == 2


def _signed_k4():
    graph = nx.complete_graph("abcd")
    nx.set_edge_attributes(graph, dict(zip(graph.edges, [0.0, -2.0, np.nan, 1.0, 2.5, 3.0], strict=True)), "weight")
    return graph


@pytest.mark.parametrize(
    "write",
    [
        nx.write_graphml,
        nx.write_gml,
        nx.write_gexf,
        nx.write_pajek,
        nx.write_multiline_adjlist,
        lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph, edges="links"))),
        lambda graph, path: path.write_text(json.dumps(nx.cytoscape_data(graph))),
        lambda graph, path: hc.write(graph, path, "graphml"),
    ],
)
def test_a_file_that_declares_its_edges_has_them_whatever_their_weights(tmp_path, write):
    write(_signed_k4(), tmp_path / "graph")
    reading = hc.load(tmp_path / "graph")
    assert np.array_equal(edge_weights(reading.graph), [0, -2, np.nan, 1, 2.5, 3], equal_nan=True)
    assert "kept 3 edges whose weight is 0, negative or not a number" in reading.notes
    assert [hc.read(tmp_path / "graph", min_weight=least).m for least in (0, 1)] == [4, 3]


@pytest.mark.parametrize("format", WRITERS)
def test_no_format_loses_an_edge_to_its_weight(tmp_path, format):
    notes = hc.write(_signed_k4(), tmp_path / "graph", format).notes
    assert hc.read(tmp_path / "graph").m == 6
    assert any("edge weights are left out" in note for note in notes) == (format != "graphml")


def test_a_doubtful_comma_matters_only_to_min_weight(read):
    text = 'graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 weight "1,200" ] ]'
    assert read(text).m == 1
    with pytest.raises(hc.InputError, match="decimal point"):
        read(text, min_weight=2)


def _ring_in_noise():
    """A graph with a ring of 14, and a random weight for each edge. Those of the ring are the heaviest."""
    graph, rng = nx.gnp_random_graph(300, 0.04, seed=1), np.random.default_rng(1)
    graph.add_edges_from(nx.complete_graph(14).edges)
    return graph, {edge: int(rng.integers(1, 6)) + 3 * (max(edge) < 14) for edge in graph.edges}


def test_groups_go_by_the_order_of_weights_of_any_sign():
    graph, weights = _ring_in_noise()
    found = []
    for shift in 0, 3, 100:
        nx.set_edge_attributes(graph, {edge: weight - shift for edge, weight in weights.items()}, "weight")
        found.append([(group.vertices, group.log10_p) for group in hc.find_groups(graph, candidates=True)])
    assert found[0] == found[1] == found[2]
    assert set(found[0][0][0]) == set(range(14))


def test_unknown_weights_are_no_evidence_of_a_group():
    graph, weights = _ring_in_noise()
    nx.set_edge_attributes(
        graph, {edge: np.nan if max(edge) < 14 else weight for edge, weight in weights.items()}, "weight"
    )
    (group,) = [group for group in hc.find_groups(graph, candidates=True) if group.significant]
    assert set(group.vertices) == set(range(14))
    assert group.heaviness == pytest.approx(0.5, abs=0.05)
    assert group.log10_p >= hc.find_groups(graph, weighted=False)[0].log10_p - 0.1


PAIRS = [(1, 2), (2, 3), (3, 1), (3, 9), (2, 1)]


@pytest.mark.parametrize(
    "source",
    [PAIRS, set(PAIRS), np.array(PAIRS), np.array(PAIRS).T, np.array(PAIRS, float), np.array(PAIRS).T.tolist()],
)
def test_pairs_and_edge_indexes(source):
    assert hc.find(source).vertices == [1, 2, 3]
    assert hc.as_graph(source).to_scipy().sum() == 8
    assert hc.as_graph(source, mutual=True).m == 1
    assert hc.as_graph(source, two_sided=True).labels == ["L1", "L2", "L3", "R1", "R2", "R3", "R9"]


def test_labels_are_the_caller_s_values():
    assert hc.as_graph([("1", "2"), ("2", "10")]).labels == ["1", "10", "2"]
    assert set(hc.as_graph([((0, 0), (0, 1)), ((0, 1), "x"), (7, 2**70)]).labels) == {(0, 0), (0, 1), "x", 7, 2**70}
    assert set(hc.as_graph([((0, 0), (0, 1)), ((0, 1), (1, 1)), ((0, 0), (1, 1))]).labels) == {(0, 0), (0, 1), (1, 1)}
    assert hc.as_graph(pd.DataFrame({"a": [1, 2, 3], "b": [2.0, 3.0, 1.0]})).labels == [1, 2, 3]
    assert hc.as_graph([(1, "a"), (2, "a"), (2, "b")]).labels == [1, 2, "a", "b"]
    assert hc.as_graph([(1, "a"), (1, 2), (2, 3)]).labels == [1, 2, 3, "a"]
    days = pd.date_range("2024-01-01", periods=4)
    assert hc.as_graph(pd.DataFrame({"source": days[1:], "target": days[:-1]})).labels == list(days)
    with pytest.raises(hc.InputError, match="one type"):
        hc.as_graph([(1, "a"), ("1", "b"), ("a", "b")])


def test_a_list_of_two_pairs_is_a_list_of_edges():
    for pairs, n, m in ([(0, 1), (1, 2)], 3, 2), ([[1, 2], [3, 4]], 4, 2), ([(0, 5), (5, 0)], 2, 1):
        graph = hc.as_graph(pairs)
        assert (set(graph.labels), graph.n, graph.m) == ({end for pair in pairs for end in pair}, n, m)
    assert hc.as_graph([[0, 0], [0, 0]]).n == 2


@pytest.mark.parametrize("tiny", [np.array([[1, 2], [2, 3]]), [(0, 1, 5), (1, 2, 1), (0, 2, 4)]])
def test_a_tiny_input_that_is_both_a_matrix_and_a_list_is_asked_about(tiny):
    with pytest.raises(hc.InputError, match=r"(?s)list of edges or an adjacency matrix.*columns='1,2.*floats"):
        hc.as_graph(tiny)
    assert hc.as_graph(tiny, columns="1,2").n == 3
    assert hc.as_graph(np.array(tiny, float), min_weight=1).n == len(tiny)


@pytest.mark.parametrize("dress", [np.asarray, scipy.sparse.csr_array, pd.DataFrame, lambda a: pl.DataFrame(a)])
def test_a_real_valued_matrix_is_not_silently_a_graph(dress):
    correlations = np.corrcoef(np.random.default_rng(0).normal(size=(30, 8)))
    for matrix in correlations, abs(correlations):
        with pytest.raises(hc.InputError, match=r"real-valued.*min_weight"):
            hc.find(dress(matrix))
        graph = hc.as_graph(dress(matrix), min_weight=0.5)
        assert np.allclose(graph.to_scipy().toarray(), np.where(matrix >= 0.5, matrix, 0) - np.eye(30))
    assert hc.as_graph(dress(np.full((9, 9), 3.0))).m == 36


def test_sides():
    davis = nx.davis_southern_women_graph()
    sides = [side for _, side in davis.nodes(data="bipartite")]
    assert hc.as_graph(davis).sides.tolist() == sides
    assert hc.as_graph(davis, two_sided=False).sides is None
    assert hc.as_graph(igraph.Graph.Full_Bipartite(2, 3)).sides.tolist() == [0, 0, 1, 1, 1]
    assert hc.as_graph(np.ones((4, 5)), two_sided=True).sides.tolist() == [0] * 4 + [1] * 5
    assert hc.as_graph(np.eye(4, 2, dtype=int), two_sided=True).m == 2
    crossed = pd.crosstab(pd.Series(list("aabc"), name="who"), pd.Series(list("xyzz")))
    assert hc.as_graph(crossed, two_sided=True).labels == list("abcxyz")
    with pytest.raises(hc.InputError, match="two sides"):
        hc.as_graph(nx.karate_club_graph(), two_sided=True)


def test_frames():
    rows = [("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")]
    frame = pd.DataFrame(rows, columns=["Source", "Target"])
    for graph in igraph.Graph.TupleList(rows, directed=True), frame, nx.to_pandas_adjacency(nx.Graph(rows)):
        assert hc.find(graph).vertices == ["a", "b", "c"]
    assert hc.as_graph(frame.assign(year=1, weight=[1, 0, 2, 3], notes=[[], {}, 1, None])).m == 3
    assert hc.as_graph(frame.set_axis(["Account"] * 2, axis=1)).m == 4
    assert hc.as_graph(frame.set_axis(list("wxyz"))).m == 4
    assert hc.as_graph(frame[:0]).n == 0
    assert hc.as_graph(pd.DataFrame([(9, *row) for row in rows]), columns=[1, 2]).n == 4
    with pytest.raises(hc.InputError, match="missing endpoint: row 13"):
        hc.as_graph(frame.replace("d", None).set_axis([10, 11, 12, 13]))


def test_a_record_batch_is_a_frame():
    batch = pa.record_batch({"source": list("ab"), "target": list("bc")})
    for source in batch, pa.Table.from_batches([batch]).to_reader():
        assert list(hc.as_graph(source).labels) == list("abc")


@pytest.mark.parametrize("as_dict", [nx.to_dict_of_lists, nx.to_dict_of_dicts, lambda graph: graph.adj])
def test_a_dict_of_neighbours_gives_the_graph_that_networkx_makes_of_it(as_dict):
    original = nx.les_miserables_graph()
    original.add_node("alone")
    graph = hc.as_graph(as_dict(original))
    expected = hc.as_graph(nx.Graph(dict(as_dict(original))))
    assert list(graph.labels) == list(original)
    assert (graph.to_scipy() != expected.to_scipy()).nnz == 0


def test_a_dict_may_list_an_edge_from_one_end():
    assert hc.as_graph({"a": {"b", "c"}, "b": ["a"]}).m == 2
    assert hc.as_graph({"a": {"b", "c"}, "b": ["a"]}, mutual=True).m == 1
    assert hc.as_graph({"a": {"b": 2, "c": 5}}, min_weight=3).m == 1


def test_a_dict_of_columns_is_a_table_or_a_question():
    columns = {"source": list("abc"), "target": list("bcd")}
    for source in columns, pd.DataFrame(columns).to_dict():
        assert list(hc.as_graph(source).labels) == list("abcd")
    either = {"ann": ["tea", "jam"], "bo": ["jam", "egg"]}
    with pytest.raises(hc.InputError, match=r"columns='1,2'.*two_sided=True"):
        hc.as_graph(either)
    assert (hc.as_graph(either, columns="1,2").m, hc.as_graph(either, two_sided=True).m) == (2, 4)
    for wrong in {"a": "b"}, {("a", "b"): 1}, {"nodes": [{"id": 1}], "links": []}:
        with pytest.raises(hc.InputError, match="neighbours"):
            hc.as_graph(wrong)


def test_given_vertices_keep_the_isolated_ones_and_their_order():
    assert hc.as_graph([(0, 1), (1, 3)], vertices=5).degrees().tolist() == [1, 2, 0, 1, 0]
    assert hc.as_graph([], vertices=3).n == 3
    assert hc.as_graph([[0, 1], [1, 0]], vertices=2).m == 1
    graph = hc.as_graph([("a", "b", 2), ("b", "a", 3)], vertices=["z", "b", "a"])
    assert (list(graph.labels), graph.to_scipy().sum(axis=1).tolist()) == (["z", "b", "a"], [0, 5, 5])
    assert hc.as_graph(graph, vertices=np.array(list("abyz"))).degrees().tolist() == [1, 1, 0, 0]
    assert hc.find_independent_set(graph).size == 2


@pytest.mark.parametrize(
    ("vertices", "cause"), [(3, "vertex 3.*0 to 2"), ([0, 1, 4], "vertex 3"), ([0, 0], "different"), (2.5, "whole")]
)
def test_given_vertices_must_cover_the_edges(vertices, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.as_graph([(0, 1), (1, 3)], vertices=vertices)
