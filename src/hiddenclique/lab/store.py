"""A sweep's folder. docs/sweeps.md describes the format, which every later release must open."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.core.files import whole_file

Row: TypeAlias = dict[str, Any]

VERSION = 1
SETTINGS, ROWS = "sweep.json", "rows.jsonl"
#: The fields that tell one trial from another, and the others that a row must have.
KEY = "method", "model", "n", "k", "p", "q", "told_k", "trial"
FIELDS = *KEY, "c", "seed", "time_limit", "exact", "overlap", "size", "seconds", "stopped", "error"
#: The fields that rows from release 0.1.0 lack, and what to assume for those rows.
OPTIONAL: Row = {"cleaned": None, "version": "0.1.0"}
#: Rows reach the operating system at once, and the disk itself at least this often, in seconds.
_SYNC_EVERY = 1.0


def key_of(row: Row) -> tuple[Any, ...]:
    """What identifies a row's trial."""
    return tuple(row[name] for name in KEY)


def encodable(text: str) -> str:
    """Text that UTF-8 can hold: a lone surrogate, as in the name of an undecodable file, is spelled out."""
    return text.encode(errors="backslashreplace").decode()


def _settings(folder: Path) -> dict[str, Any]:
    try:
        settings = json.loads((folder / SETTINGS).read_bytes())
        version = settings["format_version"]
    except OSError as error:
        raise InputError(f"{folder} is not a sweep store: cannot read its {SETTINGS}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError):
        raise FormatError(f"{folder / SETTINGS} is damaged: it gives no format_version") from None
    if version != VERSION:
        raise FormatError(f"{folder} has format version {version}, and this release reads {VERSION}: upgrade it")
    return dict(settings)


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
        _lock(stream.fileno(), folder)
        stream.seek(0)
        content = stream.readall()
        if not content and not (folder / SETTINGS).exists():
            with whole_file(folder / SETTINGS) as out:
                out.write(json.dumps({"format_version": VERSION} | settings, indent=2).encode() + b"\n")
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


def _lock(descriptor: int, folder: Path) -> None:
    """Hold the store until this process ends, however it does. Without locks, readers still drop doubled rows."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another sweep is running in {folder}") from None
        except OSError:
            return
