"""Finding the vertices that the command line names."""

from collections.abc import Hashable

import hiddenclique as hc
from hiddenclique.core.progress import note
from hiddenclique.io.names import Names
from hiddenclique.io.origin import shown
from hiddenclique.io.reading import naming
from hiddenclique.io.source import Source
from hiddenclique.io.tables.delimiters import choose_delimiter, split
from hiddenclique.io.tables.table import SAMPLE


def label_for(known: Names, name: str) -> Hashable:
    """The label that a name stands for, with a note if it is written differently."""
    label = known.label(name)
    if str(label) != name:
        note(f"took {shown(name)} to mean {shown(label)}")
    return label


def labels_in_file(known: Names, path: str) -> list[Hashable]:
    """The labels on a file's lines, or in its first column. Such a list serves many logs, so it may have others."""
    with naming(path):
        lines = [line.strip() for line in Source(path).text.decode().splitlines() if line.strip()]
    # Spaces are common within names, so they never end the first column.
    delimiter = choose_delimiter(None, lines[:SAMPLE]).strip(" ") or ","
    names = []
    for line in lines:
        name = line if known.matches(line) else split(line, delimiter)[0]
        if known.matches(name):
            names.append(name)
    if not names:
        raise hc.InputError(f"{path} names no vertex of the graph. It should have one name on each line")
    if len(names) < len(lines):
        note(f"{len(lines) - len(names):,} of the {len(lines):,} lines of {path} name no vertex of the graph")
    return list(map(known.label, names))
