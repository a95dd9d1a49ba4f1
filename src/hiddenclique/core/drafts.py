"""Replacing a file as a whole, so that a failure leaves its old content and a success keeps its permissions.

A *draft* is a temporary file that holds the new content until it is complete. The *target* is the file to replace.
"""

import errno
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

#: The permissions that admit only a file's owner.
PRIVATE = 0o600


@contextmanager
def drafted(target: Path, old: os.stat_result | None, mode: int) -> Iterator[BinaryIO]:
    """Write a draft and rename it. Where it cannot stand in for the old file, copy its content into that instead.

    `old` is the target's status, or None if there is no such file yet. Only a new file gets `mode`.
    """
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
    size = draft.stat().st_size
    old_size = target.stat().st_size

    def copy_from(start: int) -> None:
        with draft.open("rb") as source, open(target, "wb", opener=_open_unchanged) as stream:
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


def _open_unchanged(name: str, flags: int) -> int:
    """Open a file without the flags that would empty or create it."""
    return os.open(name, flags & ~(os.O_TRUNC | os.O_CREAT))
