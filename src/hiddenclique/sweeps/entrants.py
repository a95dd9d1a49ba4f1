"""The methods of a sweep: from their names or functions to what a worker needs to run them."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any

import cloudpickle

from hiddenclique.core.errors import InputError, NotApplicableError
from hiddenclique.solver.methods.table import METHODS, method_named, parsed_options
from hiddenclique.sweeps.classical_tests import BLOCK_TESTS, CLASSICAL, GRAPH_TESTS
from hiddenclique.sweeps.grid import Cell, GraphCell, several


@dataclass(frozen=True)
class Entrant:
    """A method with its options, or a user's function in pickled form."""

    #: Its name in the rows, options included.
    label: str
    name: str
    options: dict[str, Any]
    code: bytes | None = None

    @property
    def is_classical(self) -> bool:
        """Whether it is one of the classical tests, which are told nothing about what is hidden."""
        return self.code is None and self.name in CLASSICAL


def of_sweep(
    methods: Any, shared: Mapping[str, Any], cells: Sequence[Cell], told: list[bool], task: str, far_away: bool
) -> list[Entrant]:
    """All the entrants of a sweep, checked. Detection adds the classical tests, unless `methods` names some of them."""
    graphs = [cell for cell in cells if isinstance(cell, GraphCell)]
    if methods is None:
        # `auto` would search most null graphs until the time limit. These two end by themselves.
        methods = "auto" if task == "recover" or not graphs else "amp" if any(told) else "ldr"
    found = entrants(methods, shared, far_away, blocks=not graphs)
    tests = GRAPH_TESTS if graphs else BLOCK_TESTS
    for entrant in found:
        if entrant.is_classical and task != "detect":
            raise NotApplicableError(f"{entrant.name} is a test that finds no set, so it needs the task detect")
        if entrant.is_classical and entrant.name not in tests:
            raise NotApplicableError(f"{entrant.name} is not for this model, whose tests are {' and '.join(tests)}")
        if graphs and entrant.code is None and not entrant.is_classical:
            _refuse_useless(entrant, graphs, told)
    if task == "detect" and not any(entrant.is_classical for entrant in found):
        if taken := [entrant.label for entrant in found if entrant.label in tests]:
            raise InputError(f"{taken[0]} is the name of a classical test: give your function another")
        found += [Entrant(name, name, {}) for name in tests]
    return found


def _refuse_useless(entrant: Entrant, cells: list[GraphCell], told: list[bool]) -> None:
    """Refuse a method that applies to no cell at all. Elsewhere, that it does not apply is a recorded trial."""
    method_named(entrant.name).solver(any(told), max(cell.q for cell in cells), {})
    if not any(told) and all(cell.q < 1 for cell in cells):
        raise NotApplicableError("q < 1 needs k, so it cannot be hidden")


def entrants(methods: Any, shared: Mapping[str, Any], far_away: bool = False, blocks: bool = False) -> list[Entrant]:
    """The methods that were named. Each of the `shared` options goes to the library's methods that have it.

    A method is a name such as `dgp` or `dgp[t=1,clean=true]`, a function, or `module:function`. A dict gives
    them names of the caller's choice.
    """
    pairs = methods.items() if isinstance(methods, Mapping) else [(None, one) for one in several("methods", methods)]
    found = [_entrant(label, method, shared, far_away, blocks) for label, method in pairs]
    if unused := set(shared).difference(*(entrant.options for entrant in found)):
        raise InputError(f"no method of the sweep has the option {min(unused)!r}")
    labels = [entrant.label for entrant in found]
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise InputError(f"two methods are both called {twice[0]}: give methods as a dict of names")
    return found


def _entrant(label: str | None, method: Any, shared: Mapping[str, Any], far_away: bool, blocks: bool) -> Entrant:
    if callable(method):
        name = getattr(method, "__name__", type(method).__name__)
        if label is None and name in METHODS:
            name = f"{method.__module__}:{name}"
        return Entrant(label or name, name, {}, _pickled(method, far_away))
    if not isinstance(method, str) or not (parts := re.fullmatch(r"\s*([^\[\]\s]+)(?:\[(.*)\])?\s*", method)):
        raise InputError(f"cannot take {method!r} as a method")
    name, options = parts[1], parsed_options(parts[2].split(",") if parts[2] else [])
    code = _pickled(_imported(name), far_away) if ":" in name else None
    if code is None:
        options = _library_options(name, options, shared, blocks)
    written = ",".join(f"{key}={str(value).lower()}" for key, value in sorted(options.items()))
    if label and code is None:
        raise InputError(f"{name} is the library's own, and goes by its name and options in a store")
    return Entrant(label or (f"{name}[{written}]" if written else name), name, options, code)


def _library_options(name: str, own: dict[str, Any], shared: Mapping[str, Any], blocks: bool) -> dict[str, Any]:
    """The options of a method of the library, once it is known to exist and to have them."""
    if name in CLASSICAL or (blocks and name == "auto"):
        if own:
            raise InputError(f"{name} has no options{' in the block model' if blocks else ''}")
        return {}
    if blocks:
        cause = f"{name} works only on graphs" if name in METHODS else f"unknown method {name!r}"
        raise NotApplicableError(
            f"{cause}; the block model takes auto, your own function, and the tests {' and '.join(BLOCK_TESTS)}"
        )
    try:
        chosen = method_named(name)
    except InputError as error:
        raise InputError(f"{error}; the task detect also has {' and '.join(GRAPH_TESTS)}") from None
    options = {key: value for key, value in shared.items() if key in chosen.options} | own
    chosen.check_options(options)
    return options


def _imported(name: str) -> Callable[..., Any]:
    module, _, path = name.partition(":")
    try:
        function: Any = reduce(getattr, path.split("."), import_module(module))
    except Exception as error:
        raise InputError(f"cannot import {name}: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise InputError(f"{name} is not a function")
    return function  # type: ignore[no-any-return]


def _pickled(function: Callable[..., Any], far_away: bool) -> bytes:
    """A function for the workers. Those of a cluster are also sent its module, unless that is installed."""
    module = sys.modules.get(getattr(function, "__module__", ""))
    source = getattr(module, "__file__", None)
    by_value = far_away and source and not Path(source).is_relative_to(sys.prefix)
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(function))
    except Exception as error:
        raise InputError(f"cannot send {function!r} to the workers: {error}") from error
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
