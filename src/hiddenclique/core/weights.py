"""The weights of a graph's vertices, as the whole numbers that the searches add up."""

import math
from dataclasses import dataclass

import numpy as np

from hiddenclique.core.arrays import Array, Vertices

#: The most that any clique may weigh.
HEAVIEST = 2**63 - 1
#: With real weights, no clique is heavier than an optimal one by more than this share.
TOLERANCE = 1e-9
#: Scaled weights add up to less than 2 to this power, which leaves room for rounding each up and for adding two sums.
_SUM_BITS = 61


@dataclass(frozen=True, eq=False)
class Weights:
    """Weights that are not negative: as `given`, and as int64 after multiplying by 2 to the power `shift`."""

    given: Array
    whole: Array
    shift: int = 0

    @classmethod
    def of(cls, given: Array) -> "Weights":
        """Integers stay as they are. Real numbers are scaled up as far as `_SUM_BITS` allows, and rounded up."""
        if given.dtype.kind != "f":
            return cls(given, given)
        # The weights are first scaled to below 1, so that their sum cannot overflow.
        _, largest_exponent = math.frexp(given.max(initial=0))
        _, sum_exponent = math.frexp(np.ldexp(given, -largest_exponent).sum())
        shift = _SUM_BITS - largest_exponent - sum_exponent
        return cls(given, np.ceil(np.ldexp(given, shift)).astype(np.int64), shift)

    def total(self, vertices: Vertices) -> int | float:
        """The weight of a set, in the caller's unit."""
        terms = self.given[vertices].tolist()
        return math.fsum(terms) if self.given.dtype.kind == "f" else int(sum(terms))

    def unscaled(self, value: int) -> int | float:
        """A sum of `whole` weights, in the caller's unit."""
        return math.ldexp(value, -self.shift) if self.given.dtype.kind == "f" else value


def heaviest_sum(weights: Array, count: int) -> int:
    """The sum of the `count` largest whole weights, which may not fit in 64 bits."""
    top = np.sort(weights)[max(0, len(weights) - count) :]
    # The weights' upper and lower halves are added separately, and neither sum can overflow.
    upper, lower = np.divmod(top, np.int64(2**32))
    return int(upper.sum()) * 2**32 + int(lower.sum())
