"""What a search returns."""

import reprlib
from collections.abc import Hashable
from dataclasses import dataclass, field, fields
from typing import Any

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import Stopped
from hiddenclique.core.display import excerpt, html_table

#: A result's `repr` names up to 40 vertices, and cuts long names.
_SHORT = reprlib.Repr()
_SHORT.maxlist = 40


@dataclass(frozen=True)
class Result:
    """A set of vertices and the separate facts about it, each checked on the input graph.

    Attributes:
        vertices: The set, in the caller's own labels.
        size: Its number of vertices.
        edges: The number of edges inside it.
        is_clique: Whether every pair in it is an edge.
        optimal: Whether it is proved to be a largest clique, or with weights a heaviest one.
        upper_bound: The best proved bound on the size of a clique, or with weights on its weight.
        log10_p: Base-10 logarithm of a bound on the chance that a random graph with such degrees holds a set
            this surprising anywhere.
        significant: Whether that chance is under 0.01.
        stopped: Why the search ended.
        method: What found the set.
        seconds: The time taken, without reading or compiling.
        weight: The sum of its vertices' weights. Without weights each weighs 1, so this is its size.
        weighted: Whether the search was for weight.
        scores: A score for each vertex, in the order of `graph.labels`, where the method has them.
        trace: The method's own record of its work.
    """

    vertices: list[Hashable]
    size: int
    edges: int
    is_clique: bool
    optimal: bool
    upper_bound: int | float
    log10_p: float
    significant: bool
    stopped: Stopped
    method: str
    seconds: float
    weight: int | float
    weighted: bool
    scores: Array | None = field(default=None, repr=False, compare=False)
    trace: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def density(self) -> float:
        """The share of the set's pairs that are edges; 1 for a set with no pairs."""
        return 2 * self.edges / (self.size * (self.size - 1)) if self.size > 1 else 1.0

    def __repr__(self) -> str:
        facts = (f"{own.name}={_SHORT.repr(getattr(self, own.name))}" for own in fields(self) if own.repr)
        return f"Result({', '.join(facts)})"

    def _repr_html_(self) -> str:
        rows: list[tuple[str, object]] = [("vertices", excerpt(self.vertices)), ("edges", self.edges)]
        if self.weighted:
            rows.append(("weight", self.weight))
        rows += [(name, getattr(self, name)) for name in ("optimal", "upper_bound", "significant", "stopped")]
        rows.append(("log10_p", f"{self.log10_p:.1f}"))
        kind = "Clique" if self.is_clique else "Set"
        return html_table(f"{kind} of size {self.size}, found by {self.method} in {self.seconds:.3f} s", [], rows)
