"""The rules that every format shares: names, weights, directions, loops and repeats."""

import math
import re
import unicodedata
from collections.abc import Callable, Hashable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError, TooLargeError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, from_table
from hiddenclique.graph.sparse import MOST_VERTICES, require_room
from hiddenclique.io.origin import Origin, counted, shown
from hiddenclique.native.keys import distinct, pack

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
_NUMBER = re.compile(r"[-+]?(?:(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[-+]?[0-9]+)?|inf(?:inity)?)", re.IGNORECASE)
_TRUTH = {"true": 1.0, "false": 0.0}
#: A vertex takes memory even if it has no edges. A header may declare this many, which take under a gigabyte, in a
#: file of any length. Beyond that the file must have a byte for each, so that a slip in one number is caught.
_TAKEN_ON_TRUST = 10_000_000


class EndLabels(list[Hashable]):
    """The labels of an input that names a vertex only as the end of an edge, and so leaves out the isolated ones."""


def as_labels(names: list[str]) -> Sequence[Hashable]:
    """Integers if every name is one that prints back the same, or else the names as they are."""
    return list(map(int, names)) if all(map(_PLAIN_INTEGER.fullmatch, names)) else names


def as_number(text: str) -> float | None:
    """The number in a field, with a decimal point or comma, or TRUE or FALSE; None if it holds none."""
    text = text.strip().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else _TRUTH.get(text.lower())


def declared_size(n: int, length: float = math.inf) -> int:
    """A number of vertices from a header, refused at once if it could not be held.

    `length` is the number of bytes of text that describe the graph, if it comes from a file.
    """
    if n > MOST_VERTICES:
        raise TooLargeError(f"too large: the header declares {n} vertices, and the limit is {MOST_VERTICES:,}")
    if n > max(_TAKEN_ON_TRUST, length):
        raise TooLargeError(
            f"too large: the header declares {n:,} vertices, but {length:,} bytes can give edges to few of them, and "
            "the rest would only fill memory. Correct the header, or give the edges alone as an edge list"
        )
    require_room(n, 0)
    return n


def check_count(found: int, declared: int, noun: str, last_line: int) -> None:
    """Refuse a file that holds more or fewer of something than its header declares."""
    if found != declared:
        cause = "truncated" if found < declared else "contradicts its header"
        raise FormatError(
            f"{cause}: the header declares {declared} {noun}, and the file has {found} by line {last_line}"
        )


def vertex_number(field: bytes, n: int, line: int) -> int:
    """A vertex that is numbered from 1 to n, as a number from 0."""
    if not (field.removeprefix(b"-").isdigit() and len(field) < 100):
        raise FormatError(f"line {line}: {shown(field)} is not a vertex number")
    if not 1 <= int(field) <= n:
        raise FormatError(f"out of range: vertex {int(field)} on line {line}, and the vertices are 1 to {n}")
    return int(field) - 1


def has_doubtful_comma(text: str) -> bool:
    """Whether a number is like 1,200. Some programs write their country's decimal comma, so that could be either."""
    return bool(re.fullmatch(r"\s*-?[1-9]\d?\d?,\d{3}\s*", text))


def weight_of(field: str | bytes, line: int) -> float:
    """The weight that is written on a line of a format whose numbers have a decimal point."""
    text = field if isinstance(field, str) else field.decode()
    weight = as_number(text) if text.strip() else 1.0
    if weight is None or has_doubtful_comma(text):
        raise FormatError(f"line {line}: the weight {shown(text)} is not a number with a decimal point")
    return weight


def declared_weights(origin: Origin, values: Sequence[Any], place: Callable[[int], str]) -> Array | None:
    """The weights of edges that are there whatever they weigh, from text or objects. `place` locates one.

    An edge with none weighs 1, and one whose weight is not a number weighs NaN. If no edge has a number, there are
    no weights: words such as "friend" describe the edges.
    """
    given = [i for i, value in enumerate(values) if not _is_absent(value)]
    if origin.min_weight is not None:
        for i in given:
            if isinstance(values[i], str) and has_doubtful_comma(values[i]):
                raise FormatError(f"{place(i)}: the weight {shown(values[i])} is not a number with a decimal point")
    numbers = np.array([_number_or_nan(values[i]) for i in given])
    if np.isnan(numbers).all():
        return None
    weights = np.ones(len(values))
    weights[given] = numbers
    return weights


def _is_absent(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _number_or_nan(value: Any) -> float:
    if isinstance(value, float | int | Real):
        try:
            return float(value)
        except OverflowError:
            return -math.inf if value < 0 else math.inf
    text = str(value)
    number = as_number(text)
    return math.nan if number is None or has_doubtful_comma(text) else number


def are_edges(origin: Origin, weights: Array, place: Callable[[int], str] | None = None) -> Array:
    """Which entries of a table or matrix are edges: those that are not 0, and that reach `min_weight`.

    `place` locates one, for a message.
    """
    if origin.min_weight is not None:
        return np.asarray((weights != 0) & (weights >= origin.min_weight))
    if weights.dtype.kind in "if" and not (usable := weights >= 0).all():
        first, positive = int(usable.argmin()), weights[weights > 0]
        weight, least = weights.flat[first], float(positive.min()) if positive.size else 1
        raise FormatError(
            (f"{place(first)}: " if place else "")
            + (f"negative weight {weight:g}" if weight < 0 else "a weight is NaN or missing")
            + ", which is neither an edge nor the lack of one. To keep just the positive weights, give "
            + origin.option("min_weight", int(least) if least % 1 == 0 else least)
        )
    return np.asarray(weights > 0)


def refuse_weights(origin: Origin) -> None:
    """Refuse `min_weight` for an input that has no weights."""
    if origin.min_weight is not None:
        raise FormatError(f"{origin.option('min_weight', origin.min_weight)} was given, but there are no weights")


def _note_lookalikes(origin: Origin, labels: Sequence[Any]) -> None:
    """Names are kept as written, so two that differ invisibly are two vertices, which the user must hear."""
    if not labels or not isinstance(labels[0], str):
        return
    odd = [name for name in labels if isinstance(name, str) and (not name.isascii() or name != name.strip())]
    known = set(labels) if odd else set()
    for name in odd:
        if (plain := unicodedata.normalize("NFKC", name).strip()) != name and plain in known:
            origin.notes.append(f"warning: {name!a} and {plain!a} look alike, but are two vertices")
            return


def _heavy_enough(origin: Origin, weights: Array, proper: Array) -> Array:
    """Which declared edges `min_weight` leaves, with a note on those that are `proper`, and so no loops."""
    if origin.min_weight is None:
        if odd := int(np.count_nonzero(proper & ~(weights > 0))):
            origin.notes.append(f"kept {counted(odd, 'edge')} whose weight is 0, negative or not a number")
        return proper
    heavy = np.asarray(weights >= origin.min_weight)
    if light := int(np.count_nonzero(proper & ~heavy)):
        origin.notes.append(f"dropped {counted(light, 'edge')} of weight unknown or under {origin.min_weight:g}")
    return heavy


def assemble(
    origin: Origin,
    edges: Edges,
    *,
    directed: bool | Array = False,
    declared: bool = False,
    place: Callable[[int], str] | None = None,
    sides: Array | None = None,
    vertex_weights: Array | None = None,
) -> Graph:
    """The graph of a reader's table of edges, with a note of what was dropped or merged.

    `directed` says, for all rows or for each, whether it needs its reverse under `mutual`. A row that is `declared`
    is an edge whatever its weight, unless `min_weight` is given. In any other, 0 means no edge. `place` says where a
    row was written, for a message. The graph gets the `sides` only if every edge runs between them.
    """
    tails, heads, weights = edges.tails, edges.heads, edges.weights
    _note_lookalikes(origin, edges.labels)
    kept = tails != heads
    if loops := len(kept) - int(np.count_nonzero(kept)):
        origin.notes.append(f"dropped {counted(loops, 'loop')}")
    if weights is None:
        refuse_weights(origin)
    elif declared:
        kept &= _heavy_enough(origin, weights, kept)
    else:
        kept &= are_edges(origin, np.where(kept, weights, 0) if loops else weights, place)
        if light := len(kept) - loops - int(np.count_nonzero(kept)):
            cause = "0" if origin.min_weight is None else f"0, unknown or under {origin.min_weight:g}"
            origin.notes.append(f"dropped {counted(light, 'edge')} of weight {cause}")
    if origin.mutual and np.any(directed) and kept.any():
        keys, reverses = distinct(pack(tails, heads)[kept]), pack(heads, tails)
        one_way = kept & directed & (keys[np.searchsorted(keys, reverses) % len(keys)] != reverses)
        origin.notes.append(f"dropped {counted(int(one_way.sum()), 'one-way arc')}")
        kept &= ~one_way
    if not kept.all():
        edges = edges.rows(kept)
    if sides is not None and (origin.two_sided is False or (sides[edges.tails] == sides[edges.heads]).any()):
        sides = None
    graph = from_table(edges, sides, vertex_weights)
    if repeats := len(edges) - graph.m:
        origin.notes.append(f"merged {counted(repeats, 'repeated or reversed edge')}")
    if sides is not None:
        second = int(sides.sum())
        origin.notes.append(f"two-sided, with {graph.n - second:,} and {second:,} vertices")
    return graph


def check_options(origin: Origin, graph: Graph) -> Graph:
    """Refuse the options that the input could not obey."""
    if origin.two_sided and graph.sides is None:
        raise FormatError(
            f"{origin.option('two_sided', True)} was given, but it does not declare two sides that every edge joins"
        )
    return graph
