"""`hiddenclique groups`."""

import json
import textwrap
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import INTERRUPTED, NOT_REACHED, draw, graph_facts, note, progress, write_csv, write_report
from hiddenclique.cli.print_groups import print_groups
from hiddenclique.core import checks
from hiddenclique.groups import wording
from hiddenclique.groups.member_table import COLUMNS, member_rows

if TYPE_CHECKING:
    from hiddenclique.groups.result import Groups
    from hiddenclique.io.reading import Reading


@options.reads_files
def groups(
    reader: options.Reader,
    file: options.File,
    k: Annotated[int | None, typer.Option("-k", help="List only groups of exactly this size.")] = None,
    around: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Look only for this vertex's groups. May be repeated.")
    ] = None,
    top: Annotated[str, typer.Option(metavar="N|all", help="The most groups to list.")] = "10",
    candidates: Annotated[
        bool, typer.Option("--candidates", help="Also list tight groups that are not significant.")
    ] = False,
    unweighted: Annotated[bool, typer.Option("--unweighted", help="Ignore weights and repeated rows.")] = False,
    max_size: Annotated[int, typer.Option(metavar="N", help="The largest group.")] = 1000,
    time_limit: options.TimeLimit = 30.0,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    csv: Annotated[str | None, typer.Option(metavar="FILE", help="Write a row for each member.")] = None,
    report: options.Report = None,
    export: Annotated[
        str | None, typer.Option(metavar="FILE.graphml", help="Write the graph and groups for Gephi or Cytoscape.")
    ] = None,
    plot: options.Plot = None,
    plot_top: Annotated[int, typer.Option(metavar="N", help="The most groups that --plot draws.")] = 4,
) -> None:
    """Find the hidden groups and the communities of a network.

    A group is a set of vertices that are linked far more than chance explains. It is hidden if its members have few
    other contacts in common, and is otherwise an ordinary community. Hidden groups are listed first.
    """
    most = options.count_or_all("--top", top)
    options.check_outputs([file], csv=csv, plot=plot, report=report, export=export)
    if plot:
        checks.whole("--plot-top", plot_top, 1, hc.plots.pages.MOST_PANELS)
    reading = reader.read(file)
    suspects = None
    if around:
        from hiddenclique.cli.names import Names

        suspects = list(dict.fromkeys(map(Names(reading.graph).label, around)))
    try:
        with progress("searching") as watch:
            found = hc.find_groups(
                reading.graph,
                k,
                around=suspects,
                top=most,
                candidates=candidates,
                weighted=not unweighted,
                time_limit=time_limit,
                threads=threads,
                rng=seed,
                max_size=max_size,
                on_start=watch,
            )
    except hc.Interrupted as interruption:
        found = interruption.result

    try:
        if as_json:
            print(json.dumps(_as_json(reading, found)))
        else:
            print_groups(found)
    finally:
        # The files are written even if the reader of the output has gone, as `head` does.
        if csv:
            rows = ((row | {"vertex": str(row["vertex"])}).values() for row in member_rows(found))
            write_csv(csv, [COLUMNS, *rows])
        if report:
            write_report(reading, found, report, file)
        if plot and found.stopped != "interrupted":
            draw(lambda: _figure(reading, found, plot_top), plot)
        if export:
            with progress(f"writing {export}"):
                written = hc.export_groups(reading, found, export)
            note("; ".join([f"wrote {export}, with {len(found):,} of {found.total:,} groups", *written.notes]))
    if found.stopped == "interrupted":
        raise typer.Exit(INTERRUPTED)
    if k is not None and not found:
        raise typer.Exit(NOT_REACHED)


def _as_json(reading: "Reading", found: "Groups") -> dict[str, Any]:
    listed = [
        {field.name: getattr(group, field.name) for field in fields(group)}
        | {"vertices": list(map(str, group.vertices)), "kind": group.kind}
        for group in found
    ]
    return {
        "graph": graph_facts(reading),
        "null_model": found.null_model,
        "stopped": found.stopped,
        "groups": listed,
        "verdict": found.verdict,
        "total": found.total,
        "counts": found.counts,
        "around": list(map(str, found.around)),
    }


def _figure(reading: "Reading", found: "Groups", most: int) -> Any:
    """Several groups side by side, or one group beside the adjacency matrix."""
    verdict = textwrap.fill(found.verdict, 90)
    if min(len(found), most) > 1:
        return hc.plots.gallery(reading.graph, found, verdict, top=most)
    title = f"{verdict}\nGroup 1: {wording.headline(found[0])}" if found else verdict
    return hc.plots.overview(reading.graph, found[0] if found else [], title)
