"""The enhanced spectral algorithm, from Montanari, "The hidden clique problem and graphical models" (2013)."""

from functools import partial

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.solver.assistance import with_guessing
from hiddenclique.solver.methods.spectral import spectral
from hiddenclique.solver.problem import Problem


def enhanced_spectral(problem: Problem, run: Run, *, s: int = 2, tolerance: float = 0.05) -> Vertices:
    """For each clique T of s vertices, run `spectral` on its common neighbours; stop at a clique of k - s.

    The Lanczos `tolerance` is loose: an eigenvalue that has left the bulk converges at once, and no other matters.
    """
    solve = with_guessing(partial(spectral, tolerance=tolerance), checks.whole("s", s, 1))
    return solve(problem, run)
