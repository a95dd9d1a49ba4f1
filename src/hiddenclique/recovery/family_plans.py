"""How far to follow a guess in a graph: the plan that finds the hidden set soonest, by a model of message passing.

A guess of one vertex is the root of a family. Message passing on its neighbours either finds the set, or ranks the
vertices to guess next, which are its children. A child's graph is copied from its parent's, which is far smaller than
the whole, so a family costs much less than as many separate guesses.
"""

import math
from functools import cache
from statistics import NormalDist

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.recovery.guess_order import Level
from hiddenclique.recovery.message_passing import log_odds_of_success
from hiddenclique.theory.thresholds import state_evolution

#: The most iterations for a guess. From 10 to 16, the extra successes just pay for the extra time.
ITERATIONS = 12
#: The iterations after which the ranking of the children hardly improves.
_RANKING_ITERATIONS = 4
#: Once the hidden vertices lead by this many standard deviations, they can be read off.
_CLEAR_LEAD = 3
#: The most vertices in a guess.
_MOST_DEPTH = 6
#: The numbers of children that are considered for a guess that has any.
_CHILDREN = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48])
#: Most of the time goes to graphs in which the set happens to stand out little. So a plan counts on only this share of
#: the hidden vertices.
_UNLUCKY = 0.93
#: For the same reason, a plan trusts no guess to succeed more often than this.
_MOST_CHANCE = 0.9
#: Lower log-odds are as good as no chance, and their exponential could overflow.
_LEAST_LOG_ODDS = -50
#: In a run that fails, the hidden vertices lead by about this many standard deviations at most.
_MOST_LEAD = 1.0
#: Later roots are less likely, so the successes of a search grow only as this power of the number of its families.
_RETURNS = 0.75
#: Chances are compared in steps, of which this many make a factor of e. That keeps the list of plans short.
_CHANCE_STEPS = 8


def plans(graph: Adjacency, k: int, p: float, q: float) -> tuple[list[Level], list[Level]]:
    """The best levels from depth 1 down; and the best among those that have a second, if the set is large enough."""
    # The plans grow upward from the deepest level. `candidates` are those that start at the latest depth.
    candidates: list[list[Level]] = []
    with_children: list[list[Level]] = []
    for depth in range(min(_MOST_DEPTH, max(1, k - 2)), 0, -1):
        finishing, ranking = _childless_levels(graph, k, p, q, depth)
        if candidates:
            beliefs = likeliest(finishing, p, q, _CHILDREN[-1])
            with_children = _with_children([finishing, ranking], candidates, beliefs)
        candidates = [[finishing], *with_children]
        candidates = [candidates[i] for i in _best_for_their_work(*_chances_and_works(candidates))]
    return max(candidates, key=_merit), max(with_children, key=_merit, default=[])


def likeliest(level: Level, p: float, q: float, count: int) -> Array:
    """The chance that each of the first so many children of a right guess is right."""
    n = round(level.size)
    lead = min(_MOST_LEAD, state_evolution(n, level.hidden, p, q, _RANKING_ITERATIONS)[-1])
    odds = level.hidden / level.size * np.exp(lead * _highest_scores(n, count) - lead**2 / 2)
    return np.asarray(odds / (1 + odds))


@cache
def _highest_scores(n: int, count: int) -> Array:
    """The typical values of the `count` highest of n standard normal variables. Ranks beyond n get a low one."""
    return np.array([-NormalDist().inv_cdf(min(0.999, (rank + 0.5) / n)) for rank in range(count)])


def _childless_levels(graph: Adjacency, k: int, p: float, q: float, depth: int) -> tuple[Level, Level]:
    """The two ways to treat a guess of `depth` vertices: to look for the hidden set, or only to rank its children."""
    hidden = max((k - depth) * q**depth, 1.0)
    size = graph.n * p**depth + hidden
    parent_size = graph.n * p ** (depth - 1)
    if depth > 1:
        parent_size += hidden

    log_odds = max(_LEAST_LOG_ODDS, log_odds_of_success(size, _UNLUCKY * hidden, p, q))
    chance = min(_MOST_CHANCE, 1 / (1 + math.exp(-log_odds)))
    # A guess gets twice the iterations that the theory needs for a clear lead.
    leads = state_evolution(round(size), _UNLUCKY * hidden, p, q, ITERATIONS // 2 - 1)
    needed = 1 + sum(lead < _CLEAR_LEAD for lead in leads)
    iterations = max(_RANKING_ITERATIONS, 2 * needed)

    work = graph.neighbourhood_work(size, parent_size, iterations)
    finishing = Level(hidden, size, iterations, finishes=True, children=0, chance=chance, work=work)
    work = graph.neighbourhood_work(size, parent_size, _RANKING_ITERATIONS)
    ranking = Level(hidden, size, _RANKING_ITERATIONS, finishes=False, children=0, chance=0.0, work=work)
    return finishing, ranking


def _with_children(levels: list[Level], below: list[list[Level]], beliefs: Array) -> list[list[Level]]:
    """The plans that put one of the `levels` above one of the plans `below`, without those that another beats."""
    child_chances, child_works = _chances_and_works(below)
    all_children_miss = np.cumprod(1 - child_chances[:, None] * beliefs, axis=1)[:, _CHILDREN - 1]
    # These have an axis for the level, one for the plan below it, and one for the number of children.
    chances = np.array([1 - (1 - level.chance) * all_children_miss for level in levels])
    works = np.array([level.work + child_works[:, None] * _CHILDREN for level in levels])

    kept = np.unravel_index(_best_for_their_work(chances.ravel(), works.ravel()), works.shape)
    found = []
    for i, j, c in zip(*kept, strict=True):
        top = levels[i]._replace(children=int(_CHILDREN[c]), chance=chances[i, j, c], work=works[i, j, c])
        found.append([top, *below[j]])
    return found


def _chances_and_works(candidates: list[list[Level]]) -> tuple[Array, Array]:
    chances = np.array([plan[0].chance for plan in candidates], np.float64)
    works = np.array([plan[0].work for plan in candidates], np.float64)
    return chances, works


def _best_for_their_work(chances: Array, works: Array) -> Array:
    """The positions of the plans that are clearly likelier to succeed than all cheaper ones."""
    order = np.argsort(works, kind="stable")
    best_so_far = np.maximum.accumulate(chances[order])
    steps = np.floor(np.log(best_so_far + 1e-30) * _CHANCE_STEPS)
    return order[np.flatnonzero(np.diff(steps, prepend=-np.inf))]


def _merit(plan: list[Level]) -> float:
    """The successes that a plan brings in a given time, but for a factor that all plans share."""
    return float(plan[0].chance / plan[0].work ** _RETURNS)
