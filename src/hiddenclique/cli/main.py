"""The `hiddenclique` command. Its modules import the library only when a command runs, so help is instant."""

import io
import signal
import sys
import time
from typing import Annotated

import typer

from hiddenclique import __version__
from hiddenclique.cli import (
    blocks,
    cliques,
    compile,
    convert,
    demo,
    find,
    groups,
    methods,
    plant,
    report,
    sweep,
    theory,
    verify,
)
from hiddenclique.cli.help import Command, Commands
from hiddenclique.cli.output import BAD_INPUT, INTERRUPTED, discard_output
from hiddenclique.core.errors import InputError
from hiddenclique.core.progress import note

#: The exit code after SIGTERM, by the shell's convention.
_TERMINATED = 128 + signal.SIGTERM
#: A job is often sent SIGTERM twice, by itself and with its group. For so many seconds those count as one, so that the
#: second does not cut short the saving and printing that the first began.
_ONE_REQUEST = 5.0

app = typer.Typer(
    cls=Commands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
for command in (
    demo.demo,
    demo.examples,
    compile.compile,
    plant.plant,
    find.find,
    cliques.cliques,
    groups.groups,
    blocks.blocks,
    verify.verify,
    convert.convert,
    methods.methods,
    theory.theory,
    sweep.sweep,
    report.report,
):
    app.command(cls=Command)(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def _start(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find cliques and tightly linked groups that are hidden in networks.

    Run `hiddenclique demo` to see what that means, and `hiddenclique COMMAND --help` for a command's options.
    """


def main() -> None:
    """Run a command, which SIGTERM stops as Ctrl-C does. That is how Slurm and Docker end a job."""
    # When each SIGTERM that counted came.
    requests: list[float] = []

    def terminate(*_: object) -> None:
        if not requests or time.monotonic() > requests[-1] + _ONE_REQUEST:
            requests.append(time.monotonic())
            raise KeyboardInterrupt

    old_handler = signal.signal(signal.SIGTERM, terminate)
    try:
        _run()
    except SystemExit as ending:
        if requests and ending.code == INTERRUPTED:
            sys.exit(_TERMINATED)
        raise
    finally:
        signal.signal(signal.SIGTERM, old_handler)


def _run() -> None:
    """Run a command, and turn bad input into one message."""
    # Any name can be shown, whatever the terminal's encoding.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="hiddenclique")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        discard_output()
        sys.exit(1)
    except MemoryError:
        note("error: too large: the memory ran out")
        sys.exit(BAD_INPUT)
    except (InputError, OSError) as error:
        for line in f"error: {error}".split("\n"):
            note(line)
        sys.exit(BAD_INPUT)
