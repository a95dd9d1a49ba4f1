"""Which delimiter a text uses, and cutting one line at it."""

import csv
import re
from collections import Counter
from itertools import combinations, islice

from hiddenclique.core.errors import InputError

#: The delimiters, in the order of preference among those that fit alike. Space stands for any run of white space.
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
#: Only so much of a line says which delimiter it has, and only so much of a comment may be titles or an edge.
_JUDGED_LENGTH = 2000
_LONGEST_COMMENT = 10_000
#: Up to so many lines at the top may be titles, and are not judged.
_TITLE_LINES = 10
#: Rows are even if over this share of them have the same number of cells.
_EVEN = 0.9
#: Shared names are looked for among so many columns. Two share them if over one in so many of the fewer are in both.
_COMPARED_COLUMNS = 12
_ONE_SHARED_IN = 3
#: A number with a decimal comma, or with commas before its thousands or its lakhs.
_WITH_COMMAS = r"[\d.]+,[\d.]+|\d{1,3}(?:,\d\d\d?)*,\d{3}(?:\.\d+)?"
#: Padding, the quotes and brackets of a list, and the marks that only one spelling of a handle or a phone number has.
_AROUND_NAMES = " _\"'[]@+"


def choose_delimiter(given: str | None, lines: list[str]) -> str:
    """The delimiter that the caller names or gives, or else the one that best explains some lines."""
    if not given:
        unquoted = [_without_quoted(line[:_JUDGED_LENGTH]) for line in lines]
        masked = [_without_marked_numbers(line) for line in unquoted]
        fits = {mark: (_gives_ends(unquoted, mark), _fit(masked, mark)) for mark in DELIMITERS.values()}
        if fits["\t"][0]:
            # White space includes tabs, so it would give the same ends, but cut a cell such as `7 Aug 2022` apart.
            del fits[" "]
        elif any(_lines_up(unquoted, mark) for mark in "\t;,|"):
            # What is missing from the header lies within cells, even if the later lines chance to have as much of it.
            fits = {mark: fit for mark, fit in fits.items() if mark in unquoted[0].strip(" ")}
        return max(fits, key=lambda mark: fits[mark])
    delimiter = DELIMITERS.get(given, given.replace("\\t", "\t"))
    if delimiter not in DELIMITERS.values():
        raise InputError(f"--delimiter must be one of {', '.join(DELIMITERS)}, not {delimiter!r}")
    return delimiter


def usual_width(lines: list[str], delimiter: str) -> int:
    """The commonest number of cells in some lines, and at least 1."""
    widths = Counter(len(_cut(_without_quoted(line), delimiter)) for line in lines)
    commonest = max(widths, key=lambda width: widths[width], default=1)
    return max(1, commonest)


def split(line: str, delimiter: str) -> list[str]:
    """The cells of one line."""
    if delimiter == " ":
        line = line.replace("\t", " ").strip()
    if '"' not in line or len(line) > csv.field_size_limit():
        cells = _cut(line, delimiter)
    else:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def split_comment(text: str, delimiter: str) -> list[str]:
    """The cells that a comment would have as a row."""
    return split(text[:_LONGEST_COMMENT], delimiter)


def _cut(line: str, delimiter: str) -> list[str]:
    """A line cut at every delimiter, whatever its quotes."""
    return line.split(delimiter) if delimiter.strip(" ") else line.split()


def _without_quoted(line: str) -> str:
    """A line without the delimiters that are in quotes."""
    return re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"', lambda quoted: re.sub(r"[\s,;|]", "_", quoted[0]), line)


def _without_marked_numbers(line: str) -> str:
    """A line without the commas in its numbers, if other delimiters cut it into three cells or more."""
    if len(re.split(r"[\s;|]+", line.strip())) <= 2:
        return line
    return re.sub(rf"(?<![^\s;|])-?(?:{_WITH_COMMAS})(?![^\s;|])", "0.5", line)


def _below_titles(lines: list[str]) -> list[str]:
    """The lines that are too far down to be titles."""
    return lines[min(len(lines) // 2, _TITLE_LINES) :]


def _lines_up(lines: list[str], delimiter: str) -> bool:
    """Whether every line, the first too, has a delimiter equally often, and several times."""
    counts = {line.count(delimiter) for line in lines}
    return len(counts) == 1 and min(counts) > 1


def _gives_ends(lines: list[str], delimiter: str) -> bool:
    """Whether a delimiter cuts all lines alike, into columns that share names, if only within lists."""
    widths = {len(_cut(line, delimiter)) for line in _below_titles(lines)}
    if len(widths) != 1:
        return False
    # The first lines count too if they are cut like the rest, since a short file has few others.
    alike = [line for line in lines if len(_cut(line, delimiter)) in widths]
    # What separates the names in a list is missing from some lines, or occurs in many different numbers.
    counts = {mark: {line.count(mark) for line in alike} for mark in ";,|"}
    separators = "".join(mark for mark, found in counts.items() if 0 in found or len(found) > 2)
    return _columns_share_names([_cut(line, delimiter) for line in alike], separators)


def _fit(lines: list[str], delimiter: str) -> tuple[bool, ...]:
    """How well a delimiter explains the lines, in the order of what matters. The first few may be titles."""
    later = [[cell.strip() for cell in _cut(line, delimiter)] for line in _below_titles(lines)]
    body = [row for row in later if any(row[1:])]
    cuts_most_lines = 2 * len(body) > len(later)
    if not cuts_most_lines:
        return False, any(len(_cut(line, delimiter)) > 1 for line in lines)
    even = max(Counter(map(len, body)).values()) > _EVEN * len(later)
    shared = _columns_share_names(body)
    numeric = all(cell.isdigit() for row in body for cell in row[:2])
    # Spaces are common within names, and the other delimiters are not.
    plausible = delimiter != " " or (even and shared)
    return True, numeric, plausible, even, shared or delimiter in "\t;"


def _columns_share_names(rows: list[list[str]], separators: str = "") -> bool:
    """Whether two of the columns that all rows have share names, in any spelling, and also between `separators`."""
    columns = [
        {name.strip(_AROUND_NAMES).lower() for cell in column for name in re.split(f"[\n{separators}]", cell)} - {""}
        for column in islice(zip(*rows, strict=False), _COMPARED_COLUMNS)
    ]
    return any(_share_names(one, other) for one, other in combinations(columns, 2))


def _share_names(one: set[str], other: set[str]) -> bool:
    fewer = min(len(one), len(other))
    return fewer > 1 and _ONE_SHARED_IN * len(one & other) > fewer
