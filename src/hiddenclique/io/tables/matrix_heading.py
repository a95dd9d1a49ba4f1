"""What stands above and below a matrix of measurements: lines about the study, its sizes, its titles and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, pairwise

from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError
from hiddenclique.io.counts import miscount
from hiddenclique.io.fields import as_number
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.source import HEAD, Source
from hiddenclique.io.tables.delimiters import DELIMITERS, split
from hiddenclique.io.tables.descriptions import EDGE
from hiddenclique.io.tables.grid import is_numeric, numbers_title_square, without_captions
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import SAMPLE, Table
from hiddenclique.io.tables.titles import GENERIC, NOUNS, ROWS, TIMES, words_of

#: The lines that a possible line of titles is compared with.
COMPARED = 8
#: Whether those hold real numbers is judged from so many cells of each, of which over this share must.
_JUDGED_CELLS = 50
_MOSTLY_REAL = 0.7
#: Whether a column holds text is judged from so many of its cells.
_JUDGED_FOR_TEXT = 9
#: Numbers rise by chance for up to so many steps. For one more, the odds are 1 in 40,000.
_STEPS_BY_CHANCE = 6
#: Over this share of a line of ids are distinct.
_DISTINCT_IDS = 0.8
#: After so many full rows of numbers in a run the matrix has begun, and a row of text is damage.
_BEGUN = 5
#: A delimiter is judged from so much of a line, and must set apart so many times as many numbers as the others do.
_JUDGED_LENGTH = 2000
_CLEAR_LEAD = 2
#: Things that experiments measure.
_MEASURED = {"sample", "probe", "subject", "entrez", "otu", "asv", "taxon", "feature", "transcript"}
#: Words in the title of a column that names the rows.
NAMING = (GENERIC | NOUNS | ROWS | TIMES | _MEASURED) - {"var", "col", "column", "other"}


def rises(line: list[str]) -> bool:
    """Whether numbers rise for longer than chance would have them, or in equal steps."""
    values = [as_number(cell.replace(",", ".")) for cell in line]
    steps = [b - a for a, b in pairwise(values) if a is not None and b is not None]
    if len(steps) < 2 or None in values or not min(steps) > 0:
        return False
    return len(steps) > _STEPS_BY_CHANCE or min(steps) == max(steps)


def are_titles(line: list[str], others: list[list[str]]) -> bool:
    """Whether a line of numbers differs from the others as years or ids differ from measurements."""
    if len(line) < 3 or not others:
        return False
    if rises(line) and 2 * sum(map(rises, others)) < len(others):
        return True
    kinds = [kind_of(cell) for other in others for cell in other[:_JUDGED_CELLS]]
    return len(line) > 3 and are_ids(line) and kinds.count("real") > _MOSTLY_REAL * len(kinds)


def are_ids(line: list[str]) -> bool:
    """Whether cells are whole numbers that seldom repeat. Lists of ids often have a few names among them."""
    return all(kind_of(cell) in ("whole", "text", "missing") for cell in line) and seldom_repeat(line)


def seldom_repeat(line: list[str]) -> bool:
    """Whether cells could name the lines that cross them."""
    return len(set(line)) > _DISTINCT_IDS * len(line)


def _is_word(cell: str) -> bool:
    return kind_of(cell) in ("text", "date")


def holds_text(cells: Iterable[str]) -> bool:
    """Whether a column's cells are text. Numbers among which one word recurs, such as `<LOD`, are not."""
    judged = list(islice((cell for cell in cells if kind_of(cell) != "missing"), _JUDGED_FOR_TEXT))
    words = [cell for cell in judged if _is_word(cell)]
    return 2 * len(words) > len(judged) and (len(words) == len(judged) or len(set(words)) > 1)


def text_columns(table: Table) -> list[int]:
    """The columns of text. They are judged from below the middle of the top rows, clear of titles and footnotes."""
    rows = table.top[len(table.top) // 2 :]
    found = []
    for i in range(len(table.columns)):
        cells: Iterable[str] = (row[i] for row in rows if i < len(row))
        if not any(i < len(row) and row[i] for row in rows):
            cells = table[len(table.top) :].sample(i) if len(table) > len(table.top) else ()
        if holds_text(cells):
            found.append(i)
    return found


def _cells(row: list[str], columns: list[int]) -> list[str]:
    return [row[i] if i < len(row) else "" for i in columns[:_JUDGED_CELLS]]


def text_rows(rows: list[list[str]], numeric: list[int]) -> list[int]:
    """The rows that have mostly words in the `numeric` columns, up to where the matrix has begun."""
    found = []
    run = 0
    for i, row in enumerate(rows):
        cells = [cell for cell in _cells(row, numeric) if kind_of(cell) != "missing"]
        if 2 * sum(map(_is_word, cells)) > len(cells):
            found.append(i)
            run = 0
        elif 2 * len(cells) > len(_cells(row, numeric)) and len(set(cells)) > 1:
            run += 1
        if run == _BEGUN:
            break
    return found


def blank_study_lines(source: Source) -> None:
    """Blank the lines that GEO starts with ! or ^. They may outnumber the rows, and so mislead the parser."""
    if not re.match(rb'\s*"?[!^][A-Za-z]', source.decoded):
        return
    text = source.take(plain=True)
    if b"_table_begin" in text and b"_table_end" not in text:
        raise FormatError("truncated: the line that ends its table is missing")
    source.decoded, count = re.subn(rb'(?m)^ *"?[!^].*', b"", text)
    source.notes.append(f"skipped {counted(count, 'line')} about the study")


def delimiter_of_numbers(source: Source) -> str | None:
    """The delimiter that sets far more numbers apart than any other, whatever the descriptions beside them hold."""
    lines = source.decoded[:HEAD].splitlines()[:SAMPLE]
    judged = [line[:_JUDGED_LENGTH].decode(errors="ignore") for line in lines[len(lines) // 2 :][:COMPARED]]
    counts = Counter(
        name
        for name, delimiter in DELIMITERS.items()
        for line in judged
        for cell in line.split(delimiter)
        if as_number(cell) is not None
    )
    if not counts:
        return None
    best, most = counts.most_common(1)[0]
    return best if most > _CLEAR_LEAD * (counts.total() - most + len(judged)) else None


def declared_shape(table: Table) -> tuple[int, int] | None:
    """The numbers of rows and columns of measurements, which GCT states under its version."""
    has_version = any(re.match(r"#1\.[23]\b", comment) for _, comment in table.comments[:1])
    sizes = table.top[0]
    if has_version and len(sizes) in (2, 4) and all(re.fullmatch(r"[0-9]{1,18}", size) for size in sizes):
        return int(sizes[0]), int(sizes[1])
    return None


def declared_lines(count: int, found: int, described: int, noun: str) -> str:
    """The choice of the last `count` lines, which must be all but the `described` ones before them."""
    if found != described + count:
        details = f"the line of sizes declares {counted(count, noun)}, and the file has {found - described:,}"
        raise miscount(found - described, count, details)
    return f"{described + 1}:"


def with_titles(origin: Origin, table: Table) -> Table:
    """The rows under the header, with its cells as their titles."""
    text = set(text_columns(table))
    numeric = [i for i in range(max(map(len, table.top[len(table.top) // 2 :]))) if i not in text]
    header = None if origin.header is False else _header_of_words(table.top, numeric)
    if header is not None:
        _note_skipped(origin, header)
        return replace(table[header + 1 :], titles=table.top[header])
    # A first row of numbers that only ends in blanks is no caption.
    if any(map(_is_word, table.top[0])) or table.lengths[0] < len(numeric):
        body = without_captions(table)
        _note_skipped(origin, len(table) - len(body))
        table = body
    if origin.header is False:
        return table
    if titles := _commented_titles(table):
        return replace(table, titles=titles)
    if origin.header or _starts_with_titles(table, numeric):
        return replace(table[1:], titles=table.top[0])
    return table


def _note_skipped(origin: Origin, count: int) -> None:
    if count:
        origin.notes.append(f"skipped {counted(count, 'line')} above the matrix")


def _header_of_words(rows: list[list[str]], numeric: list[int]) -> int | None:
    """Of the rows of words above the numbers, the one that best tells the columns apart."""

    def distinct(i: int) -> int:
        return len(set(_cells(rows[i], numeric)) - {""})

    # Captions are narrow, and R's header is one short.
    wide = [i for i in text_rows(rows, numeric) if len(rows[i]) >= max(2, numeric[-1])]
    if not wide:
        return None
    most = max(map(distinct, wide))
    best = [i for i in wide if distinct(i) == most]
    # Rows of numbers between two such rows are about the study, unless the header is repeated among the measurements.
    header = best[0]
    for above, below in pairwise(best):
        if set(range(above, below)) - set(wide) and rows[below] != rows[header]:
            header = below
    # One word all along a row, such as a unit, may stand under a header of numbers.
    if most == 1 and header > 0 and len(rows[header - 1]) >= len(rows[header]):
        return None
    return header


def _commented_titles(table: Table) -> list[str]:
    """The cells of the last comment above the rows, if it has a title for each column."""
    above = [comment for line, comment in table.comments if line < table.lines[0]]
    titles = split(above[-1].lstrip("#%/ "), table.delimiter) if above else []
    while titles and not titles[-1]:
        titles.pop()
    fits = len(titles) == max(map(len, table.top)) and "real" not in map(kind_of, titles)
    return titles if fits else []


def _starts_with_titles(table: Table, numeric: list[int]) -> bool:
    """Whether the first row holds titles, although most are numbers, such as years or ids."""
    first, *rows = table.top
    if not rows or not numeric:
        return not is_numeric(first[1:])
    width = int(table.lengths[len(rows) // 2 + 1])
    if len(table) == width + 1 and numbers_title_square(first, rows, width):
        return True
    cells = _cells(first, numeric)
    has_blank_corner = not first[0] and all(row[0] for row in rows)
    is_one_short = width > 2 and table.lengths[0] == width - 1
    if has_blank_corner or is_one_short or _is_word(cells[0]) or not is_numeric(cells):
        return True
    corner = words_of(first[0])
    if corner and corner <= NAMING and are_ids(cells):
        return True
    measured = [i for i in numeric if i > 0]
    return are_titles(_cells(first, measured), [_cells(row, measured) for row in rows[: COMPARED - 1]])


def without_footnotes(origin: Origin, table: Table) -> Table:
    """The table without the sentences under it. A lone name may be a row that was cut off, and stays."""
    count = 0
    corner = replace(table, columns=table.columns[:_JUDGED_CELLS])[-EDGE:]
    for row in reversed(corner.top):
        is_sentence = re.search(r" |^\W+$", " ".join(row)) and all(_is_word(cell) for cell in row if cell)
        if not is_sentence or 2 * len(row) > len(corner.columns) or row[0] in (table.titles or ()):
            break
        count += 1
    if not 0 < count < len(table):
        return table
    origin.notes.append(f"skipped {counted(count, 'line')} under the matrix, from {shown(table[-count:].top[0][0])} on")
    return table[:-count]
