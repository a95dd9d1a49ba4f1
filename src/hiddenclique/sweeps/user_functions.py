"""Calling a user's function, and the form in which any method's answer is scored."""

import inspect
import math
import pickle
from collections.abc import Callable
from functools import lru_cache, partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from hiddenclique.core.errors import InputError
from hiddenclique.sweeps.entrants import Entrant

#: An infinite statistic is stored as this, because JSON has no infinity.
_LARGEST_STATISTIC = 1e300


class Answer(NamedTuple):
    """What a method is scored on."""

    #: The vertices that it found, or a block's rows and columns.
    members: set[Any]
    #: Whether the cleaning step was added after the method.
    cleaned: bool = False
    #: Whether the time limit stopped the library before it had finished.
    cut_short: bool = False
    #: The method's own measure of the evidence that something is hidden, if it has one.
    statistic: float | None = None


def bound_call(entrant: Entrant, data: Any, offered: dict[str, Any]) -> tuple[Callable[[], Any], bool | None]:
    """A user's function with its arguments, and the option `clean` if that is left for the sweep to apply.

    The function gets the graph or matrix, and whichever of the `offered` values it names.
    """
    function, options, k = _loaded(entrant.code), dict(entrant.options), offered["k"]
    parameters = list(inspect.signature(function).parameters.values())
    named = {x.name: offered[x.name] for x in parameters[1:] if x.name in offered and x.kind is not x.POSITIONAL_ONLY}
    # A second parameter that must be filled is k, whatever it is called.
    takes_k = any(x.default is x.empty and x.name not in named and x.kind < x.KEYWORD_ONLY for x in parameters[1:2])
    takes_any = any(x.kind is x.VAR_KEYWORD for x in parameters)
    if "k" not in named and not takes_k and takes_any:
        named["k"] = k
    # The option `clean` is the sweep's, unless the function can take it.
    clean = None if takes_any or any(x.name == "clean" for x in parameters) else options.pop("clean", None)
    if clean not in (None, True, False):
        raise InputError(f"clean must be true or false, not {clean!r}")
    return partial(function, data, *[k] * takes_k, **(named | options)), clean


def asks_for(entrant: Entrant, name: str) -> bool:
    """Whether the entrant is a user's function with a parameter of this name."""
    try:
        return entrant.code is not None and name in inspect.signature(_loaded(entrant.code)).parameters
    except Exception:
        # Its trials will fail in the same way, and record the cause.
        return False


@lru_cache(maxsize=64)
def _loaded(code: bytes) -> Any:
    return pickle.loads(code)


def number_answer(returned: Any, task: str) -> Answer | None:
    """The answer of a function that returned one number, or None if it returned anything else."""
    if isinstance(returned, np.ndarray | np.generic) and returned.ndim == 0:
        returned = returned.item()
    if not isinstance(returned, Real):
        return None
    if task != "detect":
        raise InputError("the function returned one number, which is an answer only in the task detect")
    return Answer(set(), statistic=float(returned))


def storable(statistic: float) -> float:
    """A statistic as a finite number."""
    if math.isnan(statistic):
        raise InputError("the statistic is NaN")
    return min(max(float(statistic), -_LARGEST_STATISTIC), _LARGEST_STATISTIC)
