"""Refusing what a spreadsheet writes for a formula that failed, such as #REF!, where a name is needed."""

import re

from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import shown
from hiddenclique.io.tables.decoding import ERRORS, OTHER_ERROR
from hiddenclique.io.tables.numbers import matches
from hiddenclique.io.tables.table import Table

_ERROR = "|".join(map(re.escape, [OTHER_ERROR, *ERRORS.values()]))


def check_no_error_as_comment(table: Table) -> None:
    """Refuse a row that starts with an error, and so was taken for a comment."""
    for line, text in table.comments:
        if error := re.match(_ERROR, text):
            raise FormatError(
                f"line {line}: {shown(error[0])} is a spreadsheet's error, and no name or weight. "
                "Mend or delete such rows"
            )


def check_no_error_as_name(table: Table, column: int) -> None:
    """Refuse an error as a vertex, which would join all the rows that have it. It may have its column's prefix."""
    codes = table.distinct(column)
    if b"#" not in table.names.text():
        return
    errors = codes[matches(table.names[codes], f"(?:.*:)?(?:{_ERROR})")]
    if len(errors):
        row = (table.codes(column) == errors[0]).argmax()
        name = table.names[errors][0].as_py()
        raise FormatError(
            f"missing endpoint: a formula gave {shown(name)} for a name in {table.place(row)}. Mend or delete such rows"
        )
