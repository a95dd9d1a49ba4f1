"""The cores and memory that this process may use.

A process is often allowed less than the machine has. Docker, Kubernetes and Slurm set limits through Linux's control
groups (cgroups), of which there are two versions, and a shell sets them with `ulimit`. Groups nest, and the limit of
each one binds everything inside it.
"""

import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

#: Where Linux describes this process.
_PROCESS = Path("/proc/self")


class Room(NamedTuple):
    """Some free memory."""

    size: int
    #: The limit that leaves no more, in words for a message. It is empty if that is the machine's own memory.
    limit: str = ""


def cores() -> int:
    """The number of cores that this process may use, within its CPU affinity and any CPU quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, math.ceil(min(allowed, _cpu_quota())))


def shared_room() -> Room:
    """The memory that this process and those that it starts may still take between them."""
    import psutil

    return min([Room(int(psutil.virtual_memory().available)), *_rooms_in_groups()])


def own_room() -> Room:
    """The memory that this process may still take. Unlike a group's limit, `ulimit` holds for each process alone."""
    return min([shared_room(), *_rooms_under_ulimit()])


@cache
def _cpu_quota() -> float:
    """The cores' worth of time that the tightest group allows. It is read once, because every search asks."""
    quota = math.inf
    for group in _groups("cpu"):
        # Version 2 has the allowed time and its period in one file, and version 1 has them in two.
        words = (_text(group / "cpu.max") or _text(group / "cpu.cfs_quota_us")).split()
        words += _text(group / "cpu.cfs_period_us").split()
        # A group with no quota says "max" or -1.
        if len(words) == 2 and all(word.isdecimal() and int(word) for word in words):
            quota = min(quota, int(words[0]) / int(words[1]))
    return quota


def _rooms_in_groups() -> Iterator[Room]:
    for group in _groups("memory"):
        counts = dict(re.findall(r"(\w+) (\d+)", _text(group / "memory.stat")))
        if limit := _text(group / "memory.max"):
            used, prefix = _text(group / "memory.current"), ""
        else:
            # Version 1 also states the tightest limit of the enclosing groups, which a container cannot see.
            limit = counts.get("hierarchical_memory_limit") or _text(group / "memory.limit_in_bytes")
            used, prefix = _text(group / "memory.usage_in_bytes"), "total_"
        if limit.isdecimal():
            # Cached files count as used, but the kernel drops them when the memory is wanted.
            cached = sum(int(counts.get(prefix + name, 0)) for name in ("active_file", "inactive_file"))
            taken = max(0, int(used or 0) - cached)
            yield Room(max(0, int(limit) - taken), "the limit of this container or job")


def _rooms_under_ulimit() -> Iterator[Room]:
    if sys.platform != "win32":
        import resource

        import psutil

        for kind, measure, flag in (resource.RLIMIT_AS, "vms", "-v"), (resource.RLIMIT_DATA, "data", "-d"):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                taken = getattr(psutil.Process().memory_info(), measure, 0)
                yield Room(max(0, limit - taken), f"ulimit {flag}")


@cache
def _groups(controller: str) -> list[Path]:
    """The folders of this process's group and of the groups around it, in both versions."""
    # A line is "4:cpu,cpuacct:/path" in version 1. Version 2 has one line for all controllers, "0::/path".
    paths = {
        "cgroup" if names else "cgroup2": PurePosixPath(path)
        for names, path in re.findall(r"(?m)^\d+:([^:\n]*):(.*)$", _text(_PROCESS / "cgroup"))
        if not names or controller in names.split(",")
    }
    mounts = re.findall(r"(?m)^(?:\S+ ){3}(\S+) (\S+) .* - (cgroup2?) \S+ (\S+)$", _text(_PROCESS / "mountinfo"))
    folders = []
    for top, mount_point, kind, options in mounts:
        if kind in paths and (kind == "cgroup2" or controller in options.split(",")):
            # A container mounts only its own part of the tree, which starts at `top`.
            with suppress(ValueError):
                inner = paths[kind].relative_to(_unescaped(top))
                if ".." not in inner.parts:
                    folders += [Path(_unescaped(mount_point), level) for level in (inner, *inner.parents)]
    return folders


def _unescaped(path: str) -> str:
    """A path from the table of mounts, which writes a space or a backslash as its octal code."""
    return re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path)


def _text(path: Path) -> str:
    """A small file's text, or nothing on a system that lacks the file."""
    try:
        return os.fsdecode(path.read_bytes()).strip()
    except OSError:
        return ""
