"""One block of marks after another: climb from each start, list the sharpest, set its cells aside, and go on."""

import math
from collections.abc import Iterable, Iterator
from itertools import count, product

import numpy as np

from hiddenclique.blocks.scores import SIGN_PRICE, SIGNS
from hiddenclique.blocks.sparse_evidence import Cut, evidence, evidence_against_like
from hiddenclique.blocks.sparse_marks import Marks
from hiddenclique.blocks.sparse_starts import from_groups, from_messages, from_vectors
from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.native.pool import spread
from hiddenclique.theory.significance import SIGNIFICANT

#: The surprise that makes a block significant.
_NEEDED = -SIGNIFICANT * math.log(10)
#: A climb ends when a step adds less than this share to its merit.
_LEAST_GAIN = 1e-3
#: A climb first takes its block to be barely raised, which orders the lines by their excess of marks.
_FIRST_RATE = 1.01
#: A single line that stands out is an outlier, and no block.
_FEWEST_LINES = 2


class MarkSearch:
    """An iterator over the significant blocks of a matrix's marks."""

    def __init__(self, marks: Marks, block_shape: tuple[int, int] | None) -> None:
        self.marks = marks
        self.block_shape = block_shape
        #: The greatest surprise of a block so far, significant or not.
        self.surprise = -math.inf
        self._prices = [self._prices_of(side) for side in (0, 1)]

    def __iter__(self) -> Iterator[Cut]:
        if not all(np.isfinite(prices).any() for prices in self._prices):
            return
        # Of two blocks that share out all the lines, each is the other's opposite quarter, and no later look can show
        # the second. So the first block's opposite is listed in the end, if it stands out and holds no other block.
        opposite = None
        for rank, block in enumerate(self._blocks()):
            yield block
            if rank == 0:
                opposite = self._opposite(block)
            elif opposite and all((opposite.members[side] & block.members[side]).any() for side in (0, 1)):
                opposite = None
        if opposite and opposite.surprise > _NEEDED:
            yield opposite

    def _blocks(self) -> Iterator[Cut]:
        """The blocks of each source in turn. A source is asked again for as long as it gives any."""
        for source in from_vectors, from_groups, from_messages:
            has_listed = True
            while has_listed:
                has_listed = False
                for block in self._blocks_from(source(self.marks)):
                    has_listed = True
                    yield block
                    self.marks.set_aside(block.members)

    def _prices_of(self, side: int) -> Array:
        """For each k from 1, what a p-value pays for choosing k lines of a side. It is infinite if k is not allowed."""
        from scipy.special import gammaln

        n = int(self.marks.used[side].sum())
        k = np.arange(1.0, n + 1)
        choices = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
        if self.block_shape:
            return np.where((k == self.block_shape[side]) & (k < n), choices, np.inf)
        return np.where((k >= _FEWEST_LINES) & (k < n), choices + np.log(k * (k + 1)), np.inf)

    def _blocks_from(self, starts: Iterable[tuple[Array, int]]) -> Iterator[Cut]:
        """The significant blocks that some starts lead to. The caller sets each aside before it takes the next."""
        distinct = {(np.packbits(columns).tobytes(), sign): (columns, sign) for columns, sign in starts}
        current().stage = "climbing"
        cuts = self._climb_all(list(distinct.values()))

        distinct_cuts = {np.packbits(np.concatenate(cut.members)).tobytes(): cut for cut in cuts}
        # The cuts are judged by the cells that are still open, so one that repeats a listed block has no evidence.
        for cut in sorted(distinct_cuts.values(), key=_sharpness, reverse=True):
            if self._matters(cut.surprise):
                block = self._judged(cut)
                self.surprise = max(self.surprise, block.surprise)
                if block.surprise > _NEEDED:
                    yield block

    def _climb_all(self, starts: list[tuple[Array, int]]) -> list[Cut]:
        # With a free shape, a lowered block shows as a raised one beside it. With a given shape it does not.
        if self.block_shape:
            starts = [(columns, sign) for columns, _ in starts for sign in SIGNS]
            if 2 * self.block_shape[1] > self.marks.used[1].sum():
                starts += [(~columns, sign) for columns, sign in starts]
        cuts: dict[int, Cut] = {}

        def climb(i: int) -> None:
            cuts[i] = self._climb(*starts[i])

        spread(climb, len(starts), work=len(starts) * self.marks.lines[0].nnz)
        return [cuts[i] for i in range(len(starts))]

    def _climb(self, columns: Array, sign: int) -> Cut:
        """Take the best rows for the columns, and the best columns for the rows, for as long as that gains."""
        members = [np.zeros_like(self.marks.used[0]), columns & self.marks.used[1]]
        best = Cut((members[0], members[1]), sign, -math.inf)
        best_merit = 0.0
        # How many times its expected marks each quarter has, with the block first.
        rates = np.array([[_FIRST_RATE**sign, 1], [1, 1]])
        # For each side: some lines across, and each line's marks in them. A step counts only the lines that changed.
        counted = [np.zeros_like(used) for used in reversed(self.marks.used)]
        observed = [np.zeros(len(used)) for used in self.marks.used]
        for step in count():
            side = step % 2
            across = members[1 - side]
            if not across.any():
                break
            observed[side] += self.marks.observed(side, across & ~counted[side])
            observed[side] -= self.marks.observed(side, counted[side] & ~across)
            counted[side] = across
            members[side], rates, surprise, merit = self._step(side, across, observed[side], rates, sign)
            # A start need not have an allowed size, so the first step is never the last.
            is_last = step > 0 and merit <= (1 + _LEAST_GAIN) * best_merit
            if merit > best_merit:
                best = Cut((members[0], members[1]), sign, surprise)
                best_merit = merit
            if is_last:
                break
            rates = rates.T
        return best

    def _step(
        self, side: int, across: Array, in_across: Array, rates: Array, sign: int
    ) -> tuple[Array, Array, float, float]:
        """The best lines of a side for some lines across, with the quarters' new rates, the surprise and the merit.

        `in_across` is each line's marks in those lines. The merit is the evidence over the price, and once that passes
        1, it grows as the surprise does. By surprise alone, a block that is not yet significant would shrink away.
        """
        marks = self.marks
        inside = marks.tallies(side, across, in_across)
        # The axes are: cells, marks or expected marks; within the lines across or outside them; the line.
        tallies = np.stack([inside, marks.totals[side] - inside], axis=1)
        _, observed, expected = tallies
        log_odds = np.log(rates[0] / rates[1]) @ observed - (rates[0] - rates[1]) @ expected
        used = np.flatnonzero(marks.used[side])
        order = used[np.argsort(-log_odds[used], kind="stable")]

        # The quarters if the first k lines are taken, for each k.
        taken = np.cumsum(tallies[:, :, order], axis=2)
        quarters = np.stack([taken, taken[:, :, -1:] - taken], axis=1)
        has_sign = sign * (taken[1, 0] - taken[2, 0]) > 0
        found = has_sign * evidence(*quarters).sum(axis=(0, 1))
        price_across = self._prices[1 - side][across.sum() - 1]
        prices = self._prices[side] + SIGN_PRICE + (price_across if np.isfinite(price_across) else 0)
        merits = np.where(found > prices, 1 + found - prices, found / prices)
        merits[np.isinf(prices)] = -1
        last = int(merits.argmax())

        lines = np.zeros_like(marks.used[side])
        lines[order[: last + 1]] = True
        _, observed, expected = np.maximum(quarters[..., last], 0)
        rates = (observed + 1) / (expected + 1)
        if np.isinf(price_across):
            return lines, rates, -math.inf, 0.0
        return lines, rates, float(found[last] - prices[last]), float(merits[last])

    def _judged(self, cut: Cut) -> Cut:
        """The smallest quarter that stands out from its like, with its final surprise, or else the best of them.

        Given the lines' totals, one raised quarter makes the opposite one look raised and the other two lowered.
        """
        quarters = sorted(self._quarters(cut), key=lambda quarter: (_cells(quarter), -quarter.sign))
        best = cut._replace(surprise=-math.inf)
        rows, columns = quarters[0].members
        if 2 * self.marks.open_sums(0, columns)[rows].sum() <= _cells(quarters[0]):
            # The cut mostly repeats a listed block, of which its other quarters are echoes.
            return best
        for quarter in quarters:
            checked = self._checked(quarter)
            if checked.surprise > best.surprise:
                best = checked
            # A quarter that earns half of its price explains the cut, even if it is not significant.
            if checked.surprise > -self._price(quarter.members) / 2:
                break
        return best

    def _opposite(self, block: Cut) -> Cut:
        """The quarter opposite a block, with no more surprise than its own cells give."""
        quarter = self._quarters(block)[-1]
        rows, columns = quarter.members
        tallies = self.marks.tallies(0, columns, self.marks.observed(0, columns))
        own = float(evidence(*tallies[:, rows].sum(axis=1))) - self._price(quarter.members)
        return self._checked(quarter._replace(surprise=min(quarter.surprise, own)))

    def _quarters(self, cut: Cut) -> list[Cut]:
        """The quarters of a cut, from the block to its opposite. Each has the same evidence, and its own price."""
        found = cut.surprise + self._price(cut.members)
        choices = [[(lines, 1), (used & ~lines, -1)] for lines, used in zip(cut.members, self.marks.used, strict=True)]
        return [
            Cut((rows, columns), cut.sign * row_sign * column_sign, found - self._price((rows, columns)))
            for (rows, row_sign), (columns, column_sign) in product(*choices)
        ]

    def _checked(self, cut: Cut) -> Cut:
        """A block with the least of its surprises: that which it has, and those against its like."""
        members, sign, surprise = cut
        if sign < 0 and all(2 * members[side].sum() > self.marks.used[side].sum() for side in (0, 1)):
            # The few full lines that are left say too little of how full the others are to find their like.
            return cut._replace(surprise=-math.inf)
        for side in 0, 1:
            if self._matters(surprise):
                surprise = min(surprise, evidence_against_like(self.marks, side, members, sign) - self._price(members))
        return cut._replace(surprise=surprise)

    def _matters(self, surprise: float) -> bool:
        """Whether a block of so much surprise would be significant, or else the most surprising so far."""
        return surprise > min(_NEEDED, self.surprise)

    def _price(self, members: tuple[Array, Array]) -> float:
        """What a p-value pays for the choice of a block's rows, columns and sign."""
        return SIGN_PRICE + sum(float(self._prices[side][members[side].sum() - 1]) for side in (0, 1))


def _cells(cut: Cut) -> int:
    return int(cut.members[0].sum()) * int(cut.members[1].sum())


def _sharpness(cut: Cut) -> float:
    """A block's surprise for each of its lines. By surprise alone, two blocks together would outrank each."""
    return cut.surprise / max(1, int(cut.members[0].sum() + cut.members[1].sum()))
