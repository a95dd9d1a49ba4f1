"""One self-contained web page about the findings of a search. Nothing here knows what kind of thing a finding is."""

import base64
import hashlib
import os
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hiddenclique.core.display import harmless, shortened
from hiddenclique.core.errors import InputError
from hiddenclique.core.files import whole_file

if TYPE_CHECKING:
    from jinja2 import Environment

# These limits keep the page to a few megabytes, which a browser opens at once and an email can carry.
#: The most findings that get a row in the table of findings.
_LISTED = 3000
#: The most members that those findings may have in all.
_LISTED_MEMBERS = 150_000
#: The most findings that also get a picture and a member table.
_DETAILED = 200
#: The most rows of all member tables together.
_DETAILED_MEMBERS = 15_000
#: The most rows of one member table.
MEMBER_ROWS = 1000
#: The longest name that is shown whole.
_LONGEST_NAME = 120


@dataclass(frozen=True)
class Detail:
    """A finding's own section of the page.

    Attributes:
        sentence: Why the finding stands out.
        caveat: What that does not prove.
        picture: SVG from `rendered`. Any other text is escaped.
        caption: What the picture shows.
        titles: The titles of the member table.
        rows: Its rows, in the order of the finding's `names`. Each starts with the member's name.
    """

    sentence: str
    caveat: str
    picture: str
    caption: str
    titles: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Finding:
    """One thing that a search found.

    Attributes:
        title: What the page calls it.
        notable: Whether to draw the eye to it.
        facts: Its row in the table of findings, by the title of each column. The first is shown as a badge.
        names: Its members, which the reader can search for.
        detail: Its section, or None if it has only a row in the table.
    """

    title: str
    notable: bool
    facts: dict[str, str]
    names: list[Hashable]
    detail: Detail | None


@dataclass(frozen=True)
class Page:
    """Everything that the page says.

    Attributes:
        title: The page's name.
        noun: What one finding is called.
        verdict: What the search has shown, in one line.
        meaning: The sentences that explain the verdict.
        incomplete: Whether the search was cut short.
        total: How many things were found, on the page or not.
        omissions: Sentences on what was found but is not on the page.
        about: Sections on the input, the search and the terms. Under each heading are terms and their texts.
    """

    title: str
    noun: str
    verdict: str
    meaning: list[str]
    incomplete: bool
    findings: list[Finding]
    total: int
    omissions: list[str]
    about: dict[str, list[tuple[str, str]]]


def within_limits(sizes: list[int]) -> tuple[int, int]:
    """Of findings with so many members, how many fit in the table of findings, and how many get a `Detail`."""
    listed = _fitting(sizes[:_LISTED], _LISTED_MEMBERS)
    table_rows = [min(size, MEMBER_ROWS) for size in sizes[: min(listed, _DETAILED)]]
    return listed, _fitting(table_rows, _DETAILED_MEMBERS)


def _fitting(sizes: list[int], room: int) -> int:
    """How many of the first sizes fit in `room` together. The first is taken in any case."""
    return sum(i == 0 or total <= room for i, total in enumerate(accumulate(sizes)))


def undetailed(noun: str, detailed: int) -> str:
    """The sentence which says that only so many of the listed findings have a `Detail`."""
    return (
        f"To keep this page small, pictures and member tables stop after {noun} {detailed:,}. "
        f"The search covers every {noun} in the table above."
    )


def shown_name(name: Hashable) -> str:
    """A member's name as text for the page."""
    return shortened(harmless(name), _LONGEST_NAME)


def check_page_name(path: str | os.PathLike[str]) -> None:
    """Refuse a file name that a browser would not open as a page."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"a report's name must end in .html, and {path} does not")


def _asset(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")


@cache
def _environment() -> "Environment":
    import jinja2

    loader = jinja2.FunctionLoader(_asset)
    return jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def rendered(template: str, **values: Any) -> str:
    """A template with its values escaped. The result can go into another template without being escaped again."""
    from markupsafe import Markup

    return Markup(_environment().get_template(template).render(**values))


def _allowed(code: str) -> str:
    """How a Content-Security-Policy allows one inline script or style sheet, and no other."""
    digest = hashlib.sha256(code.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def write_page(page: Page, path: str | os.PathLike[str]) -> None:
    """Write the page. The file appears whole or not at all."""
    style = _asset("page.css")
    script = _asset("search.js")
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    index = [list(map(str, finding.names)) for finding in page.findings]
    text = rendered("page.html", page=page, style=style, script=script, policy=policy, index=index)
    with whole_file(path) as stream:
        stream.write(str(text).encode())
