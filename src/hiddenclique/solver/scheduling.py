"""How several engines share the work of one search.

Turns follow the work that each engine has counted, and never the clock. So engines take the same turns on any machine
and on any number of threads.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from hiddenclique.core.run import Run
from hiddenclique.solver.engine import Engine
from hiddenclique.solver.problem import Problem

#: A share that fades is halved once its engine has done this much work after its head start.
_HALVING_WORK = 1e7
#: It never falls by more than this factor, because the engine may still find something late.
_MOST_FADING = 5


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
        early = min(charged, self.head_start)
        later = max(0.0, charged - self.head_start)
        fading = min(_MOST_FADING, 1 + later / _HALVING_WORK) if self.fades else 1
        return early + fading * later / self.part


@dataclass(frozen=True)
class Schedule:
    """Engines that take turns on one problem, and offer what they find to the run's incumbent."""

    shares: list[Share]
    problem: Problem
    run: Run
    #: Called after each turn, when every engine is in a state that can be saved.
    after_turn: Callable[[], None] = lambda: None

    def is_over(self) -> bool:
        """Whether the problem is settled, or one of the engines has finished."""
        return self.problem.is_settled(self.run.incumbent) or any(share.engine.finished for share in self.shares)

    def next_share(self) -> Share:
        """The share that is due first."""
        return min(self.shares, key=lambda share: share.due)

    def take_turns(self, until: float = math.inf) -> None:
        """Step the engine that is due first, until the search is over or all engines are due past `until`."""
        try:
            while not self.is_over():
                share = self.next_share()
                if share.due > until:
                    return
                self.run.budget.stage = share.engine.stage
                share.engine.step(self.run.incumbent)
                self.after_turn()
        finally:
            self.record_counts()

    def record_counts(self) -> None:
        """Move what the engines have counted into the run's trace."""
        for share in self.shares:
            for name, amount in share.engine.counts.items():
                self.run.count(name, amount)
            share.engine.counts.clear()
