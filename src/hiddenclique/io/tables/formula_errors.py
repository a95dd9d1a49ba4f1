"""Refusing what a spreadsheet writes for a formula that failed, such as #REF!, where a name is needed."""

import re

from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import shown
from hiddenclique.io.tables.decoding import ERRORS, OTHER_ERROR
from hiddenclique.io.tables.numbers import matches
from hiddenclique.io.tables.table import Table

#: A pattern for what follows the # in an error.
ERROR_WORD = "|".join(re.escape(error[1:]) for error in [OTHER_ERROR, *ERRORS.values()])
_ERROR = f"#(?:{ERROR_WORD})"


def check_no_error_as_name(table: Table, column: int) -> None:
    """Refuse an error as a vertex, which would join all the rows that have it. It may have its column's prefix."""
    codes = table.distinct(column)
    if b"#" not in table.names.text():
        return
    errors = codes[matches(table.names[codes], f"(?:.*:)?{_ERROR}")]
    if len(errors):
        row = (table.codes(column) == errors[0]).argmax()
        name = table.names[errors][0].as_py()
        raise FormatError(
            f"missing endpoint: a formula gave {shown(name)} for a name in {table.place(row)}. Mend or delete such rows"
        )


def is_error(name: str) -> bool:
    """Whether a name is a spreadsheet's error."""
    return name.startswith("#") and re.fullmatch(_ERROR, name) is not None


def check_no_error_among(names: list[str]) -> None:
    """Refuse an error among the names of vertices."""
    if error := next(filter(is_error, names), None):
        raise FormatError(f"a formula gave {shown(error)} for a name. Mend or delete it")
