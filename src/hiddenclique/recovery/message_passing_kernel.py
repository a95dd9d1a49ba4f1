"""Approximate message passing on a batch of graphs: everything between one matrix product and the next.

With a_i the belief that i is hidden, s₁ = q/p - 1, s₀ = (1-q)/(1-p) - 1 and s = (q-p)²/(p(1-p)):

    w_j = log(1 + s₁ a_j) - log(1 + s₀ a_j)                       `_weigh`
    h_i = (A w)_i - log(1 + s₀ a_i) - r_i
    a_i = sigmoid(h_i + z), with z such that Σ a_i = k            `_believe`

Here h_i is called the field of i. The reaction r_i = s · a_i(previous) · Σ a_j (1 - a_j) is the part of it that is only
i's own earlier belief, coming back through its neighbours. Subtracting it is known as the Onsager correction. It is
damped along with the beliefs.

Needs: vectors that hold the graphs one after another, as `graph.batch` lays them out, each followed by padding. No
result depends on what the padding held before, and the weights there are left as zeros for the product.

Why fast: every loop is over whole SIMD vectors of 16 floats, with polynomials in place of exp and log.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.graph.batch_kernel import Packed, multiply
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Pointer, at
from hiddenclique.native.vectors import Vector, convert, lane_max, lane_sum, load, reinterpret, select, splat, store

#: The field of a vertex that takes no part.
ABSENT = -1e30
#: The largest belief. The formulas assume small beliefs, and without a cap they oscillate once some grow large.
CAP = 0.4
#: The share of the old belief that each update keeps.
DAMPING = 0.15
#: Where the hidden set is a large share of the graph, the cap is raised to this many times the mean belief.
_CAP_OVER_MEAN = 2
#: It is never raised above this, because the weights take the logarithm of 1 - a.
_HIGHEST_CAP = 0.9

#: Newton's method for the scale of the odds stops once the beliefs sum to this share of k.
_NEAR_ENOUGH = 0.97
#: It takes at most this many steps, which only very sharp fields need.
_MOST_NEWTON_STEPS = 30
#: It also stops at this scale, before the odds overflow float32.
_LARGEST_SCALE = 1e25
#: It takes the slope to be at least this, since beliefs that are all near 0 or 1 have none.
_LEAST_SLOPE = 1e-3

#: `_exp` stops falling here, well clear of the slow denormal floats.
_LEAST_EXPONENT = -50.0
_LOG2_OF_E = 1.442695
_LOG_OF_2 = 0.693147
#: The layout of a float32: the bits of its mantissa, the bias of its exponent, and two numbers as integers.
_MANTISSA_BITS = 23
_MANTISSA_MASK = (1 << _MANTISSA_BITS) - 1
_EXPONENT_BIAS = 127
_BITS_OF_ONE = 0x3F800000
_BITS_OF_ROOT_HALF = 0x3F3504F3


class PlantedModel(NamedTuple):
    """The densities outside and inside the hidden set, and how the beliefs are restrained."""

    p: float
    q: float
    cap: float = CAP
    damping: float = DAMPING


class State(NamedTuple):
    """The rows of the array that `advance` works on, by name."""

    beliefs: Array
    reactions: Array
    fields: Array
    weights: Array


class _GraphState(NamedTuple):
    """One graph's number of vertices, and where its part of each row of the `State` starts."""

    n: int
    beliefs: Pointer
    reactions: Pointer
    fields: Pointer
    weights: Pointer


@inline
def _exp(x: Vector) -> Vector:
    """exp(x) to four digits, for x ≤ 0. It is 2^f halved a whole number of times, with f between -1/2 and 1/2."""
    halvings = select(x > _LEAST_EXPONENT, x, _LEAST_EXPONENT) * -_LOG2_OF_E
    whole = convert(halvings + 0.5, np.int32)
    f = convert(whole, np.float32) - halvings
    # Taylor's series of 2^f.
    power = 1.0 + f * (_LOG_OF_2 + f * (0.240227 + f * (0.055504 + f * 0.009618)))
    return reinterpret(reinterpret(power, np.int32) - (whole << _MANTISSA_BITS), np.float32)


@inline
def _log(x: Vector) -> Vector:
    """log(x) for x > 0, with a small relative error near 1. x is a power of 2 times a mantissa between √½ and √2."""
    shifted = reinterpret(x, np.int32) + (_BITS_OF_ONE - _BITS_OF_ROOT_HALF)
    mantissa = reinterpret((shifted & _MANTISSA_MASK) + _BITS_OF_ROOT_HALF, np.float32)
    z = (mantissa - 1.0) / (mantissa + 1.0)
    exponent = convert((shifted >> _MANTISSA_BITS) - _EXPONENT_BIAS, np.float32)
    # The mantissa's logarithm is 2z + 2z³/3 + ..., and 0.677 in place of 2/3 makes up for the later terms.
    return exponent * _LOG_OF_2 + z * (2.0 + 0.677 * z * z)


@routine
def _start(graph: _GraphState, k: float) -> None:
    """Believe the same of every vertex."""
    for i in range(0, graph.n, 16):
        store(graph.beliefs, i, splat(np.float32(min(k / graph.n, 0.5))))
        store(graph.reactions, i, splat(np.float32(0)))
    store(graph.beliefs, graph.n, splat(np.float32(0)))


@routine
def _weigh(graph: _GraphState, model: PlantedModel) -> None:
    """Set the weights w, and start the fields h with all their terms except A w."""
    on_edge = model.q / model.p - 1
    off_edge = (1 - model.q) / (1 - model.p) - 1
    for i in range(0, graph.n, 16):
        belief = load(graph.beliefs, i)
        unlinked = _log(1.0 + off_edge * belief)
        store(graph.weights, i, _log(1.0 + on_edge * belief) - unlinked)
        store(graph.fields, i, 0.0 - unlinked - load(graph.reactions, i))
    store(graph.weights, graph.n, splat(np.float32(0)))
    store(graph.fields, graph.n, splat(np.float32(ABSENT)))


@inline
def _raised_cap(cap: float, k: float, n: int) -> float:
    """The cap on a belief, which must stay well above the mean belief where the hidden set is a large share."""
    return max(cap, min(_HIGHEST_CAP, _CAP_OVER_MEAN * k / n))


@inline
def _fill_odds(n: int, fields: Pointer, odds: Pointer) -> Vector:
    """Turn n fields into odds, of which the largest is 1. Returns their sum in each lane."""
    highest = load(fields, 0)
    for i in range(16, n, 16):
        highest = select(load(fields, i) > highest, load(fields, i), highest)
    top = lane_max(highest)
    total = splat(np.float32(0))
    for i in range(0, n, 16):
        # The floor of `_exp` would give the padding a belief once the scale below grows large.
        store(odds, i, select(load(fields, i) > ABSENT / 2, _exp(load(fields, i) - top), 0.0))
        total += load(odds, i)
    return total


@inline
def _normalise(n: int, fields: Pointer, k: float, cap: float, odds: Pointer) -> tuple[float, float]:
    """Turn n fields into odds. Returns the scale at which their beliefs sum to about k, and Σ a(1 - a) under `cap`."""
    scale = k / max(lane_sum(_fill_odds(n, fields, odds)), 1.0)
    response = 0.0
    # Newton's method for the scale e^z. The sum of the beliefs is concave in it, so the steps never overshoot.
    for _ in range(_MOST_NEWTON_STEPS):
        total = splat(np.float32(0))
        slope = splat(np.float32(0))
        uncapped = splat(np.float32(0))
        for i in range(0, n, 16):
            against = 1.0 / (1.0 + load(odds, i) * scale)
            belief = load(odds, i) * scale * against
            total += belief
            slope += belief * against
            uncapped += select(belief < cap, belief * against, 0.0)
        response = lane_sum(uncapped)
        if lane_sum(total) > _NEAR_ENOUGH * k or scale > _LARGEST_SCALE:
            break
        scale *= 1 + (k - lane_sum(total)) / max(lane_sum(slope), _LEAST_SLOPE)
    return scale, response


@inline
def _capped_belief(odds: Vector, scale: float, cap: float) -> Vector:
    belief = odds * scale / (1.0 + odds * scale)
    return select(belief < cap, belief, cap)


@routine
def _believe(graph: _GraphState, k: float, model: PlantedModel, odds: Pointer) -> None:
    """Turn the fields into new beliefs that sum to about k. `odds` is scratch."""
    n = graph.n
    cap = _raised_cap(model.cap, k, n)
    kept = model.damping
    scale, response = _normalise(n, graph.fields, k, cap, odds)
    gain = (1 - kept) * response * (model.q - model.p) ** 2 / (model.p * (1 - model.p))
    for i in range(0, n, 16):
        before = load(graph.beliefs, i)
        belief = _capped_belief(load(odds, i), scale, cap)
        store(graph.beliefs, i, belief * (1 - kept) + before * kept)
        store(graph.reactions, i, before * gain + load(graph.reactions, i) * kept)


@inline
def _graph_at(state: Array, start: int, n: int) -> _GraphState:
    """The part of a `State`'s array that belongs to the graph of n vertices from `start` on."""
    length = state.shape[1]
    beliefs = at(state, start)
    return _GraphState(n, beliefs, at(beliefs, length), at(beliefs, 2 * length), at(beliefs, 3 * length))


@routine
def _update(graph: _GraphState, k: float, parameters: Array, odds: Array, first: bool, weigh: bool) -> None:
    """`advance` for one graph."""
    model = PlantedModel(parameters[0], parameters[1], parameters[2], parameters[3])
    if graph.n and first:
        _start(graph, k)
    elif graph.n:
        _believe(graph, k, model, at(odds, 0))
    if weigh:
        _weigh(graph, model)


@kernel
def advance(
    state: Array, starts: Array, sizes: Array, hidden: Array, model: Array, odds: Array, first: bool, weigh: bool
) -> None:
    """For each graph g, with `hidden[g]` hidden vertices: update the beliefs, or if `first` start them; then `weigh`.

    `state` has the rows of a `State`, and `model` the fields of a `PlantedModel`. They are plain arrays, since Numba
    takes longer to accept a named tuple from Python than to run this on a small graph. `odds` is scratch.
    """
    for g in range(len(sizes)):
        _update(_graph_at(state, starts[g], sizes[g]), hidden[g], model, odds, first, weigh)


@kernel
def iterate(state: Array, packed: Packed, hidden: Array, model: Array, odds: Array, iterations: int) -> None:
    """Some rounds of `add_products` and `advance` with the loops exchanged, so that each graph stays in the cache."""
    for g in range(len(hidden)):
        graph = _graph_at(state, packed.starts[g], packed.sizes[g])
        for remaining in range(iterations - 1, -1, -1):
            multiply(packed, g, graph.weights, graph.fields)
            _update(graph, hidden[g], model, odds, False, remaining > 0)


@kernel
def believe_rows(fields: Array, n: int, hidden: Array, odds: Array, responses: Array) -> None:
    """Replace the n fields in each row g with beliefs that sum to about `hidden[g]`, and write their Σ a(1 - a).

    This is the one step that message passing on a real-valued matrix shares. A row's padding must hold `ABSENT`.
    """
    for g in range(len(hidden)):
        row = at(fields, g * fields.shape[1])
        cap = _raised_cap(CAP, hidden[g], n)
        scale, response = _normalise(n, row, hidden[g], cap, at(odds, 0))
        responses[g, 0] = response
        for i in range(0, n, 16):
            store(row, i, _capped_belief(load(odds, i), scale, cap))
