"""The one rule for output files, which the manual states under "Writing" in docs/files.md.

`check_files` applies the part that concerns several files, and `whole_file` the part that concerns one. A *plain file*
is a regular file that is reached by its name or by links to it. A name such as /dev/stdout stands for an open
*descriptor* instead, whatever that leads to. A *draft* holds the new content of a plain file until it is complete.
"""

import errno
import os
import re
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from hiddenclique.core.errors import InputError

#: A file's name, or the number of an open descriptor.
Name = str | os.PathLike[str] | int

STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR = 0, 1, 2
_PRINTED = {STANDARD_OUTPUT: "standard output", STANDARD_ERROR: "standard error"}
#: The names of descriptors, once the links in their folder's name are followed. macOS has the first form.
_DESCRIPTOR = re.compile(r"(?:/dev|(?P<process>/proc/\d+)(?:/task/\d+)?)/fd/(?P<number>\d{1,9})")
#: The permissions that `open` gives a new file before the umask applies, and those that admit only the owner.
_USUAL, PRIVATE = 0o666, 0o600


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
            folder, name = self.path.parent.stat(), self.path.name
            if sys.platform in ("darwin", "win32"):
                name = name.casefold()
            return folder.st_dev, folder.st_ino, name
        if stat.S_ISCHR(self.status.st_mode) or stat.S_ISSOCK(self.status.st_mode):
            return None
        if not self.status.st_ino:  # Windows does not number its pipes, or the files of some drives.
            return self.path
        return self.status.st_dev, self.status.st_ino


def _locate(name: Name) -> _Place:
    if isinstance(name, int):
        return _Place(Path(f"/dev/fd/{name}"), os.fstat(name), plain=False, descriptor=name)
    path, status = Path(name), None
    # The system follows the links first, and so refuses a loop, or a link that it does not let this user follow.
    with suppress(FileNotFoundError):
        status = path.stat()
    if status and not stat.S_ISREG(status.st_mode) and sys.platform == "win32":
        return _Place(path, status, plain=False)  # A device such as NUL is in no folder.
    while True:
        if not path.parent.is_dir():
            raise FileNotFoundError(errno.ENOENT, "its folder does not exist")
        path = path.parent.resolve() / path.name
        if match := _DESCRIPTOR.fullmatch(str(path)):
            if match["process"] in (None, os.path.realpath("/proc/self")):
                return _locate(int(match["number"]))
            return _Place(path, path.stat(), plain=False)
        if not path.is_symlink():
            return _Place(path, status, plain=status is None or stat.S_ISREG(status.st_mode))
        path = path.parent / path.readlink()


def _writable_place(name: Name) -> _Place:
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
    if descriptors := printing_to(inputs):
        raise InputError(f"{_PRINTED[descriptors[0]]} goes to the input: send it to another file")
    taken = dict.fromkeys(_identities(inputs), "the input")
    printed = {identity: f"the file that {_PRINTED[own]} goes to" for own, identity in _printed_files().items()}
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
        with _drafted(place, mode) if place.plain else _direct(place) as stream:
            yield stream


def _direct(place: _Place) -> BinaryIO:
    if place.descriptor is None:
        return place.path.open("ab")
    # What has been printed so far comes first.
    for printing in sys.stdout, sys.stderr:
        if printing:
            with suppress(OSError, ValueError):
                printing.flush()
    return open(place.descriptor, "ab", closefd=False)


@contextmanager
def _drafted(place: _Place, mode: int) -> Iterator[BinaryIO]:
    """Write a draft and rename it. Where it cannot stand in for the old file, copy its content into that instead."""
    target, old = place.path, place.status
    # A file in a folder that we cannot write, as Docker often mounts one, has its draft among the temporary files.
    beside = os.access(target.parent, os.W_OK)
    folder = target.parent if beside else Path(tempfile.gettempdir())
    draft = folder / f".{secrets.token_hex(6)}.part"
    if old:
        mode = PRIVATE
    stream = open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    try:
        with stream:
            yield stream
            stream.flush()
            stands_in = old is None or (beside and _took_permissions(stream.fileno(), target, old))
            os.fsync(stream.fileno())
        if not (stands_in and _renamed(draft, target)):
            _copy_into(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def access_lists(file: Path | int) -> dict[str, bytes]:
    """The access control lists that Linux keeps for a file, by the names of their extended attributes."""
    if sys.platform != "linux":
        return {}
    try:
        return {name: os.getxattr(file, name) for name in os.listxattr(file) if name.startswith("system.")}
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}


def _took_permissions(draft: int, target: Path, old: os.stat_result) -> bool:
    """Give the draft the old file's owner, group and permissions, and say whether that was allowed.

    The order matters: the permissions are those of the old group, and the mode switches on any inherited list.
    """
    if sys.platform == "win32":
        return True
    try:
        new = os.fstat(draft)
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            os.fchown(draft, old.st_uid, old.st_gid)
        if sys.platform == "linux":
            lists = access_lists(target)
            for name in access_lists(draft).keys() - lists.keys():
                os.removexattr(draft, name)
            for name, value in lists.items():
                os.setxattr(draft, name, value)
        os.fchmod(draft, old.st_mode & 0o777)
    except OSError:
        return False
    return True


def _renamed(draft: Path, target: Path) -> bool:
    """Give the draft the target's name, unless that is a mount point."""
    try:
        draft.replace(target)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        return False
    return True


def _copy_into(draft: Path, target: Path) -> None:
    """Overwrite a file in place, so that neither a full disk nor Ctrl-C leaves it half old and half new."""
    size, old_size = draft.stat().st_size, target.stat().st_size

    def copy_from(start: int) -> None:
        # The opener leaves out the flags that would empty or create the file.
        with (
            draft.open("rb") as source,
            open(target, "wb", opener=lambda name, flags: os.open(name, flags & ~(os.O_TRUNC | os.O_CREAT))) as stream,
        ):
            source.seek(start)
            stream.seek(start)
            shutil.copyfileobj(source, stream)
            stream.truncate()
            os.fsync(stream.fileno())

    # The part that needs more room goes first, while the old content can still be kept.
    if size > old_size:
        try:
            copy_from(old_size)
        except BaseException:
            os.truncate(target, old_size)
            raise
    try:
        copy_from(0)
    except KeyboardInterrupt:
        copy_from(0)
        raise
