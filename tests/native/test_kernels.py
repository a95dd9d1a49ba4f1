"""Kernels that pause and resume: their state is plain data, and they keep inside it."""

import pickle
from itertools import combinations

import numpy as np
import pytest
import reference

from hiddenclique.graph.graph import adjacency_of
from hiddenclique.solver.exact import branch_and_bound_kernel, lanes
from hiddenclique.solver.local import metropolis_kernel, walk_kernel

GUARD = 0x5A
GUARD_BYTES = 256


def arrays(state):
    """All the arrays in a named tuple and in those that it holds."""
    for field in state:
        if isinstance(field, tuple):
            yield from arrays(field)
        elif isinstance(field, np.ndarray):
            yield field


def guarded(state, guards):
    """A copy of a state with known bytes on both sides of each array. Those are appended to `guards`."""
    if isinstance(state, tuple):
        return type(state)(*(guarded(field, guards) for field in state))
    if not isinstance(state, np.ndarray):
        return state
    room = np.full(state.nbytes + 2 * GUARD_BYTES, GUARD, np.uint8)
    guards += [room[:GUARD_BYTES], room[-GUARD_BYTES:]]
    copy = room[GUARD_BYTES:-GUARD_BYTES].view(state.dtype).reshape(state.shape)
    copy[...] = state
    return copy


def assert_resumes(state, advance, turns):
    """Advance a state, a copy that is pickled before every turn, and a guarded copy. All must stay the same."""
    assert not any(np.shares_memory(a, b) for a, b in combinations(arrays(state), 2))
    guards = []
    pickled, fenced = pickle.loads(pickle.dumps(state)), guarded(state, guards)
    for _ in range(turns):
        pickled = pickle.loads(pickle.dumps(pickled))
        assert advance(state) == advance(pickled) == advance(fenced)
    for copy in pickled, fenced:
        assert all(np.array_equal(a, b) for a, b in zip(arrays(state), arrays(copy), strict=True))
    assert all((guard == GUARD).all() for guard in guards)


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("n", "p"), [(2, 1), (65, 1), (513, 1), (90, 0.5), (130, 0.9), (600, 0.95)])
def test_a_lane_resumes(n, p, sparse, weighted):
    matrix = reference.random_matrix(n, p, n)
    stored = adjacency_of(reference.sparse(matrix) if sparse else reference.dense(matrix))
    graph = lanes.ordered(stored, stored.peel()[0])
    weights = np.full(n, 3) if weighted else None
    _, bounds, capacity = lanes.task_bounds(graph, weights)
    lane = branch_and_bound_kernel.new_lane(graph, capacity, capacity + 1 if weighted else int(bounds.max()), weighted)
    lanes.assign(lane, range(n - 1, -1, -1))

    def advance(lane):
        member_weight = 3 if weighted else 1
        turn = branch_and_bound_kernel.Turn(member_weight * len(lane.clique()), 3 * n, 200_000 * n // 60)
        outcome = branch_and_bound_kernel.search(
            pickle.loads(pickle.dumps(graph)), bounds, weights, None, None, lane, turn
        )
        return outcome, lanes.tasks_of(lane)

    assert_resumes(lane, advance, 30)
    clique = graph.order[lane.clique()]
    assert matrix[np.ix_(clique, clique)].sum() == len(clique) * (len(clique) - 1) > 0
    assert lane.take_nodes() > 0 == lane.take_nodes()
    if n == 90:
        assert (len(lanes.tasks_of(lane)), len(clique)) == (0, reference.clique_number(matrix))


@pytest.mark.parametrize(("n", "p"), [(1, 0), (64, 1), (512, 1), (513, 0.6)])
@pytest.mark.parametrize(
    ("walk", "option"), [(walk_kernel.wander, True), (walk_kernel.wander, False), (walk_kernel.tabu_walk, 3)]
)
def test_a_walker_resumes(n, p, walk, option):
    bits = adjacency_of(reference.dense(reference.random_matrix(n, p, n))).to_bits()
    walker = walk_kernel.new_walker(bits, n)
    walk_kernel.place(bits, walker, np.empty(0, np.int64))
    assert_resumes(walker, lambda walker: walk(bits, walker, option, n + 1, 300), 5)
    assert walker.record > 0


def test_a_chain_resumes():
    bits = adjacency_of(reference.dense(reference.random_matrix(65, 0.7, 0))).to_bits()
    chains = metropolis_kernel.new_chains(bits, -np.arange(66), np.array([2, 1, 0.5]), 1)
    assert_resumes(chains, lambda chains: metropolis_kernel.walk(bits, chains, 100, 10, 200), 5)
    assert len(chains.clique()) > 5
