"""`hiddenclique verify`."""

import json
import math
from typing import Annotated

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import INTERRUPTED, NOT_REACHED, listed, progress
from hiddenclique.core import checks


@options.reads_files
def verify(
    reader: options.Reader,
    file: options.File,
    solution: Annotated[str, typer.Argument(metavar="SOLUTION", help="The JSON of `find`, or a list of vertices.")],
    complement: options.Complement = False,
    weights: options.WeightsFile = None,
    time_limit: options.TimeLimit = 30.0,
    threads: options.Threads = None,
) -> None:
    """Check a clique, and each claim that is made about it."""
    import numpy as np

    from hiddenclique.cli.claims import Prover, Subject, counted
    from hiddenclique.core.weights import Weights
    from hiddenclique.formats.solutions import read_solution
    from hiddenclique.formats.vertex_weights import as_weights

    if [file, solution, weights].count("-") > 1:
        raise hc.InputError("only one of the files can be standard input")
    time_limit = checks.time_limit(time_limit) or math.inf
    threads = None if threads is None else checks.whole("threads", threads, 1)
    graph = reader.read(file).graph
    numbers = {str(label): v for v, label in enumerate(graph.labels)}
    names, claims = read_solution(solution, numbers)
    vertices = np.array([numbers[name] for name in names if name in numbers], np.int64)
    scale = None
    if claims.get("weighted", bool(weights) or "weight" in claims):
        given = options.read_weights(weights, graph) if weights else graph.vertex_weights
        if given is None and claims.get("weighted"):
            raise hc.InputError(f"{solution} is about weights, and {file} has none: name their file with --weights")
        scale = None if given is None else Weights.of(as_weights(given, graph.labels))
    subject = Subject(graph, vertices, complement or claims.get("complement", False), scale)
    if unknown := [name for name in names if name not in numbers]:
        print(f"not {subject.noun}: the graph has no vertex {listed(unknown[:1])}")
        raise typer.Exit(NOT_REACHED)

    with progress("checking") as watch:
        prover = Prover(subject, time_limit, threads, watch)
        verdicts = [*counted(subject, claims), *prover.verdicts(claims)]
    # A set is taken to be offered as a clique unless the file says that it is none.
    false_clique = bool(subject.flaw) and claims.get("is_clique", True)
    refuted = [verdict.field for verdict in verdicts if verdict.status == "refuted"]
    if subject.flaw:
        found = f"a set of size {len(names)} that is not {subject.noun}"
    else:
        weight = f"weight {subject.value_of(vertices)} and " * bool(scale)
        found = f"{subject.noun} of {weight}size {len(names)}, {'not maximal' if subject.joiners else 'maximal'}"
    if false_clique:
        print(f"not {subject.noun}: {subject.flaw}")
    elif refuted:
        print(f"not as claimed: {found}, but the file is wrong about {', '.join(refuted)}")
    else:
        print(f"verified: {found}")
    for status, field, reason in verdicts:
        print(f"{status}: {field} = {json.dumps(claims[field])}" + (f" ({reason})" if reason else ""))
    if prover.interrupted:
        raise typer.Exit(INTERRUPTED)
    if false_clique or refuted:
        raise typer.Exit(NOT_REACHED)
