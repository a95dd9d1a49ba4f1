"""A user's function as a method: importing it, sending it to a worker, and calling it there."""

import inspect
import pickle
import sys
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from importlib import import_module
from inspect import Parameter
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any, cast

import cloudpickle
import numpy as np

from hiddenclique.core.errors import InputError


def imported(name: str) -> Callable[..., Any]:
    """The function that is written as `module:function`."""
    module, _, path = name.partition(":")
    try:
        function = reduce(getattr, path.split("."), import_module(module))
    except Exception as error:
        raise InputError(f"cannot import {name}: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise InputError(f"{name} is not a function")
    return cast(Callable[..., Any], function)


def pickled(function: Callable[..., Any], for_cluster: bool) -> bytes:
    """A function for the workers. Those of a cluster are also sent its module, unless that is installed."""
    module = sys.modules.get(getattr(function, "__module__", ""))
    sends_module = for_cluster and _is_local(module)
    try:
        if sends_module:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(function))
    except Exception as error:
        raise InputError(f"cannot send {function!r} to the workers: {error}") from error
    finally:
        if sends_module:
            cloudpickle.unregister_pickle_by_value(module)


def _is_local(module: ModuleType | None) -> bool:
    """Whether a module is a file outside the Python environment."""
    source = getattr(module, "__file__", None)
    if not source:
        return False
    return not Path(source).is_relative_to(sys.prefix)


@lru_cache(maxsize=64)
def _unpickled(code: bytes) -> Any:
    return pickle.loads(code)


def has_parameter(code: bytes, name: str) -> bool:
    """Whether a pickled function has a parameter of this name."""
    try:
        return name in inspect.signature(_unpickled(code)).parameters
    except Exception:
        # Its trials will fail in the same way, and record the cause.
        return False


def bound_call(
    code: bytes, options: dict[str, Any], data: Any, offered: dict[str, Any]
) -> tuple[Callable[[], Any], bool | None]:
    """A pickled function with its arguments, and the option `clean` if that is left for the sweep to apply.

    The function gets the graph or matrix, its options, and whichever of the `offered` values it names.
    """
    function = _unpickled(code)
    parameters = inspect.signature(function).parameters
    after_data = list(parameters.values())[1:]
    takes_any_keyword = any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters.values())

    arguments = [data]
    keywords = {
        parameter.name: offered[parameter.name]
        for parameter in after_data
        if parameter.name in offered and parameter.kind is not Parameter.POSITIONAL_ONLY
    }
    if after_data and _is_required_positional(after_data[0]) and after_data[0].name not in keywords:
        # A second parameter that must be filled is k, whatever it is called.
        arguments.append(offered["k"])
    elif takes_any_keyword:
        keywords["k"] = offered["k"]
    keywords |= options

    # The option `clean` is the sweep's, unless the function can take it.
    clean = None
    if not takes_any_keyword and "clean" not in parameters:
        clean = keywords.pop("clean", None)
    if clean not in (None, True, False):
        raise InputError(f"clean must be true or false, not {clean!r}")
    return partial(function, *arguments, **keywords), clean


def _is_required_positional(parameter: Parameter) -> bool:
    is_keyword = parameter.kind in (Parameter.KEYWORD_ONLY, Parameter.VAR_KEYWORD)
    return parameter.default is Parameter.empty and not is_keyword


def as_statistic(returned: Any, task: str) -> float | None:
    """The one number that a function returned, or None if it returned anything else."""
    if isinstance(returned, np.ndarray | np.generic) and returned.ndim == 0:
        returned = returned.item()
    if not isinstance(returned, Real):
        return None
    if task != "detect":
        raise InputError("the function returned one number, which is an answer only in the task detect")
    return float(returned)
