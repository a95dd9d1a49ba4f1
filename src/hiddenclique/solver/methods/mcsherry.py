"""The hidden set as one of two classes, after McSherry, "Spectral partitioning of random graphs" (2001).

The algorithm is that of `partition`, and is in `hiddenclique.classes`.
"""

import numpy as np

from hiddenclique.classes.search import find_classes
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.errors import InputError
from hiddenclique.core.run import Run
from hiddenclique.solver.problem import Problem


def mcsherry(problem: Problem, run: Run, *, refine: bool = False) -> Vertices:
    """Sort the vertices into two classes, and return the denser. `refine=True` adds the last stage of `partition`."""
    if refine not in (True, False):
        raise InputError(f"refine must be true or false, not {refine!r}")
    graph = problem.graph
    classes = find_classes(graph, min(2, graph.n), run.rng("classes"), refine)

    def density(members: Vertices) -> float:
        return 2 * graph.edges_in(members) / max(1, len(members) * (len(members) - 1))

    return max(np.flatnonzero(classes == 0), np.flatnonzero(classes == 1), key=density)
