"""What is left of a proof, in terms of the graph alone. It can be saved, cut into pieces and sent to other machines."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hiddenclique.core.arrays import Vertices


class Part(NamedTuple):
    """The cliques that hold all the `fixed` places, and otherwise only `candidates`. Its task is the first place."""

    fixed: Vertices
    candidates: Vertices


@dataclass
class Remainder:
    """Every clique that is still of interest lies in one of the `tasks` or `parts`.

    A clique is of interest if it beats `best`, and reaches the problem's goal if there is one. A place is a position in
    `order`, and task t holds the cliques whose first place is t.
    """

    order: Vertices
    #: Whether the order comes from a colouring, which the search must then keep at every depth.
    coloured: bool
    best: Vertices
    tasks: list[range] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
