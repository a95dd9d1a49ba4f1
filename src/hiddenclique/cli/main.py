"""The `hiddenclique` command. Its modules import the library only when a command runs, so help is instant."""

import os
import sys
from typing import Annotated

import typer

from hiddenclique import __version__
from hiddenclique.cli import blocks, cliques, convert, demo, find, groups, methods, plant, report, sweep, theory, verify
from hiddenclique.cli.help import Command, Commands
from hiddenclique.cli.output import BAD_INPUT, INTERRUPTED, note

app = typer.Typer(
    cls=Commands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
for command in (
    demo.demo,
    demo.examples,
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
    """Run a command, and turn bad input into one message."""
    # Any name can be shown, whatever the terminal's encoding.
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    try:
        app(prog_name="hiddenclique")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except MemoryError:
        note("error: too large: the memory ran out")
        sys.exit(BAD_INPUT)
    except (ValueError, OSError) as error:
        from hiddenclique.core.errors import InputError

        if not isinstance(error, InputError | OSError):
            raise
        for line in f"error: {error}".split("\n"):
            note(line)
        sys.exit(BAD_INPUT)
