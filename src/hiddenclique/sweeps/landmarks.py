"""The scale on which sweeps of different sizes can be compared, and the places that the theory marks on it.

For graphs the scale is c = k/√n. For blocks it is λ = μ²k²/n, where μ is the block's mean.
"""

import math

from hiddenclique.sweeps.curves import Curve, Point
from hiddenclique.sweeps.rows import BLOCK
from hiddenclique.theory.blocks import block_message_passing_threshold, block_signal, block_significance_threshold
from hiddenclique.theory.thresholds import natural_clique_size, signal

#: Landmarks in c: message passing's threshold, the spectral one, and the two of Dekel, Gurel-Gurevich and Peres.
_GRAPH_LINES = {"1/√e": math.e**-0.5, "1": 1.0, "1.261": 1.261, "1.65": 1.65}
#: The λ above which a block pushes the top singular value out of those of the noise.
_SPECTRAL_SIGNAL = 1.0


def scaled(curve: Curve, k: float, mean: float | None) -> float:
    """The place of a size and a mean on the curve's scale. k need not be whole."""
    # λ grows as k², so a block of one cell gives it for any k.
    return k / math.sqrt(curve.n) if mean is None else block_signal(curve.n, 1, mean) * k**2


def place(curve: Curve, point: Point) -> float:
    """The place of a point on its curve's scale."""
    return scaled(curve, point.k, point.mean)


def lines(curve: Curve) -> dict[str, float]:
    """The thresholds that are the same at every n, by their labels."""
    if curve.model != BLOCK:
        return {name: c / math.sqrt(signal(curve.p, curve.q)) for name, c in _GRAPH_LINES.items()}
    k = curve.points[0].k
    return {"1/e": scaled(curve, k, block_message_passing_threshold(curve.n, k)), "1": _SPECTRAL_SIGNAL}


def chance_line(curve: Curve) -> tuple[str, float | None]:
    """The name and the place of the line below which chance alone makes something as striking. It depends on n."""
    n, first = curve.n, curve.points[0]
    if first.mean is None:
        return "natural clique", scaled(curve, natural_clique_size(n, curve.p), None)
    if curve.along == "mean":
        return "significance", scaled(curve, first.k, block_significance_threshold(n, first.k))
    least = next((k for k in range(1, n + 1) if block_significance_threshold(n, k) <= first.mean), None)
    return "significance", None if least is None else scaled(curve, least, first.mean)
