"""A team of local searches as an engine.

The team and its turns grow with the work done, and never depend on the threads. So a quick search pays for few members,
a long one keeps many cores busy, and both can be repeated.
"""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Generic, Protocol, TypeVar

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.seeds import stream
from hiddenclique.native.pool import MOST_THREADS, spread
from hiddenclique.solver.engine import Engine

#: A member's work in the first round, in nanoseconds. It is short, because an easy graph needs no more.
_FIRST_TURN = 30_000
#: A member's work in the longest round, after which the clock and the other engines are due.
_LONGEST_TURN = 10_000_000
#: A kernel's random state starts below this, so that it fits a signed word.
SEED_LIMIT = 1 << 62


class HasRecord(Protocol):
    """One local search."""

    @property
    def record(self) -> int:
        """The value of the best set that it has met."""


Member = TypeVar("Member", bound=HasRecord)


class Team(Engine, Generic[Member]):
    """Offers ever better sets, without end. A subclass's round calls `_grow_to`, and then `_take_turns`.

    The members get their seeds from the stream of `seed` that has the name `tag`.
    """

    stage = "local search"

    def __init__(self, seed: int, tag: str) -> None:
        super().__init__()
        self._seed = seed
        self._tag = tag
        self._members: list[Member] = []
        #: Each member's work in the next round.
        self._turn = _FIRST_TURN

    @abstractmethod
    def _new_member(self, number: int, seed: int) -> Member:
        """The member with this place in the team, at the empty set."""

    @abstractmethod
    def _best_set(self, member: Member) -> Vertices:
        """The set that holds a member's record."""

    def _pool_results(self) -> None:
        """Let the members combine what they have found. Most teams have nothing to combine."""

    @cached_property
    def _member_seeds(self) -> list[int]:
        return list(stream(self._seed, self._tag).integers(SEED_LIMIT, size=MOST_THREADS).tolist())

    def _grow_to(self, size: int) -> None:
        """Add members until there are so many, or as many as there can be threads."""
        for number in range(len(self._members), min(size, MOST_THREADS)):
            self._members.append(self._new_member(number, self._member_seeds[number]))

    def _take_turns(self, advance: Callable[[int], object], incumbent: Incumbent) -> float:
        """Call `advance` with each member's number, and offer the leader's set even if the time runs out.

        Returns the work done. The next turn is twice as long.
        """
        work = len(self._members) * self._turn
        try:
            spread(advance, len(self._members), work)
        finally:
            self._pool_results()
            leader = max(self._members, key=lambda member: member.record)
            if leader.record > incumbent.value:
                incumbent.offer(self._best_set(leader), "local-search")
        self._turn = min(2 * self._turn, _LONGEST_TURN)
        return work
