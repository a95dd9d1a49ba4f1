"""Below the threshold: guess lines of the block, and pass messages as if they were known.

A right guess of a row tells each column something, which multiplies the signal on that side by exp(μ²). The beliefs of
a failed run say which lines to guess next. The guesses come in families, in the order of `recovery/guess_order.py`.
Lines are numbered with the columns after the rows, except that a symmetric matrix has only its rows.
"""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial

import numpy as np

from hiddenclique.blocks.message_passing import ITERATIONS, Assumption, faintest, pass_messages
from hiddenclique.blocks.scores import Found, Scores
from hiddenclique.blocks.starts import BATCH, from_beliefs
from hiddenclique.core.arrays import Array
from hiddenclique.native.pool import both
from hiddenclique.recovery.guess_order import Band, GuessOrder, Level, chance_that_all_miss, choose_children

#: The children of a guess of one line, of two lines, and so on. A child costs as much as its parent, so they are few.
_CHILDREN = (1, 1, 0)
#: The chance that a right guess is assumed to have of finding the block. It only weighs one band against another.
_CHANCE = 0.3
#: The work of a run for each cell of the matrix, in nanoseconds.
_CELL_WORK = 0.6
#: One run in this many is cleaned: those whose beliefs fit the matrix best.
_CLEANED_ONE_IN = 8
#: With no shape given, the sides that are tried, as multiples of the root of the matrix's side. Larger blocks need no
#: guessing once they are significant.
_SIDES = (0.25, 0.45, 0.8)


def guessing(scores: Scores) -> Iterator[list[Found]]:
    """The blocks that each round of guesses leads to. A round is a batch for each sign, and the shapes take turns."""
    turns: deque[tuple[Iterator[list[Found]], Iterator[list[Found]]]] = deque()
    for height, width in _shapes(scores):
        raised = _batches(scores, faintest(scores, height, width, 1))
        lowered = _batches(scores, faintest(scores, height, width, -1))
        turns.append((raised, lowered))
    while turns:
        raised, lowered = turns.popleft()
        results = both(partial(next, raised, None), partial(next, lowered, None), 2.0 * scores.values.size)
        batches = [blocks for blocks in results if blocks is not None]
        if batches:
            turns.append((raised, lowered))
            yield [block for blocks in batches for block in blocks]


def _shapes(scores: Scores) -> list[tuple[int, int]]:
    """The distinct shapes that are assumed."""
    if scores.block_shape:
        return [scores.block_shape]
    heights = _sides(scores.shape[0])
    widths = _sides(scores.shape[1])
    return list(dict.fromkeys(zip(heights, widths, strict=True)))


def _sides(n: int) -> list[int]:
    return [max(2, min(n // 2, round(side * math.sqrt(n)))) for side in _SIDES]


def _batches(scores: Scores, assumption: Assumption) -> Iterator[list[Found]]:
    """The blocks that each batch of guesses leads to, for one assumption."""
    families = _LineFamilies(scores, assumption)
    order = families.order()
    while taken := order.take(lambda band: BATCH):
        band, roots = taken
        yield from families.follow(band, roots[:, None], families.beliefs[roots])


class _LineFamilies:
    """The families of guesses for one assumption."""

    def __init__(self, scores: Scores, assumption: Assumption) -> None:
        self._scores = scores
        self._assumption = assumption
        #: Each line's belief when nothing is guessed.
        self.beliefs = self._of_lines(*pass_messages(scores, [assumption]))[0]

    def order(self) -> GuessOrder:
        """The order of the roots. A guess changes the beliefs little, so its children are about as likely as roots."""
        likeliest = np.sort(self.beliefs)[::-1]
        plan = self._plan(likeliest)
        return GuessOrder(self.beliefs, plan, plan, lambda count: likeliest[:count])

    def _plan(self, likeliest: Array) -> list[Level]:
        """The levels of a family, in which the first children of a guess are right with the chances `likeliest`."""
        hidden = float(self.beliefs.sum())
        size = len(self.beliefs)
        plan: list[Level] = []
        for children in reversed(_CHILDREN):
            miss = 1 - _CHANCE
            work = _CELL_WORK * self._scores.values.size
            if children:
                miss *= chance_that_all_miss(plan[0], likeliest[:children])
                work += children * plan[0].work
            level = Level(hidden, size, ITERATIONS, finishes=True, children=children, chance=1 - miss, work=work)
            plan.insert(0, level)
        return plan

    def follow(self, band: Band, guesses: Array, chances: Array) -> Iterator[list[Found]]:
        """The blocks from each batch of some guesses and of their descendants. A guess is a row of lines."""
        level = band.levels[0]
        for start in range(0, len(guesses), BATCH):
            batch = slice(start, start + BATCH)
            assumptions = [self._assumption] * len(guesses[batch])
            row_beliefs, column_beliefs = pass_messages(self._scores, assumptions, guesses[batch])
            yield self._cleaned(row_beliefs, column_beliefs) if level.finishes else []
            if level.children:
                beliefs = self._of_lines(row_beliefs, column_beliefs)
                children, child_chances = self._children(band, guesses[batch], chances[batch], beliefs)
                yield from self.follow(band.below, children, child_chances)

    def _of_lines(self, row_beliefs: Array, column_beliefs: Array) -> Array:
        """Each run's beliefs in all lines, as a new array."""
        if self._scores.symmetric:
            return row_beliefs.copy()
        return np.hstack([row_beliefs, column_beliefs])

    def _cleaned(self, row_beliefs: Array, column_beliefs: Array) -> list[Found]:
        """The blocks that the runs lead to whose beliefs fit the matrix best."""
        row_sums = self._scores.times(0, column_beliefs)
        fits = self._assumption.mean * np.einsum("ij,ij->i", row_sums, row_beliefs)
        count = max(1, len(fits) // _CLEANED_ONE_IN)
        best = np.argsort(-fits, kind="stable")[:count]
        return from_beliefs(self._scores, [self._assumption] * count, column_beliefs[best])

    def _children(self, band: Band, guesses: Array, chances: Array, beliefs: Array) -> tuple[Array, Array]:
        """The children of some guesses, and the chance that each is right. `beliefs` is overwritten."""
        # No line is guessed twice.
        np.put_along_axis(beliefs, guesses, 0, axis=1)
        length = min(band.shortlist_length, beliefs.shape[1])
        lines = np.argpartition(-beliefs, length - 1, axis=1)[:, :length]
        are_roots = guesses.shape[1] == 1
        parents, places, child_chances = choose_children(
            band, chances, np.take_along_axis(beliefs, lines, axis=1), self.beliefs[lines] if are_roots else None
        )
        return np.column_stack([guesses[parents], lines[parents, places]]), child_chances
