"""`hiddenclique convert`."""

from typing import Annotated

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import progress
from hiddenclique.core.progress import note


@options.reads_files
def convert(
    reader: options.Reader,
    file: options.File,
    out: Annotated[str, typer.Argument(metavar="OUT", help="The new file, or - for standard output.")],
    to: Annotated[str | None, typer.Option(metavar="NAME", help="Its format.  [default: by its extension]")] = None,
) -> None:
    """Write a graph in another format."""
    from hiddenclique.io.writing import format_for

    format = format_for(out, to)
    options.check_outputs([file], graph=out)
    graph = reader.read(file).graph
    with progress(f"writing {out}"):
        written = hc.write(graph, out, format)
    note("; ".join([f"wrote {out}: {format}", *written.notes]))
