"""Calling a user's function, and turning what it returns into a set of vertices."""

import inspect
import pickle
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from hiddenclique.api.steps import as_scores, decode
from hiddenclique.core.arrays import Array, largest
from hiddenclique.core.errors import InputError
from hiddenclique.graph.base import Graph
from hiddenclique.lab.grid import Entrant


class Answer(NamedTuple):
    """The set that a method is scored on."""

    vertices: set[Any]
    #: Whether the cleaning step was added after the method.
    cleaned: bool
    #: Whether the time limit stopped the library before it had finished.
    cut_short: bool = False


def prepared(entrant: Entrant, graph: Graph, offered: dict[str, Any]) -> Callable[[], Answer]:
    """All that a user's method is timed on: its call, reading what it returns or yields, and any cleaning.

    The function gets the graph, and whichever of the `offered` k, p, q, rng and time_limit it names.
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
    call = partial(function, graph, *[k] * takes_k, **(named | options))
    return lambda: _answer(call(), graph, k, offered["q"], clean, offered["time_limit"])


@lru_cache(maxsize=64)
def _loaded(code: bytes) -> Any:
    return pickle.loads(code)


def _answer(
    returned: Any, graph: Graph, k: int | None, q: float, clean: bool | None, time_limit: float | None
) -> Answer:
    """Unless `clean` says otherwise, scores are cleaned and a set is not."""
    values, are_scores = _read(returned, graph)
    if not (are_scores if clean is None else clean):
        if are_scores:
            if k is None:
                raise InputError("clean=false takes the k highest scores, so it needs k")
            values = largest(values, k)
        return Answer(set(values.tolist()), cleaned=False)
    if not are_scores:
        # As for the library's methods, each vertex scores its neighbours in the set, and a member q for itself.
        members, values = values, graph.count_in(values).astype(np.float64)
        values[members] += q
    result = decode(graph, values, k, q=q, time_limit=time_limit)
    return Answer(set(result.vertices), cleaned=True, cut_short=result.stopped != "done")


def _read(returned: Any, graph: Graph) -> tuple[Array, bool]:
    """Vertices or scores, and whether they are scores. A value for each vertex is a mask, or else scores."""
    returned = getattr(returned, "vertices", returned)
    if isinstance(returned, Mapping):
        return as_scores(graph, returned), True
    values = np.array(list(returned))
    if values.shape == (graph.n,) and values.dtype == np.bool_:
        return np.flatnonzero(values), False
    if len(values) != graph.n or isinstance(returned, set | frozenset) or values.tolist() == list(range(graph.n)):
        return graph.numbers(values.tolist()), False
    return as_scores(graph, values), True
