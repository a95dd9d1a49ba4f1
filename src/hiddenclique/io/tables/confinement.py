"""Decoding workbooks and Parquet within the limits on a file's size.

Both can describe far more cells than they hold: by a far address, a count of repeats, or a text that many cells share.
One rule covers all of these. The cells count as the file's unpacked size, and `Source.admit` judges that.

The libraries tell the size only after they have allocated it, and the one for workbooks aborts the interpreter if it
cannot. So they run in a process of their own, where the system denies any request beyond what the rule allows.
"""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from hiddenclique.core.errors import FormatError, InputError, TooLargeError
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source
from hiddenclique.io.tables.decoding import CELL_BYTES, parquet_cells, parquet_file, size_of

#: Arrow does not need NumPy to decode, and starts in half the time without it.
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; sys.modules['numpy'] = None; "
    "from hiddenclique.io.tables.decoding import serve; serve()"
)
#: Arrow's own allocator reserves address space by the gigabyte, which would count against the allowance.
_ENVIRONMENT = {"ARROW_DEFAULT_MEMORY_POOL": "system"}
#: The process has a second of computing for so many bytes that the file may unpack to. That is 20 seconds for each
#: megabyte of the file, where a real one needs under one. The workbook library takes hours over a very wide sheet.
_BYTES_A_SECOND = 25_000_000

_DAMAGE = {"Parquet": "truncated or damaged Parquet", "workbook": "damaged, or no workbook"}
_CAUSES = {
    "Parquet": "Repeated values take little room in Parquet, and their full size once read. "
    "Leave out the rows and columns that are not needed, or save the table as CSV",
    "workbook": "Every cell up to the last row and column counts, with its own copy of its text. "
    "Delete any stray cell far from the table and any repeated rows or long texts, or save the table as CSV",
}


def workbook_tables(source: Source) -> list[Any]:
    """The Arrow tables of the sheets that `source` chooses."""
    return _decoded_apart(source, "workbook")


def parquet_table(source: Source) -> Any:
    """The Arrow table in a Parquet file. Its footer often settles the size, and then no process is needed."""
    try:
        file = parquet_file(source.data)
        bounds = _parquet_bounds(file)
        _admit(source, "Parquet", bounds.least)
        if bounds.most > source.most_unpacked():
            if bounds.most_as_dictionaries > source.most_unpacked():
                return _decoded_apart(source, "Parquet")[0]
            file = parquet_file(source.data, as_dictionaries=bounds.dictionaries)
        table = parquet_cells(file, use_threads=True)
    except MemoryError:
        raise _denial(source, "Parquet") from None
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise _damage("Parquet", str(error)) from None
    # Dictionaries, lists and raw bytes grow further as they become text.
    size = sum(map(size_of, table.columns))
    if size > min(bounds.most, bounds.most_as_dictionaries):
        _admit(source, "Parquet", size)
    return table


@dataclass
class _SizeBounds:
    """The least and the most bytes that a Parquet file's cells can take once they are decoded."""

    least: int = 0
    most: int = 0
    #: The most if the columns of `dictionaries` are read as such, so that their cells share their texts.
    most_as_dictionaries: int = 0
    dictionaries: list[int] = field(default_factory=list)


def _parquet_bounds(file: Any) -> _SizeBounds:
    """No text is longer than the chunk that holds it, and neither are all the texts of the chunk's dictionary."""
    footer = file.metadata
    groups = list(map(footer.row_group, range(footer.num_row_groups)))
    bounds = _SizeBounds()
    for number in range(footer.num_columns):
        column = file.schema.column(number)
        chunks = [group.column(number) for group in groups]
        counts = [max(0, chunk.num_values, group.num_rows) for chunk, group in zip(chunks, groups, strict=True)]
        least = CELL_BYTES * sum(counts)
        texts = 0
        if column.physical_type.endswith("BYTE_ARRAY"):
            texts = sum(n * _longest_text(column, chunk) for n, chunk in zip(counts, chunks, strict=True))
        bounds.least += least
        bounds.most += least + texts
        if _may_be_dictionary(column, chunks):
            bounds.dictionaries.append(number)
            texts = sum(max(0, chunk.total_uncompressed_size) for chunk in chunks)
        bounds.most_as_dictionaries += least + texts
    return bounds


def _longest_text(column: Any, chunk: Any) -> int:
    if column.physical_type == "FIXED_LEN_BYTE_ARRAY":
        return int(max(0, column.length))
    return int(max(0, chunk.total_uncompressed_size))


def _may_be_dictionary(column: Any, chunks: list[Any]) -> bool:
    """Whether Arrow can read a column as a dictionary: it holds text, outside any list, and not as differences."""
    is_text = column.physical_type == "BYTE_ARRAY" and column.logical_type.type in ("STRING", "NONE")
    has_differences = any(name.startswith("DELTA") for chunk in chunks for name in chunk.encodings)
    return is_text and column.path == column.name and not column.max_repetition_level and not has_differences


def _decoded_apart(source: Source, container: str) -> list[Any]:
    process: Any = subprocess.Popen(
        [sys.executable, "-c", _START, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _ENVIRONMENT,
    )
    try:
        return _converse(process, source, container)
    finally:
        process.kill()
        # Leaving the process closes its pipes, of which one may hold a reply that was never read.
        with suppress(OSError), process:
            pass


def _converse(process: Any, source: Source, container: str) -> list[Any]:
    """The caller's side of `decoding.serve`."""

    def send(reply: Any) -> None:
        pickle.dump(reply, process.stdin)
        process.stdin.flush()

    sheet = None
    chosen = [0]
    seconds = source.most_expanded // _BYTES_A_SECOND
    try:
        send((container, source.data, source.decoding_room(), seconds))
        while True:
            subject, value = pickle.load(process.stdout)
            if subject == "sheet":
                sheet = value
                send(None)
            elif subject == "choose":
                chosen = source.choose_parts(*value)
                send(chosen)
            elif subject == "size":
                _admit(source, container, value, sheet if len(chosen) == 1 else None)
                send(None)
                return [pa.ipc.open_stream(process.stdout).read_all() for _ in chosen]
            elif subject == "denied":
                raise _denial(source, container, sheet)
            else:
                raise _damage(container, value)
    except (EOFError, OSError, pickle.UnpicklingError, pa.ArrowInvalid):
        code = process.wait()
    if sys.platform != "win32":
        # The workbook library aborts when it is denied memory, and the system kills a process when it has none left.
        if -code in (signal.SIGABRT, signal.SIGKILL):
            raise _denial(source, container, sheet)
        if -code == signal.SIGXCPU:
            raise TooLargeError(f"too large: {_cells_of(sheet)} take over {seconds} s to decode. {_CAUSES[container]}")
    raise InputError(f"cannot read it: the process that decodes it ended with the exit code {code}")


def _cells_of(sheet: str | None) -> str:
    return "its cells" if sheet is None else f"the cells of sheet {shown(sheet)}"


def _admit(source: Source, container: str, size: int, sheet: str | None = None) -> None:
    try:
        source.admit(size, _cells_of(sheet))
    except TooLargeError as error:
        raise TooLargeError(f"{error}. {_CAUSES[container]}") from None


def _denial(source: Source, container: str, sheet: str | None = None) -> TooLargeError:
    return TooLargeError(
        f"too large: {_cells_of(sheet)} need more than the {source.decoding_room() / 1e6:,.0f} MB of memory that a "
        f"file of {source.packed:,} bytes can have here. {_CAUSES[container]}"
    )


def _damage(container: str, cause: str) -> FormatError:
    first_line = cause.partition("\n")[0]
    return FormatError(f"{_DAMAGE[container]}: {shown(first_line, most=200)}")
