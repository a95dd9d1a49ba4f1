"""The Metropolis kernel skips the steps that change nothing. These tests hold it to the process that takes them all."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
import reference

import hiddenclique as hc
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.native.bits import unpack
from hiddenclique.solver.local import metropolis_kernel

MATRIX = reference.random_matrix(7, 0.6, 1)
BITS = adjacency_of(reference.dense(MATRIX)).to_bits()
CLIQUES = [frozenset(), *map(frozenset, nx.enumerate_all_cliques(nx.from_numpy_array(MATRIX)))]
#: It rises and then falls, so that both adding and dropping are sometimes refused.
ENERGY = np.array([0, 1, 0.5, -1.5, -3, -5, -7, -9])


def one_step(beta):
    """The slow reference: the probability that a step leads from each clique to each other."""
    steps = np.zeros((len(CLIQUES), len(CLIQUES)))
    for i, clique in enumerate(CLIQUES):
        for v in range(len(MATRIX)):
            if (changed := clique ^ {v}) in CLIQUES:
                rise = ENERGY[len(changed)] - ENERGY[len(clique)]
                steps[i, CLIQUES.index(changed)] = min(1, np.exp(-beta * rise)) / len(MATRIX)
    return steps + np.diag(1 - steps.sum(axis=1))


def clique_at(chains, level):
    return frozenset(np.flatnonzero(unpack(chains.inside[chains.order[level]], len(MATRIX))).tolist())


def assert_drawn_from(cliques, probabilities):
    seen, expected = Counter(cliques), len(cliques) * probabilities
    assert set(seen) <= {clique for clique, mean in zip(CLIQUES, expected, strict=True) if mean}
    assert (np.abs([seen[clique] for clique in CLIQUES] - expected) <= 4.5 * np.sqrt(expected) + 1).all()


@pytest.mark.parametrize("steps", [1, 2, 9])
def test_some_steps_have_the_law_of_the_plain_process(steps):
    ends = []
    for seed in range(3000):
        chains = metropolis_kernel.new_chains(BITS, ENERGY, np.array([0.8]), seed)
        metropolis_kernel.walk(BITS, chains, steps, 1, 1)
        ends.append(clique_at(chains, 0))
    assert_drawn_from(ends, np.linalg.matrix_power(one_step(0.8), steps)[0])


def test_swaps_keep_each_temperature_in_equilibrium():
    betas = np.array([1.5, 0.8, 0.1])
    seen = []
    coldest = set()
    chains = metropolis_kernel.new_chains(BITS, ENERGY, betas, 0)
    for _ in range(6000):
        metropolis_kernel.walk(BITS, chains, 7, 30, 10**9)
        seen.append([clique_at(chains, level) for level in range(3)])
        coldest.add(chains.order[0])
    for beta, cliques in zip(betas, zip(*seen, strict=True), strict=True):
        weights = np.exp(-beta * ENERGY[[len(clique) for clique in CLIQUES]])
        assert_drawn_from(cliques, weights / weights.sum())
    assert coldest == {0, 1, 2}
    assert len(chains.clique()) == reference.clique_number(MATRIX)


@pytest.mark.parametrize(("n", "k", "p"), [(1000, 20, 0.5), (1000, 10, 0.1), (300, 40, 0.8)])
def test_tempering_recovers_small_cliques(n, k, p):
    for seed in range(3):
        instance = hc.plant(n, k, p, rng=seed)
        assert hc.find(instance.graph, k, method="tempering", rng=seed).vertices == instance.vertices


def test_tempering_is_repeatable_and_counts_its_steps():
    graph = hc.plant(300, 0, rng=0).graph
    one, two = (hc.find(graph, 30, method="tempering", rounds=700, threads=threads) for threads in (1, 2))
    assert (one.vertices, one.is_clique, one.stopped) == (two.vertices, True, "done")
    assert one.trace["steps"] == 700 * 19 * 5 * 300
