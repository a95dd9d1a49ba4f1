"""The options with which an input is read, and the notes that the reader gives back to the user."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Literal

from hiddenclique.core import checks
from hiddenclique.core.display import harmless
from hiddenclique.core.errors import FormatError, InputError


@dataclass
class Origin:
    """The options that one input is read with, and the notes that its reader makes. `load` explains each option."""

    header: bool | None = None
    columns: Sequence[str | int] | None = None
    delimiter: str | None = None
    comments: bool | None = None
    decimal: str | None = None
    mutual: bool = False
    min_weight: float | None = None
    two_sided: bool | None = None
    #: A title, a number from 1, or two of these joined by a plus. False means no times, and None to look for them.
    time: str | int | Literal[False] | None = None
    date_order: str | None = None
    lists: bool | None = None
    join_spellings: bool | None = None
    skip_incomplete: bool = False
    absolute: bool = False
    weighted: bool = True
    notes: list[str] = field(default_factory=list)
    #: Under the name of each attribute of the vertices, its text for those that have it, by their numbers from 0.
    attributes: dict[str, dict[int, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.columns is not None:
            given = self.columns.split(",") if isinstance(self.columns, str) else self.columns
            self.columns = tuple(given) if isinstance(given, Iterable) else ()
            if len(self.columns) not in (2, 3):
                raise InputError("columns takes the two ends and perhaps the weight, such as 1,2 or from,to,weight")
        if self.min_weight is not None:
            self.min_weight = checks.number("min_weight", self.min_weight)
        if self.decimal not in (None, "point", "comma"):
            raise InputError(f"decimal must be point or comma, not {self.decimal!r}")
        if self.date_order not in (None, "day", "month"):
            raise InputError(f"the date order must be day or month, whichever comes first, not {self.date_order!r}")
        if self.time is True or not isinstance(self.time, str | Integral | None):
            raise InputError(f"time takes a column's title or number, or False for no times, not {self.time!r}")
        for name in "comments", "two_sided", "lists", "join_spellings":
            if getattr(self, name) not in (None, True, False):
                raise InputError(f"{name} must be True, False or None, not {getattr(self, name)!r}")

    def option(self, name: str, value: object) -> str:
        """An option as the caller would type it."""
        return f"as_graph(..., {name}={value!r})"


def shown(text: object, most: int = 60) -> str:
    """Text from an input, made short and harmless for a message."""
    text = text.decode(errors="replace") if isinstance(text, bytes) else str(text)
    quote = '"' if "'" in text else "'"
    return quote + harmless(text if len(text) <= most else text[: most - 3] + "...") + quote


def no_graph(other_causes: str = ", or holds only comments") -> FormatError:
    """The refusal of a file in which a reader found nothing."""
    return FormatError(f"no graph in it: the file is empty{other_causes}")
