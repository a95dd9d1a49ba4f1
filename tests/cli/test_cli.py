import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from clocks import counting_clock
from paths import ROOT
from typer.main import get_command
from typer.testing import CliRunner

import hiddenclique as hc
from hiddenclique.cli.main import app
from hiddenclique.cli.print_result import print_result
from hiddenclique.core import progress
from hiddenclique.native import jit

KARATE = ROOT / "examples" / "karate.txt"


def test_demo(command):
    done = command("demo")
    assert done.returncode == 0
    for part in "Found a clique of size 26, more than chance", "exactly the hidden clique", "hidden group, 12 members":
        assert part in done.stdout
    assert "What to try next" in done.stdout


def test_the_examples_are_those_of_the_manual_and_replace_nothing(command, tmp_path):
    assert command("examples").returncode == command("examples").returncode == 0
    for name in "karate.txt", "company.csv":
        assert (tmp_path / "examples" / name).read_bytes() == KARATE.with_name(name).read_bytes()
    (tmp_path / "examples" / "karate.txt").write_text("mine")
    assert command("examples").returncode == 2
    assert (tmp_path / "examples" / "karate.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("size", "options", "said", "unsaid"),
    [
        (40, {}, "more than chance explains. A random graph", "proved"),
        (40, {}, "found nothing larger", "time limit"),
        (40, {"k": 30}, "it had reached k = 30", "found nothing larger"),
        (40, {"k": 900}, "proved that there is no clique of size 900", "reached"),
        (0, {"time_limit": 0.1}, "might hold one like it. The time limit ran out", "more than chance"),
        (0, {"k": 30, "method": "degree"}, "It is not a clique", "larger"),
        (0, {"method": "greedy"}, "does not prove that there is no larger clique", "nothing larger"),
    ],
)
def test_an_answer_says_first_what_was_found_and_claims_no_more(capsys, monkeypatch, size, options, said, unsaid):
    counting_clock(monkeypatch, tick=0.001)
    print_result(hc.find(hc.plant(1500, size, rng=0).graph, **options), "clique", options.get("k"))
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.startswith("Found a ")
    assert said in printed
    assert unsaid not in printed


def test_help_lists_every_command_and_option_under_a_purpose():
    overview = CliRunner().invoke(app, ["--help"]).output
    for name, subcommand in get_command(app).commands.items():
        assert f"\n  {name} " in overview
        shown = CliRunner().invoke(app, [name, "--help"]).output
        assert "Options:" not in shown
        assert all(flag in shown for parameter in subcommand.params for flag in parameter.opts if flag.startswith("-"))


def test_compiling_reports_its_progress(capsys, monkeypatch):
    times = iter([0, 4, 12, 12, 13])
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(times)))
    monkeypatch.setattr(progress, "_always_announced", False)
    progress.explain_compiling()
    for _ in range(4):
        jit.on_compile[0]()
    first, second = capsys.readouterr().err.splitlines()
    assert first.startswith("compiling for this processor")
    assert second == "compiling: at routine 3, after 12 s"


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
        (["find", "."], "a folder"),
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


#: Runs the command, and sends it SIGINT as soon as its search has an answer.
INTERRUPTING = """
import os, signal, threading, time
import hiddenclique as hc
from hiddenclique.cli.main import main

def interrupt(run):
    while len(run.best) == 0:
        time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)

def watched(*arguments, find=hc.find, **options):
    options["on_start"] = lambda run: threading.Thread(target=interrupt, args=[run], daemon=True).start()
    return find(*arguments, **options)

hc.find = watched
main()
"""


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_prints_the_best_so_far(tmp_path):
    # No search can finish its proof on this graph.
    hc.write(hc.plant(1500, 0, p=0.9, rng=0).graph, tmp_path / "g.b")
    arguments = ["find", tmp_path / "g.b", "--json", "--prove", "--time-limit", "inf"]
    process = subprocess.run([sys.executable, "-c", INTERRUPTING, *arguments], stdout=subprocess.PIPE, timeout=600)
    answer = json.loads(process.stdout)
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
