"""`hiddenclique find`."""

import json
import sys
from contextlib import nullcontext
from dataclasses import fields
from typing import Annotated, Any

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import BAD_INPUT, INTERRUPTED, NOT_REACHED, draw, graph_facts, note, progress
from hiddenclique.cli.print_result import print_result
from hiddenclique.cli.weights import Unweighted, WeightsOption, check_choice, chosen_weights, note_own_weights
from hiddenclique.core.errors import SaveError
from hiddenclique.solver.cluster.dask_client import client_of


@options.reads_files
def find(
    reader: options.Reader,
    file: options.File,
    k: options.Size = None,
    p: Annotated[
        float | None, typer.Option("-p", help="The chance of an edge outside the hidden set.  [default: estimated]")
    ] = None,
    q: options.Inner = 1.0,
    method: Annotated[str, typer.Option(metavar="NAME", help="The algorithm; see `hiddenclique methods`.")] = "auto",
    option: options.MethodOptions = None,
    prove: Annotated[bool, typer.Option("--prove", help="Stop only on a proof or at the time limit.")] = False,
    complement: options.Complement = False,
    weights: WeightsOption = None,
    unweighted: Unweighted = False,
    start: Annotated[str | None, typer.Option(metavar="FILE", help="Begin from a known clique.")] = None,
    checkpoint: Annotated[str | None, typer.Option(metavar="FILE", help="Save progress here, and resume.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Search on a dask cluster.")] = None,
    time_limit: options.TimeLimit = 30.0,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    plot: options.Plot = None,
) -> None:
    """Find the largest, the heaviest or the hidden clique of a graph.

    A clique is a set of vertices that are all linked to each other. The search ends when it has proved its clique the
    best, when the clique is plainly one that was hidden there, or at the time limit.
    """
    from hiddenclique.solver.methods.table import parsed_options

    extras = parsed_options(option or [])
    check_choice(weights, unweighted)
    if [file, weights, start].count("-") > 1:
        raise hc.InputError("only one of the files can be standard input")
    options.check_outputs([own for own in (file, weights, start) if own], plot=plot, checkpoint=checkpoint)
    reading, given = chosen_weights(reader.read(file), weights, unweighted)
    graph, noun = reading.graph, "independent set" if complement else "clique"
    known = _read_start(start, graph) if start else None
    unsaved: BaseException | None = None
    try:
        with client_of(scheduler) if scheduler else nullcontext() as client, progress("searching") as watch:
            result = (hc.find_independent_set if complement else hc.find)(
                graph,
                k,
                method=method,
                p=p,
                q=q,
                time_limit=time_limit,
                prove=prove,
                threads=threads,
                rng=seed,
                weights=given,
                start=known,
                checkpoint=checkpoint,
                executor=client,
                on_start=watch,
                **extras,
            )
    except hc.Interrupted as interruption:
        result = interruption.result
        unsaved = interruption.__cause__
    except SaveError as error:
        result = error.result
        unsaved = error

    if given is None:
        reason = "-k asks about size" if k is not None else f"{method} cannot use them"
        note_own_weights(reading, noun, None if result.weighted else reason)
    if checkpoint and result.stopped != "done" and not unsaved:
        note(f"the progress is saved in {checkpoint}; the same command goes on from there")
    if as_json:
        facts = {field.name: getattr(result, field.name) for field in fields(result) if field.compare}
        facts["vertices"] = [str(label) for label in result.vertices]
        facts["graph"] = graph_facts(reading)
        if complement:
            facts["complement"] = True
        print(json.dumps(facts))
    else:
        print_result(result, noun, k, q)

    if unsaved:
        sys.stdout.flush()
        note(f"error: {unsaved}")
    if result.stopped == "interrupted":
        raise typer.Exit(INTERRUPTED)
    if plot:
        title = f"{noun.capitalize() if result.is_clique else 'Set'} of {result.size}: log10 p = {result.log10_p:.0f}"
        draw(lambda: hc.plots.overview(graph, result, title), plot)
    if unsaved:
        raise typer.Exit(BAD_INPUT)
    if k is not None and q < 1 and not (result.significant and result.size >= k):
        note(f"found no significant set of {k} vertices")
        raise typer.Exit(NOT_REACHED)
    if k is not None and q == 1 and not (result.is_clique and result.size >= k):
        note(f"{'there is' if result.upper_bound < k else 'found'} no {noun} of {k} vertices")
        raise typer.Exit(NOT_REACHED)


def _read_start(file: str, graph: "hc.Graph") -> list[Any]:
    from hiddenclique.io.solutions import read_solution

    labels = {str(label): label for label in graph.labels}
    return [labels.get(name, name) for name in read_solution(file, labels).names]
