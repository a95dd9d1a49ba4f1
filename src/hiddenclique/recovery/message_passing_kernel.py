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


class PlantedModel(NamedTuple):
    """The densities outside and inside the hidden set, and how the beliefs are restrained."""

    p: float
    q: float
    cap: float = CAP
    damping: float = DAMPING


class _Graph(NamedTuple):
    """One graph's number of vertices, and where its part of each vector starts."""

    n: int
    beliefs: Pointer
    reactions: Pointer
    fields: Pointer
    weights: Pointer


@inline
def _exp(x: Vector) -> Vector:
    """exp(x) to four digits, for x ≤ 0. It stops falling at e⁻⁵⁰, well clear of the slow denormal floats."""
    halvings = select(x > -50.0, x, -50.0) * -1.442695
    whole = convert(halvings + 0.5, np.int32)
    f = convert(whole, np.float32) - halvings
    power = 1.0 + f * (0.693147 + f * (0.240227 + f * (0.055504 + f * 0.009618)))
    return reinterpret(reinterpret(power, np.int32) - (whole << 23), np.float32)


@inline
def _log(x: Vector) -> Vector:
    """log(x) for x > 0, with a small relative error near 1."""
    shifted = reinterpret(x, np.int32) + (0x3F800000 - 0x3F3504F3)
    mantissa = reinterpret((shifted & 0x007FFFFF) + 0x3F3504F3, np.float32)
    z = (mantissa - 1.0) / (mantissa + 1.0)
    return convert((shifted >> 23) - 127, np.float32) * 0.693147 + z * (2.0 + 0.677 * z * z)


@routine
def _start(graph: _Graph, k: float) -> None:
    """Believe the same of every vertex."""
    for i in range(0, graph.n, 16):
        store(graph.beliefs, i, splat(np.float32(min(k / graph.n, 0.5))))
        store(graph.reactions, i, splat(np.float32(0)))
    store(graph.beliefs, graph.n, splat(np.float32(0)))


@routine
def _weigh(graph: _Graph, model: PlantedModel) -> None:
    """Set the weights w, and start the fields h with all their terms except A w."""
    on_edge, off_edge = model.q / model.p - 1, (1 - model.q) / (1 - model.p) - 1
    for i in range(0, graph.n, 16):
        belief = load(graph.beliefs, i)
        own = _log(1.0 + off_edge * belief)
        store(graph.weights, i, _log(1.0 + on_edge * belief) - own)
        store(graph.fields, i, 0.0 - own - load(graph.reactions, i))
    store(graph.weights, graph.n, splat(np.float32(0)))
    store(graph.fields, graph.n, splat(np.float32(ABSENT)))


@inline
def _raised(cap: float, k: float, n: int) -> float:
    """The cap on a belief, which must stay well above the mean belief where the hidden set is a large share."""
    return max(cap, min(0.9, 2 * k / n))


@inline
def _normalise(n: int, fields: Pointer, k: float, cap: float, odds: Pointer) -> tuple[float, float]:
    """Turn n fields into odds. Returns the scale at which their beliefs sum to about k, and Σ a(1 - a) under `cap`."""
    highest = load(fields, 0)
    for i in range(16, n, 16):
        highest = select(load(fields, i) > highest, load(fields, i), highest)
    top = lane_max(highest)
    total = splat(np.float32(0))
    for i in range(0, n, 16):
        # The floor of `_exp` would give the padding a belief once the scale below grows large.
        store(odds, i, select(load(fields, i) > ABSENT / 2, _exp(load(fields, i) - top), 0.0))
        total += load(odds, i)

    # Newton's method for the scale e^z. The sum of the beliefs is concave in it, so the steps never overshoot.
    scale, response = k / max(lane_sum(total), 1.0), 0.0
    for _ in range(30):
        total, slope, free = splat(np.float32(0)), splat(np.float32(0)), splat(np.float32(0))
        for i in range(0, n, 16):
            against = 1.0 / (1.0 + load(odds, i) * scale)
            belief = load(odds, i) * scale * against
            total += belief
            slope += belief * against
            free += select(belief < cap, belief * against, 0.0)
        response = lane_sum(free)
        if lane_sum(total) > 0.97 * k or scale > 1e25:
            break
        scale *= 1 + (k - lane_sum(total)) / max(lane_sum(slope), 1e-3)
    return scale, response


@routine
def _believe(graph: _Graph, k: float, model: PlantedModel, odds: Pointer) -> None:
    """Turn the fields into new beliefs that sum to about k. `odds` is scratch."""
    n, cap, kept = graph.n, _raised(model.cap, k, graph.n), model.damping
    scale, response = _normalise(n, graph.fields, k, cap, odds)
    gain = (1 - kept) * response * (model.q - model.p) ** 2 / (model.p * (1 - model.p))
    for i in range(0, n, 16):
        before = load(graph.beliefs, i)
        belief = load(odds, i) * scale / (1.0 + load(odds, i) * scale)
        store(graph.beliefs, i, select(belief < cap, belief, cap) * (1 - kept) + before * kept)
        store(graph.reactions, i, before * gain + load(graph.reactions, i) * kept)


@inline
def _graph_at(state: Array, start: int, n: int) -> _Graph:
    row = state.shape[1]
    return _Graph(n, at(state, start), at(state, row + start), at(state, 2 * row + start), at(state, 3 * row + start))


@routine
def _update(graph: _Graph, k: float, parameters: Array, odds: Array, first: bool, weigh: bool) -> None:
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
        row, cap = at(fields, g * fields.shape[1]), _raised(CAP, hidden[g], n)
        scale, responses[g, 0] = _normalise(n, row, hidden[g], cap, at(odds, 0))
        for i in range(0, n, 16):
            belief = load(odds, i) * scale / (1.0 + load(odds, i) * scale)
            store(row, i, select(belief < cap, belief, cap))


class State(NamedTuple):
    """The rows of the array that `advance` works on, by name."""

    beliefs: Array
    reactions: Array
    fields: Array
    weights: Array
