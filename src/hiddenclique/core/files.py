"""The one rule for output files, which the manual states under "Writing" in docs/files.md.

`check_files` applies the part that concerns several files, and `whole_file` the part that concerns one. A *plain file*
is a regular file that is reached by its name or by links to it. A name such as /dev/stdout stands for an open
*descriptor* instead, whatever that leads to. A plain file is replaced as a whole, which `drafts.py` does.
"""

import errno
import os
import re
import stat
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from hiddenclique.core.drafts import drafted
from hiddenclique.core.errors import InputError

#: A file's name, or the number of an open descriptor.
Name = str | os.PathLike[str] | int

STANDARD_INPUT = 0
STANDARD_OUTPUT = 1
STANDARD_ERROR = 2
_PRINTED = {STANDARD_OUTPUT: "standard output", STANDARD_ERROR: "standard error"}
#: The names of descriptors, once the links in their folder's name are followed. macOS has the first form.
_DESCRIPTOR = re.compile(r"(?:/dev|(?P<process>/proc/\d+)(?:/task/\d+)?)/fd/(?P<number>\d{1,9})")
#: The permissions that `open` gives a new file before the umask applies.
_USUAL = 0o666


@dataclass(frozen=True)
class _Place:
    """Where a name leads.

    Attributes:
        path: The name with its links followed.
        status: That of the file, or None if there is none yet.
        plain: Whether it is a plain file, or will be one.
        descriptor: The descriptor of this process that the name stands for, if any.
    """

    path: Path
    status: os.stat_result | None
    plain: bool
    descriptor: int | None = None

    @property
    def identity(self) -> Hashable:
        """Equal for all names of one file. None where nothing can be spoilt, as for a terminal or /dev/null."""
        if self.status is None:
            folder = self.path.parent.stat()
            name = self.path.name
            if sys.platform in ("darwin", "win32"):
                name = name.casefold()
            return folder.st_dev, folder.st_ino, name
        if stat.S_ISCHR(self.status.st_mode) or stat.S_ISSOCK(self.status.st_mode):
            return None
        if not self.status.st_ino:  # Windows does not number its pipes, or the files of some drives.
            return self.path
        return self.status.st_dev, self.status.st_ino


def _locate(name: Name) -> _Place:
    """Follow a name's links one at a time, to see whether one of them stands for a descriptor."""
    if isinstance(name, int):
        return _Place(Path(f"/dev/fd/{name}"), os.fstat(name), plain=False, descriptor=name)
    path = Path(name)
    status = None
    # The system follows the links first, and so refuses a loop, or a link that it does not let this user follow.
    with suppress(FileNotFoundError):
        status = path.stat()
    if status and not stat.S_ISREG(status.st_mode) and sys.platform == "win32":
        return _Place(path, status, plain=False)  # A device such as NUL is in no folder.
    while True:
        if not path.parent.is_dir():
            raise FileNotFoundError(errno.ENOENT, "its folder does not exist")
        path = path.parent.resolve() / path.name
        match = _DESCRIPTOR.fullmatch(str(path))
        if match:
            if match["process"] in (None, os.path.realpath("/proc/self")):
                return _locate(int(match["number"]))
            return _Place(path, path.stat(), plain=False)
        if not path.is_symlink():
            return _Place(path, status, plain=status is None or stat.S_ISREG(status.st_mode))
        path = path.parent / path.readlink()


def _writable_place(name: Name) -> _Place:
    """Where a name leads, or an `OSError` that says why it cannot be written."""
    place = _locate(name)
    if place.descriptor is not None:
        os.write(place.descriptor, b"")  # This fails unless it is open for writing.
    elif place.status is None:
        if not os.access(place.path.parent, os.W_OK):
            raise PermissionError(errno.EACCES, "its folder is not writable")
    elif stat.S_ISDIR(place.status.st_mode):
        raise IsADirectoryError(errno.EISDIR, "it is a folder")
    elif not os.access(place.path, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    return place


def _shown(name: Name) -> str:
    return _PRINTED[name] if isinstance(name, int) else os.fspath(name)


@contextmanager
def _explaining(name: Name) -> Iterator[None]:
    """Turn the system's errors into one of ours that names the output."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {_shown(name)}: {error.strerror or error}") from error


def is_plain(name: Name) -> bool:
    """Whether an output is a plain file, so that writing it twice leaves only the second content."""
    with _explaining(name):
        return _locate(name).plain


def _identities(inputs: Iterable[Name]) -> set[Hashable]:
    found = set()
    for name in inputs:
        with suppress(OSError):  # Reading it will say what is wrong.
            found.add(_locate(name).identity)
    return found


def _printed_files() -> dict[int, Hashable]:
    """The identity of the regular file, if any, that standard output leads to, and the same for standard error."""
    found = {}
    for descriptor in _PRINTED:
        with suppress(OSError):  # It may be closed.
            if stat.S_ISREG(os.fstat(descriptor).st_mode):
                found[descriptor] = _locate(descriptor).identity
    return found


def printing_to(inputs: Iterable[Name]) -> list[int]:
    """Those of standard output and standard error that lead to one of these files."""
    identities = _identities(inputs)
    return [descriptor for descriptor, identity in _printed_files().items() if identity in identities]


def check_files(inputs: Sequence[Name], outputs: Mapping[str, Name]) -> None:
    """Refuse an output that cannot be written, or is an input or another output. Each comes under its option's name.

    Standard output and standard error count as outputs too where they lead to a regular file.
    """
    descriptors = printing_to(inputs)
    if descriptors:
        raise InputError(f"{_PRINTED[descriptors[0]]} goes to the input: send it to another file")
    taken = dict.fromkeys(_identities(inputs), "the input")
    printed = {identity: f"the file that {_PRINTED[number]} goes to" for number, identity in _printed_files().items()}
    for option, name in outputs.items():
        with _explaining(name):
            place = _writable_place(name)
            identity = place.identity
        if identity is None:
            continue
        # What is written through the descriptor that we print to follows the printed text, and spoils none of it.
        others = taken if place.descriptor in _PRINTED else printed | taken
        if identity in others:
            verb = "replace" if place.plain else "add to"
            raise InputError(f"writing {_shown(name)} would {verb} {others[identity]}")
        taken[identity] = f"the file of {option}"


@contextmanager
def whole_file(path: str | os.PathLike[str], *, mode: int = _USUAL) -> Iterator[BinaryIO]:
    """A stream for an output. A plain file changes only on success, and anything else is added to directly.

    A file that exists keeps its owner, group and permissions. A new one gets `mode`, less the umask.
    """
    with _explaining(path):
        place = _writable_place(path)
        opened = drafted(place.path, place.status, mode) if place.plain else _direct(place)
        with opened as stream:
            yield stream


def _direct(place: _Place) -> BinaryIO:
    """A stream that adds to what is not a plain file."""
    if place.descriptor is None:
        return place.path.open("ab")
    # What has been printed so far comes first.
    for printing in sys.stdout, sys.stderr:
        if printing:
            with suppress(OSError, ValueError):
                printing.flush()
    return open(place.descriptor, "ab", closefd=False)
