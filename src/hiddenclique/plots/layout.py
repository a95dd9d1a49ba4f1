"""Where a group's members, their neighbours and their labels go.

The members stand in two columns, which bend into a circle unless the graph is two-sided. Each has a row to itself,
with its label pointing outward, so no two labels can meet. The neighbours stand in a line above and a line below.
Lengths are in units of half a column's height, and y grows upward.
"""

import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest, no_vertices
from hiddenclique.core.display import counted, harmless, shortened
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import labels_of
from hiddenclique.plots.common import FOUND, OTHER, SECOND_SIDE

#: The size of a member's type, where the rows leave room for it.
_LARGEST_TYPE = 0.1
#: A neighbour's type is smaller.
_LARGEST_NEIGHBOUR_TYPE = 0.62 * _LARGEST_TYPE
#: The height of a row, as a multiple of the size of its type.
LEADING = 1.35
#: The radius of a member's dot, as a multiple of the size of its type.
_DOT = 0.36
#: The room for the label of a member.
_MEMBER_ROOM = 1.2
#: The room for the label of a neighbour.
_NEIGHBOUR_ROOM = 0.7
#: The gap between a label and its dot.
_GAP = 0.06
#: How far from the centre the lines of neighbours are.
_LINE = 1.25
#: How far from the centre the columns of a two-sided group are.
_COLUMN = 0.7
#: The circle is narrowed to this share of its height, which leaves more of a small screen to the labels.
_NARROWED = 0.85
#: A picture reaches at least this far to each side, so that short labels do not make it large on the page.
_LEAST_HALF_WIDTH = 1.3
#: It reaches at least this far up and down, even if it has only one row.
_LEAST_HALF_HEIGHT = 0.4
#: The opacities of all links add up to this, as far as the next two limits allow.
_TOTAL_OPACITY = 110
#: A fainter link could not be seen.
_LEAST_OPACITY = 0.1
#: A stronger link would hide those that cross it.
_MOST_OPACITY = 0.6
#: No more characters than this fit into a width of one size of type.
_MOST_CHARACTERS = 3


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
        start = self.x if self.direction in ("left", "right") else self.y
        return abs(start) + self.size * _width(self.text)


@dataclass(frozen=True)
class Layout:
    """A picture of a group. The first `members` of its vertices are members, and the rest are neighbours.

    Attributes:
        points: Each vertex's x and y.
        labels: Its label as drawn.
        sides: Each member's side, or 0 for all if the graph is not two-sided.
        inside: The links among the members, as pairs of positions in `points`.
        outside: The links from members to neighbours.
        dot: The radius of a member's dot.
        caption: What is drawn, in words.
    """

    members: int
    points: Array
    labels: list[Label]
    sides: Array
    inside: Array
    outside: Array
    dot: float
    caption: str

    def extent(self) -> tuple[float, float]:
        """Half of the width and half of the height that the picture needs."""
        widths = [label.reach for label in self.labels[: self.members]]
        heights = [np.abs(self.points[:, 1]).max(initial=_LEAST_HALF_HEIGHT)]
        heights += [label.reach for label in self.labels[self.members :]]
        return max([_LEAST_HALF_WIDTH, *widths]) + _GAP, max(heights) + 2 * _GAP

    @property
    def colours(self) -> list[str]:
        """The colour of each vertex's dot."""
        of_members = [SECOND_SIDE if side else FOUND for side in self.sides]
        return of_members + [OTHER] * (len(self.points) - self.members)

    def radii(self, of_neighbours: float) -> list[float]:
        """The radius of each vertex's dot."""
        return [self.dot] * self.members + [of_neighbours] * (len(self.points) - self.members)


def opacity(links: int) -> float:
    """How strongly to draw each of so many links, so that a crowd of them does not become a blot."""
    return float(np.clip(_TOTAL_OPACITY / max(links, 1), _LEAST_OPACITY, _MOST_OPACITY))


def arrange(graph: Graph, members: Vertices, rows: int, neighbours: int) -> Layout:
    """Lay out the best-linked members in two columns of up to `rows`, and the neighbours with most links to the group.

    A two-sided group has a column for each side, and no neighbours.
    """
    two_sided = graph.sides is not None
    left, right, contacts = _vertices_to_draw(graph, members, rows, neighbours)
    vertices = np.concatenate([left, right, contacts])
    names = labels_of(graph, vertices)
    k = len(left) + len(right)
    linked = adjacency_of(graph).subgraph(vertices).to_numpy()[:k]

    left_points = _column_points(len(left), -1, two_sided)
    right_points = _column_points(len(right), 1, two_sided)
    member_points = np.vstack([left_points, right_points])
    neighbour_points = _neighbour_points(linked[:, k:].T, member_points)
    # A column is 2 high, and the two lines of neighbours together are 4 × `_NARROWED` long.
    member_type = min(_LARGEST_TYPE, 2 / max(1, len(left), len(right)) / LEADING)
    neighbour_type = min(_LARGEST_NEIGHBOUR_TYPE, member_type, 4 * _NARROWED / (len(contacts) + 1) / LEADING)
    labels = _member_labels(names[:k], member_points, member_type)
    labels += _neighbour_labels(names[k:], neighbour_points, neighbour_type)

    pairs = np.argwhere(np.triu(linked))
    among_members = pairs[:, 1] < k
    return Layout(
        members=k,
        points=np.vstack([member_points, neighbour_points]),
        labels=labels,
        sides=np.zeros(k, np.int8) if graph.sides is None else graph.sides[vertices],
        inside=pairs[among_members],
        outside=pairs[~among_members],
        dot=_DOT * member_type,
        caption=_caption(k, len(members), len(contacts), two_sided),
    )


def _vertices_to_draw(
    graph: Graph, members: Vertices, rows: int, neighbours: int
) -> tuple[Vertices, Vertices, Vertices]:
    """The members in the left column, those in the right one, and the neighbours."""
    links = adjacency_of(graph).count_in(members)

    def best_linked(vertices: Vertices, count: int) -> Vertices:
        return vertices[largest(links[vertices], count)]

    if graph.sides is not None:
        sides = graph.sides[members]
        return best_linked(members[sides == 0], rows), best_linked(members[sides == 1], rows), no_vertices()
    left, right = np.array_split(best_linked(members, 2 * rows), 2)
    contacts = np.setdiff1d(np.flatnonzero(links), members)
    return left, right, best_linked(contacts, neighbours)


def _column_points(count: int, sign: int, straight: bool) -> Array:
    """The points of a column from the top down. It is on the left for the sign -1, and on the right for 1."""
    y = -_spaced(count)
    x = np.full(count, _COLUMN) if straight else _NARROWED * np.sqrt(1 - y**2)
    return np.column_stack([sign * x, y])


def _member_labels(names: list[Hashable], points: Array, size: float) -> list[Label]:
    return [
        Label(_fitted(name, _MEMBER_ROOM / size), x + np.sign(x) * _GAP, y, "left" if x < 0 else "right", size)
        for name, (x, y) in zip(names, points.tolist(), strict=True)
    ]


def _neighbour_labels(names: list[Hashable], points: Array, size: float) -> list[Label]:
    return [
        Label(_fitted(name, _NEIGHBOUR_ROOM / size), x, y + np.sign(y) * _GAP, "down" if y < 0 else "up", size)
        for name, (x, y) in zip(names, points.tolist(), strict=True)
    ]


def _spaced(count: int) -> Array:
    """The middles of `count` equal parts of the range from -1 to 1."""
    return (2 * np.arange(count) + 1) / max(count, 1) - 1


def _neighbour_points(linked: Array, members: Array) -> Array:
    """Put half of the neighbours below and half above, each near the middle of the members that it is linked to."""
    wishes = linked @ members / np.maximum(linked.sum(axis=1, keepdims=True), 1)
    points = np.zeros((len(linked), 2))
    below, above = np.array_split(np.argsort(wishes[:, 1], kind="stable"), 2)
    for line, y in [(below, -_LINE), (above, _LINE)]:
        left_to_right = line[np.argsort(wishes[line, 0], kind="stable")]
        points[left_to_right, 0] = _NARROWED * _spaced(len(line))
        points[line, 1] = y
    return points


def _width(text: str) -> float:
    """A generous guess at the width of some text, as a multiple of the size of its type."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if character in "MWmw@%…" or unicodedata.east_asian_width(character) in ("W", "F"):
        return 1.05
    if character in " '-.,:;fijlrtI":
        return 0.42
    if character.isascii() and (character.islower() or character.isdigit()):
        return 0.65
    return 0.8


def _fitted(name: Hashable, room: float) -> str:
    """A name as text that is at most `room` wide."""
    whole = harmless(name)
    length = min(len(whole), int(_MOST_CHARACTERS * room))
    while length > 2 and _width(shortened(whole, length)) > room:
        length -= 1
    return shortened(whole, length)


def _caption(shown: int, members: int, neighbours: int, two_sided: bool) -> str:
    who = f"The {shown} best-linked of {members:,} members" if shown < members else f"The {counted(shown, 'member')}"
    if two_sided:
        return f"{who}, with a column for each side"
    if neighbours:
        return f"{who}, and in grey their {counted(neighbours, 'closest neighbour')}"
    return who
