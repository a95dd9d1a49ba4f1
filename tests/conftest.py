import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from kernels import undeclared

import hiddenclique as hc

# A shell's background job starts with Ctrl-C ignored, and the tests that press it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def only_declared_signatures():
    """Fails at the end if any test has called a kernel with types that `compile_kernels` would not have compiled."""
    yield
    assert undeclared() == [], "see tests/native/declare_signatures.py"


@pytest.fixture
def data():
    """The folder of public benchmark graphs."""
    folder = os.environ.get("HIDDENCLIQUE_DATA")
    if not folder or not Path(folder, "MANIFEST.tsv").exists():
        pytest.skip("HIDDENCLIQUE_DATA does not name the public graphs")
    return Path(folder)


@pytest.fixture
def slow_lanes(monkeypatch):
    """Makes each turn of a lane one node, so that even a small search has many lanes and rounds."""
    for name in "FIRST_TURN", "LONGEST_TURN", "_LANE_WORK":
        monkeypatch.setattr(f"hiddenclique.solver.exact.lanes.{name}", 1)
    monkeypatch.setattr("hiddenclique.solver.exact.lanes.MOST_THREADS", 7)


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file."""

    def read(content, name="graph", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return hc.read(tmp_path / name, **options)

    return read


@pytest.fixture
def command(tmp_path):
    """Runs the command in an empty folder."""

    def run(*arguments, stdin=None, **environment):
        return subprocess.run(
            [sys.executable, "-m", "hiddenclique", *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | environment,
            timeout=120,
        )

    return run
