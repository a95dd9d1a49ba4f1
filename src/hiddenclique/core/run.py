"""One search in progress, as a method and a progress display see it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import Budget
from hiddenclique.core.incumbent import Incumbent


@dataclass
class Run:
    """A search's budget, its best answer and bound, and what its method has to show for its work."""

    budget: Budget
    incumbent: Incumbent
    #: A method's own latest answer. If it has one, that is returned at the time limit in place of the incumbent's.
    answer: Vertices | None = None
    scores: Array | None = None
    trace: dict[str, Any] = field(default_factory=dict)

    @property
    def best(self) -> Vertices:
        """What the search would return if it stopped now."""
        return self.incumbent.best if self.answer is None else self.answer

    @property
    def stage(self) -> str:
        """What the search is doing."""
        return self.budget.stage

    @property
    def seconds(self) -> float:
        """The time since the start, without compiling."""
        return self.budget.seconds

    def check(self) -> None:
        """Unwind the search if it must stop."""
        self.budget.check()

    def rng(self, tag: str) -> np.random.Generator:
        """The search's random stream for one purpose."""
        return self.budget.rng(tag)

    def count(self, name: str, amount: int = 1) -> None:
        """Add to a counter of the trace."""
        self.trace[name] = self.trace.get(name, 0) + amount


def new_run(budget: Budget, n: int, weights: Array | None = None) -> Run:
    """A run on a graph of n vertices, whose clock starts now."""
    budget.restart_clock()
    return Run(budget, Incumbent(n, weights))
