"""The libraries that decode workbooks and Parquet, and the inside of the process that `confinement` runs them in.

That process starts once for each file, so this module imports no more than it must.
"""

import os
import pickle
import sys
from collections.abc import Callable
from typing import Any

import pyarrow as pa

#: The bytes that a cell counts as besides its text, which are those of a number.
CELL_BYTES = 8
#: Lists, records and raw bytes are turned into text by Python, whose objects take this many times as much.
_AS_OBJECTS = 8
#: The workbook library writes numbers with nine decimals. Reading them again as numbers doubles the time, so it is done
#: only for a sheet that has a 0 or a long fraction.
_MAY_BE_ROUNDED = r"^-?(0|[0-9]+\.[0-9]{6,9})$"
#: What a spreadsheet shows for each error of a formula, by the library's name for it.
ERRORS = {"Div0": "#DIV/0!", "NA": "#N/A", "Name": "#NAME?", "Null": "#NULL!", "Num": "#NUM!", "Ref": "#REF!"}
OTHER_ERROR = "#VALUE!"


def size_of(cells: Any) -> int:
    """The bytes that an Arrow column will take once every cell has its own copy of its value."""
    if isinstance(cells, pa.ChunkedArray):
        return sum(map(size_of, cells.chunks))
    if isinstance(cells, pa.ExtensionArray):
        return size_of(cells.storage)
    size = CELL_BYTES * len(cells)
    if isinstance(cells, pa.StructArray):
        size += len(cells) * sum(len(field.name) for field in cells.type)
        return _AS_OBJECTS * size + sum(map(size_of, cells.flatten()))
    if pa.types.is_nested(cells.type):
        return _AS_OBJECTS * (size + size_of(cells.values))
    kind = cells.type
    if isinstance(cells, pa.DictionaryArray):
        kind = kind.value_type
    if "binary" in str(kind):
        return _AS_OBJECTS * (size + _text_bytes(cells))
    if "string" in str(kind):
        return size + _text_bytes(cells)
    return size


def _text_bytes(cells: Any) -> int:
    if not isinstance(cells, pa.DictionaryArray):
        return int(cells.nbytes)
    import pyarrow.compute as pc

    return int(pc.sum(pc.binary_length(cells.dictionary).take(cells.indices), min_count=0).as_py())


def parquet_file(data: bytes, as_dictionaries: list[int] | None = None) -> Any:
    """A Parquet file of which only the footer has been read. Some columns may be read `as_dictionaries`."""
    import pyarrow.parquet

    return pyarrow.parquet.ParquetFile(pa.BufferReader(data), pre_buffer=False, read_dictionary=as_dictionaries)


def parquet_cells(file: Any, use_threads: bool) -> Any:
    """The Arrow table in a Parquet file, checked."""
    table = file.read(use_threads=use_threads)
    table.validate(full=True)
    return table


def _workbook_cells(data: bytes, ask: Callable[[str, Any], Any]) -> list[Any]:
    import fastexcel

    book = fastexcel.read_excel(data)
    sheets = []
    for name in book.sheet_names:
        ask("sheet", name)
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.height and sheet.width > 1:
            sheets.append(sheet)
    hidden = [i for i, sheet in enumerate(sheets) if sheet.visible != "visible"]
    tables = []
    for i in ask("choose", ([sheet.name for sheet in sheets], hidden)):
        ask("sheet", sheets[i].name)
        tables.append(_sheet_cells(book, sheets[i]))
    return tables


def _sheet_cells(book: Any, sheet: Any) -> Any:
    """A sheet's cells as text, but with the errors that the library leaves blank, and the digits that it rounds off."""
    import pyarrow.compute as pc

    batch, errors = sheet.to_arrow_with_errors()
    columns = batch.columns
    rounded = [i for i, cells in enumerate(columns) if pc.any(pc.match_substring_regex(cells, _MAY_BE_ROUNDED)).as_py()]
    if rounded:
        exact = book.load_sheet(sheet.name, header_row=None, skip_rows=0, dtypes="float").to_arrow()
        for i in rounded:
            columns[i] = _with_all_digits(columns[i], exact.column(i))
    faulty: dict[int, list[str | None]] = {}
    for error in errors.errors if errors else ():
        row, column = error.offset_position
        if column not in faulty:
            faulty[column] = columns[column].to_pylist()
        faulty[column][row] = next((text for name, text in ERRORS.items() if f"({name})" in error.detail), OTHER_ERROR)
    for column, texts in faulty.items():
        columns[column] = pa.array(texts, pa.string())
    # A time of day comes with the date from which spreadsheets count.
    columns = [pc.replace_substring_regex(cells, r"^1899-12-3[01] (\d\d:)", r"\1") for cells in columns]
    return pa.Table.from_arrays(columns, batch.schema.names)


def _with_all_digits(texts: Any, numbers: Any) -> Any:
    """The texts, with each that is not the number in its cell written anew. So the text 007 stays as it is."""
    import pyarrow.compute as pc

    is_number = pc.match_substring_regex(texts, r"^-?[0-9]+(\.[0-9]+)?$")
    exact = numbers.cast(pa.string())
    written = pc.if_else(is_number, texts, exact).cast(pa.float64())
    differs = pc.and_(is_number, pc.not_equal(written, numbers))
    return pc.coalesce(pc.if_else(differs, exact, texts), texts)


def _confine(allowance: int, seconds: int) -> None:
    """Have the system deny this process any request that would take it over so many more bytes.

    The system also ends it after so many seconds of computing, even if its caller has been killed.
    """
    if sys.platform == "linux":
        import resource

        import psutil

        most_bytes = psutil.Process().memory_info().vms + allowance
        for kind, limit in (resource.RLIMIT_AS, most_bytes), (resource.RLIMIT_CPU, seconds):
            inherited, hard = resource.getrlimit(kind)
            if inherited == resource.RLIM_INFINITY or limit < inherited:
                resource.setrlimit(kind, (limit, hard))
        # The workbook library aborts when it is denied memory, which must not leave a core file.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def serve() -> None:
    """Decode the file on standard input.

    Each message to the caller is a pickled subject and value, and gets a reply. They are the `sheet` that is being
    read, the sheets to `choose` from, and at last `damaged`, `denied`, or the `size` of the cells, which then follow
    as an Arrow stream for each table.
    """
    replies = sys.stdin.buffer
    messages = os.fdopen(os.dup(1), "wb")
    # Nothing that a library prints may get among the messages.
    os.dup2(2, 1)

    def ask(subject: str, value: Any) -> Any:
        pickle.dump((subject, value), messages)
        messages.flush()
        return pickle.load(replies)

    container, data, allowance, seconds = pickle.load(replies)
    _confine(allowance, seconds)
    try:
        if container == "Parquet":
            # Each thread would take address space out of the allowance.
            tables = [parquet_cells(parquet_file(data), use_threads=False)]
        else:
            tables = _workbook_cells(data, ask)
        size = sum(size_of(column) for table in tables for column in table.columns)
    except MemoryError:
        ask("denied", None)
    except BaseException as error:
        # A panic in the workbook library is no `Exception`.
        ask("damaged", str(error))
    else:
        ask("size", size)
        for table in tables:
            with pa.ipc.new_stream(messages, table.schema) as stream:
                stream.write_table(table)
        messages.flush()
