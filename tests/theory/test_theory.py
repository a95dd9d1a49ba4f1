from itertools import islice

import numpy as np
import pytest

import hiddenclique as hc
from hiddenclique import theory
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.recovery.message_passing import MessagePassing
from hiddenclique.recovery.message_passing_kernel import PlantedModel


def test_the_paper_s_constants():
    assert theory.tau(0.3728, 0.72) == pytest.approx(0.14787, abs=5e-6)
    assert theory.rho(0.3728, 0.72, 1.65) == pytest.approx(0.38455, abs=5e-6)
    assert theory.tau(0.8, 2.3) == pytest.approx(0.0021448, abs=5e-8)
    assert theory.rho(0.8, 2.3, 1.261, eta=1.2) == pytest.approx(0.046348, abs=5e-7)
    assert theory.c_tilde(0.3728, 0.72) == pytest.approx(1.65, abs=5e-4)
    assert theory.c_tilde(0.8, 2.3, 1.2) == pytest.approx(1.261, abs=5e-4)
    assert theory.optimum()[:3] == pytest.approx((1.6246, 0.497, 1.243), abs=1e-3)
    assert 1.2 < theory.optimum(refined=True).c <= 1.261


def test_failure_bounds():
    assert theory.degree_failure_bound(10_000, 1000) == pytest.approx(22_000 * np.exp(-12.5))
    assert theory.degree_failure_bound(10_000, 100) == 1
    assert theory.failure_exponents(0.3728, 0.72, 1.6).stated == 0
    exponents = theory.failure_exponents(0.3728, 0.72, 3)
    assert exponents.b == pytest.approx(
        -np.log(theory.rho(0.3728, 0.72, 3) ** 2) * exponents.a / -np.log(0.14787), rel=1e-4
    )


@pytest.mark.parametrize(("k", "p", "q"), [(100, 0.5, 1), (30, 0.5, 1), (100, 0.3, 0.8)])
def test_the_spectrum_is_as_predicted(k, p, q):
    instance = hc.plant(2000, k, p, q, rng=0)
    trace = hc.find(instance.graph, k, method="spectral", q=q).trace
    assert trace["eigenvalue"] == pytest.approx(theory.spectral_outlier(2000, k, p, q), rel=0.04)
    overlap = abs(trace["eigenvector"][instance.planted].sum()) / k**0.5
    assert overlap == pytest.approx(theory.spectral_overlap(2000, k, p, q), abs=0.2 if k == 30 else 0.04)


def test_message_passing_follows_state_evolution():
    leads = []
    for seed in range(10):
        instance = hc.plant(20_000, 78, rng=seed)
        steps = islice(MessagePassing(adjacency_of(instance.graph), 78, PlantedModel(0.5, 1, 1, 0)), 3)
        leads.append([(fields[instance.planted].mean() - fields.mean()) / fields.std() for fields, _ in steps])
    assert np.mean(leads, axis=0) == pytest.approx(theory.state_evolution(20_000, 78, iterations=3), rel=0.15)


def test_commands(command):
    listed = command("methods").stdout
    assert all(f"\n{name} " in listed for name in ("auto", "dgp-refined", "mcsherry"))
    report = command("theory", "-n", 2000, "-k", 24).stdout
    assert "conjectured hard" in report
    assert report.splitlines()[-1].endswith("auto")
    assert command("theory", "-n", 10, "-k", 11).returncode == 2
