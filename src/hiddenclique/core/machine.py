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
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

#: Where Linux describes this process.
_PROCESS = Path("/proc/self")
#: A line of its file `cgroup`: "4:cpu,cpuacct:/path" in version 1, and "0::/path" for all controllers in version 2.
_MEMBERSHIP = re.compile(r"(?m)^\d+:(?P<controllers>[^:\n]*):(?P<path>.*)$")
#: A line of its file `mountinfo` that mounts a tree of groups.
_GROUP_MOUNT = re.compile(r"(?m)^(?:\S+ ){3}(?P<top>\S+) (?P<point>\S+) .* - (?P<kind>cgroup2?) \S+ (?P<options>\S+)$")


class Room(NamedTuple):
    """Some free memory."""

    size: int
    #: The limit that leaves no more, in words for a message. It is empty if that is the machine's own memory.
    limit: str = ""


def cores() -> int:
    """The number of cores that this process may use, within its CPU affinity and any CPU quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if allowed is None:
        return 1
    return max(1, math.ceil(min(allowed, _cpu_quota())))


def shared_room() -> Room:
    """The memory that this process and those that it starts may still take between them."""
    import psutil

    return min([Room(int(psutil.virtual_memory().available)), *_rooms_in_groups()])


def process_room() -> Room:
    """The memory that this process may still take. Unlike a group's limit, `ulimit` holds for each process alone."""
    return min([shared_room(), *_rooms_under_ulimit()])


@cache
def _cpu_quota() -> float:
    """The cores' worth of time that the tightest group allows. It is read once, because every search asks."""
    quota = math.inf
    for group in _groups("cpu"):
        # Version 2 has the allowed time and its period in one file, and version 1 has them in two.
        words = _text(group / "cpu.max").split()
        if not words:
            words = [_text(group / "cpu.cfs_quota_us"), _text(group / "cpu.cfs_period_us")]
        # A group with no quota says "max" or -1.
        if len(words) == 2 and all(word.isdecimal() and int(word) for word in words):
            allowed, period = words
            quota = min(quota, int(allowed) / int(period))
    return quota


def _rooms_in_groups() -> Iterator[Room]:
    """What the memory limit of each group leaves free, for the groups that have one."""
    for group in _groups("memory"):
        counts = dict(re.findall(r"(\w+) (\d+)", _text(group / "memory.stat")))
        limit = _text(group / "memory.max")
        if limit:
            used = _text(group / "memory.current")
            file_counts = ["active_file", "inactive_file"]
        else:
            # Version 1 also states the tightest limit of the enclosing groups, which a container cannot see.
            limit = counts.get("hierarchical_memory_limit", _text(group / "memory.limit_in_bytes"))
            used = _text(group / "memory.usage_in_bytes")
            file_counts = ["total_active_file", "total_inactive_file"]
        if limit.isdecimal():
            # Cached files count as used, but the kernel drops them when the memory is wanted.
            cached = sum(int(counts.get(name, 0)) for name in file_counts)
            taken = max(0, int(used) - cached) if used else 0
            yield Room(max(0, int(limit) - taken), "the limit of this container or job")


def _rooms_under_ulimit() -> Iterator[Room]:
    """What the shell's limits on the address space and on the data leave free, where they are set."""
    if sys.platform != "win32":
        import resource

        import psutil

        limits = [(resource.RLIMIT_AS, "vms", "-v"), (resource.RLIMIT_DATA, "data", "-d")]
        for kind, measure, flag in limits:
            limit, _ = resource.getrlimit(kind)
            if limit != resource.RLIM_INFINITY:
                taken = getattr(psutil.Process().memory_info(), measure, 0)
                yield Room(max(0, limit - taken), f"ulimit {flag}")


@cache
def _groups(controller: str) -> list[Path]:
    """The folders of this process's group and of the groups around it, in both versions."""
    paths = _group_paths(controller)
    folders = []
    for top, mount_point, kind, options in _GROUP_MOUNT.findall(_text(_PROCESS / "mountinfo")):
        has_controller = kind == "cgroup2" or controller in options.split(",")
        if kind not in paths or not has_controller:
            continue
        # A container mounts only its own part of the tree, which starts at `top`.
        if not paths[kind].is_relative_to(_unescaped(top)):
            continue
        inner = paths[kind].relative_to(_unescaped(top))
        if ".." not in inner.parts:
            folders += [Path(_unescaped(mount_point), level) for level in (inner, *inner.parents)]
    return folders


def _group_paths(controller: str) -> dict[str, PurePosixPath]:
    """The path of this process's group in each version's tree, by the name of that version's file system."""
    paths = {}
    for controllers, path in _MEMBERSHIP.findall(_text(_PROCESS / "cgroup")):
        if not controllers:
            paths["cgroup2"] = PurePosixPath(path)
        elif controller in controllers.split(","):
            paths["cgroup"] = PurePosixPath(path)
    return paths


def _unescaped(path: str) -> str:
    """A path from the table of mounts, which writes a space or a backslash as its octal code."""
    return re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path)


def _text(path: Path) -> str:
    """A small file's text, or nothing on a system that lacks the file."""
    try:
        return os.fsdecode(path.read_bytes()).strip()
    except OSError:
        return ""
