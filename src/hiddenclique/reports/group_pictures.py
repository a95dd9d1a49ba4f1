"""The pictures that show why a group stands out: who is linked to whom, where else they have links, and when."""

from collections.abc import Callable

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.display import harmless
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.edges import TIME, Edges
from hiddenclique.groups.evidence import MembersRows, as_text
from hiddenclique.groups.result import Group
from hiddenclique.reports.page import PICTURE_LINES, Legend, Picture

_SOME = f"It shows up to {PICTURE_LINES} members, the most involved first."
LEGENDS = {
    "links": Legend("Who is linked to whom", _SOME, {"#": ("inside", "linked"), "-": ("none", "not linked")}),
    "contacts": Legend(
        "Where each member's links go",
        "Strangers have many contacts that no other member has. The members of a team have few, or share them.",
        {
            "#": ("inside", "to members"),
            "+": ("shared", "to outsiders whom another member has too"),
            ".": ("other", "to outsiders of its own"),
        },
    ),
    "moments": Legend(
        "Who acted on what together",
        f"Each column is one moment, under its target. {_SOME}",
        {"#": ("inside", "took part"), "-": ("none", "did not")},
    ),
    "timeline": Legend(
        "When the members acted",
        "Marks that stand one above another were at about the same time. Each line is all that one member did.",
        {"#": ("inside", "rows behind this group"), ".": ("other", "other rows")},
    ),
}
#: The cells of a bar, and those of a timeline, with the dates that are written along it.
_BAR = 40
_SLOTS = 90
_DATES = 3

#: From some vertices to their labels in a picture.
Labelling = Callable[[Vertices], list[tuple[int | str, int]]]


def links_picture(graph: Adjacency, down: Vertices, across: Vertices, labelled: Labelling) -> Picture:
    """The links from some members to some others, which may be the same."""
    cells = []
    for member in down.tolist():
        symbols = np.where(np.isin(across, graph.neighbours(member)), "#", "-")
        cells.append("".join(np.where(across == member, " ", symbols)))
    return Picture("links", cells, labelled(down), labelled(across))


def contacts_picture(graph: Adjacency, members: Vertices, down: Vertices, labelled: Labelling) -> Picture:
    """For some members, a bar each of the links that stay inside, go to shared contacts, and go elsewhere."""
    members_linked = graph.count_in(members)
    cells = []
    for member in down.tolist():
        neighbours = graph.neighbours(member)
        outside = neighbours[~np.isin(neighbours, members, kind="sort")]
        inside = len(neighbours) - len(outside)
        shared = np.count_nonzero(members_linked[outside] > 1)
        first, second = (round(_BAR * count / max(1, len(neighbours))) for count in (inside, inside + shared))
        cells.append(("#" * first).ljust(second, "+").ljust(_BAR, "."))
    return Picture("contacts", cells, labelled(down), [("share of its links", _BAR)])


def moments_picture(group: Group, accounts: list[int], down: Vertices, labelled: Labelling) -> Picture:
    """The fullest moments of a coordinated group, for the members in some places, which are the vertices `down`."""
    fullest = sorted(group.moments, key=lambda moment: -len(moment.accounts))[:PICTURE_LINES]
    moments = sorted(fullest, key=lambda moment: moment.start)
    cells = ["".join("#" if group.vertices[i] in moment.accounts else "-" for moment in moments) for i in accounts]
    return Picture("moments", cells, labelled(down), [(harmless(moment.target), 1) for moment in moments])


def timeline_picture(index: MembersRows, evidence: Edges, down: Vertices, labelled: Labelling) -> Picture | None:
    """When some members had rows behind the group, and when any others. It is None if they have no times."""
    lanes = [index.times_of(member) for member in down.tolist()]
    everything = np.concatenate(lanes)
    if not len(everything):
        return None
    start, end = everything.min(), everything.max()
    length = end - start + np.timedelta64(1, "us")

    def slots(times: Array) -> Array:
        return np.asarray(np.minimum((times - start) / length * _SLOTS, _SLOTS - 1), np.int64)

    cells = []
    times = evidence.columns[TIME]
    for member, lane in zip(down.tolist(), lanes, strict=True):
        symbols = np.full(_SLOTS, " ")
        symbols[slots(lane)] = "."
        symbols[slots(times[((evidence.tails == member) | (evidence.heads == member)) & ~np.isnat(times)])] = "#"
        cells.append("".join(symbols))
    unit = "D" if length > np.timedelta64(_DATES, "D") else "s"
    dates = (start + (end - start) * np.linspace(0, 1, _DATES)).astype(f"datetime64[{unit}]")
    return Picture("timeline", cells, labelled(down), [(date, _SLOTS // _DATES) for date in as_text(dates)])
