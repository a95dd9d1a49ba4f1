"""`hiddenclique cliques`."""

import json
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NoReturn

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import INTERRUPTED, NOT_REACHED, discard_output, print_table, progress
from hiddenclique.cli.weights import Unweighted, WeightsOption, check_choice, chosen_weights, note_own_weights
from hiddenclique.core.display import counted, listed
from hiddenclique.core.progress import note


@options.reads_files
def cliques(
    reader: options.Reader,
    file: options.File,
    k: Annotated[int | None, typer.Option("-k", metavar="K", help="All cliques of this size, maximal or not.")] = None,
    min_size: Annotated[int | None, typer.Option(metavar="K", help="Only maximal cliques of at least K.")] = None,
    maximum: Annotated[bool, typer.Option("--maximum", help="Only the largest, or heaviest, cliques.")] = False,
    top: Annotated[int | None, typer.Option(metavar="N", help="Only the N best maximal cliques, in order.")] = None,
    weights: WeightsOption = None,
    unweighted: Unweighted = False,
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
    from hiddenclique.graph.graph import relabelled

    if min_size is not None and (k is not None or by_size):
        raise hc.InputError("--min-size is for maximal cliques, and -k and --by-size for all cliques: give only one")
    wants_best = maximum or top is not None
    if wants_best and (k is not None or min_size is not None or containing or by_size or (maximum and top is not None)):
        raise hc.InputError("--maximum and --top each choose the cliques by themselves: give no other such option")
    if weights and not wants_best:
        raise hc.InputError("--weights counts only with --maximum or --top")
    check_choice(weights, unweighted)
    options.check_outputs([file, weights] if weights else [file])
    reading = reader.read(file)
    limits: dict[str, Any] = {"time_limit": time_limit, "threads": threads}
    if wants_best:
        reading, limits["weights"] = chosen_weights(reading, weights, unweighted)
        if limits["weights"] is None:
            note_own_weights(reading, "clique")
    else:
        limits["containing"] = _required_vertices(reading.graph, containing)
    graph = reading.graph
    query = _Query(relabelled(graph, range(graph.n)), k, 1 if min_size is None else min_size, maximum, top, limits)

    printer = _CliquePrinter(graph, as_json)
    facts: dict[str, Any] = {"count": None, "complete": False, "stopped": "done"}
    try:
        if by_size:
            sizes = query.count_by_size()
            facts |= {"count": sum(sizes.values()), "sizes": sizes}
        elif count:
            facts["count"] = query.count()
        else:
            facts["count"] = printer.print_all(query.cliques())
        facts["complete"] = True
    except TimeoutError:
        facts["stopped"] = "time_limit"
    except KeyboardInterrupt:
        facts["stopped"] = "interrupted"
    except BrokenPipeError:
        # The reader has seen enough, as `head` does.
        discard_output()
        return

    if as_json:
        printer.print_facts(facts)
    if not facts["complete"]:
        _exit_incomplete(facts["stopped"])
    if by_size and not as_json:
        print_table(["size", "cliques"], [[str(size), str(number)] for size, number in facts["sizes"].items()])
    elif count and not as_json:
        print(facts["count"])
    noun = "clique" if by_size or k is not None else "maximum clique" if maximum else "maximal clique"
    note(f"{counted(facts['count'], noun)} in all")


def _required_vertices(graph: "hc.Graph", names: list[str] | None) -> list[int]:
    """The vertices that --containing names. A note says so if no clique can hold them all."""
    from hiddenclique.cli.names import label_for
    from hiddenclique.graph.graph import adjacency_of
    from hiddenclique.graph.labels import labels_of, vertices_of
    from hiddenclique.io.names import Names

    if not names:
        return []
    known = Names(graph)
    vertices = vertices_of(graph, [label_for(known, name) for name in names])
    strangers = labels_of(graph, adjacency_of(graph).missing_edge(vertices))
    if strangers:
        first, second = strangers
        note(f"no clique holds them all, because {listed([first])} and {listed([second])} are not adjacent")
    return list(vertices.tolist())


def _exit_incomplete(stopped: str) -> NoReturn:
    if stopped == "time_limit":
        note("incomplete: the time limit ran out before every clique was seen")
        raise typer.Exit(NOT_REACHED)
    note("incomplete: it was interrupted before every clique was seen")
    raise typer.Exit(INTERRUPTED)


@dataclass
class _Query:
    """The cliques that were asked for: all of size k, or without k the maximal ones of at least `min_size`."""

    #: Its labels are the vertices' numbers, so that each name is made ready for printing only once.
    graph: "hc.Graph"
    k: int | None
    min_size: int
    #: Whether only the best are wanted, or how many of the best.
    maximum: bool
    top: int | None
    #: The further arguments of the function that lists or counts them.
    limits: dict[str, Any]

    def cliques(self) -> Iterator[list[Any]]:
        if self.maximum:
            return hc.maximum_cliques(self.graph, **self.limits)
        if self.top is not None:
            return iter(hc.top_cliques(self.graph, self.top, **self.limits))
        if self.k is None:
            return hc.maximal_cliques(self.graph, self.min_size, **self.limits)
        return hc.cliques(self.graph, self.k, **self.limits)

    def count(self) -> int:
        if self.maximum or self.top is not None:
            return sum(1 for _ in self.cliques())
        if self.k is not None:
            return self.count_by_size().get(self.k, 0)
        with progress("counting"):
            return hc.count_maximal_cliques(self.graph, self.min_size, **self.limits)

    def count_by_size(self) -> dict[int, int]:
        """The number of all cliques of each size up to k."""
        with progress("counting"):
            return hc.count_cliques(self.graph, self.k, **self.limits)


class _CliquePrinter:
    """Prints cliques as they are found. In JSON they open the one object, which the facts of the search then close."""

    def __init__(self, graph: "hc.Graph", as_json: bool) -> None:
        self._labels = graph.labels
        self._as_json = as_json
        self._list_is_open = False

    def print_all(self, cliques: Iterator[list[int]]) -> int:
        """Print each clique on a line, and return how many there were."""
        count = self._print_json(cliques) if self._as_json else self._print_text(cliques)
        sys.stdout.flush()
        return count

    def _print_text(self, cliques: Iterator[list[int]]) -> int:
        name_of = [listed([label]) for label in self._labels].__getitem__
        count = 0
        for clique in cliques:
            sys.stdout.write(" ".join(map(name_of, clique)) + "\n")
            count += 1
        return count

    def _print_json(self, cliques: Iterator[list[int]]) -> int:
        sys.stdout.write('{"cliques": [')
        self._list_is_open = True
        name_of = [json.dumps(str(label)) for label in self._labels].__getitem__
        count = 0
        for clique in cliques:
            comma = "," if count else ""
            sys.stdout.write(f"{comma}\n[{', '.join(map(name_of, clique))}]")
            count += 1
        return count

    def print_facts(self, facts: dict[str, Any]) -> None:
        """Print the JSON object, or its rest if it began with the cliques."""
        text = json.dumps(facts)
        if self._list_is_open:
            text = "\n], " + text.removeprefix("{")
        print(text)
