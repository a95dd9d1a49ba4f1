"""The methods of a sweep: from their names or functions to what a worker needs to run them."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hiddenclique.core.errors import InputError, NotApplicableError
from hiddenclique.solver.methods.table import METHODS, method_named, parsed_options
from hiddenclique.sweeps.classical_tests import BLOCK_TESTS, CLASSICAL_TESTS, GRAPH_TESTS
from hiddenclique.sweeps.grid import Cell, GraphCell, several
from hiddenclique.sweeps.user_functions import has_parameter, imported, pickled

#: A method as it is written: its name, and perhaps its options in square brackets.
_WRITTEN_METHOD = re.compile(r"\s*(?P<name>[^\[\]\s]+)(?:\[(?P<options>.*)\])?\s*")


@dataclass(frozen=True)
class Entrant:
    """A method with its options."""

    #: Its name in the rows, options included.
    label: str
    name: str
    options: dict[str, Any]
    #: A user's function in pickled form, or None for a method of the library.
    code: bytes | None = None

    @property
    def is_classical(self) -> bool:
        """Whether it is one of the classical tests, which are told nothing about what is hidden."""
        return self.code is None and self.name in CLASSICAL_TESTS

    def asks_for(self, name: str) -> bool:
        """Whether it is a user's function with a parameter of this name."""
        return self.code is not None and has_parameter(self.code, name)


def entrants_of_sweep(
    methods: Any, shared: Mapping[str, Any], cells: Sequence[Cell], told_ks: list[bool], task: str, for_cluster: bool
) -> list[Entrant]:
    """All the entrants of a sweep, checked. Detection adds the classical tests, unless `methods` names some of them.

    `told_ks` holds True if the methods are to be told k, False if they are to go without, or both.
    """
    graph_cells = [cell for cell in cells if isinstance(cell, GraphCell)]
    for_blocks = not graph_cells
    if methods is None:
        methods = _default_method(task, for_blocks, any(told_ks))
    entrants = named_entrants(methods, shared, for_cluster=for_cluster, for_blocks=for_blocks)
    tests = BLOCK_TESTS if for_blocks else GRAPH_TESTS
    for entrant in entrants:
        if entrant.is_classical:
            _check_classical(entrant.name, task, tests)
        elif entrant.code is None and not for_blocks:
            _check_applies(entrant.name, graph_cells, any(told_ks))
    if task == "detect" and not any(entrant.is_classical for entrant in entrants):
        for entrant in entrants:
            if entrant.label in tests:
                raise InputError(f"{entrant.label} is the name of a classical test: give your function another")
        entrants += [Entrant(name, name, {}) for name in tests]
    return entrants


def _default_method(task: str, for_blocks: bool, has_k: bool) -> str:
    if task == "recover" or for_blocks:
        return "auto"
    # `auto` would search most null graphs until the time limit. These two end by themselves.
    return "amp" if has_k else "ldr"


def _check_classical(name: str, task: str, tests: Collection[str]) -> None:
    if task != "detect":
        raise NotApplicableError(f"{name} is a test that finds no set, so it needs the task detect")
    if name not in tests:
        raise NotApplicableError(f"{name} is not for this model, whose tests are {' and '.join(tests)}")


def _check_applies(name: str, cells: list[GraphCell], has_k: bool) -> None:
    """Refuse a method that applies to no cell at all. Elsewhere, that it does not apply is a recorded trial."""
    highest_q = max(cell.q for cell in cells)
    method_named(name).solver(has_k, highest_q, {})
    if not has_k and highest_q < 1:
        raise NotApplicableError("q < 1 needs k, so it cannot be hidden")


def named_entrants(
    methods: Any, shared: Mapping[str, Any], *, for_cluster: bool = False, for_blocks: bool = False
) -> list[Entrant]:
    """The methods that were named. Each of the `shared` options goes to the library's methods that have it.

    A method is a name such as `dgp` or `dgp[t=1,clean=true]`, a function, or `module:function`. A dict gives
    them names of the caller's choice.
    """
    if isinstance(methods, Mapping):
        labelled = list(methods.items())
    else:
        labelled = [(None, method) for method in several("methods", methods)]
    entrants = []
    for label, method in labelled:
        if callable(method):
            entrants.append(_from_function(label, method, for_cluster))
        else:
            entrants.append(_from_text(label, method, shared, for_cluster, for_blocks))

    unused = set(shared).difference(*(entrant.options for entrant in entrants))
    if unused:
        raise InputError(f"no method of the sweep has the option {min(unused)!r}")
    labels = [entrant.label for entrant in entrants]
    for label in labels:
        if labels.count(label) > 1:
            raise InputError(f"two methods are both called {label}: give methods as a dict of names")
    return entrants


def _from_function(label: str | None, function: Callable[..., Any], for_cluster: bool) -> Entrant:
    name = getattr(function, "__name__", type(function).__name__)
    if label is None and name in METHODS:
        # In a store, the bare name stands for the library's method.
        name = f"{function.__module__}:{name}"
    if not label:
        label = name
    return Entrant(label, name, {}, pickled(function, for_cluster))


def _from_text(label: str | None, text: Any, shared: Mapping[str, Any], for_cluster: bool, for_blocks: bool) -> Entrant:
    parts = _WRITTEN_METHOD.fullmatch(text) if isinstance(text, str) else None
    if parts is None:
        raise InputError(f"cannot take {text!r} as a method")
    name = parts["name"]
    options = parsed_options(parts["options"].split(",")) if parts["options"] else {}
    if ":" in name:
        code = pickled(imported(name), for_cluster)
    else:
        code = None
        options = _library_options(name, options, shared, for_blocks)
        if label:
            raise InputError(f"{name} is the library's own, and goes by its name and options in a store")
    if not label:
        label = _label(name, options)
    return Entrant(label, name, options, code)


def _label(name: str, options: dict[str, Any]) -> str:
    """One spelling for a method and its options, so that a store knows its rows however they were asked for."""
    if not options:
        return name
    written = ",".join(f"{key}={str(value).lower()}" for key, value in sorted(options.items()))
    return f"{name}[{written}]"


def _library_options(name: str, given: dict[str, Any], shared: Mapping[str, Any], for_blocks: bool) -> dict[str, Any]:
    """The options of a method of the library, once it is known to exist and to have them."""
    if name in CLASSICAL_TESTS or (for_blocks and name == "auto"):
        if given:
            where = " in the block model" if for_blocks else ""
            raise InputError(f"{name} has no options{where}")
        return {}
    if for_blocks:
        cause = f"{name} works only on graphs" if name in METHODS else f"unknown method {name!r}"
        raise NotApplicableError(
            f"{cause}; the block model takes auto, your own function, and the tests {' and '.join(BLOCK_TESTS)}"
        )
    try:
        method = method_named(name)
    except InputError as error:
        raise InputError(f"{error}; the task detect also has {' and '.join(GRAPH_TESTS)}") from None
    options = {key: value for key, value in shared.items() if key in method.options} | given
    method.check_options(options)
    return options
