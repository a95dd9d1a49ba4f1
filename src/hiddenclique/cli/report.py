"""`hiddenclique report`."""

import json
from typing import Annotated

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import draw, write_csv
from hiddenclique.cli.print_rates import print_report
from hiddenclique.core.progress import note


def report(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A sweep's store.")],
    csv: Annotated[str | None, typer.Option(metavar="FILE", help="Write a row for each trial.")] = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Show the results of a sweep, and draw its phase diagram."""
    from hiddenclique.sweeps.exports import summary, trial_table
    from hiddenclique.sweeps.store import files_of

    options.check_outputs(files_of(folder), csv=csv, plot=plot)
    rows = hc.load_sweep(folder)
    if not rows:
        note(f"{folder} has no rows yet")
    if as_json:
        print(json.dumps(summary(rows)))
    else:
        print_report(rows, crossings=True)
    if csv:
        write_csv(csv, trial_table(rows))
    if plot:
        draw(lambda: hc.phase_diagram(rows), plot)
