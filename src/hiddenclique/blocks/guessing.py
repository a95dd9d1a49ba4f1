"""Below the threshold: guess lines of the block, best first, and pass messages as if they were known.

A right guess of a row tells each column something, which multiplies the signal on that side by exp(μ²). The beliefs of
a failed run say which lines to guess next.
"""

import math
from collections.abc import Iterator

import numpy as np

from hiddenclique.blocks.frontier import Frontier
from hiddenclique.blocks.message_passing import Assumption, faintest, pass_messages
from hiddenclique.blocks.refiner import best_lines, climb
from hiddenclique.blocks.scores import Found, Scores
from hiddenclique.blocks.starts import BATCH, in_batches
from hiddenclique.core.arrays import Array

#: The most lines in a guess, and the children of each guess.
_DEPTH, _CHILDREN = 5, 32
#: One run in this many is cleaned: those whose beliefs fit the matrix best.
_CLEANED = 8
#: With no shape given, the sides that are tried, as multiples of the root of the matrix's side. Larger blocks need no
#: guessing once they are significant.
_SIDES = 0.25, 0.45, 0.8


def guessing(scores: Scores) -> Iterator[list[Found]]:
    """Rounds of 2 × `BATCH` guesses, and the blocks that each leads to. The assumed shapes take turns."""
    scaled = ([max(2, min(n // 2, round(side * math.sqrt(n)))) for n in scores.shape] for side in _SIDES)
    shapes = [scores.block_shape] if scores.block_shape else dict.fromkeys((a, b) for a, b in scaled)
    pairs = [[_Guesser(scores, faintest(scores, *shape, sign)) for sign in (1, -1)] for shape in shapes]
    while pairs:
        pair = pairs.pop(0)
        if found := in_batches(scores, 2, lambda own, pair=pair: pair[own.start].step()):  # type: ignore[misc]
            pairs.append(pair)
            yield found


class _Guesser:
    """The guesses for one assumption."""

    def __init__(self, scores: Scores, assumption: Assumption) -> None:
        self.scores, self.assumption = scores, assumption
        self._frontier: Frontier | None = None

    def step(self) -> list[Found]:
        """Try a batch of guesses. It finds nothing only if none is left."""
        scores, (height, width, mean) = self.scores, self.assumption
        if self._frontier is None:
            self._frontier = Frontier(_DEPTH)
            self._add_children(
                pass_messages(scores, [self.assumption]), np.zeros(1), np.full((1, 1), -1), np.zeros(1), 1000
            )
        numbers, guesses, priorities = self._frontier.pop(BATCH)
        if not len(numbers):
            return []
        beliefs = pass_messages(scores, [self.assumption] * len(numbers), guesses)
        self._add_children(beliefs, numbers, guesses, priorities, _CHILDREN)
        fits = mean * np.einsum("ij,ij->i", scores.times(0, beliefs[1]), beliefs[0])
        best = np.argsort(-fits, kind="stable")[: max(1, len(fits) // _CLEANED)]
        heights, widths, signs = (np.full(len(best), value) for value in (height, width, np.sign(mean)))
        return climb(scores, best_lines(beliefs[1][best], widths), heights, signs)

    def _add_children(
        self, beliefs: list[Array], numbers: Array, guesses: Array, priorities: Array, count: int
    ) -> None:
        assert self._frontier is not None
        lines = beliefs[0].copy() if self.scores.symmetric else np.hstack(beliefs)
        runs, places = np.nonzero(guesses >= 0)
        lines[runs, guesses[runs, places]] = 0
        lines[(guesses >= 0).sum(axis=1) == _DEPTH] = 0
        runs, children = np.nonzero(best_lines(lines, np.full(len(lines), min(count, lines.shape[1]))) & (lines > 0))
        # A guess's priority is the logarithm of the chance that all of its lines are right.
        self._frontier.push(priorities[runs] + np.log(lines[runs, children]), numbers[runs], children)
