"""The rule for outputs: never an input, never two on one file, only plain files replaced, never wider permissions."""

import errno
import os
import shutil
import stat
import struct
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from paths import TESTS

import hiddenclique as hc
from hiddenclique.core.drafts import access_lists
from hiddenclique.core.files import check_files, whole_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses the shell, /proc and the permissions of Linux")
as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="acts as several users")

TABLE = "source,target,memo\na,b,rent\nb,c,food\nc,a,loan\n"
USER, OTHER = 40_001, 40_002


@pytest.fixture
def shell(tmp_path):
    """Runs a line of the shell, in which `hc` is the command, in a folder with a table, links to it, and a store."""
    (tmp_path / "tx.csv").write_text(TABLE)
    (tmp_path / "soft.csv").symlink_to("tx.csv")
    (tmp_path / "hard.csv").hardlink_to(tmp_path / "tx.csv")
    (tmp_path / "here").symlink_to(".")
    (tmp_path / "ahead.txt").symlink_to("new.txt")
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    (tmp_path / "log").write_text("earlier\n")
    shutil.copytree(next(TESTS.rglob("format-2")), tmp_path / "store")

    def run(line, *wrapper):
        script = f'hc() {{ "$0" -m hiddenclique "$@"; }}; {line}'
        arguments = [*wrapper, "sh", "-c", script, sys.executable]
        return subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, timeout=600)

    return run


@pytest.fixture
def folder():
    """A folder that belongs to USER. Other users cannot reach those of pytest."""
    with tempfile.TemporaryDirectory() as name:
        os.chown(name, USER, USER)
        yield Path(name)


@contextmanager
def acting_as_user():
    os.setresgid(USER, USER, 0)
    os.setresuid(USER, USER, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)
        os.setresgid(0, 0, 0)


def write(path, content=b"new"):
    with whole_file(path) as stream:
        stream.write(content)


def old_file(path, mode, owner=-1, group=-1):
    path.write_bytes(b"the old content")
    os.chown(path, owner, group)
    path.chmod(mode)
    return path


def permissions(path):
    status = path.stat()
    return stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hc convert tx.csv tx.csv", "would replace the input"),
        ("hc convert tx.csv here/store/../tx.csv", "would replace the input"),
        ("hc convert tx.csv nowhere/../tx.csv", "folder does not exist"),
        ("hc convert tx.csv soft.csv", "would replace the input"),
        ("hc convert soft.csv hard.csv", "would replace the input"),
        ("hc convert - tx.csv < tx.csv", "would replace the input"),
        ("hc convert /dev/stdin tx.csv < hard.csv", "would replace the input"),
        ("hc convert tx.csv - >> tx.csv", "standard output goes to the input"),
        ("hc convert tx.csv /dev/fd/3 3>> tx.csv", "would add to the input"),
        ("hc convert tx.csv /dev/fd/3 3< log", "cannot write /dev/fd/3"),
        ("hc convert tx.csv /dev/fd/9", "cannot write /dev/fd/9"),
        ("hc convert tx.csv loop.csv", "cannot write loop.csv"),
        ("hc convert tx.csv store", "it is a folder"),
        ("hc cliques tx.csv >> hard.csv", "standard output goes to the input"),
        ("hc groups - --csv tx.csv < tx.csv", "would replace the input"),
        ("hc groups tx.csv --csv log >> log", "the file that standard output goes to"),
        ("hc groups tx.csv --csv /dev/fd/3 3<> log >> log", "the file that standard output goes to"),
        ("hc blocks - --csv soft.csv < tx.csv", "would replace the input"),
        ("hc find - --checkpoint tx.csv < tx.csv", "would replace the input"),
        ("hc find tx.csv --checkpoint /dev/fd/3 3>> log", "must be an ordinary file"),
        ("hc plant -n 9 -k 3 -o tx.csv --truth hard.csv", "would replace the file of the graph"),
        ("hc plant -n 9 -k 3 -o new.txt --truth here/ahead.txt", "would replace the file of the graph"),
        ("hc plant -n 9 -k 3 -o - --truth /dev/stdout", "would add to the file of the graph"),
        ("hc report store --csv store/rows.jsonl", "would replace the input"),
        ("hc report store >> store/sweep.json", "standard output goes to the input"),
        ("hc sweep -n 20 -k 5 -o store >> store/rows.jsonl", "standard output goes to the input"),
        ("mkdir examples; ln -s ../new.txt examples/karate.txt; hc examples", "is not our example"),
    ],
)
def test_an_output_that_would_spoil_a_file_is_refused_and_nothing_changes(shell, tmp_path, line, cause):
    before = contents(tmp_path)
    done = shell(line)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert cause in message
    assert contents(tmp_path) == before


def test_not_even_the_refusal_goes_to_the_input(shell, tmp_path):
    assert "standard error goes to the input" in shell("hc cliques tx.csv 2>> tx.csv").stdout
    assert shell("hc cliques tx.csv >> tx.csv 2>&1").returncode == 2
    assert (tmp_path / "tx.csv").read_text() == TABLE


@pytest.mark.parametrize(
    "line",
    [
        "hc report store --csv /dev/stdout >> log",
        "hc report store --csv /dev/stderr >> log 2>&1",
        "{ echo earlier; hc report store --csv /proc/self/fd/1; } > log",
        "hc report store --csv /dev/stdout | cat >> log",
    ],
)
def test_a_table_on_standard_output_follows_what_was_there_and_what_was_printed(shell, tmp_path, line):
    printed = shell("hc report store --csv table").stdout.encode()
    assert shell(line).returncode == 0
    assert (tmp_path / "log").read_bytes() == b"earlier\n" + printed + (tmp_path / "table").read_bytes()


@pytest.mark.parametrize("mode", ["ab", "r+b"])
@pytest.mark.parametrize("pattern", ["/dev/fd/{}", "/proc/self/fd/{}", "/proc/thread-self/fd/{}"])
def test_a_descriptor_is_added_to_and_stays_open(tmp_path, pattern, mode):
    log = old_file(tmp_path / "log", 0o644)
    with log.open(mode, buffering=0) as stream:
        (tmp_path / "link").symlink_to(pattern.format(stream.fileno()))
        write(pattern.format(stream.fileno()), b" 1")
        write(tmp_path / "link", b" 2")
        stream.write(b" 3")
    assert log.read_bytes() == b"the old content 1 2 3"


def test_a_descriptor_of_another_process_is_added_to(tmp_path):
    log = old_file(tmp_path / "log", 0o644)
    with log.open("ab") as stream, subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=stream) as process:
        write(f"/proc/{process.pid}/fd/1", b" 1")
    assert log.read_bytes() == b"the old content 1"


def test_a_pipe_stays_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(tmp_path / "pipe")
        assert reader.read() == b"new"
    assert (tmp_path / "pipe").is_fifo()


def test_a_terminal_takes_any_number_of_outputs_and_is_the_input_too():
    controller, terminal = os.openpty()
    name = os.ttyname(terminal)
    check_files([terminal], {"--csv": name, "--truth": name})
    write(name)
    assert os.read(controller, 9) == b"new"
    os.close(terminal)
    os.close(controller)


def test_a_symbolic_link_is_followed_and_a_hard_link_keeps_the_old_content(tmp_path):
    file = old_file(tmp_path / "file", 0o644)
    (tmp_path / "soft").symlink_to("file")
    (tmp_path / "backup").hardlink_to(file)
    write(tmp_path / "soft")
    assert (tmp_path / "soft").is_symlink()
    assert (file.read_bytes(), (tmp_path / "backup").read_bytes()) == (b"new", b"the old content")


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    file = old_file(tmp_path / "file", 0o644)
    with pytest.raises(KeyboardInterrupt), whole_file(file) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {file: b"the old content"}


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_the_draft_is_private_and_the_file_keeps_its_mode(tmp_path, mode):
    file = old_file(tmp_path / "file", mode)
    with whole_file(file):
        (draft,) = set(tmp_path.iterdir()) - {file}
        assert permissions(draft)[0] == 0o600
    assert permissions(file)[0] == mode


def test_a_new_file_has_the_usual_permissions(tmp_path):
    write(tmp_path / "ours")
    (tmp_path / "usual").touch()
    assert permissions(tmp_path / "ours") == permissions(tmp_path / "usual")


@pytest.mark.parametrize("kind", ["access", "default"])
def test_an_access_list_is_kept_and_none_is_inherited(tmp_path, kind):
    file = old_file(tmp_path / "file", 0o640)
    # The entries are for the owner, a named user, the group, the mask and everyone else.
    entries = [(1, 6, -1), (2, 4, OTHER), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    packed = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(file if kind == "access" else tmp_path, f"system.posix_acl_{kind}", packed)
    except OSError:
        pytest.skip("the file system has no access control lists")
    write(file)
    assert list(access_lists(file).values()) == ([packed] if kind == "access" else [])


@as_root
def test_root_keeps_the_owner_and_the_group(tmp_path):
    file = old_file(tmp_path / "file", 0o640, USER, OTHER)
    write(file)
    assert (file.read_bytes(), permissions(file)) == (b"new", (0o640, USER, OTHER))


@as_root
@pytest.mark.parametrize("content", [b"", b"short", b"longer than the old content"])
@pytest.mark.parametrize(
    ("kept", "folder_mode"),
    [((0o660, OTHER, USER), 0o700), ((0o640, USER, OTHER), 0o700), ((0o600, USER, USER), 0o500)],
)
def test_a_file_that_a_user_may_write_but_not_replace_is_overwritten(folder, kept, folder_mode, content):
    file = old_file(folder / "file", *kept)
    folder.chmod(folder_mode)
    with acting_as_user():
        write(file, content)
    assert (contents(folder), permissions(file)) == ({file: content}, kept)


@as_root
def test_what_a_user_may_not_write_is_refused(folder):
    file = old_file(folder / "file", 0o444, USER, USER)
    (folder / "locked").mkdir(0o555)
    with acting_as_user():
        with pytest.raises(hc.InputError, match="it is read-only"):
            write(file)
        with pytest.raises(hc.InputError, match="its folder is not writable"):
            check_files([], {"--csv": folder / "locked" / "new"})
    assert contents(folder) == {file: b"the old content"}


@pytest.mark.parametrize("more", ["true", "mount -o remount,ro,bind box"])
def test_a_file_that_is_mounted_by_itself_is_written(shell, tmp_path, more):
    (tmp_path / "box").mkdir()
    (tmp_path / "box" / "out.csv").touch()
    # The mounts exist only for this one shell.
    wrapper = "unshare", "--map-root-user", "--mount"
    mounts = f"mount --bind box box && mount --bind log box/out.csv && {more}"
    if not shutil.which("unshare") or shell(mounts, *wrapper).returncode:
        pytest.skip("cannot mount here")
    done = shell(f"{mounts} && hc report store --csv box/out.csv && hc report store --csv table", *wrapper)
    assert done.returncode == 0
    assert (tmp_path / "log").read_bytes() == (tmp_path / "table").read_bytes()
    assert [path.name for path in (tmp_path / "box").iterdir()] == ["out.csv"]


@pytest.mark.parametrize(
    ("trouble", "raised", "content", "left"),
    [
        (OSError(errno.ENOSPC, "No space"), hc.InputError, b"longer than the old content", b"the old content"),
        (KeyboardInterrupt(), KeyboardInterrupt, b"short", b"short"),
    ],
)
def test_trouble_while_overwriting_leaves_a_whole_file(tmp_path, monkeypatch, trouble, raised, content, left):
    file, copy = old_file(tmp_path / "file", 0o644), shutil.copyfileobj

    def mount_point(*_):
        raise OSError(errno.EBUSY, "Device or resource busy")

    def fail_once(source, stream):
        monkeypatch.setattr(shutil, "copyfileobj", copy)
        stream.write(source.read(2))
        raise trouble

    monkeypatch.setattr(Path, "replace", mount_point)
    monkeypatch.setattr(shutil, "copyfileobj", fail_once)
    with pytest.raises(raised):
        write(file, content)
    assert contents(tmp_path) == {file: left}
