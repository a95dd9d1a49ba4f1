"""`hiddenclique plant`."""

from contextlib import ExitStack
from typing import Annotated

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import progress
from hiddenclique.core.progress import explain_compiling, note


def plant(
    n: Annotated[int, typer.Option("-n", help="The number of vertices.")],
    k: Annotated[int, typer.Option("-k", help="The size of the hidden set; 0 hides nothing.")],
    out: Annotated[str, typer.Option("-o", "--out", metavar="FILE", help="The file; its extension sets the format.")],
    p: options.Background = 0.5,
    q: options.Inner = 1.0,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The seed.  [default: drawn and shown]")] = None,
    truth: Annotated[str | None, typer.Option(metavar="FILE", help="List the hidden vertices here.")] = None,
) -> None:
    """Write a random graph with a clique or a dense set hidden in it."""
    from hiddenclique.core.files import whole_file
    from hiddenclique.io.writing import format_for

    explain_compiling()
    format = format_for(out)
    options.check_outputs([], graph=out, truth=truth)
    with ExitStack() as stack, progress(f"writing {out}"):
        # Opened first, so that a failure to create either file leaves neither.
        truth_file = stack.enter_context(whole_file(truth)) if truth else None
        instance = hc.plant(n, k, p, q, rng=seed)
        written = hc.write(instance.graph, out, format)
        if truth_file:
            lines = [f"{written.names[v]}\n" for v in instance.planted.tolist()]
            truth_file.write("".join(lines).encode())
    parts = [f"wrote {out}: {format}, n = {n}, m = {instance.graph.m}, seed {instance.seed}"]
    # If the format renumbers the vertices, nothing is lost: they had no names, and --truth uses the new numbers.
    if written.names is instance.graph.labels:
        parts += written.notes
    note("; ".join(parts))
