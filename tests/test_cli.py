import json
import os
import signal
import subprocess
import sys
import time
from importlib import resources
from pathlib import Path

import pytest

import hiddenclique as hc

KARATE = Path(__file__).parents[1] / "examples" / "karate.txt"


def test_demo(command):
    done = command("demo")
    assert done.returncode == 0
    assert "exactly the hidden clique" in done.stdout
    assert "size 5, proved optimal" in done.stdout
    assert (resources.files("hiddenclique.cli") / "karate.txt").read_bytes() == KARATE.read_bytes()


@pytest.mark.parametrize("name", ["g.txt", "g.clq", "g.clq.b", "g.csv.gz"])
def test_plant_then_find(command, tmp_path, name):
    assert command("plant", "-n", 300, "-k", 25, "--seed", 1, "-o", name, "--truth", "truth").returncode == 0
    answer = json.loads(command("find", name, "--json").stdout)
    assert answer["vertices"] == (tmp_path / "truth").read_text().split()
    assert (answer["graph"]["n"], answer["graph"]["m"]) == (300, hc.plant(300, 25, rng=1).graph.m)
    assert " ".join(answer) == (
        "vertices size edges is_clique optimal upper_bound log10_p significant stopped method seconds weight weighted "
        "graph"
    )


def test_exit_code_1_still_prints_the_best(command):
    done = command("find", "-", "-k", 6, stdin=KARATE.read_text())
    assert done.returncode == 1
    assert "clique of size" in done.stdout
    assert "there is no clique of 6" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["find", "missing.txt"], "No such file"),
        (["find", "."], "directory"),
        (["find", KARATE, "-k", 35], "larger than the graph"),
        (["plant", "-n", 10**8, "-k", 5, "-o", "g.txt", "--truth", "t"], "too large"),
        (["plant", "-n", 10, "-k", 5, "-o", "g.txt", "--truth", "nowhere/t"], "cannot write"),
        (["plant", "-n", 10, "-k", 5, "-o", "g.pdf"], "cannot tell a format"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_no_file(command, tmp_path, arguments, cause):
    done = command(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_prints_the_best_so_far(tmp_path):
    hc.write(hc.plant(1500, 0, rng=0).graph, tmp_path / "g.b")
    hc.find(hc.read(tmp_path / "g.b"), time_limit=0.5)
    arguments = [sys.executable, "-m", "hiddenclique", "find", tmp_path / "g.b", "--json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while not process.stderr.readline().startswith(b"read"):
            assert process.poll() is None
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, answer["stopped"], answer["is_clique"]) == (130, "interrupted", True)


def test_help_imports_nothing_heavy():
    code = "import sys, hiddenclique.cli.main; print({'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_only_the_first_run_compiles_and_an_unusable_cache_is_harmless(command, tmp_path):
    def compiles(cache):
        done = command("plant", "-n", 20, "-k", 0, "-p", 0.01, "-o", "g.clq", HIDDENCLIQUE_CACHE=str(tmp_path / cache))
        assert done.returncode == 0
        return "compiling" in done.stderr

    assert [compiles("cache"), compiles("cache"), compiles("g.clq/cache")] == [True, False, True]
