"""Whether another user could have written a file, or put it in its place.

A path is *trusted* if only this user and root can change the file, or any folder or link on the way to it. Each step is
checked before the next, from the top down, so nobody else can change a path between its check and its use.
"""

import errno
import os
import stat
import sys
from pathlib import Path

from hiddenclique.core.drafts import access_lists

_ROOT = 0
_PRIVATE_FOLDER = 0o700
#: Linux takes a path with more links than this for a loop.
_MOST_LINKS = 40


def _refusal(path: Path, reason: str) -> OSError:
    return PermissionError(errno.EACCES, reason, str(path))


def trusted_folder(path: Path) -> None:
    """See that a folder exists and is trusted, or raise `OSError`. Missing folders are made for this user alone."""
    reached = Path()
    ahead = list(path.absolute().parts)
    links = 0
    while ahead:
        step = reached / ahead.pop(0)
        if not os.path.lexists(step):
            step.mkdir(_PRIVATE_FOLDER, exist_ok=True)
        _check_writers(step, on_the_way=bool(ahead))
        if not step.is_symlink():
            if not (step.is_dir() and os.access(step, os.X_OK)):
                raise _refusal(step, "it is not a folder that this user can open")
            reached = step
            continue
        links += 1
        if links > _MOST_LINKS:
            raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(path))
        ahead = [*step.readlink().parts, *ahead]


def check_file(path: Path) -> None:
    """Raise `OSError` unless a file in a trusted folder is trusted too."""
    if not stat.S_ISREG(path.lstat().st_mode):
        raise _refusal(path, "it is not a regular file")
    _check_writers(path, on_the_way=False)


def _check_writers(path: Path, on_the_way: bool) -> None:
    """Refuse a file, folder or link that another user can change. A link is not followed.

    A folder `on_the_way` may be like /tmp, where anyone can add a name but only its owner can move it.
    """
    if sys.platform == "win32":  # Its permissions are not those of Unix, and a user's profile is private already.
        return
    status = path.lstat()
    if status.st_uid not in (os.geteuid(), _ROOT):
        raise _refusal(path, "it belongs to another user")
    if stat.S_ISLNK(status.st_mode) or (on_the_way and status.st_mode & stat.S_ISVTX):
        return
    if status.st_mode & stat.S_IWOTH:
        raise _refusal(path, "any user can write to it")
    # With an access control list, the group's permissions stand for those of everyone on the list.
    if status.st_mode & stat.S_IWGRP and (access_lists(path) or not _is_own_group(status.st_gid)):
        raise _refusal(path, "a group of users can write to it")


def _is_own_group(number: int) -> bool:
    """Whether this is the group that many systems make for each user alone, and let write all that the user makes."""
    if sys.platform == "win32":
        return False
    import grp
    import pwd

    try:
        user = pwd.getpwuid(os.geteuid())
        group = grp.getgrgid(number)
    except KeyError:
        return False
    if number == _ROOT:  # Containers put any user in root's group without listing them.
        return False
    return number == user.pw_gid and group.gr_name == user.pw_name and set(group.gr_mem) <= {user.pw_name}
