"""Engines, which are searches that advance in rounds, and how several of them share the effort.

Work is counted in nanoseconds of an ordinary core, by formula and never by the clock. So engines take the same turns
on any machine and on any number of threads.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import current
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.run import Run
from hiddenclique.solver.problem import Problem

#: A share that fades is halved once its engine has done the first amount of work. It never falls by more than the
#: second factor.
_FADING, _FADED = 1e7, 5


class Piece(NamedTuple):
    """Work that can be done elsewhere: a call that makes an engine for it, and how much work that is to do."""

    engine: Callable[[Problem], "Engine"]
    work: float


class Answer(NamedTuple):
    """What came of a piece.

    It has the best set and what found it, the engine's `left` and `counts`, and the work and the seconds that it took.
    """

    best: Vertices
    found_by: str
    left: Any
    counts: Counter[str]
    work: float
    seconds: float


class Engine(ABC):
    """A search whose whole state is plain data. Between two steps it can be pickled, and its copy goes on alike."""

    #: What it does, for progress displays.
    stage: str

    def __init__(self) -> None:
        #: The work done, and whether there is no more to do.
        self.spent, self.finished = 0.0, False
        #: What it has done, such as its guesses or its nodes, for the trace.
        self.counts: Counter[str] = Counter()

    def step(self, incumbent: Incumbent, work: float = 0.0, enough: Callable[[Incumbent], bool] | None = None) -> float:
        """Run rounds, at least one, until `work` is done, it is finished, or there is `enough`. Returns the work done.

        Cliques and bounds go to the incumbent, which may also hold better ones from other engines.
        """
        done = 0.0
        while not self.finished:
            current().check()
            cost = self._round(incumbent)
            done, self.spent = done + cost, self.spent + cost
            if done >= work or (enough and enough(incumbent)):
                break
        return done

    @abstractmethod
    def _round(self, incumbent: Incumbent) -> float:
        """Do one round, and return its work."""

    def can_lend(self, incumbent: Incumbent) -> bool:
        """Whether its next work can be done on other machines. If not, it needs a `step`."""
        return False

    def lend(self, incumbent: Incumbent, work: float, ways: int) -> Piece | None:
        """A piece of about this much work, where `ways` workers want one; or None if all the work is lent."""
        return None

    def left(self, incumbent: Incumbent) -> Any:
        """What the engine of a piece has not done, if its lender must know."""
        return None

    def receive(self, piece: Piece, answer: Answer, incumbent: Incumbent) -> None:
        """Take back a piece with its answer."""
        incumbent.offer(answer.best, answer.found_by)


@dataclass(frozen=True)
class Share:
    """An engine, and how much of the work it gets when several take turns."""

    engine: Engine
    #: Its part of the work, beside that of an engine with a full share of 1.
    part: float = 1.0
    #: For this much work it has a full share, whatever its later one.
    head_start: float = 0.0
    #: The work of a first round that cannot be cut up, which it must wait to have earned.
    set_up: float = 0.0
    #: Whether its part shrinks as it works, because what it has not found soon it is unlikely to find.
    fades: bool = False

    @property
    def due(self) -> float:
        """When its next turn comes, measured in the work of an engine with a full share."""
        charged = self.set_up + self.engine.spent
        later = max(0.0, charged - self.head_start)
        dearer = min(_FADED, 1 + later / _FADING) if self.fades else 1
        return min(charged, self.head_start) + dearer * later / self.part


def is_over(shares: list[Share], problem: Problem, run: Run) -> bool:
    """Whether the problem is settled, or one of the engines has finished."""
    return problem.is_settled(run.incumbent) or any(share.engine.finished for share in shares)


def take_turns(shares: list[Share], problem: Problem, run: Run, until: float = math.inf) -> None:
    """Step the engine that is due first, until the problem is settled, one finishes, or all are due past `until`."""
    try:
        if problem.cluster and until == math.inf:
            problem.cluster.take_turns(shares, problem, run)
        while not is_over(shares, problem, run):
            share = min(shares, key=lambda share: share.due)
            if share.due > until:
                return
            run.budget.stage = share.engine.stage
            share.engine.step(run.incumbent)
            if problem.checkpoint:
                problem.checkpoint.save_if_due()
    finally:
        for share in shares:
            for name, amount in share.engine.counts.items():
                run.count(name, amount)
            share.engine.counts.clear()
