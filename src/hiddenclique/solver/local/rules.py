"""The rules by which walkers move, and which of them a team has. No one rule is best on every graph."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from hiddenclique.core.arrays import Array, Bits, Vertices, no_vertices
from hiddenclique.solver.local import walk_kernel, weighted_walk_kernel
from hiddenclique.solver.local.walk_kernel import Walker
from hiddenclique.solver.local.weighted_walk_kernel import WeightedWalker
from hiddenclique.theory.significance import look_even

#: The fixed work of a step, in nanoseconds.
_STEP_WORK = 60
#: A step for size has this much more for each word of a row.
_WORD_WORK = 4
#: A step for weight updates and reads the gains of this many vertices in a nanosecond.
_GAINS_PER_NANOSECOND = 2


def size_step_work(words: int) -> int:
    """The work of one step of a walker that seeks size, on rows of so many words."""
    return _STEP_WORK + _WORD_WORK * words


class WalkRule(Protocol):
    """How a walker moves on the graph of a bit matrix. A rule takes only the walkers that it has made."""

    def new_walker(self, bits: Bits, weights: Array | None, seed: int) -> Any:
        """A walker at the empty clique."""

    def place(self, bits: Bits, walker: Any, clique: Vertices) -> None:
        """Move a walker to a clique."""

    def step_work(self, bits: Bits) -> int:
        """The work of one step, in nanoseconds."""

    def walk(self, bits: Bits, walker: Any, goal: int, steps: int) -> None:
        """Take some steps, or fewer if a clique of the value `goal` turns up."""


class SizeRule(NamedTuple):
    """A rule of `walk_kernel.py`. With a `tenure` it is a tabu walk, and otherwise it wanders."""

    tenure: int = 0
    penalties: bool = False

    def new_walker(self, bits: Bits, weights: Array | None, seed: int) -> Walker:
        walker = walk_kernel.new_walker(bits, seed)
        self.place(bits, walker, no_vertices())
        return walker

    def place(self, bits: Bits, walker: Walker, clique: Vertices) -> None:
        walk_kernel.place(bits, walker, clique)

    def step_work(self, bits: Bits) -> int:
        return size_step_work(bits.shape[1])

    def walk(self, bits: Bits, walker: Walker, goal: int, steps: int) -> None:
        if self.tenure:
            walk_kernel.tabu_walk(bits, walker, self.tenure, goal, steps)
        else:
            walk_kernel.wander(bits, walker, self.penalties, goal, steps)


class WeightRule(NamedTuple):
    """A rule of `weighted_walk_kernel.py`."""

    tenure: int
    patience: int

    def new_walker(self, bits: Bits, weights: Array | None, seed: int) -> WeightedWalker:
        assert weights is not None
        return weighted_walk_kernel.new_walker(bits, weights, seed)

    def place(self, bits: Bits, walker: WeightedWalker, clique: Vertices) -> None:
        weighted_walk_kernel.place(bits, walker, clique)

    def step_work(self, bits: Bits) -> int:
        return _STEP_WORK + len(bits) // _GAINS_PER_NANOSECOND

    def walk(self, bits: Bits, walker: WeightedWalker, goal: int, steps: int) -> None:
        weighted_walk_kernel.push_walk(bits, walker, self.tenure, self.patience, goal, steps)


_PLAIN = SizeRule()
_PENALTIES = SizeRule(penalties=True)
_SHORT_TABU = SizeRule(tenure=2)
_LONG_TABU = SizeRule(tenure=7)

#: If a clique is hard to find in a small graph of even degrees, it was probably hidden among vertices of low degree,
#: which the penalties lead to.
_SMALL_EVEN_TEAM = [_SHORT_TABU] * 2 + [_PENALTIES] * 6
#: In a large one, a short tabu finds planted cliques fastest.
_LARGE_EVEN_TEAM = [_SHORT_TABU] * 6 + [_PENALTIES] * 2
#: The most vertices of a small one.
_SMALL = 1200
#: Graphs with uneven degrees each favour another rule, so their team has all four.
_UNEVEN_TEAM = [_SHORT_TABU, _PLAIN, _PENALTIES, _LONG_TABU] * 2
#: With weights, some graphs want many short walks, and others long ones.
_WEIGHTED_TEAM = [WeightRule(tenure, patience) for patience in (100, 4000, 400, 1500) for tenure in (7, 2)]


def rules_for(degrees: Array, walked: int, weighted: bool) -> Sequence[WalkRule]:
    """The rules of a team's first walkers, which later ones repeat, if so many vertices of a graph are walked."""
    if weighted:
        return _WEIGHTED_TEAM
    if not look_even(degrees):
        return _UNEVEN_TEAM
    return _SMALL_EVEN_TEAM if walked <= _SMALL else _LARGE_EVEN_TEAM
