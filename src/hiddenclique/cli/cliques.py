"""`hiddenclique cliques`."""

import json
import math
import os
import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import INTERRUPTED, NOT_REACHED, listed, note, print_table, progress
from hiddenclique.core.display import counted


@options.reads_files
def cliques(
    reader: options.Reader,
    file: options.File,
    k: Annotated[int | None, typer.Option("-k", metavar="K", help="All cliques of this size, maximal or not.")] = None,
    min_size: Annotated[int | None, typer.Option(metavar="K", help="Only maximal cliques of at least K.")] = None,
    containing: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only cliques with this vertex.")] = None,
    count: Annotated[bool, typer.Option("--count", help="Print only how many there are.")] = False,
    by_size: Annotated[bool, typer.Option("--by-size", help="Count all cliques of each size, up to -k.")] = False,
    time_limit: options.TimeLimit = math.inf,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """List or count the cliques of a graph.

    With no options it lists the maximal cliques, which are those that no vertex can be added to, one on each line.
    """
    from hiddenclique.cli.names import Names
    from hiddenclique.graph.graph import adjacency_of, relabelled
    from hiddenclique.graph.labels import labels_of, vertices_of

    if min_size is not None and (k is not None or by_size):
        raise hc.InputError("--min-size is for maximal cliques, and -k and --by-size for all cliques: give only one")
    options.check_outputs([file])
    graph = reader.read(file).graph
    fixed = vertices_of(graph, map(Names(graph).label, containing) if containing else ())
    if gap := labels_of(graph, adjacency_of(graph).missing_edge(fixed)):
        note(f"no clique holds them all, because {listed(gap[:1])} and {listed(gap[1:])} are not adjacent")
    # The search gives numbers, so that each name is made ready for printing only once.
    numbered = relabelled(graph, range(graph.n))
    limits: dict[str, Any] = {"containing": fixed.tolist(), "time_limit": time_limit, "threads": threads}
    least, noun = 1 if min_size is None else min_size, "maximal clique" if k is None else "clique"

    facts: dict[str, Any] = {"count": None, "complete": False, "stopped": "done"}
    opening = "{"
    try:
        if by_size or count:
            with progress("counting"):
                sizes = hc.count_cliques(numbered, k, **limits) if by_size or k is not None else {}
                total = sizes.get(k, 0) if k is not None else 0 if by_size else None
                total = hc.count_maximal_cliques(numbered, least, **limits) if total is None else total
            facts |= {"count": sum(sizes.values()), "sizes": sizes} if by_size else {"count": total}
        else:
            found = hc.maximal_cliques(numbered, least, **limits) if k is None else hc.cliques(numbered, k, **limits)
            if as_json:
                sys.stdout.write('{"cliques": [')
            opening = "\n], "
            facts["count"] = _print_all(found, graph, as_json)
        facts["complete"] = True
    except TimeoutError:
        facts["stopped"] = "time_limit"
    except KeyboardInterrupt:
        facts["stopped"] = "interrupted"
    except BrokenPipeError:
        # The reader has seen enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return

    if as_json:
        print(opening + json.dumps(facts)[1:])
    elif facts["complete"] and by_size:
        print_table(["size", "cliques"], [[str(size), str(own)] for size, own in facts["sizes"].items()])
    elif facts["complete"] and count:
        print(facts["count"])
    if facts["complete"]:
        note(f"{counted(facts['count'], 'clique' if by_size else noun)} in all")
        return
    cause = "the time limit ran out" if facts["stopped"] == "time_limit" else "it was interrupted"
    note(f"incomplete: {cause} before every clique was seen")
    raise typer.Exit(NOT_REACHED if facts["stopped"] == "time_limit" else INTERRUPTED)


def _print_all(found: Iterator[list[Any]], graph: "hc.Graph", as_json: bool) -> int:
    """Print each clique on a line, and return how many there were. With `as_json`, they are the items of a list."""
    name = [json.dumps(str(label)) if as_json else listed([label]) for label in graph.labels].__getitem__
    write, total = sys.stdout.write, 0
    for total, clique in enumerate(found, 1):
        if as_json:
            write(f"{',' * (total > 1)}\n[{', '.join(map(name, clique))}]")
        else:
            write(" ".join(map(name, clique)) + "\n")
    sys.stdout.flush()
    return total
