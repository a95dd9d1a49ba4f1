"""Compiling ahead of time, and telling the user of a wait. `conftest.py` checks that no call is undeclared."""

import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from kernels import all_kernels

import hiddenclique as hc
from hiddenclique.core import progress
from hiddenclique.native import compiling, signatures


def test_every_kernel_is_declared():
    assert set(signatures.declared()) == set(all_kernels())


def test_other_processes_fill_the_cache_and_a_later_one_compiles_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("HIDDENCLIQUE_CACHE", str(tmp_path))
    compiling._compile_side_by_side(["native.bits.fill_complete", "graph.sparse_kernel.count_in"], 2)
    script = (
        "from hiddenclique.native import compiling, jit\n"
        "jit.on_compile[:] = [lambda: print('compiling')]\n"
        "assert compiling._is_stored('native.bits.fill_complete')\n"
        "compiling._compile(['graph.sparse_kernel.count_in'])\n"
        "from hiddenclique.native.bits import aligned_zeros, fill_complete\n"
        "fill_complete(aligned_zeros(3, 8))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("in_notebook", [False, True])
def test_only_a_notebook_or_a_terminal_is_told_of_compiling(monkeypatch, capsys, in_notebook):
    monkeypatch.setattr(progress, "_always_announced", False)
    monkeypatch.setattr(progress, "_compiled", [])
    if in_notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", SimpleNamespace())
    progress.note_compilation()
    assert ("compiling for this processor" in capsys.readouterr().err) == in_notebook


def test_a_search_shows_its_progress_only_if_asked(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", SimpleNamespace())
    monkeypatch.setattr(progress, "_REDRAWN_EVERY", 0.005)
    graph = hc.plant(300, 0, 0.9, rng=0).graph
    for wanted in False, True:
        hc.find(graph, time_limit=0.3, progress=wanted, on_start=lambda run: time.sleep(0.01))
        assert ("best so far has" in capsys.readouterr().err) == wanted
