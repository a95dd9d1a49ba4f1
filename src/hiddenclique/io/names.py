"""Finding the vertex that a name stands for, when a user or another table writes it."""

import difflib
import unicodedata
from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property
from itertools import islice

from hiddenclique.core.errors import InputError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.origin import shown

#: The most names that a message offers.
_OFFERED = 5
#: The most names that are compared letter by letter with a wrong one, because comparing a million would be slow.
_COMPARED = 50_000
#: A name is offered for a misspelt one if about this share of their letters match.
_LEAST_LIKENESS = 0.7


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold().removeprefix("@")


class Names:
    """A graph's labels as a user would type them."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._texts = list(map(str, graph.labels))
        self._exact = _places(self._texts)

    @cached_property
    def _loose(self) -> list[str]:
        """The names without their differences of case, of outer spaces, of Unicode form and of a leading @."""
        return list(map(_folded, self._texts))

    @cached_property
    def _by_loose(self) -> dict[str, list[int]]:
        return _places(self._loose)

    @cached_property
    def _by_bare(self) -> dict[str, list[int]]:
        return _places(self._bare())

    def _bare(self) -> list[str]:
        """The names without their sides' prefixes, as in user_id:7 and L7. It is empty if they have none."""
        if self._graph.sides is None:
            return []
        if all(":" in text for text in self._texts):
            return [text.partition(":")[2] for text in self._loose]
        if all(text.startswith("LR"[side]) for text, side in zip(self._texts, self._graph.sides, strict=True)):
            return [text[1:] for text in self._loose]
        return []

    def label(self, name: str) -> Hashable:
        """The label that is written as `name`, or else the only one that differs just in case or by a side's prefix."""
        return self._graph.labels[self.vertex(name)]

    def has(self, name: str) -> bool:
        """Whether a vertex has exactly this name."""
        return name in self._exact

    def vertex(self, name: str) -> int:
        """The number of the vertex with that label."""
        matches = self.matches(name)
        if len(matches) > 1:
            raise InputError(f"the name {shown(name)} is ambiguous: write {self._either(matches)}")
        if not matches:
            raise InputError(f"the graph has no vertex {shown(name)}{self._advice(name)}")
        return matches[0]

    def matches(self, name: str) -> list[int]:
        """The vertices that have this name, in the strictest sense in which any has."""
        return self._exact.get(name) or self._by_loose.get(_folded(name)) or self._by_bare.get(_folded(name), [])

    def _either(self, vertices: list[int]) -> str:
        return " or ".join(shown(self._texts[v]) for v in vertices[:_OFFERED])

    def _advice(self, name: str) -> str:
        """The end of the message about a name that no vertex has."""
        close = self._close_to(_folded(name))
        if close:
            return f"; did you mean {self._either(close)}?"
        if self._texts:
            return f"; its names look like {self._either([0, len(self._texts) - 1])}"
        return ""

    def _close_to(self, wanted: str) -> list[int]:
        """The vertices whose names are most like `wanted`, best first."""
        if not wanted:
            return []
        close = self._without_extras(wanted) + self._containing(wanted) + self._spelled_like(wanted)
        return list(dict.fromkeys(close))

    def _without_extras(self, wanted: str) -> list[int]:
        # The user may have added a prefix that this graph does not need, or zeros that its numbers do not have.
        plain = {wanted.partition(":")[2], wanted.lstrip("0"), wanted.removesuffix(".0")}
        return [v for v, text in enumerate(self._loose) if text in plain]

    def _containing(self, wanted: str) -> list[int]:
        holders = [v for v, text in enumerate(self._loose) if wanted in text]
        shortest_first = sorted(holders, key=lambda v: len(self._loose[v]))
        return shortest_first[:_OFFERED]

    def _spelled_like(self, wanted: str) -> list[int]:
        # A slip of the finger seldom changes both ends of a name.
        sharing_an_end = (
            (text, v) for v, text in enumerate(self._loose) if text.startswith(wanted[0]) or text.endswith(wanted[-1])
        )
        vertex_of = dict(islice(sharing_an_end, _COMPARED))
        return [vertex_of[text] for text in difflib.get_close_matches(wanted, vertex_of, _OFFERED, _LEAST_LIKENESS)]


def _places(texts: list[str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for v, text in enumerate(texts):
        places[text].append(v)
    return places
