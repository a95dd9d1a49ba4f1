"""What is left of a proof, in terms of the graph alone. It can be saved, cut into pieces and sent to other machines."""

from dataclasses import dataclass, field, replace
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

    @property
    def has_work(self) -> bool:
        """Whether any task or part is left."""
        return bool(self.tasks or self.parts)

    def split(self, ways: int) -> tuple["Remainder", "Remainder"]:
        """A share of about one in `ways` of every kind of work, which is never empty; and the rest."""
        tasks = list(self.tasks)
        while 0 < len(tasks) < ways:
            longest = max(tasks, key=len)
            if len(longest) <= 1:
                break
            tasks.remove(longest)
            tasks += [longest[::2], longest[1::2]]
        # Lanes take the last part first. With the small ones last, the number of parts stays bounded.
        parts = sorted(self.parts, key=lambda part: -len(part.candidates))
        share = replace(self, tasks=tasks[::ways], parts=parts[::ways])
        del tasks[::ways]
        del parts[::ways]
        return share, replace(self, tasks=tasks, parts=parts)
