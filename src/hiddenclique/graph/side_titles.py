"""What the two sides of a graph are called."""

from typing import NamedTuple


class SideTitles(NamedTuple):
    """What a table's titles say about its two sides."""

    #: For each side, the words for one of its vertices and for several, such as "firm" and "firms".
    singular: tuple[str, str]
    plural: tuple[str, str]
    #: The side whose vertices act, as users do on items.
    acting: int
