"""A sweep's folder. docs/formats.md describes the format, which every later release must open."""

import io
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.core.files import whole_file
from hiddenclique.core.locks import lock
from hiddenclique.sweeps.rows import FIELDS, Key, Row, format_of, key_of

#: The formats that this release reads. A store has the lowest that can hold its rows, so older releases open it too.
FORMATS = (1, 2)
SETTINGS = "sweep.json"
ROWS = "rows.jsonl"
#: Rows reach the operating system at once, and the disk itself at least this often, in seconds.
_SYNC_EVERY = 1.0


def files_of(folder: str | os.PathLike[str]) -> list[str]:
    """The names of a store's files."""
    return [str(Path(folder, name)) for name in (SETTINGS, ROWS)]


def _read_settings(folder: Path) -> dict[str, Any]:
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
    rows: dict[Key, Row] = {}
    for number, line in enumerate(content.split(b"\n")[:-1], 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            # Looking up each field checks that the row has it.
            required = {name: row[name] for name in FIELDS}
            rows.setdefault(key_of(row), required | row)
        except (ValueError, KeyError, TypeError):
            raise FormatError(f"{path}: line {number} is damaged; delete it, and its trial runs again") from None
    return list(rows.values())


def load_sweep(folder: str | os.PathLike[str]) -> list[Row]:
    """All rows of a store, in the order of their methods, cells and trials. A sweep may be running in it."""
    # This refuses a folder that is no store, or is one of a later format.
    _read_settings(Path(folder))
    path = Path(folder, ROWS)
    if not path.exists():
        return []
    return sorted(_parsed(path.read_bytes(), path), key=key_of)


class Store:
    """A store that one sweep has open, to add rows to. `opened` makes it."""

    def __init__(self, folder: Path, stream: io.FileIO, settings: dict[str, Any]) -> None:
        self._folder = folder
        self._stream = stream
        stream.seek(0)
        content = stream.readall()
        if not content and not (folder / SETTINGS).exists():
            _write_settings(folder, {"format_version": FORMATS[0]} | settings)
        self._settings = _read_settings(folder)
        self._check_same(settings)
        #: The rows that it held when it was opened.
        self.old_rows = _parsed(content, folder / ROWS)
        # A new row must not continue a line that a crash cut off.
        stream.truncate(content.rfind(b"\n") + 1)
        self._synced = time.monotonic()

    def _check_same(self, settings: dict[str, Any]) -> None:
        changes = []
        for name, new in settings.items():
            old = self._settings.get(name)
            if old != new:
                changes.append(f"{name} is {old} there and {new} here")
        if changes:
            raise InputError(f"{self._folder} holds a sweep with other settings: {'; '.join(changes)}")

    def add(self, row: Row) -> None:
        """Save a row."""
        # Old rows are valid as they are in every later format, so an upgrade changes only the number.
        if format_of(row) > self._settings["format_version"]:
            self._settings["format_version"] = format_of(row)
            _write_settings(self._folder, self._settings)
        unwritten = json.dumps(row).encode() + b"\n"
        try:
            while unwritten:
                written = self._stream.write(unwritten)
                unwritten = unwritten[written:]
            if time.monotonic() > self._synced + _SYNC_EVERY:
                os.fsync(self._stream.fileno())
                self._synced = time.monotonic()
        except OSError as error:
            message = f"cannot write to {self._folder}: {error.strerror}; run the sweep again to resume"
            raise InputError(message) from error


@contextmanager
def opened(folder: Path, settings: dict[str, Any]) -> Iterator[Store]:
    """Create or reopen a store, for one sweep at a time. An existing store must have the same settings."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        stream = (folder / ROWS).open("a+b", buffering=0)
    except OSError as error:
        raise InputError(f"cannot keep a sweep in {folder}: {error.strerror}") from error
    with stream:
        # Where the file system has no locks, readers still drop doubled rows.
        lock(stream.fileno(), f"another sweep is running in {folder}")
        yield Store(folder, stream, settings)
        os.fsync(stream.fileno())
