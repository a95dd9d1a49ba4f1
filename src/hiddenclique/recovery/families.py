"""How far to follow a guess: the plan that finds the hidden set soonest, by a model of message passing.

A guess of one vertex is the root of a family. Message passing on its neighbours either finds the set, or ranks the
vertices to guess next, which are its children. A child's graph is copied from its parent's, which is far smaller than
the whole, so a family costs much less than as many separate guesses.
"""

import math
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.recovery.message_passing import log_odds_of_success
from hiddenclique.theory.thresholds import state_evolution

#: The most iterations for a guess. From 10 to 16, the extra successes just pay for the extra time.
ITERATIONS = 12
#: The iterations after which the ranking of the children hardly improves.
_RANKING = 4
#: The most vertices in a guess, and the numbers of children that are considered.
_DEPTH, _CHILDREN = 6, np.array([0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48])
#: Most of the time goes to graphs in which the set happens to stand out little. So a plan counts on this share of the
#: hidden vertices, and trusts no guess to succeed more often than this.
_UNLUCKY, _MOST_CHANCE = 0.93, 0.9
#: In a run that fails, the hidden vertices lead by about this many standard deviations at most.
_MOST_LEAD = 1.0
#: Later roots are less likely, so the successes of a search grow only as this power of the number of its families.
_RETURNS = 0.75


class Level(NamedTuple):
    """What is done with each guess of one depth."""

    #: The hidden vertices and all the vertices that a right guess leaves.
    hidden: float
    size: float
    iterations: int
    #: Whether the hidden set is looked for in its beliefs. Otherwise they only rank the children.
    finishes: bool
    children: int
    #: The chance that a right guess and its descendants find the set, and the work for them all.
    chance: float
    work: float


@cache
def _normal_scores(n: int, count: int) -> Array:
    return np.array([-NormalDist().inv_cdf(min(0.999, (rank + 0.5) / n)) for rank in range(count)])


def likeliest(level: Level, p: float, q: float, count: int) -> Array:
    """The chance that each of the first so many children of a right guess is right."""
    lead = min(_MOST_LEAD, state_evolution(round(level.size), level.hidden, p, q, _RANKING)[-1])
    odds = level.hidden / level.size * np.exp(lead * _normal_scores(round(level.size), count) - lead**2 / 2)
    return np.asarray(odds / (1 + odds))


def plans(graph: Adjacency, k: int, p: float, q: float) -> tuple[list[Level], list[Level]]:
    """The best levels from depth 1 down; and the best among those that have a second, if the set is large enough."""
    found: list[list[Level]] = []
    deeper: list[Level] = []
    for depth in range(min(_DEPTH, max(1, k - 2)), 0, -1):
        hidden = max((k - depth) * q**depth, 1.0)
        size, parent = graph.n * p**depth + hidden, graph.n * p ** (depth - 1) + hidden * (depth > 1)
        odds = log_odds_of_success(size, _UNLUCKY * hidden, p, q)
        chance = min(_MOST_CHANCE, 1 / (1 + math.exp(-max(-50, odds))))
        leads = state_evolution(round(size), _UNLUCKY * hidden, p, q, ITERATIONS // 2 - 1)
        enough = 2 + 2 * sum(lead < 3 for lead in leads)
        alone = [
            Level(hidden, size, count, own > 0, 0, own, graph.neighbourhood_work(size, parent, count))
            for count, own in ((max(_RANKING, enough), chance), (_RANKING, 0.0))
        ]
        with_children = _with_children(alone, found, likeliest(alone[0], p, q, _CHILDREN[-1])) if found else []
        found = _undominated([[alone[0]], *with_children])
        deeper = max(with_children, key=_yield, default=[])
    return max(found, key=_yield), deeper


def _yield(plan: list[Level]) -> float:
    return float(plan[0].chance / plan[0].work ** _RETURNS)


def _with_children(alone: list[Level], below: list[list[Level]], beliefs: Array) -> list[list[Level]]:
    """The plans that put a level above one of the plans `below`, without those that another beats."""
    chances, works = np.array([(plan[0].chance, plan[0].work) for plan in below]).T
    missed = np.cumprod(1 - chances[:, None] * beliefs, axis=1)[:, _CHILDREN[1:] - 1]
    chance = np.array([1 - (1 - level.chance) * missed for level in alone])
    work = np.array([level.work + works[:, None] * _CHILDREN[1:] for level in alone])
    return [
        [alone[i]._replace(children=int(_CHILDREN[1 + j]), chance=chance[i, b, j], work=work[i, b, j]), *below[b]]
        for i, b, j in zip(
            *np.unravel_index(_best_for_their_work(chance.ravel(), work.ravel()), work.shape), strict=True
        )
    ]


def _undominated(found: list[list[Level]]) -> list[list[Level]]:
    return [found[i] for i in _best_for_their_work(*np.array([(own[0].chance, own[0].work) for own in found]).T)]


def _best_for_their_work(chances: Array, works: Array) -> Array:
    """The plans that are clearly likelier to succeed than all cheaper ones."""
    order = np.argsort(works, kind="stable")
    steps = np.floor(np.log(np.maximum.accumulate(chances[order]) + 1e-30) * 8)
    return order[np.flatnonzero(np.diff(steps, prepend=-np.inf))]
