"""The options with which an input is read, and the notes that the reader gives back to the user."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from hiddenclique.core import checks
from hiddenclique.core.errors import FormatError, InputError


@dataclass
class Origin:
    """The options that one input is read with, and the notes that its reader makes. `load` explains each option."""

    header: bool | None = None
    columns: Sequence[str | int] | None = None
    delimiter: str | None = None
    decimal: str | None = None
    mutual: bool = False
    min_weight: float | None = None
    two_sided: bool | None = None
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
        if self.two_sided not in (None, True, False):
            raise InputError(f"two_sided must be True, False or None, not {self.two_sided!r}")

    def option(self, name: str, value: object) -> str:
        """An option as the caller would type it."""
        return f"as_graph(..., {name}={value!r})"


def shown(text: object, most: int = 60) -> str:
    """Text from an input, made short and harmless for a message."""
    text = text.decode(errors="replace") if isinstance(text, bytes) else str(text)
    return repr(text if len(text) <= most else text[: most - 3] + "...")


def no_graph(other_causes: str = ", or holds only comments") -> FormatError:
    """The refusal of a file in which a reader found nothing."""
    return FormatError(f"no graph in it: the file is empty{other_causes}")
