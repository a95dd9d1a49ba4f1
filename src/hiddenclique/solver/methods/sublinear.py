"""After Mardia, Asi and Chandrasekher, "Finding Planted Cliques in Sublinear Time" (2020).

The members of a large clique have high degrees. A small sample of the vertices holds some of them, and their common
neighbours are the rest. Most of the graph is never read.
"""

import math

import numpy as np

from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.core.run import Run
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.recovery.cleaning import peel_to_clique
from hiddenclique.recovery.completion import common_neighbours
from hiddenclique.solver.planted.survey import Survey
from hiddenclique.solver.problem import Problem
from hiddenclique.theory.significance import SIGNIFICANT, log10_p

#: The members are looked for among at least this many of the highest degrees in the sample.
_SHORTLIST = 128
#: The chance that some outsider is adjacent to all the members from which the clique is completed.
_STRAY = 1e-4
#: An outsider in the first part is a common neighbour of the second, so it can take three parts to be rid of it.
_COMPLETIONS = 4


def sublinear(problem: Problem, run: Run) -> Vertices:
    """Double a sample until its highest degrees hold a part of the clique, and complete that."""
    survey = Survey(problem.graph, run.rng("sample"))
    while not try_sample(survey, problem, run) and survey.double():
        pass
    return run.best


def try_sample(survey: Survey, problem: Problem, run: Run) -> bool:
    """Offer the clique that a sample leads to. Returns whether that is beyond chance, and as large as was asked."""
    graph = problem.graph
    p = survey.density if problem.given_p is None else problem.given_p
    run.trace["sampled"] = len(survey.vertices)
    enough = math.ceil(math.log(graph.n / _STRAY) / -math.log(p))
    shortlist = np.sort(survey.vertices[largest(survey.degrees, _shortlist_size(enough))])
    part = peel_to_clique(graph, shortlist)
    run.incumbent.offer(part, "sublinear")
    pairs = len(part) * (len(part) - 1) / 2
    if log10_p(len(shortlist), len(part), pairs, p * pairs) >= SIGNIFICANT:
        return False
    clique = _complete(graph, part, enough, run.rng("completion"))
    run.incumbent.offer(clique, "sublinear")
    if problem.k is None:
        return len(clique) > len(part)
    return len(clique) >= problem.k


def _shortlist_size(enough: int) -> int:
    return max(_SHORTLIST, 2 * enough)


def _complete(graph: Adjacency, part: Vertices, enough: int, rng: np.random.Generator) -> Vertices:
    """The clique of which `part` is mostly a part. The common neighbours of `enough` members are all members."""
    for attempt in range(_COMPLETIONS):
        near = np.union1d(part[:enough], common_neighbours(graph, part[:enough]))
        if attempt > 0 and len(part) >= enough and 2 * graph.edges_in(near) == len(near) * (len(near) - 1):
            return near
        # The part was short, or led to an outsider. But most of its common neighbours are members.
        shortlist = np.sort(rng.permutation(near)[: _shortlist_size(enough)])
        part = rng.permutation(peel_to_clique(graph, shortlist))
    return np.sort(part)
