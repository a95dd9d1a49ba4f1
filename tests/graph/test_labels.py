"""Every argument that names vertices is read in the same way."""

import networkx as nx
import numpy as np
import pytest

import hiddenclique as hc

ARGUMENTS = {
    "around": lambda graph, given: hc.find_groups(graph, around=given).around,
    "containing": lambda graph, given: next(hc.maximal_cliques(graph, containing=given)),
    "complete": lambda graph, given: hc.complete(graph, given).vertices,
    "certify": lambda graph, given: hc.certify(graph, given).vertices,
    "start": lambda graph, given: hc.find(graph, 1, start=given).vertices,
}


@pytest.fixture(params=ARGUMENTS)
def named(request):
    return ARGUMENTS[request.param]


@pytest.mark.parametrize("label", [(0, 0), "ab", 7, 2.5, frozenset("xy")])
def test_one_label_names_one_vertex(named, label):
    graph = nx.Graph([("a", "b")])
    graph.add_node(label)
    for given in label, [label], {label}, iter([label]):
        assert named(graph, given) == [label]


def test_a_collection_or_a_result_names_its_items(named):
    graph = nx.Graph([("a", "b"), ("c", "d")])
    for given in ("c", "d"), np.array(["c", "d"]), ["d", "c", "d"], hc.certify(graph, ["c", "d"]):
        assert named(graph, given) == ["c", "d"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("ab", "no vertex 'ab'"),
        ((0, 1), r"write \[\(0, 1\)\] for the one, or \[0, 1\]"),
        (np.array([True, True, False, False, False]), "not by true and false"),
        ([["a"]], r"no vertex \['a'\]"),
    ],
)
def test_what_is_no_clear_name_is_refused(named, given, cause):
    with pytest.raises(hc.InputError, match=cause):
        named(nx.Graph([("a", "b"), (0, 1), (0, (0, 1))]), given)


def test_the_empty_tuple_names_no_vertex():
    graph = nx.Graph([((), (0,)), ((1,), (2,))])
    assert hc.count_maximal_cliques(graph) == 2
    assert hc.count_maximal_cliques(graph, containing=[()]) == 1
