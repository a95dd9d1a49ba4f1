"""The weights that an input gives its edges, and which of them mean that there is an edge."""

import math
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.io.fields import as_number, has_doubtful_comma
from hiddenclique.io.origin import Origin, shown


def weight_of(field: str | bytes, line: int) -> float:
    """The weight that is written on a line of a format whose numbers have a decimal point."""
    text = field if isinstance(field, str) else field.decode()
    weight = as_number(text) if text.strip() else 1.0
    if weight is None or has_doubtful_comma(text):
        raise _unreadable(f"line {line}", text)
    return weight


def _unreadable(place: str, text: str) -> FormatError:
    return FormatError(f"{place}: the weight {shown(text)} is not a number with a decimal point")


def declared_weights(origin: Origin, values: Sequence[Any], place: Callable[[int], str]) -> Array | None:
    """The weights of edges that are there whatever they weigh, from text or objects. `place` locates one.

    An edge with none weighs 1, and one whose weight is not a number weighs NaN. If no edge has a number, there are
    no weights: words such as "friend" describe the edges.
    """
    given = [i for i, value in enumerate(values) if not _is_absent(value)]
    if origin.min_weight is not None:
        for i in given:
            if isinstance(values[i], str) and has_doubtful_comma(values[i]):
                raise _unreadable(place(i), values[i])
    numbers = np.array([_number_or_nan(values[i]) for i in given])
    if np.isnan(numbers).all():
        return None
    weights = np.ones(len(values))
    weights[given] = numbers
    return weights


def _is_absent(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _number_or_nan(value: Any) -> float:
    if isinstance(value, float | int | Real):
        try:
            return float(value)
        except OverflowError:
            return -math.inf if value < 0 else math.inf
    text = str(value)
    number = as_number(text)
    return math.nan if number is None or has_doubtful_comma(text) else number


def ignores_signs(origin: Origin) -> bool:
    """Whether a negative weight is an edge: the caller says so, or wants no weights and sets no threshold on them."""
    return origin.absolute or (not origin.weighted and origin.min_weight is None)


def are_edges(origin: Origin, weights: Array, place: Callable[[int], str] | None = None) -> Array:
    """Which entries of a table or matrix are edges: those that are not 0, and that reach `min_weight`.

    `place` locates one, for a message.
    """
    if ignores_signs(origin):
        weights = np.abs(weights)
    if origin.min_weight is not None:
        return np.asarray((weights != 0) & (weights >= origin.min_weight))
    if weights.dtype.kind in "if":
        _refuse_negative_or_missing(origin, weights, place)
    return np.asarray(weights > 0)


def _refuse_negative_or_missing(origin: Origin, weights: Array, place: Callable[[int], str] | None) -> None:
    usable = weights >= 0
    if usable.all():
        return
    first = int(usable.argmin())
    weight = weights.flat[first]
    fault = f"negative weight {weight:g}" if weight < 0 else "a weight is NaN or missing"
    if place:
        fault = f"{place(first)}: {fault}"
    positive = weights[weights > 0]
    least = float(positive.min()) if positive.size else 1
    option = origin.option("min_weight", int(least) if least % 1 == 0 else least)
    advice = f" To keep just the positive weights, give {option}"
    if weight < 0:
        advice = (
            f" If only positive weights are edges, as with ratings, give {option}"
            f"\nIf the sign is a direction, as with money in and out, give {origin.option('absolute', True)}"
        )
    raise FormatError(f"{fault}, which is neither an edge nor the lack of one.{advice}")


def refuse_weights(origin: Origin) -> None:
    """Refuse `min_weight` for an input that has no weights."""
    if origin.min_weight is not None:
        raise FormatError(f"{origin.option('min_weight', origin.min_weight)} was given, but there are no weights")
