"""Judging a set from a sample of the degrees."""

import numpy as np

import hiddenclique as hc
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.solver.planted.judge import stands_out_alone
from hiddenclique.solver.planted.survey import Survey, sampled_log10_p
from hiddenclique.theory.significance import log10_p_of


def test_a_sample_never_makes_a_set_more_significant_than_all_the_degrees_do():
    for seed, k in enumerate([0, 20, 30, 300, 2000]):
        instance = hc.plant(10_000, k, rng=seed)
        graph = adjacency_of(instance.graph)
        rng = np.random.default_rng(seed)
        vertices = instance.planted if k else np.array(hc.find(instance.graph, 15).vertices)
        edges = graph.edges_in(vertices)
        exact = log10_p_of(vertices, edges, graph.degrees())
        assert exact <= sampled_log10_p(graph, vertices, edges, rng) <= 0.5 * exact * (k >= 300)
    assert sampled_log10_p(adjacency_of(hc.chung_lu(5000, rng=0)), np.arange(5), 10, rng) is None


def test_a_sample_does_not_take_the_smaller_of_two_cliques_for_the_hidden_one():
    first = hc.plant(8000, 700, rng=0)
    survey = Survey(adjacency_of(first.graph), np.random.default_rng(0))
    both = Survey(adjacency_of(hc.plant_into(first.graph, 720, rng=1).graph), np.random.default_rng(0))
    assert all(each.double() for each in (survey, both) for _ in range(2))
    assert stands_out_alone(survey, first.planted)
    assert not stands_out_alone(both, first.planted)
    assert not stands_out_alone(survey, first.planted[1:])
