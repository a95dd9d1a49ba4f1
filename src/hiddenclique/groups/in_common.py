"""What the members of a group have in common, among the facts that the user has on the vertices.

A value is worth a sentence if random vertices would hardly hold it so often. For numbers and dates, so is a range that
holds three quarters of the members. The chance pays for every value and range that could have been named.
"""

import math
import re
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.display import shortened
from hiddenclique.findings.wording import percent
from hiddenclique.graph.graph import Graph
from hiddenclique.io.vertex_facts import VertexFacts

#: A value or a range is named if its chance is under this.
_UNLIKELY = 0.01
#: The share of the members with a value that a range must hold.
_MOST = 0.75
#: The most sentences on one group.
_SENTENCES = 5
#: A longer title or value is shortened.
_LONGEST = 60
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*")


class _Shared(NamedTuple):
    """The values from `first` to `last` of a column, and the number of choices that they were picked from."""

    first: int
    last: int
    choices: int


class _Fact:
    """One kind of fact. Each vertex has the place of its value among the sorted `values`, or -1 for none."""

    def __init__(self, title: str, texts: list[str], sides: Array | None) -> None:
        self._title = shortened(title, _LONGEST)
        self._values = sorted(set(texts) - {""})
        is_numeric = all(map(_NUMBER.fullmatch, self._values))
        if is_numeric:
            self._values.sort(key=float)
        self._is_ordered = is_numeric or all(map(_DATE.fullmatch, self._values))
        place_of = {value: place for place, value in enumerate(self._values)}
        self._places = np.array([place_of.get(text, -1) for text in texts])
        # Facts on the firms of a two-sided graph say nothing of its tenders.
        self._concerns = np.ones(len(texts), np.bool_) if sides is None else np.isin(sides, sides[self._places >= 0])
        self._population = int(self._concerns.sum())
        holders = np.bincount(self._places[self._places >= 0], minlength=len(self._values))
        self._before = np.append(0, holders.cumsum())

    def sentences(self, members: Vertices, columns: int) -> list[tuple[float, str]]:
        """Each sentence on what some members share, after its chance. There are so many `columns` in all."""
        from scipy.special import bdtrc

        size = int(self._concerns[members].sum())
        places = np.sort(self._places[members])
        places = places[places >= 0]
        sentences = []
        for first, last, choices in self._values_shared(places) + self._range_shared(places):
            count = int(np.count_nonzero((first <= places) & (places <= last)))
            usual = float(self._before[last + 1] - self._before[first]) / self._population
            # The members choose the value, or both ends of the range, so those ones are no evidence.
            given = 1 if first == last else 2
            chance = float(bdtrc(count - given - 1, size - given, usual)) * choices * columns if count > given else 1
            if chance < _UNLIKELY:
                low, high = (shortened(self._values[place], _LONGEST) for place in (first, last))
                value = f"“{low}”" if first == last else f"from {low} to {high}"
                who = f"All {size:,}" if count == size else f"{count:,} of the {size:,}"
                sentences.append((chance, f"{who} have {self._title} {value}, against {percent(usual)} of all."))
        return sentences

    def _values_shared(self, places: Array) -> list[_Shared]:
        distinct, counts = np.unique(places, return_counts=True)
        return [_Shared(place, place, min(len(places), len(self._values))) for place in distinct[counts > 1].tolist()]

    def _range_shared(self, places: Array) -> list[_Shared]:
        """The range with most of the members that holds the fewest vertices, unless it is one value."""
        if not self._is_ordered or not len(places):
            return []
        length = math.ceil(_MOST * len(places))
        firsts = places[: len(places) - length + 1]
        lasts = places[length - 1 :]
        best = (self._before[lasts + 1] - self._before[firsts]).argmin()
        first, last = int(firsts[best]), int(lasts[best])
        return [_Shared(first, last, len(places) ** 2)] if first < last else []


class Commonness:
    """Compares the facts on groups with those on all the vertices of their graph."""

    def __init__(self, graph: Graph, facts: VertexFacts) -> None:
        self._columns = [_Fact(title, texts, graph.sides) for title, texts in facts.of(graph.labels).items()]

    def sentences(self, members: Vertices) -> list[str]:
        """What some members have in common, the most striking first."""
        found = sorted(pair for column in self._columns for pair in column.sentences(members, len(self._columns)))
        if not found:
            return ["None of the given facts is clearly commoner among its members than among all."]
        return [sentence for _, sentence in found[:_SENTENCES]]
