"""What the teams of walkers and of chainers have in common."""

import pickle

import numpy as np
import pytest
import reference

from hiddenclique.core.budget import Budget
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.native.pool import spread
from hiddenclique.solver.local.chains import Pushing
from hiddenclique.solver.local.walk import Walk
from hiddenclique.solver.problem import Problem

N = 150
MATRIX = reference.random_matrix(N, 0.1, 0)
WEIGHTS = 1 + np.arange(N) % 9
#: Each of these searches the independent sets of `MATRIX`.
KINDS = ["walkers", "weighted walkers", "chainers"]


def team_and_incumbent(kind):
    weights = None if kind == "walkers" else WEIGHTS
    if kind == "chainers":
        team = Pushing(adjacency_of(reference.sparse(MATRIX)), weights, np.zeros(N, bool), seed=1)
    else:
        complement = reference.dense(~MATRIX & ~np.eye(N, dtype=bool))
        team = Walk(Problem(adjacency_of(complement), weights=weights), seed=1)
    return team, Incumbent(N, weights)


@pytest.mark.parametrize("kind", KINDS)
def test_a_pickled_team_takes_the_same_course_on_more_threads(kind):
    team, incumbent = team_and_incumbent(kind)
    team.step(incumbent)
    twin, twin_incumbent = pickle.loads(pickle.dumps((team, incumbent)))
    with Budget(threads=1).active():
        team.step(incumbent, 2e8)
    with Budget(threads=3).active():
        twin.step(twin_incumbent, 2e8)
    assert team.spent == twin.spent >= 2e8
    assert incumbent.best.tolist() == twin_incumbent.best.tolist()
    assert not MATRIX[np.ix_(incumbent.best, incumbent.best)].any()


@pytest.mark.parametrize("kind", KINDS)
def test_a_round_that_is_interrupted_still_offers_its_best_set(kind, monkeypatch):
    def run_only_the_first(job, count, work):
        spread(job, 1, work)
        raise KeyboardInterrupt

    monkeypatch.setattr("hiddenclique.solver.local.team.spread", run_only_the_first)
    team, incumbent = team_and_incumbent(kind)
    with pytest.raises(KeyboardInterrupt):
        team.step(incumbent)
    assert len(incumbent.best) > 10
    assert incumbent.found_by == "local-search"
