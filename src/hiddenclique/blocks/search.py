"""One block after another: find the sharpest, set its cells aside, and look again."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from hiddenclique.blocks.corrections import as_the_values_show, without_gaps
from hiddenclique.blocks.correlations import allowing_for_triangles
from hiddenclique.blocks.guessing import guessing
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.scores import Found, Scores
from hiddenclique.blocks.starts import BATCH, from_blocks, from_extremes, from_ladder, from_samples, may_be_too_small
from hiddenclique.core.budget import current

#: The rounds of guessing for a first block of unknown shape. The first few guesses bring most of the successes.
_ROUNDS = 6
#: With the shape known, there is one round of guessing for every so many lines. On a large matrix there are fewer, so
#: that the rounds times the cells stay under the second number.
_LINES_PER_ROUND, _MOST_CELLS = 64, 4e8
#: Blocks that an earlier look found are listed without a new look, as long as the best of them is at least this share
#: as sharp as the last block listed.
_STILL_FRESH = 0.6
#: A block that takes in this share of the rows says only that its columns differ in level.
_ALL_ROWS = 0.95


class Search:
    """An iterator over the significant blocks, in the rows and columns of `ranking.matrix`."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        #: The greatest surprise of a block so far, significant or not.
        self.surprise = -np.inf
        self._count = self._rounds_needed = 0
        self._taken = np.empty(0, np.int64)

    def __iter__(self) -> Iterator[Found]:
        ranking, waiting, last = self.ranking, list[Found](), np.inf
        while True:
            scores = ranking.scores()
            waiting = _significant(scores, self._checked(scores, from_blocks(scores, waiting)))
            if not waiting or scores.sharpness(waiting[0]) < _STILL_FRESH * last:
                waiting = _significant(scores, waiting + self._look(scores))
            if not waiting:
                return
            block, last = waiting[0], scores.sharpness(waiting[0])
            if not scores.block_shape:
                if len(block.rows) >= _ALL_ROWS * scores.shape[0] and not ranking.levelled:
                    ranking.levelled, waiting = True, []
                    continue
                (piece,) = self._checked(scores, [without_gaps(ranking, scores, block)])
                block = as_the_values_show(ranking, piece if piece.significant else block)
            # A single line that stands out is an outlier, and no block.
            if min(len(block.rows), len(block.columns)) > 1:
                self._count, self.surprise = self._count + 1, max(self.surprise, block.surprise)
                yield block
            ranking.set_aside(block.rows, block.columns)
            self._taken = np.union1d(self._taken, block.rows)

    def _look(self, scores: Scores) -> list[Found]:
        """Blocks from the cheap starts, and if none is significant, from guesses."""
        current().stage = "passing messages"
        found = self._checked(scores, from_ladder(scores))
        if not scores.block_shape or (not _significant(scores, found) and may_be_too_small(scores)):
            found += self._checked(scores, from_extremes(scores))
        if not scores.block_shape and (self._count or _significant(scores, found)):
            found += self._checked(scores, from_samples(scores))
        if not _significant(scores, found):
            current().stage = "guessing"
            for done, more in enumerate(islice(guessing(scores), self._rounds(scores)), 1):
                found += self._checked(scores, more)
                if _significant(scores, found):
                    self._rounds_needed = max(self._rounds_needed, done)
                    break
        return found

    def _rounds(self, scores: Scores) -> int:
        """The rounds of guessing. A further block gets about as many as those before it needed."""
        most = min(sum(scores.shape) // _LINES_PER_ROUND, int(_MOST_CELLS / scores.values.size))
        rounds = max(_ROUNDS, most) if scores.block_shape else _ROUNDS
        return min(rounds, 1 + 2 * self._rounds_needed) if self._count else rounds

    def _checked(self, scores: Scores, found: list[Found]) -> list[Found]:
        """The same blocks, with their final surprise."""
        if scores.symmetric:
            found = [
                allowing_for_triangles(self.ranking, scores, own, self._taken) if own.significant else own
                for own in found
            ]
        self.surprise = max([self.surprise, *(block.surprise for block in found if not block.significant)])
        return found


def _significant(scores: Scores, blocks: list[Found]) -> list[Found]:
    """The sharpest of the significant blocks, without repeats."""
    distinct = {(block.rows.tobytes(), block.columns.tobytes()): block for block in blocks if block.significant}
    return sorted(distinct.values(), key=scores.sharpness, reverse=True)[:BATCH]
