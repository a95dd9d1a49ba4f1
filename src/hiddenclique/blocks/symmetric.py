"""One module of a symmetric matrix after another: the plain ones first, and then those that must be searched for.

The lines of a module leave the matrix once it is listed. Setting only its cells aside would not do. In a matrix of
correlations, any variable that is close to one member by chance is close to all, and the members would go on to form
false blocks with such variables.
"""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from hiddenclique.blocks.correlations import allowing_for_triangles
from hiddenclique.blocks.modules import leads_of, mean_leads, plain_modules
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.scores import Found, Scores
from hiddenclique.blocks.search import BlockSearch
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current

#: With fewer lines than this left, no block can be significant.
_FEWEST_LINES = 4
#: A line of an earlier module is in a later one too if it leads by this share of what that one's members do.
_FULL_MEMBER = 0.75


class SymmetricSearch:
    """An iterator over the significant blocks of a symmetric matrix."""

    def __init__(self, matrix: Array, block_shape: tuple[int, int] | None) -> None:
        self._matrix = matrix
        self._block_shape = block_shape
        #: The greatest surprise of a block so far, significant or not.
        self.surprise = -math.inf

    def __iter__(self) -> Iterator[Found]:
        leads = leads_of(self._matrix)
        left = np.arange(len(leads))
        fewest = self._block_shape[0] + 1 if self._block_shape else _FEWEST_LINES
        while len(left) >= fewest:
            blocks = self._among(left, leads)
            if not blocks:
                return
            for block in blocks:
                members = left[block.rows]
                if not self._block_shape:
                    members = _with_earlier_lines(leads, members, block.sign, left)
                self.surprise = max(self.surprise, block.surprise)
                yield Found(members, members, block.sign, block.surprise)
            left = np.delete(left, np.concatenate([block.rows for block in blocks]))

    def _among(self, left: Vertices, leads: Array) -> list[Found]:
        """The plain modules among some lines, or else the first block that the search finds there."""
        current().stage = "growing modules"
        is_whole = len(left) == len(leads)
        cells = (slice(None), slice(None)) if is_whole else np.ix_(left, left)
        ranking = Ranking(self._matrix[cells], True, self._block_shape)
        scores = ranking.scores()
        plain = [] if self._block_shape else _significant_modules(ranking, scores, leads[cells])
        if plain:
            return plain
        search = BlockSearch(ranking)
        first = list(islice(search, 1))
        self.surprise = max(self.surprise, search.surprise)
        return first


def _significant_modules(ranking: Ranking, scores: Scores, leads: Array) -> list[Found]:
    """The plain modules that are significant and share no line, the sharpest first."""
    likely = list(plain_modules(leads, scores))
    modules = [allowing_for_triangles(ranking, scores, block, [other.rows for other in likely]) for block in likely]
    is_taken = np.zeros(len(leads), np.bool_)
    chosen = []
    for block in sorted(modules, key=scores.sharpness, reverse=True):
        if block.significant and not is_taken[block.rows].any():
            is_taken[block.rows] = True
            chosen.append(block)
    return chosen


def _with_earlier_lines(leads: Array, members: Vertices, sign: int, left: Vertices) -> Vertices:
    """A module with the lines that are no longer `left` but belong to it too. They are no evidence for it."""
    means = mean_leads(leads, members, sign)
    means -= np.median(np.delete(means, members))
    belongs = means > _FULL_MEMBER * np.median(means[members])
    belongs[left] = False
    belongs[members] = True
    return np.flatnonzero(belongs)
