"""A sweep's folder. docs/store.md describes the format, which every later release must open."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.core.files import whole_file
from hiddenclique.core.locks import lock
from hiddenclique.sweeps.rows import FIELDS, Row, format_of, key_of

#: The formats that this release reads. A store has the lowest that can hold its rows, so older releases open it too.
FORMATS = 1, 2
SETTINGS, ROWS = "sweep.json", "rows.jsonl"
#: Rows reach the operating system at once, and the disk itself at least this often, in seconds.
_SYNC_EVERY = 1.0


def encodable(text: str) -> str:
    """Text that UTF-8 can hold: a lone surrogate, as in the name of an undecodable file, is spelled out."""
    return text.encode(errors="backslashreplace").decode()


def files_of(folder: str | os.PathLike[str]) -> list[str]:
    """The names of a store's files."""
    return [str(Path(folder, name)) for name in (SETTINGS, ROWS)]


def _settings(folder: Path) -> dict[str, Any]:
    try:
        settings = json.loads((folder / SETTINGS).read_bytes())
        version = settings["format_version"]
    except OSError as error:
        raise InputError(f"{folder} is not a sweep store: cannot read its {SETTINGS}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError):
        raise FormatError(f"{folder / SETTINGS} is damaged: it gives no format_version") from None
    if version not in FORMATS:
        raise FormatError(
            f"{folder} has format version {version}, and this release reads up to {FORMATS[-1]}: upgrade hiddenclique"
        )
    return dict(settings)


def _write_settings(folder: Path, settings: dict[str, Any]) -> None:
    """Replace the settings in one step, which reaches the disk before any row that relies on it."""
    with whole_file(folder / SETTINGS) as out:
        out.write(json.dumps(settings, indent=2).encode() + b"\n")
    # The new name is on the disk only once its folder is. Some systems cannot open a folder to ask for that.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _parsed(content: bytes, path: Path) -> list[Row]:
    """The rows of the whole lines. A last line without its newline was cut off by a crash, and does not count."""
    rows: dict[tuple[Any, ...], Row] = {}
    for number, line in enumerate(content.split(b"\n")[:-1], 1):
        try:
            if line.strip():
                row = json.loads(line)
                rows.setdefault(key_of(row), {name: row[name] for name in FIELDS} | row)
        except (ValueError, KeyError, TypeError):
            raise FormatError(f"{path}: line {number} is damaged; delete it, and its trial runs again") from None
    return list(rows.values())


def load_sweep(folder: str | os.PathLike[str]) -> list[Row]:
    """All rows of a store, in the order of their methods, cells and trials. A sweep may be running in it."""
    _settings(Path(folder))
    path = Path(folder, ROWS)
    return sorted(_parsed(path.read_bytes() if path.exists() else b"", path), key=key_of)


@contextmanager
def opened(folder: Path, settings: dict[str, Any]) -> Iterator[tuple[list[Row], Callable[[Row], None]]]:
    """Create or reopen a store for one sweep at a time. Yields its rows, and a function that adds one."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        stream = (folder / ROWS).open("a+b", buffering=0)
    except OSError as error:
        raise InputError(f"cannot keep a sweep in {folder}: {error.strerror}") from error
    with stream:
        # Where the file system has no locks, readers still drop doubled rows.
        lock(stream.fileno(), f"another sweep is running in {folder}")
        stream.seek(0)
        content = stream.readall()
        if not content and not (folder / SETTINGS).exists():
            _write_settings(folder, {"format_version": FORMATS[0]} | settings)
        kept = _settings(folder)
        if changes := [
            f"{name} is {kept.get(name)} there and {new} here"
            for name, new in settings.items()
            if kept.get(name) != new
        ]:
            raise InputError(f"{folder} holds a sweep with other settings: {'; '.join(changes)}")
        rows, synced = _parsed(content, folder / ROWS), time.monotonic()
        stream.truncate(content.rfind(b"\n") + 1)

        def add(row: Row) -> None:
            nonlocal synced
            # Old rows are valid as they are in every later format, so an upgrade changes only the number.
            if format_of(row) > kept["format_version"]:
                kept["format_version"] = format_of(row)
                _write_settings(folder, kept)
            try:
                line = json.dumps(row).encode() + b"\n"
                while line:
                    line = line[stream.write(line) :]
                if time.monotonic() > synced + _SYNC_EVERY:
                    os.fsync(stream.fileno())
                    synced = time.monotonic()
            except OSError as error:
                raise InputError(
                    f"cannot write to {folder}: {error.strerror}; run the sweep again to resume"
                ) from error

        yield rows, add
        os.fsync(stream.fileno())
