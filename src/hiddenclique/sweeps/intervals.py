"""The uncertainty of a measured rate."""

import math
from statistics import NormalDist

#: The interval for a rate about which nothing is known.
ANY_RATE = (0.0, 1.0)


def wilson(successes: int, trials: int, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's interval for a rate. With no trials it is from 0 to 1.

    >>> [round(end, 3) for end in wilson(18, 20)]
    [0.699, 0.972]
    """
    if not trials:
        return ANY_RATE
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (successes + z**2 / 2) / (trials + z**2)
    half_width = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    # With no success or no failure, an end is exactly 0 or 1, which rounding would miss.
    low = centre - half_width if successes > 0 else 0.0
    high = centre + half_width if successes < trials else 1.0
    return low, high
