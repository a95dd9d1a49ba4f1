"""The price of a search, which is what a p-value pays for having looked at every set.

These are plain functions of numbers, so Python calls them without importing Numba, and kernels compile them in.
"""

import math


def log_choose(n: int, k: int) -> float:
    """ln C(n, k), the price of choosing k things out of n. It is minus infinity if there is no such choice."""
    if not 0 <= k <= n:
        return -math.inf
    return math.lgamma(n + 1.0) - math.lgamma(k + 1.0) - math.lgamma(n - k + 1.0)


def size_price(k: int) -> float:
    """ln k(k + 1), the price of choosing the size k. It covers every size at once, since 1/(k(k + 1)) sums to 1."""
    return math.log(max(1, k * (k + 1)))
