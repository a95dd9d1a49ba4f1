"""Labels as text that nothing will take for a command: in a terminal, a notebook or a spreadsheet."""

import csv
import io
import re
from collections.abc import Hashable, Iterable, Sequence
from html import escape

_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d.]+(?:e[-+]?\d+)?\Z))|[\t\r]")


def harmless(text: object) -> str:
    """Text with its control characters spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))


def excerpt(labels: Sequence[Hashable], most: int = 40) -> str:
    """The first of many labels."""
    return ", ".join(map(harmless, labels[:most])) + (f", and {len(labels) - most} more" if len(labels) > most else "")


def html_table(caption: str, titles: list[str], rows: Iterable[Sequence[object]]) -> str:
    """A table for a notebook. Its classes keep MathJax away from the labels."""
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    body = "".join("<tr>" + "".join(f"<td>{escape(str(cell))}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<p>{escape(caption)}</p><table class="tex2jax_ignore mathjax_ignore"><tr>{head}</tr>{body}</table>'


def guarded(text: str) -> str:
    """Text for a spreadsheet. What it would run as a formula gets an apostrophe, as does what looks guarded already."""
    return f"'{text}" if _FORMULA.match(text.lstrip("'")) else text


def unguarded(texts: list[str]) -> list[str]:
    """The texts before they were `guarded`. If one is a live formula, they never were."""
    if any(map(_FORMULA.match, texts)):
        return texts
    return [text[1:] if _FORMULA.match(text.lstrip("'")) else text for text in texts]


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    out = io.StringIO()
    for row in rows:
        csv.writer(out).writerow(guarded(cell) if isinstance(cell, str) else cell for cell in row)
    return out.getvalue().encode()
