"""Approximate message passing: the per-vertex form of the belief propagation of Deshpande and Montanari,
"Finding Hidden Cliques of Size √(N/e) in Nearly Linear Time" (2013). The formulas are in `message_passing_kernel`.

This is a variant. By default it caps and damps the beliefs, and it ends in the library's cleaning step.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.run import Run
from hiddenclique.recovery.message_passing import MessagePassing
from hiddenclique.recovery.message_passing_kernel import CAP, DAMPING, PlantedModel
from hiddenclique.solver.assistance import clean_each
from hiddenclique.solver.problem import Problem

#: The most fields that the trace keeps, which take 64 MB. That is all 30 iterations up to half a million vertices.
_MOST_RECORDED = 1 << 24
#: A cap of 1 is taken as this, because a belief of exactly 1 would give a non-neighbour the field log 0.
_HIGHEST_CAP = 0.9999


def amp(
    problem: Problem,
    run: Run,
    *,
    iterations: int = 30,
    cap: float = CAP,
    damping: float = DAMPING,
    full_trace: bool = False,
) -> Vertices:
    """Update one belief for each vertex, and clean after each iteration. `cap=1, damping=0` is the plain form.

    The trace has `k`, `p` and `q`, and in `fields` each iteration's score for every vertex, which
    `plots.state_evolution` compares with the theory. `full_trace` goes on iterating once the set is found.
    """
    cap = _HIGHEST_CAP if cap == 1 else checks.number("cap, unless it is 1,", cap, 0, 1)
    damping = 0.0 if damping == 0 else checks.number("damping, unless it is 0,", damping, 0, 1)
    iterations = checks.whole("iterations", iterations, 1)
    steps = MessagePassing(problem.graph, problem.size, PlantedModel(problem.p, problem.q, cap, damping))
    run.trace |= {"k": problem.size, "p": problem.p, "q": problem.q, "fields": []}
    rounds = (fields for fields, _ in islice(steps, iterations))
    recorded = _recorded(rounds, run.trace["fields"])
    found = clean_each(problem, run, recorded)
    if full_trace:
        for _ in recorded:
            run.count("iterations")
    return found


def _recorded(rounds: Iterable[Array], record: list[Array]) -> Iterator[Array]:
    """Pass on each iteration's fields, and add them to `record` while it has room."""
    for fields in rounds:
        if (len(record) + 1) * len(fields) <= _MOST_RECORDED:
            record.append(fields)
        yield fields
