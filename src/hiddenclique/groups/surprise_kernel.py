"""The surprise of a set: how much better a group explains its edges than chance does, less the price of looking.

Computes: the natural logarithm of a likelihood ratio, and the price of a search. The null model gives each vertex a
number x, and links u and v with probability p = min(1, x_u x_v). In a group, every pair is linked with one and the
same probability. So an edge is evidence of -ln p, and a missing edge is evidence of -ln(1 - p).

Needs: the totals of a set, which its caller keeps up to date.

Why fast: -ln(1 - p) is replaced by its tangent `base + slope * p`, which lies below it, and p there by the product
of two masses, min(1, x). That understates the evidence a little, and makes the sum over the missing edges a product
of sums, so that no pair is ever visited.
"""

import math
from typing import NamedTuple

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import inline, routine
from hiddenclique.theory.price_kernel import log_choose, size_price

_log_choose = routine(log_choose)
_size_price = routine(size_price)


class NullConstants(NamedTuple):
    """What the null model says of the whole graph, of which a `Network` may be a part."""

    #: The vertices on each side. A one-sided graph has them all on the first.
    first: int
    second: int
    #: The vertices that the search is around.
    suspects: int
    #: The tangent that stands for the evidence of a missing edge.
    base: float
    slope: float
    #: Whether sets are judged by `cohesion` instead. Then a mass is the weight that touches a vertex, and a score is
    #: the weight of an edge.
    cohesive: bool = False


class Network(NamedTuple):
    """A `View` as kernels take it: sparse rows with the null model."""

    offsets: Array
    neighbours: Array
    #: The normal score of each edge's weight, beside `neighbours`. It is empty if weights do not count.
    scores: Array
    #: For each vertex, a record of `log` (ln x), `mass`, `side` and `suspect`.
    vertices: Array
    null: NullConstants


@routine
def price(null: NullConstants, first: int, second: int, first_suspects: int, second_suspects: int) -> float:
    """The logarithm of the number of sets like this one, with a charge for trying every size and shape.

    The set has so many members on each side, of which so many are suspects. A suspect is chosen among few.
    """
    size = first + second
    total = _log_choose(null.first, first - first_suspects) + _size_price(size)
    if null.second:
        total += _log_choose(null.second, second - second_suspects) + math.log(max(1, size))
    if null.suspects:
        total += _log_choose(null.suspects, first_suspects + second_suspects) + math.log(null.suspects)
    return total


@inline
def edge_evidence(null: NullConstants, log_chance: float, mass: float) -> float:
    """The evidence in an edge, less what `linking` credits to every pair as if it were missing."""
    return -min(0.0, log_chance) - null.base - null.slope * mass


@routine
def arrangement(pairs: float, edges: float) -> float:
    """A lower bound on the logarithm of the chance that a group of unknown density has just these edges.

    This is the bound of Krichevsky and Trofimov on the mixture over all densities.
    """
    total = -0.5 * math.log(4 * max(1.0, pairs))
    if 0 < edges < pairs:
        total += edges * math.log(edges / pairs) + (pairs - edges) * math.log(1 - edges / pairs)
    return total


@inline
def linking(null: NullConstants, pairs: float, edges: float, evidence: float, mass: float, arranged: float) -> float:
    """The log likelihood ratio of a set's edges. `mass` sums over its pairs, and `arranged` is its `arrangement`."""
    ratio = evidence + null.base * pairs + null.slope * mass + arranged
    # Too few edges are unlikely as well, but make no group.
    return ratio if edges > mass else min(0.0, ratio)


@inline
def cohesion(inside: float, touching: float) -> float:
    """The weight inside a set, as a share of all that touches it. `touching` counts an edge inside at both ends."""
    return inside / (touching - inside)


@inline
def weighing(edges: float, score: float) -> float:
    """The evidence in the sum of the edges' normal scores, if they are raised by an unknown, standard normal amount."""
    return max(0.0, score) ** 2 / (2 * (edges + 1))


@inline
def with_weights(weighed: float, unknown_rise: float) -> float:
    """The log likelihood ratio of the weights, given even odds that a group's weights are ordinary.

    `weighed` is their `weighing`, and `unknown_rise` is ln(edges + 1) / 2, the price of not knowing the amount.
    """
    return max(0.0, weighed - unknown_rise) - math.log(2.0)
