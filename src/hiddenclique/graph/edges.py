"""The table of edges, which is what readers produce and graphs are built from."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, read_only
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.read_only_list import read_only_labels
from hiddenclique.native.keys import edge_keys

#: The name of the column that holds the weights.
WEIGHT = "weight"
#: The name of the column that holds the times, as `datetime64[us]` in UTC. A row with no time has NaT.
TIME = "time"


@dataclass(frozen=True, eq=False)
class Edges:
    """A row for each edge as its input gave it, so with its direction, and once for each time that it was listed.

    Row i runs from the vertex `tails[i]` to the vertex `heads[i]`, which are positions in `labels`. Each of the named
    `columns` has a value for each row. Nothing in a table can be changed.
    """

    labels: Sequence[Hashable]
    tails: Array
    heads: Array
    columns: Mapping[str, Array] = field(default_factory=dict)
    #: If the input has times that could not be read, the refusal for a job that needs them.
    time_problem: FormatError | None = None

    def __post_init__(self) -> None:
        columns = {name: read_only(values) for name, values in self.columns.items()}
        object.__setattr__(self, "labels", read_only_labels(self.labels))
        object.__setattr__(self, "tails", read_only(self.tails))
        object.__setattr__(self, "heads", read_only(self.heads))
        object.__setattr__(self, "columns", MappingProxyType(columns))

    @classmethod
    def of(
        cls,
        labels: Sequence[Hashable],
        tails: Array,
        heads: Array,
        weights: Array | None = None,
        times: Array | None = None,
        time_problem: FormatError | None = None,
    ) -> "Edges":
        """A table whose columns are its weights and its times, as far as it has them."""
        columns = {name: values for name, values in [(WEIGHT, weights), (TIME, times)] if values is not None}
        return cls(labels, tails, heads, columns, time_problem)

    def __reduce__(self) -> tuple[Any, ...]:
        # A read-only mapping cannot be pickled.
        return Edges, (self.labels, self.tails, self.heads, dict(self.columns), self.time_problem)

    def __len__(self) -> int:
        return len(self.tails)

    @property
    def weights(self) -> Array | None:
        """Each row's weight, or None if the table has none."""
        return self.columns.get(WEIGHT)

    @property
    def is_timed(self) -> bool:
        """Whether the input had times, even if they could not be read."""
        return TIME in self.columns or self.time_problem is not None

    def rows(self, chosen: Array) -> "Edges":
        """The table of some rows, given as a mask or by their positions."""
        columns = {name: values[chosen] for name, values in self.columns.items()}
        return replace(self, tails=self.tails[chosen], heads=self.heads[chosen], columns=columns)

    def among(self, vertices: Vertices) -> "Edges":
        """The rows with both ends among distinct `vertices`. The new table's vertex i is `vertices[i]`."""
        places = np.full(len(self.labels), -1, np.int32)
        places[vertices] = np.arange(len(vertices))
        inside = self.rows((places[self.tails] >= 0) & (places[self.heads] >= 0))
        labels = [self.labels[v] for v in vertices.tolist()]
        return replace(inside, labels=labels, tails=places[inside.tails], heads=places[inside.heads])

    @property
    def repeats(self) -> Array:
        """For each distinct edge u < v, in ascending order: the number of its rows."""
        keys = edge_keys(self.tails, self.heads)
        keys.sort()
        return np.diff(_run_starts(keys), append=len(keys))

    @cached_property
    def totals(self) -> Array:
        """For each distinct edge u < v, in ascending order: the sum of its rows' weights, or else their number.

        A total may be 0 or negative, and it is NaN if it is unknown.
        """
        if self.weights is None:
            return read_only(self.repeats.astype(np.float64))
        keys = edge_keys(self.tails, self.heads)
        order = np.argsort(keys)
        starts = _run_starts(keys[order])
        # Infinite weights of both signs add up to an unknown one.
        with np.errstate(invalid="ignore"):
            return read_only(np.add.reduceat(self.weights[order], starts, dtype=np.float64))


def _run_starts(keys: Array) -> Array:
    """Where each run of equal keys starts, in keys that are sorted."""
    return np.flatnonzero(np.diff(keys, prepend=-1))
