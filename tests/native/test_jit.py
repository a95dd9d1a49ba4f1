"""Compiling and caching. The tests run a copy of the package with two tiny kernels added, so that each is quick."""

import errno
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from clocks import stopped_clock

import hiddenclique as hc
from hiddenclique.core import clock
from hiddenclique.native import jit, numba_internals

CALLEE = """
from hiddenclique.native.jit import routine

@routine
def shift(x):
    return x + 1
"""
CALLER = """
from hiddenclique.native.callee import shift
from hiddenclique.native.jit import kernel

@kernel
def probe(values, i):
    return shift(values[i])
"""
PROGRAM = """
import json
import numpy as np
from hiddenclique.native import jit
from hiddenclique.graph.caller_kernel import probe

compilations = []
jit.on_compile.append(lambda: compilations.append(True))
try:
    # The index is beyond the view, but inside the array that it is a view of.
    answer = probe(np.arange(9)[:2], 5)
except IndexError:
    answer = "checked"
print(json.dumps([answer, len(compilations)]))
"""


@pytest.fixture
def probe(tmp_path):
    """Calls the tiny kernel in a new process. Gives its answer and the number of compilations."""
    shutil.copytree(Path(hc.__file__).parent, tmp_path / "hiddenclique")
    (tmp_path / "hiddenclique" / "native" / "callee.py").write_text(CALLEE)
    (tmp_path / "hiddenclique" / "graph" / "caller_kernel.py").write_text(CALLER)

    def run(**settings):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
        environment |= {"HIDDENCLIQUE_CACHE": str(tmp_path / "cache"), "PYTHONPATH": str(tmp_path), **settings}
        return json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment))

    return run


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    """An empty cache for this process, and a list that grows with each compilation."""
    seen = []
    monkeypatch.setattr(numba_internals, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(jit, "on_compile", [lambda: seen.append(True)])
    return seen


def double(x):
    return 2 * x


def test_editing_a_routine_in_another_file_recompiles_its_caller(probe, tmp_path):
    assert [probe(), probe()] == [[6, 1], [6, 0]]
    (tmp_path / "hiddenclique" / "native" / "callee.py").write_text(CALLEE.replace("x + 1", "x + 100"))
    assert [probe(), probe()] == [[105, 1], [105, 0]]


def test_checked_and_unchecked_code_are_kept_apart(probe):
    checked = {"NUMBA_BOUNDSCHECK": "1"}
    assert [probe(), probe(**checked), probe(), probe(**checked)] == [[6, 1], ["checked", 1], [6, 0], ["checked", 0]]


def test_settings_that_change_the_code_recompile_and_others_do_not(probe):
    probe()
    settings = {
        "NUMBA_OPT": "1",
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_LOOP_VECTORIZE": "0",
        "NUMBA_SLP_VECTORIZE": "1",
        "NUMBA_DEBUGINFO": "1",
    }
    assert {name: probe(**{name: value}) for name, value in settings.items()} == {name: [6, 1] for name in settings}
    assert probe(NUMBA_NUM_THREADS="1") == [6, 0]


def test_every_setting_in_the_key_exists():
    assert [name for name in numba_internals.SETTINGS if not hasattr(numba.config, name)] == []


def test_another_processor_recompiles(compilations, monkeypatch):
    jit.kernel(double)(1)
    monkeypatch.setattr(numba_internals, "_processor", lambda: ("another", "processor", ""))
    jit.kernel(double)(1)
    assert len(compilations) == 2


def test_a_damaged_file_is_compiled_again_and_replaced(compilations, tmp_path):
    jit.kernel(double)(1)
    (path,) = tmp_path.iterdir()
    sound = path.read_bytes()
    places = [i for i in np.linspace(0, len(sound) - 8, 12, dtype=int) if any(sound[i : i + 8])]
    zeroed = [sound[:i] + bytes(8) + sound[i + 8 :] for i in places]
    for damaged in *zeroed, b"", sound[:20], sound[:32], sound[: len(sound) // 2], sound[:-1], sound + b"\0":
        path.write_bytes(damaged)
        compilations.clear()
        assert (jit.kernel(double)(21), len(compilations)) == (42, 1)
        assert (jit.kernel(double)(21), len(compilations)) == (42, 1)


def test_a_file_with_other_code_is_not_used(compilations, tmp_path):
    jit.kernel(double)(1)
    jit.kernel(double)(1.0)
    first, second = tmp_path.iterdir()
    second.write_bytes(first.read_bytes())
    assert (jit.kernel(double)(2), jit.kernel(double)(0.25), len(compilations)) == (4, 0.5, 3)


on_unix = pytest.mark.skipif(os.name != "posix", reason="uses the permissions of Unix")
as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="acts as several users")
USER = 40_001


@pytest.fixture
def cached(compilations, monkeypatch):
    """The file of one kernel, in a new cache at home/cache/version in a folder that every user can reach."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        folder = Path(name, "home", "cache", "version")
        monkeypatch.setattr(numba_internals, "cache_folder", lambda: folder)
        umask = os.umask(0)
        try:
            jit.kernel(double)(1)
        finally:
            os.umask(umask)
        compilations.clear()
        yield next(folder.iterdir())


def compiled_in_two_runs(compilations):
    compilations.clear()
    assert [jit.kernel(double)(21), jit.kernel(double)(21)] == [42, 42]
    return len(compilations)


@on_unix
def test_the_cache_is_made_private_whatever_the_umask(cached, compilations, caplog):
    assert [stat.S_IMODE(path.stat().st_mode) for path in (cached, *cached.parents[:3])] == [0o600, 0o700, 0o700, 0o700]
    assert (compiled_in_two_runs(compilations), caplog.messages) == (0, [])


@on_unix
@pytest.mark.parametrize(
    ("level", "mode", "owner", "reason"),
    [
        (0, 0o777, -1, "any user can write to it"),
        (0, 0o1777, -1, "any user can write to it"),
        (2, 0o757, -1, "any user can write to it"),
        pytest.param(1, 0o770, -1, "a group of users can write to it", marks=as_root),
        pytest.param(0, 0o700, USER, "it belongs to another user", marks=as_root),
        pytest.param(2, 0o1777, USER, "it belongs to another user", marks=as_root),
    ],
)
def test_a_folder_that_others_can_change_is_neither_read_nor_written(
    cached, compilations, caplog, level, mode, owner, reason
):
    folder = cached.parents[level]
    folder.chmod(mode)
    os.chown(folder, owner, -1)
    assert compiled_in_two_runs(compilations) == 2
    cached.unlink()
    jit.kernel(double)(1)
    assert not cached.exists()
    (note,) = caplog.messages
    assert f"{folder.resolve()}: {reason}" in note


@on_unix
@pytest.mark.parametrize("fault", ["mode", "link", pytest.param("owner", marks=as_root)])
def test_a_file_that_others_can_change_is_replaced_by_a_private_one(cached, compilations, caplog, fault):
    if fault == "mode":
        cached.chmod(0o666)
    elif fault == "owner":
        os.chown(cached, USER, -1)
    else:
        cached.symlink_to(cached.rename(cached.parents[1] / "elsewhere"))
    assert compiled_in_two_runs(compilations) == 1
    assert (cached.lstat().st_mode, cached.lstat().st_uid) == (stat.S_IFREG | 0o600, os.geteuid())
    assert "is not used" in caplog.text


@as_root
def test_a_link_on_the_way_and_where_it_leads_must_both_be_trusted(cached, compilations):
    link, moved = cached.parents[1], cached.parents[3] / "disk" / "cache"
    moved.parent.mkdir(0o700)
    link.rename(moved)
    link.symlink_to("../disk/cache")
    link.parent.chmod(0o1777)
    assert compiled_in_two_runs(compilations) == 0
    moved.parent.chmod(0o777)
    assert compiled_in_two_runs(compilations) == 2
    moved.parent.chmod(0o700)
    os.lchown(link, USER, -1)
    assert compiled_in_two_runs(compilations) == 2


@on_unix
def test_a_loop_of_links_only_costs_a_compilation(cached, compilations, caplog):
    shutil.rmtree(cached.parent)
    cached.parent.symlink_to("version")
    assert compiled_in_two_runs(compilations) == 2
    assert os.strerror(errno.ELOOP) in caplog.text


@as_root
@pytest.mark.parametrize(
    ("mode", "group", "members", "compiled"),
    [(0o755, "staff", [], 0), (0o775, "ada", [], 0), (0o775, "ada", ["bob"], 2), (0o775, "staff", [], 2)],
)
def test_folders_made_with_the_usual_umasks_serve_unless_the_group_is_shared(
    cached, compilations, monkeypatch, mode, group, members, compiled
):
    monkeypatch.setattr("pwd.getpwuid", lambda _: SimpleNamespace(pw_name="ada", pw_gid=USER))
    monkeypatch.setattr("grp.getgrgid", lambda _: SimpleNamespace(gr_name=group, gr_mem=members))
    for folder in cached.parents[1:3]:
        os.chown(folder, -1, USER)
        folder.chmod(mode)
    assert compiled_in_two_runs(compilations) == compiled


@as_root
def test_a_cache_that_root_baked_serves_a_user_who_can_read_it(cached, compilations, caplog):
    def as_user(action):
        os.setresuid(USER, USER, 0)
        try:
            return action()
        finally:
            os.setresuid(0, 0, 0)

    assert as_user(lambda: compiled_in_two_runs(compilations)) == 2
    assert "not a folder that this user can open" in caplog.text
    caplog.clear()
    subprocess.run(["chmod", "-R", "a+rX", cached.parents[2]], check=True)
    assert (as_user(lambda: compiled_in_two_runs(compilations)), caplog.messages) == (0, [])
    assert as_user(lambda: [jit.kernel(double)(0.25), jit.kernel(double)(1j)]) == [0.5, 2j]
    (note,) = caplog.messages
    assert f"new kernels cannot be saved in {cached.parent}" in note


@on_unix
def test_a_program_is_told_on_standard_error_and_goes_on(probe, tmp_path, capfd):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache").chmod(0o777)
    assert probe(PYTHONWARNINGS="error") == [6, 1]
    assert "any user can write to it" in capfd.readouterr().err
    assert not list((tmp_path / "cache").iterdir())


def test_a_routine_is_compiled_once_for_all_constants(compilations):
    callee = jit.routine(double)
    assert jit.kernel(lambda: callee(1) + callee(2) + callee(3))() == 12
    assert len(callee.signatures) == 1


def test_the_clock_stands_still_while_compiling(compilations, monkeypatch):
    fake = stopped_clock(monkeypatch)

    def take_a_minute():
        fake.seconds += 60

    jit.on_compile.append(take_a_minute)
    jit.kernel(double)(1)
    assert (fake.seconds, clock.now()) == (60, 0)
    take_a_minute()
    assert clock.now() == 60


def test_ctrl_c_that_the_compiler_swallows_still_arrives(compilations):
    def swallow():
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    jit.on_compile.append(swallow)
    try:
        with pytest.raises(KeyboardInterrupt):
            jit.kernel(double)(1)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)


def test_python_says_why_it_needs_the_compiler():
    code = "import hiddenclique as hc\ntry: hc.find([(0, 1)])\nexcept hc.InputError as error: print(error)"
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert b"cannot run with NUMBA_DISABLE_JIT" in output


@pytest.mark.parametrize(
    "arguments", [["demo"], ["find", "g.txt"], ["groups", "g.txt"], ["plant", "-n", 9, "-k", 3, "-o", "g.clq"]]
)
def test_the_command_says_why_it_needs_the_compiler(command, tmp_path, arguments):
    (tmp_path / "g.txt").write_text("1 2\n2 3\n3 1\n")
    done = command(*arguments, NUMBA_DISABLE_JIT="1")
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert line.startswith("error: hiddenclique cannot run with NUMBA_DISABLE_JIT")
