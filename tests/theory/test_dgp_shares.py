"""The shares of Dekel, Gurel-Gurevich and Peres, against one round on a real graph."""

import math

import numpy as np
import pytest

import hiddenclique as hc
from hiddenclique import theory


def test_the_shares_that_a_sample_and_a_round_keep():
    n, c, alpha, beta, eta, p, q = 4000, 2.0, 0.4, 0.7, 1.0, 0.3, 0.8
    k = round(c * math.sqrt(n))
    shares = []
    for seed in range(12):
        sample = np.random.default_rng(seed).random(n) < alpha
        size = sample.sum()
        dense, clique = hc.plant(n, k, p, q, rng=seed), hc.plant(n, k, rng=seed)
        kept = ~sample & (dense.graph.matvec(sample) >= p * size + beta * math.sqrt(p * (1 - p) * size))
        best = sample & (clique.graph.matvec(sample) >= size / 2 + eta * math.sqrt(size) / 2)
        shares.append([kept[dense.planted].mean(), np.delete(best, clique.planted).mean(), best[clique.planted].mean()])
    expected = [theory.rho_prime(alpha, beta, c, p, q), theory.gamma(alpha, eta), theory.delta(alpha, eta, c)]
    assert np.mean(shares, axis=0) == pytest.approx(expected, rel=0.12)


def test_the_rounds_raise_the_square_of_c_by_a_power_of_n():
    t = theory.rounds(1e8, 0.3728, 0.72, 3.0, epsilon=0.1)
    assert (theory.rho(0.3728, 0.72, 3.0) ** 2 / theory.tau(0.3728, 0.72)) ** t == pytest.approx(1e8**0.1)
    with pytest.raises(hc.InputError, match=r"c above 1\.65"):
        theory.rounds(1e8, 0.3728, 0.72, 1.5)
