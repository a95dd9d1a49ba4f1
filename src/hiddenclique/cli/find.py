"""`hiddenclique find`."""

import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import BAD_INPUT, INTERRUPTED, NOT_REACHED, draw, graph_facts, progress
from hiddenclique.cli.print_result import print_result
from hiddenclique.cli.weights import Unweighted, WeightsOption, check_choice, chosen_weights, note_own_weights
from hiddenclique.core.errors import SaveError
from hiddenclique.core.progress import note
from hiddenclique.solver.cluster.dask_client import client_of

if TYPE_CHECKING:
    from hiddenclique.io.reading import Reading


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
    certificate: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a proof that `verify` checks with no search.")
    ] = None,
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
    from hiddenclique.solver import wording
    from hiddenclique.solver.methods.table import parsed_options

    method_options = parsed_options(option or [])
    check_choice(weights, unweighted)
    if [file, weights, start].count("-") > 1:
        raise hc.InputError("only one of the files can be standard input")
    inputs = [name for name in (file, weights, start) if name]
    options.check_outputs(inputs, plot=plot, checkpoint=checkpoint, certificate=certificate)
    reading, given_weights = chosen_weights(reader.read(file), weights, unweighted)
    graph = reading.graph
    noun = wording.noun_for(complement)
    known = _read_start(start, graph) if start else None
    search = hc.find_independent_set if complement else hc.find
    connection = client_of(scheduler) if scheduler else nullcontext()

    save_failure: BaseException | None = None
    try:
        with _warnings_as_notes(), connection as client, progress("searching") as watch:
            result = search(
                graph,
                k,
                method=method,
                p=p,
                q=q,
                time_limit=time_limit,
                prove=prove,
                threads=threads,
                rng=seed,
                weights=given_weights,
                start=known,
                checkpoint=checkpoint,
                certificate=certificate,
                executor=client,
                on_start=watch,
                **method_options,
            )
    except hc.Interrupted as interruption:
        result = interruption.result
        save_failure = interruption.__cause__
    except SaveError as error:
        result = error.result
        save_failure = error

    if given_weights is None:
        reason = "-k asks about size" if k is not None else f"{method} cannot use them"
        note_own_weights(reading, noun, None if result.weighted else reason)
    if checkpoint and result.stopped != "done" and not save_failure:
        note(f"the progress is saved in {checkpoint}; the same command goes on from there")
    if result.trace.get("certificate"):
        note(f"wrote {certificate}")
    if as_json:
        _print_json(result, reading, complement)
    else:
        print_result(result, noun, k, q)

    if save_failure:
        sys.stdout.flush()
        note(f"error: {save_failure}")
    if result.stopped == "interrupted":
        raise typer.Exit(INTERRUPTED)
    if plot:
        draw(lambda: hc.plots.overview(graph, result, wording.picture_title(result, noun)), plot)
    if save_failure:
        raise typer.Exit(BAD_INPUT)
    if shortfall := wording.shortfall(result, noun, k, q):
        note(shortfall)
        raise typer.Exit(NOT_REACHED)
    if certificate and not result.trace.get("certificate"):
        raise typer.Exit(NOT_REACHED)


def _read_start(file: str, graph: "hc.Graph") -> list[Any]:
    """The labels that a solution file names. A name that the graph lacks stays as it is, for `find` to refuse."""
    from hiddenclique.io.solutions import read_solution

    labels = {str(label): label for label in graph.labels}
    return [labels.get(name, name) for name in read_solution(file, labels).names]


@contextmanager
def _warnings_as_notes() -> Iterator[None]:
    """Show each warning as a plain note. That is done at once, because the search may go on for days."""

    def show(message: Warning | str, *_: object, **__: object) -> None:
        note(f"note: {message}")

    with warnings.catch_warnings():
        warnings.showwarning = show
        yield


def _print_json(result: "hc.Result", reading: "Reading", complement: bool) -> None:
    # The scores and the trace, which results are not compared by, are left out.
    facts = {field.name: getattr(result, field.name) for field in fields(result) if field.compare}
    facts["vertices"] = [str(label) for label in result.vertices]
    facts["graph"] = graph_facts(reading)
    if complement:
        facts["complement"] = True
    print(json.dumps(facts))
