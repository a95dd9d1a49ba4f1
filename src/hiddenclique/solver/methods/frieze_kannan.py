"""The cubic form, after Frieze and Kannan, "A new approach to the planted clique problem" (2008).

    F(x) = Σ W_ij W_jk W_ik x_i x_j x_k  over unit vectors x

Its global maximum reveals a clique of little more than n^(1/3) vertices, but no efficient way to find that is known.
This is a variant. It climbs to a local maximum only, so their guarantee does not hold for it.

W = (A - p)/√(p(1-p)) is the centred adjacency matrix, with zeros on its diagonal.
"""

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.core.run import Run
from hiddenclique.solver.methods.cubic_form import CubicForm
from hiddenclique.solver.problem import Problem

#: The share of the old vector that a step keeps. Full steps overshoot, and swing between two vectors.
_DAMPING = 0.5
#: The climb has arrived when a step is shorter than this. The answer uses only the order of the entries.
_TOLERANCE = 1e-3
#: Entries below this are set to zero, because processors are very slow with numbers that are close to underflow.
_NEGLIGIBLE = 1e-12


def frieze_kannan(problem: Problem, run: Run, *, iterations: int = 100) -> Vertices:
    """Climb F from the uniform vector, among vectors with no negative entry, and take the k largest entries."""
    iterations = checks.whole("iterations", iterations, 1)
    n, k = problem.graph.n, problem.size
    form = CubicForm(problem.graph, problem.p)
    x = np.full(n, n**-0.5)
    run.trace["form"] = []
    for _ in range(iterations):
        gradient = form.gradient(x)
        run.trace["form"].append(float(x @ gradient))
        uphill = np.maximum(gradient, 0)
        if not uphill.any():
            break
        before = x
        x = _DAMPING * x + (1 - _DAMPING) * uphill / np.linalg.norm(uphill)
        x = np.where(x > _NEGLIGIBLE, x / np.linalg.norm(x), 0)
        run.scores = x
        # If the time runs out, the answer is the largest entries so far.
        run.answer = largest(x, k)
        if np.linalg.norm(x - before) < _TOLERANCE:
            break
    return largest(x, k)
