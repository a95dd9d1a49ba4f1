"""Which weights of the vertices a command uses, and what it says about those that it does not."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hiddenclique as hc
from hiddenclique.core.display import counted, listed
from hiddenclique.core.progress import note

if TYPE_CHECKING:
    from hiddenclique.io.reading import Reading

WeightsOption = Annotated[
    str | None,
    typer.Option(
        "--weights",
        metavar="FILE|ATTRIBUTE",
        help="A table of each vertex's name and weight, or an attribute of the graph's nodes.",
    ),
]
Unweighted = Annotated[bool, typer.Option("--unweighted", help="Ignore the file's vertex weights.")]

#: The most vertices or attributes that a note names.
_NAMED = 5


def check_choice(weights: str | None, unweighted: bool) -> None:
    """Refuse options that contradict each other."""
    if weights and unweighted:
        raise hc.InputError("give either --weights or --unweighted")


def chosen_weights(reading: "Reading", weights: str | None, unweighted: bool) -> tuple["Reading", Any]:
    """The reading with any vertices that only the weights name, and the `weights` argument of `find`."""
    from hiddenclique.io.attributes import offered, spellings

    if not weights:
        # To `find`, False means no weights, and None means the graph's own if it has any.
        return reading, (False if unweighted else None)
    is_attribute = bool(spellings(reading.attributes, weights))
    # A pipe or a device counts as a file too.
    is_file = weights == "-" or (Path(weights).exists() and not Path(weights).is_dir())
    if is_file:
        if is_attribute:
            note(f"{weights} is both a file and an attribute of the vertices; the weights are those in the file")
        return _from_file(reading, weights)
    if not is_attribute:
        raise hc.InputError(f"--weights {weights} names no file and no attribute; {offered(reading.attributes)}")
    return reading, reading.weights(weights)


def _from_file(reading: "Reading", file: str) -> tuple["Reading", Any]:
    from hiddenclique.io.reading import naming
    from hiddenclique.io.vertex_weights import read_weights, with_weights

    by_label, notes = read_weights(file, reading.graph.labels)
    with naming(file):
        graph, weights = with_weights(reading.graph, by_label)
    added = graph.labels[reading.graph.n :]
    if added:
        more = " ..." if len(added) > _NAMED else ""
        notes.append(f"added {counted(len(added), 'name')} that no edge has: {listed(added[:_NAMED])}{more}")
    ignored = len(by_label) - graph.n
    if ignored:
        notes.append(f"ignored {counted(ignored, 'name')} that the graph does not have")
    note("; ".join([f"read {file}: a weight for each vertex", *notes]))
    return replace(reading, graph=graph), weights


def note_own_weights(reading: "Reading", noun: str, unused_because: str | None = None) -> None:
    """Where no option chose the weights, say whether the file's own count, and name attributes that could."""
    from hiddenclique.io.attributes import possible_weights
    from hiddenclique.io.origin import shown

    if reading.graph.vertex_weights is not None:
        if unused_because:
            note(f"the file's vertex weights do not count, because {unused_because}")
        else:
            note(f"the file's vertex weights count; for the largest {noun}, add --unweighted")
        return
    names = possible_weights(reading.attributes)
    if names:
        note(
            f"the vertices have numbers that do not count as weights: {', '.join(map(shown, names[:_NAMED]))}; "
            f"for the heaviest {noun}, give --weights {shlex.quote(names[0])}"
        )
