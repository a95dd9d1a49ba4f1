"""Each engine alone, the incumbent that they share, and the regimes of `auto`."""

import pickle

import networkx as nx
import numpy as np
import pytest
import reference
from clocks import counting_clock

import hiddenclique as hc
from hiddenclique.core.budget import Budget
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.run import Run
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.solver.engine import Engine
from hiddenclique.solver.exact import eigenvalue_bound
from hiddenclique.solver.exact.proof import Proof
from hiddenclique.solver.local.walk import Walk
from hiddenclique.solver.planted.judge import Judge
from hiddenclique.solver.planted.ladder import Ladder
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.regimes import REGIMES
from hiddenclique.solver.scheduling import Schedule, Share


def holding(graph, vertices):
    incumbent = Incumbent(graph.n)
    incumbent.offer(np.array(vertices), "test")
    return incumbent


def test_the_incumbent_only_improves():
    incumbent = Incumbent(10)
    assert [incumbent.offer(np.arange(size), str(size)) for size in (3, 2, 3, 4)] == [True, False, False, True]
    for size in 12, 6, 7, 6, 4:
        incumbent.tighten(size, f"proof of {size}")
    assert incumbent.bounds == ((10, "the number of vertices"), (6, "proof of 6"), (4, "proof of 4"))
    assert (incumbent.found_by, incumbent.proves_optimal(3), incumbent.proves_optimal(4)) == ("4", False, True)
    with pytest.raises(AssertionError, match="proof of 4"):
        incumbent.proves_optimal(5)


@pytest.mark.parametrize(
    ("graph", "options", "reason"),
    [
        (lambda: nx.complete_graph(5), {}, "the number of vertices"),
        (lambda: nx.path_graph(90), {}, "the core numbers"),
        (lambda: nx.complete_bipartite_graph(40, 40), {}, "a colouring"),
        (lambda: hc.plant(100, 0, rng=0).graph, {}, "branch and bound"),
        (lambda: hc.plant_semirandom(900, 110, rng=0).graph, {"prove": True}, "an eigenvalue certificate"),
    ],
)
def test_the_trace_gives_each_bound_its_reason(graph, options, reason):
    result = hc.find(graph(), **options)
    assert result.optimal
    assert result.trace["bounds"][-1] == {"value": result.size, "reason": reason}


def test_a_method_s_answer_that_is_no_clique_does_not_count_in_the_proof():
    matrix = reference.random_matrix(80, 0.5, 0)
    result = hc.find(matrix, 20, method="degree", prove=True)
    assert (result.size, result.optimal, result.upper_bound) == (20, False, reference.clique_number(matrix))


def test_a_proof_that_branching_finishes_at_once_builds_no_certificate(monkeypatch):
    monkeypatch.setattr(eigenvalue_bound, "core_matrix", None)
    assert hc.find(hc.chung_lu(5000, 30, 2.2, rng=0), prove=True).optimal


@pytest.mark.parametrize("n", [1, 5, 128, 129, 300])
def test_the_certificate_s_factorisation_finds_the_top_eigenvalue(n):
    matrix = np.random.default_rng(n).normal(size=(n, n))
    matrix += matrix.T
    matrix -= np.linalg.eigvalsh(matrix)[-1] * np.eye(n)
    assert eigenvalue_bound.bounds_by(matrix + 7.9999 * np.eye(n), 7)
    assert not eigenvalue_bound.bounds_by(matrix + 8.0001 * np.eye(n), 7)


def problem_on(graph, k=None):
    return Problem(adjacency_of(graph), k)


PLANTED = hc.plant(1200, 19, rng=0)
ENGINES = {
    "proof": lambda: Proof(problem_on(hc.plant(200, 0, 0.85, rng=0).graph)),
    "proof on lists": lambda: Proof(problem_on(reference.sparse(reference.random_matrix(200, 0.85, 0)))),
    "walk": lambda: Walk(problem_on(PLANTED.graph), 0),
    "ladder": lambda: Ladder(problem_on(hc.plant(1200, 0, rng=0).graph, 19)),
    "judge": lambda: Judge(adjacency_of(PLANTED.graph), 0),
}


@pytest.mark.parametrize("name", ENGINES)
def test_a_pickled_engine_goes_on_as_the_original_does(name):
    engine = ENGINES[name]()
    incumbent = holding(PLANTED.graph, PLANTED.planted if name == "judge" else [0])
    assert engine.step(incumbent, 1e7) == engine.spent >= 1e7
    before, (twin, its_own) = engine.counts.copy(), pickle.loads(pickle.dumps((engine, incumbent)))
    assert engine.step(incumbent, 5e7) == twin.step(its_own, 5e7)
    assert before != engine.counts == twin.counts
    assert (incumbent.best.tolist(), incumbent.bounds) == (its_own.best.tolist(), its_own.bounds)


def _verdict(graph, clique):
    judge, incumbent = Judge(adjacency_of(graph), 0), holding(graph, clique)
    judge.step(incumbent, 4e9)
    return judge.finished, len(incumbent.best), judge.counts["iterations"] > 0


def test_the_judge_applies_each_of_its_tests():
    one = hc.plant(1000, 50, rng=0)
    matrix, rest = one.graph.to_numpy(), np.delete(np.arange(1000), one.planted)
    assert _verdict(one.graph, one.planted) == (True, 50, True)
    # A clique that chance gives is not looked into, and neither is one that another vertex nearly joins.
    assert not any(_verdict(one.graph, hc.find(one.graph, method="greedy").vertices)[::2])
    near = matrix.copy()
    near[rest[0], one.planted] = near[one.planted, rest[0]] = np.arange(50) > 1
    assert _verdict(hc.as_graph(near), one.planted) == (False, 50, False)
    # The look finds a larger clique, which is then the one that is judged.
    larger = matrix.copy()
    larger[np.ix_(rest[:60], rest[:60])] = True
    assert _verdict(hc.as_graph(larger), one.planted) == (True, 60, True)
    # With all else in order, a rest of uneven degrees still says no.
    uneven = matrix.copy()
    uneven[np.ix_(rest[:5], rest)] = uneven[np.ix_(rest, rest[:5])] = False
    assert _verdict(hc.as_graph(uneven), one.planted) == (False, 50, True)


@pytest.mark.parametrize("model", [hc.plant, hc.plant_camouflaged, hc.plant_semirandom])
@pytest.mark.parametrize(("n", "p", "plain", "larger"), [(2000, 0.5, 32, 40), (1000, 0.5, 30, 31), (900, 0.25, 24, 26)])
def test_the_larger_of_two_cliques_is_returned_whatever_its_degrees(model, n, p, plain, larger):
    for seed in range(1, 7):
        graph = hc.plant_into(model(n, larger, p, rng=seed).graph, plain, rng=99 + seed).graph
        assert hc.find(graph, time_limit=None).size == larger


def test_the_look_walks_a_sample_of_a_graph_that_is_too_large_to_walk(monkeypatch):
    monkeypatch.setattr("hiddenclique.solver.local.walk._MOST_DENSE", 1500)
    plain = hc.plant_into(hc.plant_semirandom(3000, 95, rng=0).graph, 90, rng=1)
    assert _verdict(plain.graph, plain.planted) == (True, 95, True)


class _Steady(Engine):
    stage = "testing"

    def _round(self, incumbent):
        self.counts["rounds"] += 1
        return 10.0


def test_engines_get_work_in_proportion_to_their_shares():
    shares = [
        Share(_Steady()),
        Share(_Steady(), 0.25),
        Share(_Steady(), 0.1, head_start=500),
        Share(_Steady(), set_up=900),
    ]
    run = Run(Budget(), Incumbent(1200))
    Schedule(shares, problem_on(PLANTED.graph), run).take_turns(until=999)
    assert [share.engine.spent for share in shares] == [1000, 250, 550, 100]
    assert run.trace == {"rounds": 190}


def _uneven(n):
    chances = np.linspace(0.1, 0.9, n)
    return np.triu(np.random.default_rng(0).random((n, n)) < (chances[:, None] + chances) / 2, 1)


def test_each_regime_has_its_kind_of_graph(monkeypatch):
    counting_clock(monkeypatch)
    cases = [
        (hc.plant(100, 0, rng=0).graph, {"weights": range(100)}),
        (_uneven(100), {"weights": range(100)}),
        (hc.plant(21_000, 200, rng=0, implicit=True).graph, {"k": 200}),
        (hc.chung_lu(2000, rng=0), {}),
        (hc.plant(100, 0, rng=0).graph, {"k": 5}),
        (hc.plant(100, 0, rng=0).graph, {}),
        (_uneven(100), {"prove": True}),
        (hc.plant(2000, 40, rng=0).graph, {"k": 40}),
        (_uneven(100), {"k": 5}),
        (_uneven(100), {}),
        (_uneven(600), {"time_limit": 200}),
    ]
    regimes = [hc.find(graph, **{"time_limit": None} | options).trace["regime"] for graph, options in cases]
    assert regimes == [regime.name for regime in REGIMES]
