"""The limits on cores and memory, and the refusals that follow from them."""

import os
import subprocess
import sys

import pytest

import hiddenclique as hc
from hiddenclique.core import machine, memory

MB = 10**6


@pytest.fixture
def pretend(tmp_path, monkeypatch):
    """Stands a folder in for Linux's description of this process, on a machine of 64 cores."""

    def forget():
        machine._groups.cache_clear()
        machine._cpu_quota.cache_clear()

    def pretend(membership, mounts, files):
        table = "".join(
            f"36 27 0:32 {top} {tmp_path}/{folder} rw shared:9 - {kind} cgroup rw,{options}\n"
            for top, folder, kind, options in mounts
        )
        for name, text in (files | {"cgroup": membership, "mountinfo": table}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        forget()

    monkeypatch.setattr(machine, "_PROCESS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    yield pretend
    forget()


def test_version_2_is_bound_by_the_tightest_enclosing_group(pretend, monkeypatch):
    files = {
        "c g/job/step/memory.max": "max",
        "c g/job/step/cpu.max": "max 100000",
        "c g/job/memory.max": 300 * MB,
        "c g/job/memory.current": 250 * MB,
        "c g/job/memory.stat": f"anon 5\nactive_file {20 * MB}\ninactive_file {30 * MB}",
        "c g/job/cpu.max": "250000 100000",
        "c g/cpu.max": "800000 100000",
    }
    pretend("0::/job/step", [("/", r"c\040g", "cgroup2", "nsdelegate")], files)
    assert (machine.cores(), memory.available()) == (3, 100 * MB)
    with pytest.raises(hc.TooLargeError, match="100 MB is free within the limit of this container or job"):
        hc.plant(40_000, 5)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 5})
    assert machine.cores() == 2


@pytest.mark.parametrize(("top", "job"), [("/", "slurm/job/"), ("/slurm/job", "")], ids=["slurm", "docker"])
def test_version_1(pretend, top, job):
    files = {
        f"memory/{job}step/memory.limit_in_bytes": 2**63 - 4096,
        f"memory/{job}memory.limit_in_bytes": 200 * MB,
        f"memory/{job}memory.usage_in_bytes": 150 * MB,
        f"memory/{job}memory.stat": f"inactive_file 0\ntotal_inactive_file {40 * MB}",
        f"cpu/{job}step/cpu.cfs_quota_us": -1,
        f"cpu/{job}step/cpu.cfs_period_us": 100000,
        f"cpu/{job}cpu.cfs_quota_us": 50000,
        f"cpu/{job}cpu.cfs_period_us": 100000,
    }
    mounts = [(top, "memory", "cgroup", "memory"), (top, "cpu", "cgroup", "cpu,cpuacct"), ("/", "v2", "cgroup2", "x")]
    pretend("5:memory:/slurm/job/step\n4:cpu,cpuacct:/slurm/job/step\n3:cpuset:/other\n0::/", mounts, files)
    assert (machine.cores(), memory.available()) == (1, 90 * MB)


def test_a_system_without_groups_has_all_its_cores(pretend):
    pretend("", [], {})
    assert (machine.cores(), machine.shared_room().limit) == (64, "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces both limits")
@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_ulimit(flag):
    code = "from hiddenclique.core import memory; memory.require(1e8, 'little'); memory.require(5e8, 'much')"
    script = f'ulimit {flag} 400000; exec "$0" -c "$1"'
    done = subprocess.run(["sh", "-c", script, sys.executable, code], capture_output=True, text=True, timeout=60)
    assert "much needs 500 MB" in done.stderr
    assert done.stderr.endswith(f"within ulimit {flag}\n")


@pytest.mark.parametrize(
    "text",
    [
        "p edge 200000000 1\ne 1 2\n",
        "p td 200000000 1\n1 2\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n200000000 200000000 1\n2 1\n",
        '*Vertices 200000000\n1 "a"\n*Edges\n1 2\n',
        ":~~?Jz{G?\n",
    ],
)
def test_a_tiny_file_cannot_declare_a_huge_graph(read, monkeypatch, text):
    monkeypatch.setattr(memory, "available", lambda: 0)
    with pytest.raises(hc.TooLargeError, match=r"declares [\d,]{11} vertices, but \d+ bytes"):
        read(text)


def test_many_vertices_without_edges_are_still_read(read):
    assert read("p edge 1000000 1\ne 1 2\n").n == 10**6


@pytest.mark.parametrize(
    ("build", "edges"),
    [(lambda: hc.plant(10**6, 0, 0.01), "4,999,995,000"), (lambda: hc.chung_lu(10**6, 1000), "500,000,000")],
)
def test_a_refusal_states_the_true_number_of_edges(monkeypatch, build, edges):
    monkeypatch.setattr(memory, "available", lambda: 0)
    with pytest.raises(hc.TooLargeError, match=f"and {edges} edges"):
        build()
