"""One block after another: find the most surprising, set its cells aside, and look again."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from hiddenclique.blocks.guessing import guessing, work_of_run
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.readings import as_the_values_show, without_gaps
from hiddenclique.blocks.scores import Found, Scores
from hiddenclique.blocks.starts import BATCH, from_blocks, from_extremes, from_ladder
from hiddenclique.core.budget import current

#: The work, in nanoseconds, and the most rounds of guessing for a first block, without its shape and with it.
_GUESSING = {False: (3e9, 12), True: (2e10, 128)}
#: The blocks that wait their turn are good enough while the best keeps this share of the surprise of the last one.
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

    def __iter__(self) -> Iterator[Found]:
        ranking, waiting, last = self.ranking, list[Found](), np.inf
        while True:
            scores = ranking.scores()
            waiting = _significant(from_blocks(scores, waiting))
            if not waiting or waiting[0].surprise < _STILL_FRESH * last:
                waiting = _significant(waiting + self._look(scores))
            if not waiting:
                return
            block, last = waiting[0], waiting[0].surprise
            if not scores.block_shape:
                if len(block.rows) >= _ALL_ROWS * scores.shape[0] and not ranking.levelled:
                    ranking.levelled, waiting = True, []
                    continue
                block = as_the_values_show(ranking, without_gaps(scores, block))
            # A single line that stands out is an outlier, and no block.
            if min(len(block.rows), len(block.columns)) > 1:
                self._count, self.surprise = self._count + 1, max(self.surprise, block.surprise)
                yield block
            ranking.set_aside(block.rows, block.columns)

    def _look(self, scores: Scores) -> list[Found]:
        """Blocks from the cheap starts, and if none is significant, from guesses."""
        current().stage = "passing messages"
        found = from_ladder(scores)
        if not scores.block_shape or not _significant(found):
            found += from_extremes(scores)
        if not _significant(found):
            current().stage = "guessing"
            work, most = _GUESSING[scores.block_shape is not None]
            rounds = min(most, round(work / (2 * BATCH * work_of_run(scores))))
            # A further block gets about as much effort as those before it needed.
            rounds = min(rounds, 1 + 2 * self._rounds_needed) if self._count else rounds
            for done, more in enumerate(islice(guessing(scores), rounds), 1):
                found += more
                if _significant(more):
                    self._rounds_needed = max(self._rounds_needed, done)
                    break
        self.surprise = max([self.surprise, *(block.surprise for block in found if not block.significant)])
        return found


def _significant(blocks: list[Found]) -> list[Found]:
    """The most surprising of the significant blocks, without repeats."""
    distinct = {(block.rows.tobytes(), block.columns.tobytes()): block for block in blocks if block.significant}
    return sorted(distinct.values(), key=lambda block: -block.surprise)[:BATCH]
