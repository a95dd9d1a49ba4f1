"""The methods by name. A method is the function of that name in the module of that name."""

import ast
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from typing import Any

from hiddenclique.core.errors import InputError, NotApplicableError


@dataclass(frozen=True)
class Method:
    """What a user needs to know to choose a method. The threshold is for p = 1/2 and q = 1."""

    name: str
    source: str
    cost: str
    threshold: str
    needs_k: bool = True
    #: Whether it also finds a dense subgraph, with q < 1.
    dense: bool = False
    #: Whether it is a search of the library's own, which returns a maximal clique however it is stopped.
    maximal: bool = False
    #: Whether it proves optimality by itself.
    proves: bool = False

    @cached_property
    def function(self) -> Callable[..., Any]:
        """The method's code."""
        name = self.name.replace("-", "_")
        function: Callable[..., Any] = getattr(import_module(f"hiddenclique.solver.methods.{name}"), name)
        return function

    @property
    def options(self) -> list[str]:
        """The names of its own options, and of the help that `find` can give to any method."""
        parameters = inspect.signature(self.function).parameters.values()
        keywords = [parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY]
        return [*keywords, "clean", "guess"]

    def check_options(self, options: dict[str, Any]) -> None:
        """Refuse an option that the method does not have."""
        for name in options:
            if name in _OTHER_NAMES and name not in self.options:
                raise InputError(f"there is no argument {name!r}: write {_OTHER_NAMES[name]}")
            if name not in self.options:
                raise InputError(f"{self.name} has no option {name!r}; its options are {', '.join(self.options)}")

    def solver(self, has_k: bool, q: float, options: dict[str, Any]) -> Callable[..., Any]:
        """The method with its own options set, if it can answer the question."""
        self.check_options(options)
        if self.needs_k and not has_k:
            raise NotApplicableError(f"{self.name} needs k, the size of the hidden set")
        if q < 1 and not self.dense:
            able = ", ".join(method.name for method in METHODS.values() if method.dense)
            raise NotApplicableError(f"{self.name} finds only cliques; for q < 1 use one of {able}")
        return partial(self.function, **options)


#: The arguments of `find` that are no method's options.
_SETTINGS = (
    *("graph", "k", "method", "p", "q", "time_limit", "prove", "threads", "rng", "weights"),
    *("start", "checkpoint", "certificate", "executor", "progress", "on_start"),
)
#: What other libraries call some of those.
_OTHER_NAMES = {
    **dict.fromkeys(("seed", "random_state"), "rng"),
    **dict.fromkeys(("timeout", "max_time", "timelimit"), "time_limit"),
    **dict.fromkeys(("n_jobs", "n_threads", "num_threads", "workers"), "threads"),
    "weight": "weights",
    "verbose": "progress",
}

_SLIDES = "Montanari's slides"
_DGP = "Dekel, Gurel-Gurevich, Peres"
_FEIGE_RON = "Feige, Ron"
METHODS = {
    method.name: method
    for method in (
        Method(
            "auto",
            "this library",
            "up to the time limit",
            "below √(n/e)",
            needs_k=False,
            dense=True,
            maximal=True,
            proves=True,
        ),
        Method(
            "local-search",
            "after Pullan, Hoos",
            "up to the time limit",
            "none: ignores degrees",
            needs_k=False,
            maximal=True,
        ),
        Method("exact", "after San Segundo; Li", "exponential", "2 log₂ n", needs_k=False, maximal=True, proves=True),
        Method("exhaustive", _SLIDES, "n^O(log n)", "2 log₂ n"),
        Method("greedy", "Grimmett, McDiarmid", "n log n", "none: finds about log₂ n", needs_k=False),
        Method("degree", "Kučera", "n²", "order √(n log n)", dense=True),
        Method("naive-spectral", _SLIDES, "n² log n", "order √n", dense=True),
        Method("spectral", "Alon, Krivelevich, Sudakov", "n² log n", "order √n; blind below √n", dense=True),
        Method("enhanced-spectral", _SLIDES, "n^(2 + s/2) log n", "spectral's × 2^(-s/2)", dense=True),
        Method("dgp", _DGP, "n²", "1.65 √n", dense=True),
        Method("dgp-refined", _DGP, "n²", "1.261 √n", dense=True),
        Method("ldr", _FEIGE_RON, "n²", "order √n", needs_k=False),
        Method("ldrm", _FEIGE_RON, "n²", "about 1.0 √n, measured", needs_k=False),
        Method("tpmr", _FEIGE_RON, "n²", "about 0.8 √n, measured", needs_k=False),
        Method("bp", "after Deshpande, Montanari", "n² log n; n² floats", "√(n/e)", dense=True),
        Method("amp", "after Deshpande, Montanari", "n² log n", "√(n/e)", dense=True),
        Method("theta", "after Feige, Krauthgamer", "n³ an iteration", "order √n, semirandom too", needs_k=False),
        Method("metropolis", "after Jerrum", "n a sweep", "fails as n grows", needs_k=False),
        Method("mcsherry", "after McSherry", "n² log n", "order √n", needs_k=False, dense=True),
        Method("frieze-kannan", "after Frieze, Kannan", "n³ an iteration", "order √n: a local maximum", dense=True),
        Method("tempering", "after Angelini", "up to the time limit", "below √(n/e) for small n"),
        Method("sublinear", "after Mardia, Asi, Chandrasekher", "(n²/k) log n", "order √(n log n)", needs_k=False),
    )
}


def method_named(name: str) -> Method:
    """Look a method up."""
    if not isinstance(name, str) or name not in METHODS:
        raise InputError(f"unknown method {name!r}; the methods are {', '.join(METHODS)}")
    return METHODS[name]


def parsed_options(texts: list[str]) -> dict[str, Any]:
    """Options written as `name=value`, with numbers and true, false and none as Python's.

    >>> parsed_options(["t=1", "clean=true"])
    {'t': 1, 'clean': True}
    """
    options = {}
    for text in texts:
        name, equals, value = text.partition("=")
        name = name.strip()
        value = value.strip()
        if not equals or not name.isidentifier():
            raise InputError(f"an option is written as name=value, not {text!r}")
        if name in _SETTINGS:
            raise InputError(f"{name} is a setting of the search, and no option of a method")
        try:
            options[name] = ast.literal_eval(value.capitalize())
        except (ValueError, SyntaxError):
            options[name] = value
    return options
