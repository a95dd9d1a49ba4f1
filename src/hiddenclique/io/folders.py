"""The files of a partitioned Parquet folder, and the columns that their paths hold."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from hiddenclique.core.errors import FormatError, InputError

#: Files and folders that come with data and hold none, such as `_SUCCESS`, checksums and a README.
_BESIDE_THE_DATA = re.compile(r"(?i)[._][^=]*$|readme|licen[sc]e")
#: The name of a partition's folder when its value is missing.
_MISSING = "__HIVE_DEFAULT_PARTITION__"


def parquet_files(folder: str | os.PathLike[str]) -> list[Path]:
    """The files in a folder and in those under it, in the order of their names. All must be Parquet."""
    try:
        files = _files_under(Path(folder))
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror or error}") from error
    if not files:
        raise InputError("cannot read it: it is a folder with no Parquet files")
    return files


def _files_under(folder: Path) -> list[Path]:
    files = []
    for path in sorted(folder.iterdir()):
        if path.name == "_delta_log":
            raise FormatError("it is a Delta table, whose files also hold rows that were deleted: export it as Parquet")
        if _BESIDE_THE_DATA.match(path.name):
            continue
        if path.is_dir():
            files += _files_under(path)
        elif _is_parquet(path):
            files.append(path)
        else:
            raise InputError(f"cannot read it: it is a folder, and {path.name!r} in it is no Parquet. Name the files")
    return files


def _is_parquet(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4) == b"PAR1"


def partition_values(name: str) -> dict[str, str]:
    """The columns that a path such as `day=2024-03-01/part-0.parquet` gives to all rows of its file."""
    pairs = (folder.split("=", 1) for folder in Path(name).parent.parts if "=" in folder)
    return {unquote(title): "" if value == _MISSING else unquote(value) for title, value in pairs}
