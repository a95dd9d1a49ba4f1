"""Finding the vertex that a name on the command line stands for."""

import difflib
import unicodedata
from collections.abc import Hashable
from functools import cached_property
from itertools import islice

import hiddenclique as hc
from hiddenclique.cli.output import note
from hiddenclique.io.origin import shown

#: The most names that a message offers, and the most that are compared letter by letter to find them.
_OFFERED, _COMPARED = 5, 50_000


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


class Names:
    """A graph's labels as a user would type them."""

    def __init__(self, graph: hc.Graph) -> None:
        self._graph, self._texts = graph, list(map(str, graph.labels))

    @cached_property
    def _loose(self) -> list[str]:
        return list(map(_folded, self._texts))

    @cached_property
    def _bare(self) -> list[str]:
        """The names without their sides' prefixes, as in user_id:7 and L7. It is empty if they have none."""
        if self._graph.sides is None:
            return []
        if all(":" in text for text in self._texts):
            return [text.partition(":")[2] for text in self._loose]
        lettered = all(text[:1] == "LR"[side] for text, side in zip(self._texts, self._graph.sides, strict=True))
        return [text[1:] for text in self._loose] if lettered else []

    def label(self, name: str) -> Hashable:
        """The label that is written as `name`, or else the only one that differs just in case or by a side's prefix."""
        wanted = _folded(name)
        fits = _places(self._texts, name) or _places(self._loose, wanted) or _places(self._bare, wanted)
        if len(fits) > 1:
            raise hc.InputError(f"the name {shown(name)} is ambiguous: write {self._either(fits)}")
        if not fits:
            close = self._close_to(wanted)
            advice = f"; did you mean {self._either(close)}?" if close else ""
            if not close and self._texts:
                advice = f"; its names look like {self._either([0, len(self._texts) - 1])}"
            raise hc.InputError(f"the graph has no vertex {shown(name)}{advice}")
        if self._texts[fits[0]] != name:
            note(f"took {shown(name)} to mean {self._either(fits)}")
        return self._graph.labels[fits[0]]

    def _either(self, vertices: list[int]) -> str:
        return " or ".join(shown(self._texts[v]) for v in vertices[:_OFFERED])

    def _close_to(self, wanted: str) -> list[int]:
        """The vertices whose names are most like `wanted`, best first."""
        if not wanted:
            return []
        # The user may have added a prefix that this graph does not need, or zeros that its numbers do not have.
        plain = {wanted.partition(":")[2], wanted.lstrip("0"), wanted.removesuffix(".0")}
        close = [v for v, text in enumerate(self._loose) if text in plain]
        holders = (v for v, text in enumerate(self._loose) if wanted in text)
        close += sorted(holders, key=lambda v: len(self._loose[v]))[:_OFFERED]
        # A slip of the finger seldom changes both ends of a name, and comparing a million names would be slow.
        alike = ((text, v) for v, text in enumerate(self._loose) if text[:1] == wanted[0] or text[-1:] == wanted[-1])
        pool = dict(islice(alike, _COMPARED))
        close += [pool[text] for text in difflib.get_close_matches(wanted, pool, _OFFERED, 0.7)]
        return list(dict.fromkeys(close))


def _places(texts: list[str], wanted: str) -> list[int]:
    return [v for v, text in enumerate(texts) if text == wanted]
