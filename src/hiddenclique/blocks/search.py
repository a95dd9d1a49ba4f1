"""One block after another: find the sharpest, set its cells aside, and look again."""

import math
from collections.abc import Iterator
from itertools import islice

from hiddenclique.blocks.corrections import as_the_values_show, without_gaps
from hiddenclique.blocks.correlations import allowing_for_triangles, are_dependent
from hiddenclique.blocks.guessing import guessing
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.scores import Found, Scores
from hiddenclique.blocks.starts import (
    BATCH,
    by_contrasts,
    from_blocks,
    from_extremes,
    from_ladder,
    from_samples,
    from_short_rows,
    may_be_too_small,
)
from hiddenclique.core.budget import current

#: The rounds of guessing for a first block of unknown shape. The first few guesses bring most of the successes.
_ROUNDS = 6
#: With the shape known, there is one round of guessing for every so many lines, if that makes more.
_LINES_PER_ROUND = 64
#: Those further rounds times the cells stay under this number, so that a large matrix is done in seconds.
_MOST_CELLS = 4e8
#: Blocks that an earlier look found are listed without a new look, as long as the best of them is at least this share
#: as sharp as the last block listed.
_STILL_FRESH = 0.6
#: A block that takes in this share of the rows says only that its columns differ in level.
_ALL_ROWS = 0.95


class BlockSearch:
    """An iterator over the significant blocks, in the rows and columns of `ranking.matrix`."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        #: The greatest surprise of a block so far, significant or not.
        self.surprise = -math.inf
        self._has_listed = False
        #: The most rounds of guessing that a block has needed.
        self._rounds_needed = 0

    def __iter__(self) -> Iterator[Found]:
        ranking = self.ranking
        waiting: list[Found] = []
        last_sharpness = math.inf
        while True:
            scores = ranking.scores()
            waiting = _sharpest(scores, self._checked(scores, from_blocks(scores, waiting)))
            if not waiting or scores.sharpness(waiting[0]) < _STILL_FRESH * last_sharpness:
                waiting = _sharpest(scores, waiting + self._look(scores))
            if not waiting:
                return
            block = waiting[0]
            last_sharpness = scores.sharpness(block)

            if not scores.block_shape:
                if len(block.rows) >= _ALL_ROWS * scores.shape[0] and not ranking.levelled:
                    ranking.level_columns()
                    waiting = []
                    continue
                block = self._corrected(scores, block)
            # A single line that stands out is an outlier, and no block.
            if len(block.rows) > 1 and len(block.columns) > 1:
                self._has_listed = True
                self.surprise = max(self.surprise, block.surprise)
                yield block
            ranking.set_aside(block.rows, block.columns)

    def _look(self, scores: Scores) -> list[Found]:
        """Blocks from the cheap starts, and if none is significant, from guesses."""
        current().stage = "passing messages"
        any_shape = scores.block_shape is None
        found = self._checked(scores, from_ladder(scores) + from_short_rows(scores))
        may_be_small = any_shape or (not _any_significant(found) and may_be_too_small(scores))
        # The extremes of short rows have been tried already.
        if may_be_small and not scores.short_rows:
            found += self._checked(scores, from_extremes(scores))
        if any_shape and (self._has_listed or _any_significant(found)):
            found += self._checked(scores, from_samples(scores))
        if _any_significant(found):
            return found
        # Among dependent entries, a block that is too faint for message passing is never significant.
        if scores.symmetric and are_dependent(scores):
            return []
        return self._guess(scores)

    def _guess(self, scores: Scores) -> list[Found]:
        """The blocks of the first round of guessing that finds a significant one, if any does."""
        current().stage = "guessing"
        for rounds, blocks in enumerate(islice(guessing(scores), self._most_rounds(scores)), 1):
            found = self._checked(scores, blocks)
            if _any_significant(found):
                self._rounds_needed = max(self._rounds_needed, rounds)
                return found
        return []

    def _most_rounds(self, scores: Scores) -> int:
        """The rounds of guessing for the next block."""
        rounds = _ROUNDS
        if scores.block_shape:
            by_lines = sum(scores.shape) // _LINES_PER_ROUND
            by_cells = int(_MOST_CELLS / scores.values.size)
            rounds = max(rounds, min(by_lines, by_cells))
        if self._has_listed:
            # A further block gets about twice as many as those before it needed.
            rounds = min(rounds, 1 + 2 * self._rounds_needed)
        return rounds

    def _corrected(self, scores: Scores, block: Found) -> Found:
        """The best description of what a block has found. A correction holds only if it is significant itself."""
        block = self._if_significant(scores, without_gaps(self.ranking, scores, block), block)
        if scores.short_rows:
            # Some short rows fit a block's ranks by chance, and only their values show it.
            by_values = by_contrasts(scores, scores.short_rows, block.columns, block.sign)
            block = self._if_significant(scores, by_values, block)
        return self._if_significant(scores, as_the_values_show(self.ranking, scores, block), block)

    def _if_significant(self, scores: Scores, corrected: Found, block: Found) -> Found:
        (corrected,) = self._checked(scores, [corrected])
        return corrected if corrected.significant else block

    def _checked(self, scores: Scores, found: list[Found]) -> list[Found]:
        """The same blocks, with their final surprise. That of a block which cannot be listed is recorded now."""
        checked = []
        for block in found:
            if scores.symmetric and block.significant:
                block = allowing_for_triangles(self.ranking, scores, block)
            if not block.significant:
                self.surprise = max(self.surprise, block.surprise)
            checked.append(block)
        return checked


def _any_significant(blocks: list[Found]) -> bool:
    return any(block.significant for block in blocks)


def _sharpest(scores: Scores, blocks: list[Found]) -> list[Found]:
    """The sharpest of the significant blocks, without repeats."""
    distinct = {(block.rows.tobytes(), block.columns.tobytes()): block for block in blocks if block.significant}
    return sorted(distinct.values(), key=scores.sharpness, reverse=True)[:BATCH]
