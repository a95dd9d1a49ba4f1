"""The words that programs write in place of a name, such as NULL. As a vertex, one would join all rows that have it."""

import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.arrow import strings, to_numpy
from hiddenclique.io.tables.roles import Roles
from hiddenclique.io.tables.table import Table

_PLACEHOLDERS = b"-", b"?", b"NA", b"N/A", b"n/a", b"#N/A", b"NaN", b"nan", b"NULL", b"null", b"None", b"none", b"\\N"
#: What databases write. The other words can be real names, as NA is Namibia's.
_NULLS = "NULL", "\\N"


def placeholders_among(table: Table, codes: Array) -> dict[int, str]:
    """Those of some names that are placeholders, by their codes."""
    names = table.names[codes]
    found = codes[to_numpy(pc.is_in(names, strings(_PLACEHOLDERS).cast(names.type))) > 0]
    return dict(zip(found.tolist(), table.names[found].to_pylist(), strict=True))


def check_placeholders(origin: Origin, table: Table, roles: Roles) -> None:
    """Point out the placeholders among the ends. A database's is refused, unless the caller has named the columns."""
    if table.objects is not None and not table.titles:
        # Pairs from a program are no export.
        return
    skipping = f"To skip such rows, give {origin.option('skip_incomplete', True)}"
    for column in roles.tails[0], roles.heads[0]:
        for code, name in placeholders_among(table, table.distinct(column)).items():
            if name in _NULLS and not origin.columns:
                place = table.place((table.codes(column) == code).argmax())
                raise FormatError(
                    f"missing endpoint: {place} has {shown(name)} in column {column + 1}.\n{skipping}\n"
                    f"If it is a vertex, give {origin.option('columns', roles.spelled(table))}"
                )
            origin.notes.append(f"{shown(name)} in column {column + 1} is taken for a name. {skipping}")
