"""`hiddenclique verify`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import INTERRUPTED, NOT_REACHED, progress
from hiddenclique.cli.weights import Unweighted, WeightsOption, check_choice, chosen_weights, note_own_weights
from hiddenclique.core import checks
from hiddenclique.core.display import listed
from hiddenclique.core.progress import note

if TYPE_CHECKING:
    from hiddenclique.core.arrays import Vertices


@options.reads_files
def verify(
    reader: options.Reader,
    file: options.File,
    solution: Annotated[str, typer.Argument(metavar="SOLUTION", help="The JSON of `find`, or a list of vertices.")],
    complement: options.Complement = False,
    weights: WeightsOption = None,
    unweighted: Unweighted = False,
    certificate: Annotated[
        str | None, typer.Option(metavar="FILE", help="Check by this file of `find` that the set is the best.")
    ] = None,
    time_limit: options.TimeLimit = 30.0,
    threads: options.Threads = None,
) -> None:
    """Check a clique, and each claim that is made about it."""
    from hiddenclique.core.weights import Weights
    from hiddenclique.io.solutions import read_solution
    from hiddenclique.io.vertex_weights import as_weights
    from hiddenclique.solver.verify import ClaimedSet, verify
    from hiddenclique.solver.wording import noun_for

    check_choice(weights, unweighted)
    if [file, solution, weights].count("-") > 1:
        raise hc.InputError("only one of the files can be standard input")
    checks.time_limit(time_limit)
    if threads is not None:
        checks.whole("threads", threads, 1)
    options.check_outputs([name for name in (file, solution, weights, certificate) if name])
    if certificate is not None and not Path(certificate).is_file():
        raise hc.InputError(f"the certificate {certificate} is no file")
    as_read = reader.read(file)
    reading, given_weights = chosen_weights(as_read, weights, unweighted)
    names, claims = read_solution(solution, set(map(str, reading.graph.labels)))
    if claims.get("complement"):
        complement = True
    if certificate is not None:
        claims["optimal"] = True
    noun = noun_for(complement)

    # The weights are those that `find` would use, unless the solution says that it is about size.
    graph = reading.graph
    if claims.get("weighted") is False:
        if weights or (given_weights is None and graph.vertex_weights is not None):
            note(f'the vertex weights do not count, because {solution} says "weighted": false')
        graph = as_read.graph
        given_weights = False
    elif given_weights is None:
        note_own_weights(reading, noun)
        given_weights = False if graph.vertex_weights is None else as_weights(graph.vertex_weights, graph.labels)
    if given_weights is False and claims.get("weighted"):
        advice = "leave out --unweighted" if unweighted else "name their file or attribute with --weights"
        raise hc.InputError(f"{solution} is about weights, and there are none: {advice}")

    vertices = _vertices_named(names, graph, noun)
    claimed = ClaimedSet(graph, vertices, complement, None if given_weights is False else Weights.of(given_weights))
    with progress("checking") as watch:
        verification = verify(claimed, claims, time_limit, threads, watch, certificate)
    print(verification.headline)
    for status, field, reason in verification.verdicts:
        line = f"{status}: {field} = {json.dumps(claims[field])}"
        print(f"{line} ({reason})" if reason else line)
    if verification.interrupted:
        raise typer.Exit(INTERRUPTED)
    if not verification.holds:
        raise typer.Exit(NOT_REACHED)


def _vertices_named(names: list[str], graph: "hc.Graph", noun: str) -> "Vertices":
    """The vertices with these names. A name that the graph lacks refutes the solution, and ends the command."""
    import numpy as np

    from hiddenclique.solver.wording import with_article

    numbers = {str(label): v for v, label in enumerate(graph.labels)}
    for name in names:
        if name not in numbers:
            print(f"not {with_article(noun)}: the graph has no vertex {listed([name])}")
            raise typer.Exit(NOT_REACHED)
    return np.array([numbers[name] for name in names], np.int64)
