"""Where a group's members, their neighbours and their labels go. Matplotlib and the report's SVG both draw this.

The members stand in two columns, which bend into a circle unless the graph is two-sided. Each has a row to itself,
with its label pointing outward, so no two labels can meet. The neighbours stand in a line above and a line below.
Lengths are in units of half a column's height, and y grows upward.
"""

import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest
from hiddenclique.core.display import counted, harmless, shortened
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import labels_of

#: The largest type, and the height of a row as a multiple of the size of its type.
_LARGEST_TYPE, LEADING = 0.1, 1.35
#: The room for the label of a member and of a neighbour, and the gap between a label and its dot.
_MEMBER_ROOM, _NEIGHBOUR_ROOM, _GAP = 1.2, 0.7, 0.06
#: How far from the centre the lines of neighbours are, and the columns of a two-sided group.
_LINE, _COLUMN = 1.25, 0.7
#: The circle is narrowed to this share of its height, which leaves more of a small screen to the labels.
_NARROWED = 0.85


class Label(NamedTuple):
    """Text that starts at a point and runs away from the centre. `size` is the size of its type."""

    text: str
    x: float
    y: float
    direction: Literal["left", "right", "up", "down"]
    size: float

    @property
    def reach(self) -> float:
        """How far from the centre the label ends."""
        return abs(self.x if self.direction in ("left", "right") else self.y) + self.size * _width(self.text)


@dataclass(frozen=True)
class Layout:
    """A picture of a group. The first `members` of its vertices are members, and the rest are neighbours.

    Attributes:
        names: Each vertex's own label.
        points: Its x and y.
        labels: Its label as drawn.
        sides: Each member's side, or 0 for all if the graph is not two-sided.
        inside: The links among the members, as pairs of positions in `points`.
        outside: The links from members to neighbours.
        dot: The radius of a member's dot.
        caption: What is drawn, in words.
    """

    members: int
    names: list[Hashable]
    points: Array
    labels: list[Label]
    sides: Array
    inside: Array
    outside: Array
    dot: float
    caption: str

    def extent(self, neighbour_labels: bool) -> tuple[float, float]:
        """Half of the width and half of the height that the picture needs."""
        tall = [label.reach for label in self.labels[self.members :]] if neighbour_labels else []
        wide = [label.reach for label in self.labels[: self.members]]
        return max([1.3, *wide]) + _GAP, max([np.abs(self.points[:, 1]).max(initial=0.4), *tall]) + 2 * _GAP


def opacity(links: int) -> float:
    """How strongly to draw each of so many links, so that a crowd of them does not become a blot."""
    return float(np.clip(110 / max(links, 1), 0.1, 0.6))


def arrange(graph: Graph, members: Vertices, rows: int, neighbours: int) -> Layout:
    """Lay out the best-linked members in two columns of up to `rows`, and the neighbours with most links to the group.

    A two-sided group has a column for each side, and no neighbours.
    """
    links = adjacency_of(graph).count_in(members)
    if graph.sides is None:
        columns = np.array_split(members[largest(links[members], 2 * rows)], 2)
    else:
        columns = [members[graph.sides[members] == side] for side in (0, 1)]
        columns, neighbours = [own[largest(links[own], rows)] for own in columns], 0
    links[members] = 0
    contacts = np.flatnonzero(links)
    vertices = np.concatenate([*columns, contacts[largest(links[contacts], neighbours)]])
    names, k = labels_of(graph, vertices), sum(map(len, columns))
    matrix = adjacency_of(graph).subgraph(vertices).to_numpy()[:k]

    points = np.zeros((len(vertices), 2))
    size = min(_LARGEST_TYPE, 2 / max(1, *map(len, columns)) / LEADING)
    for sign, own in (-1, slice(len(columns[0]))), (1, slice(len(columns[0]), k)):
        y = -_spaced(len(points[own]))
        points[own] = np.column_stack([sign * np.where(graph.sides is None, _NARROWED * np.sqrt(1 - y**2), _COLUMN), y])
    labels = [
        Label(_fitted(name, _MEMBER_ROOM / size), x + np.sign(x) * _GAP, y, "left" if x < 0 else "right", size)
        for name, (x, y) in zip(names[:k], points[:k].tolist(), strict=True)
    ]
    points[k:] = _neighbour_points(matrix[:, k:].T, points[:k])
    small = min(0.62 * _LARGEST_TYPE, size, 4 * _NARROWED / (len(vertices) - k + 1) / LEADING)
    labels += [
        Label(_fitted(name, _NEIGHBOUR_ROOM / small), x, y + np.sign(y) * _GAP, "down" if y < 0 else "up", small)
        for name, (x, y) in zip(names[k:], points[k:].tolist(), strict=True)
    ]

    pairs = np.argwhere(np.triu(matrix))
    inside = pairs[:, 1] < k
    sides = np.zeros(k, np.int8) if graph.sides is None else graph.sides[vertices]
    caption = _caption(k, len(members), len(vertices) - k, graph.sides is not None)
    return Layout(k, names, points, labels, sides, pairs[inside], pairs[~inside], 0.36 * size, caption)


def _spaced(count: int) -> Array:
    """The middles of `count` equal parts of the range from -1 to 1."""
    return (2 * np.arange(count) + 1) / max(count, 1) - 1


def _neighbour_points(linked: Array, members: Array) -> Array:
    """Put half of the neighbours below and half above, each near the middle of the members that it is linked to."""
    wishes = linked @ members / np.maximum(linked.sum(axis=1, keepdims=True), 1)
    points = np.zeros((len(linked), 2))
    for sign, line in zip((-1, 1), np.array_split(np.argsort(wishes[:, 1], kind="stable"), 2), strict=True):
        points[line[np.argsort(wishes[line, 0], kind="stable")], 0] = _NARROWED * _spaced(len(line))
        points[line, 1] = sign * _LINE
    return points


def _width(text: str) -> float:
    """A generous guess at the width of some text, as a multiple of the size of its type."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if character in "MWmw@%…" or unicodedata.east_asian_width(character) in ("W", "F"):
        return 1.05
    if character in " '-.,:;fijlrtI":
        return 0.42
    return 0.65 if character.isascii() and (character.islower() or character.isdigit()) else 0.8


def _fitted(name: Hashable, room: float) -> str:
    """A name as text that is at most `room` wide."""
    whole = harmless(name)
    length = min(len(whole), int(3 * room))
    while _width(text := shortened(whole, length)) > room and length > 2:
        length -= 1
    return text


def _caption(shown: int, members: int, neighbours: int, two_sided: bool) -> str:
    who = f"The {shown} best-linked of {members:,} members" if shown < members else f"The {counted(shown, 'member')}"
    if two_sided:
        return f"{who}, with a column for each side"
    return f"{who}, and in grey their {counted(neighbours, 'closest neighbour')}" if neighbours else who
