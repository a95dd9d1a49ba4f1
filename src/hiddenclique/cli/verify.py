"""`hiddenclique verify`."""

import json
import math
from typing import Annotated

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import INTERRUPTED, NOT_REACHED, listed, note, progress
from hiddenclique.cli.weights import Unweighted, WeightsOption, check_choice, chosen_weights, note_own_weights
from hiddenclique.core import checks


@options.reads_files
def verify(
    reader: options.Reader,
    file: options.File,
    solution: Annotated[str, typer.Argument(metavar="SOLUTION", help="The JSON of `find`, or a list of vertices.")],
    complement: options.Complement = False,
    weights: WeightsOption = None,
    unweighted: Unweighted = False,
    time_limit: options.TimeLimit = 30.0,
    threads: options.Threads = None,
) -> None:
    """Check a clique, and each claim that is made about it."""
    import numpy as np

    from hiddenclique.core.weights import Weights
    from hiddenclique.io.solutions import read_solution
    from hiddenclique.io.vertex_weights import as_weights
    from hiddenclique.solver.verify import Prover, Subject, counted

    check_choice(weights, unweighted)
    if [file, solution, weights].count("-") > 1:
        raise hc.InputError("only one of the files can be standard input")
    time_limit = checks.time_limit(time_limit) or math.inf
    threads = None if threads is None else checks.whole("threads", threads, 1)
    options.check_outputs([name for name in (file, solution, weights) if name])
    as_read = reader.read(file)
    reading, given = chosen_weights(as_read, weights, unweighted)
    names, claims = read_solution(solution, set(map(str, reading.graph.labels)))
    complement = complement or claims.get("complement", False)

    # The weights are those that `find` would use, unless the solution says that it is about size.
    graph = reading.graph
    if claims.get("weighted") is False:
        if weights or (given is None and graph.vertex_weights is not None):
            note(f'the vertex weights do not count, because {solution} says "weighted": false')
        graph, given = as_read.graph, False
    elif given is None:
        note_own_weights(reading, "independent set" if complement else "clique")
        given = False if graph.vertex_weights is None else as_weights(graph.vertex_weights, graph.labels)
    if given is False and claims.get("weighted"):
        advice = "leave out --unweighted" if unweighted else "name their file or attribute with --weights"
        raise hc.InputError(f"{solution} is about weights, and there are none: {advice}")

    numbers = {str(label): v for v, label in enumerate(graph.labels)}
    vertices = np.array([numbers[name] for name in names if name in numbers], np.int64)
    subject = Subject(graph, vertices, complement, None if given is False else Weights.of(given))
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
        weight = f"weight {subject.value_of(vertices)} and " if subject.weights else ""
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
