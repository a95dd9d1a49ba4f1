"""Checks on arguments, each with its one message."""

import math
from collections.abc import Iterable
from numbers import Integral, Real

from hiddenclique.core.errors import InputError


def whole(name: str, value: object, least: int = 0, most: float = math.inf) -> int:
    """`value` as an integer from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most:,}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}")
    return int(value)


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a number strictly between `low` and `high`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low < float(value) < high:
        raise InputError(f"{name} must be a number strictly between {low:g} and {high:g}, not {value!r}")
    return float(value)


def time_limit(seconds: object) -> float | None:
    """A time limit, or None for none, which infinity also means."""
    if seconds is None or seconds == math.inf:
        return None
    return number("the time limit", seconds, 0)


def set_size(k: object, n: int, least: int = 1) -> int:
    """`k` as the size of a set among `n` vertices."""
    size = whole("k", k, least)
    if size > n:
        raise InputError(f"k = {size} is larger than the graph, which has n = {n} vertices")
    return size


def shape(name: str, value: object, least: int) -> tuple[int, int]:
    """`value` as the numbers of rows and of columns. One number stands for both."""
    pair = [value, value]
    if isinstance(value, Iterable) and not isinstance(value, str):
        pair = list(value)
    if len(pair) != 2:
        raise InputError(f"{name} must be the numbers of rows and of columns, not {value!r}")
    rows = whole(f"the rows of {name}", pair[0], least)
    columns = whole(f"the columns of {name}", pair[1], least)
    return rows, columns


def block_fits(block_shape: tuple[int, int], matrix_shape: tuple[int, int]) -> None:
    """Refuse a block that has more rows or more columns than its matrix."""
    if block_shape[0] > matrix_shape[0] or block_shape[1] > matrix_shape[1]:
        raise InputError(f"a block of shape {block_shape} does not fit in a matrix of shape {matrix_shape}")


def inner_density(q: object, p: float | None = None) -> float:
    """`q` as the density inside a hidden set, which must exceed the background's `p`."""
    if isinstance(q, bool) or not isinstance(q, Real) or not 0 < float(q) <= 1:
        raise InputError(f"q must be above 0 and at most 1, not {q!r}")
    if p is not None and float(q) <= p:
        raise InputError(f"q = {q} must be greater than the background density p = {p:.4g}")
    return float(q)
