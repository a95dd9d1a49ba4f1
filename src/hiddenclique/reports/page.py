"""What a report holds, as plain data. Nothing here knows what kind of thing a finding is.

The page's script gets these fields as JSON, under the same names. A name is always given by its place in `Page.names`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Literal

# These limits keep the page to some megabytes, which a browser opens at once and an email can carry.
#: The most findings on a page.
_FINDINGS = 3000
#: The most members that they may have in all. As many again may be named of the findings that are left out.
_MEMBERS = 150_000
#: Up to this many names, the page holds them all. It can then tell a name that is in no finding from a mistyped one.
MOST_NAMES = 200_000
#: The most labelled rows, and columns, of a picture. More are not legible on a phone.
PICTURE_LINES = 20


@dataclass(frozen=True)
class ListingColumn:
    """A column of a listing. The title of a `fact` is the user's own, and so is no term to explain."""

    title: str
    type: Literal["name", "number", "text", "fact"]
    values: Sequence[Any]


@dataclass(frozen=True)
class Listing:
    """A table that the reader can sort, copy and download. If it is `of_members`, its first column names them."""

    title: str
    columns: list[ListingColumn]
    of_members: bool = True
    note: str = ""


@dataclass(frozen=True)
class Picture:
    """A grid of coloured cells.

    Attributes:
        legend: The key of its `Legend`.
        cells: For each row, a symbol for each cell. A space is an empty cell.
        rows: The labels down its side. A label is a name or a text, and the number of cells that it spans.
        columns: The same along its top.
        frame: The numbers of rows and of columns to draw a frame around, from the corner.
    """

    legend: str
    cells: list[str]
    rows: list[tuple[int | str, int]]
    columns: list[tuple[int | str, int]]
    frame: tuple[int, int] | None = None


@dataclass(frozen=True)
class Legend:
    """What one kind of picture shows. `symbols` has each symbol's class in the style sheet, and its meaning."""

    title: str
    caption: str
    symbols: dict[str, tuple[str, str]]


@dataclass(frozen=True)
class Detail:
    """What the reader sees on opening a finding. `figures` are its measures by their titles."""

    paragraphs: list[str]
    figures: dict[str, str]
    pictures: list[Picture]
    listings: list[Listing]


@dataclass(frozen=True)
class Kind:
    """What a kind of finding is called, what it is, what it does not prove, and whether to draw the eye to it."""

    noun: str
    meaning: str
    caveat: str
    notable: bool


@dataclass(frozen=True)
class Finding:
    """One thing that a search found.

    Attributes:
        kind: The key of its `Kind`.
        members: Its members, those that say most about it first.
        summary: Its size and time, in a phrase.
        measures: Its cells in the table of findings by their titles. Each is a text, and the value that it sorts by.
    """

    kind: str
    members: list[int]
    summary: str = ""
    measures: dict[str, tuple[str, float | str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Page:
    """Everything that the page says.

    Attributes:
        title: The page's name.
        noun: What one finding is called.
        verdict: What the search has shown, in one line.
        meaning: The sentences that explain the verdict.
        incomplete: Whether the search was cut short.
        names: The names that the page holds, as harmless text.
        has_all_names: Whether those are all the names of the input.
        findings: The findings that can be opened, and their `details`.
        unlisted: Those that come next, of which the page has only the kind and the members.
        total: How many things were found, on the page or not.
        omissions: Sentences on what was found but is not on the page.
        terms: The meaning of each word that is the title of a measure or a column, or that a sentence uses.
        about: Sections on the input and the search. Under each heading are terms and their texts.
    """

    title: str
    noun: str
    verdict: str
    meaning: list[str]
    incomplete: bool
    names: list[str]
    has_all_names: bool
    findings: list[Finding]
    details: list[Detail]
    unlisted: list[Finding]
    total: int
    omissions: list[str]
    kinds: dict[str, Kind]
    legends: dict[str, Legend]
    terms: dict[str, str]
    about: dict[str, list[tuple[str, str]]]


def how_many_fit(sizes: list[int]) -> int:
    """Of findings with so many members, how many a page can hold. The first is taken in any case."""
    return how_many_can_be_named(sizes[:_FINDINGS])


def how_many_can_be_named(sizes: list[int]) -> int:
    """The same if the page is to hold only their members."""
    return sum(i == 0 or total <= _MEMBERS for i, total in enumerate(accumulate(sizes)))
