"""Showing labels safely, so that no terminal, notebook or spreadsheet takes a label for a command."""

import csv
import io
import re
from collections.abc import Hashable, Iterable, Sequence
from html import escape

_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d.]+(?:e[-+]?\d+)?\Z))|[\t\r]")


def harmless(text: object) -> str:
    """Text with its control characters spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))


def shortened(text: str, longest: int) -> str:
    """Text of at most `longest` characters. The middle is cut, because long names often differ only at their ends."""
    tail = (longest - 1) // 3
    return text if len(text) <= longest else f"{text[: longest - 1 - tail]}…{text[len(text) - tail :]}"


def excerpt(labels: Sequence[Hashable], most: int = 40, longest: int = 200) -> str:
    """The first `most` of many labels, each cut to `longest` characters."""
    names = ", ".join(shortened(harmless(label), longest) for label in labels[:most])
    return names + (f", and {len(labels) - most} more" if len(labels) > most else "")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A count and its noun."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def html_table(caption: str, titles: list[str], rows: Iterable[Sequence[object]]) -> str:
    """A table for a notebook. Its classes keep MathJax away from the labels."""
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    body = "".join("<tr>" + "".join(f"<td>{escape(str(cell))}</td>" for cell in row) + "</tr>" for row in rows)
    plain = 'class="tex2jax_ignore mathjax_ignore"'
    return f"<p {plain}>{escape(caption)}</p><table {plain}><tr>{head}</tr>{body}</table>"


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
