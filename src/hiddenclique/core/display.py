"""Showing labels safely, so that no terminal, notebook or spreadsheet takes a label for a command."""

import csv
import io
import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from html import escape

#: The start of a cell that a spreadsheet would run. A sign is harmless where the rest of the cell is a number. The
#: report's script uses this pattern too.
FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d.]+(?:e[-+]?\d+)?(?![\s\S])))|[\t\r]")
#: These have no width, but belong to the spelling of Persian and Indic names.
_JOINERS = "\u200c\u200d"


def harmless(text: object) -> str:
    """Text with its control characters spelled out. Spaces of any width stay as they are."""
    written = str(text)
    if written.isprintable():
        return written
    return "".join(c if _is_plain(c) else c.encode("unicode_escape").decode() for c in written)


def _is_plain(character: str) -> bool:
    return character.isprintable() or character in _JOINERS or unicodedata.category(character) == "Zs"


def shortened(text: str, longest: int) -> str:
    """Text of at most `longest` characters. The middle is cut, because long names often differ only at their ends."""
    if len(text) <= longest:
        return text
    tail = (longest - 1) // 3
    head = longest - 1 - tail
    return f"{text[:head]}…{text[len(text) - tail :]}"


def listed(labels: Iterable[Hashable]) -> str:
    """Labels on one line. Those that could run together are quoted."""
    names = []
    for label in labels:
        name = harmless(label)
        if '"' in name or any(map(str.isspace, name)):
            name = '"' + name.replace('"', '""') + '"'
        names.append(name)
    return " ".join(names)


def excerpt(labels: Sequence[Hashable], most: int = 40, longest: int = 200) -> str:
    """The first `most` of many labels, each cut to `longest` characters."""
    names = ", ".join(shortened(harmless(label), longest) for label in labels[:most])
    if len(labels) > most:
        return f"{names}, and {len(labels) - most} more"
    return names


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A count and its noun."""
    if count == 1:
        return f"{count:,} {noun}"
    if plural is None:
        plural = f"{noun}s"
    return f"{count:,} {plural}"


def html_table(caption: str, titles: list[str], rows: Iterable[Sequence[object]]) -> str:
    """A table for a notebook. Its classes keep MathJax away from the labels."""
    head = _html_row("th", titles)
    body = "".join(_html_row("td", row) for row in rows)
    no_math = 'class="tex2jax_ignore mathjax_ignore"'
    return f"<p {no_math}>{escape(caption)}</p><table {no_math}>{head}{body}</table>"


def _html_row(tag: str, cells: Iterable[object]) -> str:
    content = "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)
    return f"<tr>{content}</tr>"


def guarded(text: str) -> str:
    """Text for a spreadsheet. What it would run as a formula gets an apostrophe, as does what looks guarded already."""
    return f"'{text}" if FORMULA.match(text.lstrip("'")) else text


def unguarded(texts: list[str]) -> list[str]:
    """The texts before they were `guarded`. If one is a live formula, they never were."""
    if any(map(FORMULA.match, texts)):
        return texts
    return [text[1:] if FORMULA.match(text.lstrip("'")) else text for text in texts]


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    out = io.StringIO()
    writer = csv.writer(out)
    for row in rows:
        writer.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in row)
    return out.getvalue().encode()
