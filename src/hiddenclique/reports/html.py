"""Writing a `Page` as one file of HTML, which holds its style, its script and its data."""

import base64
import hashlib
import json
import os
from importlib import resources
from pathlib import Path
from typing import Any

from hiddenclique.core.display import FORMULA, shortened
from hiddenclique.core.errors import InputError
from hiddenclique.core.files import whole_file
from hiddenclique.reports.page import Page
from hiddenclique.reports.phrases import PHRASES

#: The parts of the script. Each uses only those before it.
_SCRIPTS = "basics.js", "names.js", "table.js", "picture.js", "finding.js", "overview.js", "print.js", "routes.js"
#: The verdict names the members of so many findings, and so many members of each.
_LEADING = 3
_NAMED = 12
#: The longest name that it shows whole.
_LONGEST_NAME = 40


def check_page_name(path: str | os.PathLike[str]) -> None:
    """Refuse a file name that a browser would not open as a page."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"a report's name must end in .html, and {path} does not")


def write_page(page: Page, path: str | os.PathLike[str]) -> None:
    """Write the page. The file appears whole or not at all."""
    import jinja2

    style = _asset("page.css")
    script = "\n".join(map(_asset, _SCRIPTS))
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    nouns = {"noun": page.noun, "Noun": page.noun.capitalize()}
    phrases = {key: phrase.format_map(_Kept(nouns)) for key, phrase in PHRASES.items()}
    data = vars(page) | {"details": None, "about": None, "phrases": phrases, "formula": FORMULA.pattern}
    leading = [
        (finding, [shortened(page.names[i], _LONGEST_NAME) for i in finding.members[:_NAMED]])
        for finding in page.findings[:_LEADING]
    ]
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    text = environment.from_string(_asset("page.html")).render(
        page=page,
        phrases=phrases,
        leading=leading,
        style=style,
        script=script,
        policy=policy,
        data=_as_json(data),
        # Each detail has a line to itself, so that the browser need only parse the one that is opened.
        details="\n".join(map(_as_json, page.details)),
    )
    with whole_file(path) as stream:
        stream.write(text.encode())


class _Kept(dict[str, str]):
    """Values for some of a phrase's gaps. The other gaps stay as they are."""

    def __missing__(self, key: str) -> str:
        return f"{{{key}}}"


def _as_json(value: Any) -> str:
    """JSON that cannot end the element that holds it."""
    return json.dumps(value, default=vars, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _allowed(code: str) -> str:
    """How a Content-Security-Policy allows one inline script or style sheet, and no other."""
    digest = hashlib.sha256(code.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
