"""From candidates to a clique."""

import numpy as np
import reference

import hiddenclique as hc
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.recovery.cleaning import grow, peel_to_clique


def test_peeling_gives_a_clique_that_is_maximal_among_the_candidates():
    for n in reference.SIZES:
        matrix = reference.random_matrix(n, 0.6, n)
        clique = peel_to_clique(adjacency_of(reference.dense(matrix)), np.arange(n))
        assert reference.is_maximal_clique(matrix, clique)


def test_growing_gets_past_a_stray_vertex():
    instance = hc.plant(2000, 60, rng=0)
    stray = np.setdiff1d(np.arange(2000), instance.planted)[0]
    half = np.append(np.intersect1d(instance.graph.neighbours(stray), instance.planted), stray)
    assert np.array_equal(grow(adjacency_of(instance.graph), half), instance.planted)
