"""Engines, which are searches that advance in rounds. `scheduling` lets several of them take turns."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import current
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.solver.problem import Problem


class Piece(NamedTuple):
    """Work that can be done elsewhere: a call that makes an engine for it, and how much work that is to do."""

    engine: Callable[[Problem], "Engine"]
    work: float


class Answer(NamedTuple):
    """What came of a piece."""

    best: Vertices
    found_by: str
    #: What the piece's engine has not done, from its `left`, and what it has done, from its `counts`.
    left: Any
    counts: Counter[str]
    #: The work and the seconds that the piece took.
    work: float
    seconds: float


class Engine(ABC):
    """A search whose whole state is plain data. Between two steps it can be pickled, and its copy goes on alike."""

    #: What it does, for progress displays.
    stage: str

    def __init__(self) -> None:
        #: The work done, in nanoseconds of an ordinary core.
        self.spent = 0.0
        #: Whether there is no more to do.
        self.finished = False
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
            done += cost
            self.spent += cost
            if done >= work or (enough and enough(incumbent)):
                break
        return done

    @abstractmethod
    def _round(self, incumbent: Incumbent) -> float:
        """Do one round, and return its work."""

    def retire(self) -> None:
        """Cease to be due. An engine that has finished would end the search, where this lets the others go on."""
        self.spent = math.inf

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
