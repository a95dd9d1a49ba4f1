"""`hiddenclique demo` and `hiddenclique examples`."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import INTERRUPTED, progress
from hiddenclique.cli.print_groups import print_group
from hiddenclique.cli.print_result import print_result
from hiddenclique.core import machine
from hiddenclique.core.files import whole_file
from hiddenclique.core.progress import explain_compiling

#: The vertices of the demo's random graph.
_N = 2000
#: The size of its clique, which is just below the threshold of message passing.
_K = 26
_EXAMPLES = resources.files("hiddenclique.cli") / "examples"
_NEXT = """\
What to try next:

  hiddenclique examples                  write that network, and two others, into ./examples
  hiddenclique groups examples/company.csv --report report.html
                                         make a web page of its groups
  hiddenclique groups YOUR_FILE.csv      search a table that has a row for each link
  hiddenclique find YOUR_FILE.clq        find the largest clique of a graph
  hiddenclique --help                    list the other commands"""


def demo(seed: options.Seed = 0) -> None:
    """Find a clique hidden in a random graph, and a cell hidden among teams."""
    explain_compiling()
    try:
        with _second_part_compiling():
            _planted_clique(seed)
        _cell()
    except hc.Interrupted:
        raise typer.Exit(INTERRUPTED) from None
    print(_NEXT)


@contextmanager
def _second_part_compiling() -> Iterator[None]:
    """If the first part has to be compiled, let another process run the second unseen, which compiles that."""
    from hiddenclique.native import jit, numba_internals

    helpers: list[subprocess.Popen[bytes]] = []

    def start_helper() -> None:
        if not helpers and machine.cores() > 1 and numba_internals.cache_is_usable():
            command = [sys.executable, "-P", "-c", f"from {__name__} import _cell; _cell()"]
            helpers.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    jit.on_compile.append(start_helper)
    try:
        yield
        for helper in helpers:
            helper.wait()
    finally:
        jit.on_compile.remove(start_helper)
        for helper in helpers:
            helper.kill()


def _planted_clique(seed: int) -> None:
    print("1. A clique is a set of vertices that are all linked to each other. We hide one of")
    print(f"   {_K} vertices in a random graph of {_N:,}, where chance alone makes cliques of about 17.")
    print("   The search is told neither where it is nor how large.\n", flush=True)
    with progress("generating") as watch:
        instance = hc.plant(_N, _K, rng=seed)
        result = hc.find(instance.graph, on_start=watch)
    print_result(result)
    found = len(set(result.vertices) & set(instance.vertices))
    if found == _K == result.size:
        print(f"\nThat is exactly the hidden clique, found among {instance.graph.m:,} edges.\n\n")
    else:
        print(f"\nThat has {found} of the {_K} hidden vertices, and {result.size - found} others.\n\n")


def _cell() -> None:
    print("2. In an invented company of about 400 accounts, people mostly write to their own team.")
    print("   Twelve from different teams also form a cell. The search is told only who wrote to whom.\n", flush=True)
    with resources.as_file(_EXAMPLES / "company.csv") as path, progress("reading") as watch:
        groups = hc.find_groups(hc.read(path), on_start=watch)
    print(groups.verdict)
    if groups:
        print()
        print_group(1, groups[0], table=False)
    print("\nThe communities are the ordinary teams. The cell comes first because its members have")
    print("few other contacts in common.\n\n")


def examples() -> None:
    """Write the manual's example files into the folder ./examples."""
    folder = Path("examples")
    originals = sorted(_EXAMPLES.iterdir(), key=lambda original: original.name)
    files = {folder / original.name: original.read_bytes() for original in originals}
    options.check_outputs(list(map(str, files)))
    for path, content in files.items():
        # Git may have given a checkout the line ends of Windows.
        is_ours = path.is_file() and path.read_bytes().splitlines() == content.splitlines()
        if os.path.lexists(path) and not is_ours:
            raise hc.InputError(f"{path} exists and is not our example: move it, or run this in another folder")
    folder.mkdir(exist_ok=True)
    for path, content in files.items():
        if not path.exists():
            with whole_file(path) as stream:
                stream.write(content)
    print(f"The example files are {', '.join(map(str, files))}.")
