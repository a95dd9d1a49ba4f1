"""`hiddenclique groups`."""

import textwrap
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import graph_facts, progress
from hiddenclique.cli.presenter import Destinations, Presenter, until_interrupted
from hiddenclique.cli.print_groups import print_groups
from hiddenclique.core import checks
from hiddenclique.core.progress import note
from hiddenclique.findings.member_table import MemberTable
from hiddenclique.groups import wording

if TYPE_CHECKING:
    from hiddenclique.groups.result import Group, Groups
    from hiddenclique.io.reading import Reading
    from hiddenclique.io.vertex_facts import VertexFacts

#: The longest line of a picture's title.
_TITLE_WIDTH = 90


@options.reads_files
def groups(
    reader: options.Reader,
    files: options.Files,
    k: Annotated[int | None, typer.Option("-k", help="List only groups of exactly this size.")] = None,
    around: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Look only for this vertex's groups. May be repeated.")
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|FILE", help="Leave out this vertex, or those on a file's lines. May be repeated."),
    ] = None,
    about: Annotated[
        str | None, typer.Option(metavar="FILE", help="A table of facts, with a row for each vertex.")
    ] = None,
    top: Annotated[
        str | None,
        typer.Option(metavar="N|all", help="The most groups to list. By default: ten, or all that stand out."),
    ] = None,
    candidates: Annotated[
        bool, typer.Option("--candidates", help="Also list tight groups that are not significant.")
    ] = False,
    unweighted: Annotated[bool, typer.Option("--unweighted", help="Ignore weights and repeated rows.")] = False,
    max_size: Annotated[int | None, typer.Option(metavar="N", help="The largest group.")] = None,
    time_limit: options.TimeLimit = 30.0,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    csv: Annotated[str | None, typer.Option(metavar="FILE", help="Write a row for each member.")] = None,
    links: Annotated[str | None, typer.Option(metavar="FILE", help="Write the rows behind each group as CSV.")] = None,
    report: options.Report = None,
    export: Annotated[
        str | None, typer.Option(metavar="FILE.graphml", help="Write the graph and groups for Gephi or Cytoscape.")
    ] = None,
    plot: options.Plot = None,
    plot_top: Annotated[int, typer.Option(metavar="N", help="The most groups that --plot draws.")] = 4,
) -> None:
    """Find the coordinated groups, the hidden groups and the communities of a network or a log.

    A group is coordinated if its accounts act on the same targets at the same moments. Any other group is linked far
    more than chance explains. It is hidden if its members have few other contacts in common, and that is unusual in
    the network. Otherwise it is a community. They are listed in that order.
    """
    from hiddenclique.io.reading import name_of

    most: int | Literal["auto"] | None = "auto" if top is None else options.count_or_all("--top", top)
    name_files = [name for name in exclude or () if Path(name).is_file()]
    inputs = [*files, *name_files, about] if about else [*files, *name_files]
    options.check_outputs(inputs, csv=csv, plot=plot, report=report, export=export, links=links)
    if plot:
        from hiddenclique.plots.pages import MOST_PANELS

        checks.whole("--plot-top", plot_top, 1, MOST_PANELS)
    reading = reader.read(*files, weighted=not unweighted)
    suspects = _suspects(reading, around) if around else None
    excluded = _excluded(reading, exclude) if exclude else []
    facts = _facts(reading, about) if about else None
    found = until_interrupted(
        lambda watch: hc.find_groups(
            reading.graph,
            k,
            around=suspects,
            exclude=excluded,
            top=most,
            candidates=candidates,
            weighted=not unweighted,
            time_limit=time_limit,
            threads=threads,
            rng=seed,
            max_size=max_size,
            on_start=watch,
        )
    )
    destinations = Destinations(as_json=as_json, csv=csv, report=report, plot=plot)
    name = name_of([Path(file).name for file in files])
    presenter = GroupsPresenter(name, reading, found, destinations, facts, links, export, plot_top)
    presenter.present(must_find=k is not None)


def _facts(reading: "Reading", file: str) -> "VertexFacts":
    from hiddenclique.io.vertex_facts import as_facts

    facts = as_facts(file, reading.graph)
    note(f"read {file}: {'; '.join(facts.notes)}")
    return facts


def _suspects(reading: "Reading", names: list[str]) -> list[Hashable]:
    """The labels that the names on the command line stand for, each once."""
    from hiddenclique.cli.names import label_for
    from hiddenclique.io.names import Names

    known = Names(reading.graph)
    return list(dict.fromkeys(label_for(known, name) for name in names))


def _excluded(reading: "Reading", names: list[str]) -> list[Hashable]:
    """The labels that names, or files of names, stand for."""
    from hiddenclique.cli.names import label_for, labels_in_file
    from hiddenclique.io.names import Names

    known = Names(reading.graph)
    labels: list[Hashable] = []
    for name in names:
        if not Path(name).is_file():
            labels.append(label_for(known, name))
        elif known.has(name):
            raise hc.InputError(f"{name!r} is both a vertex and a file: name the file by its full path, or move it")
        else:
            labels += labels_in_file(known, name)
    return list(dict.fromkeys(labels))


def _group_json(group: "Group") -> dict[str, Any]:
    """A group's fields, with labels and times as text."""
    moments = [
        {
            "target": str(moment.target),
            "start": moment.start.isoformat(),
            "end": moment.end.isoformat(),
            "accounts": list(map(str, moment.accounts)),
        }
        for moment in group.moments
    ]
    return vars(group) | {
        "vertices": list(map(str, group.vertices)),
        "kind": group.kind,
        "side_titles": group.side_titles and group.side_titles._asdict(),
        "start": group.start and group.start.isoformat(),
        "end": group.end and group.end.isoformat(),
        "moments": moments,
    }


@dataclass(frozen=True)
class GroupsPresenter(Presenter):
    """Groups in each of the command's forms."""

    searched: "Reading"
    found: "Groups"
    facts: "VertexFacts | None"
    #: The file of the rows behind the groups, and that for Gephi or Cytoscape, if they were asked for.
    links: str | None
    export: str | None
    #: The most groups in the picture.
    plot_top: int

    def _in_common(self) -> list[list[str]]:
        """For each group, the sentences on the facts that its members share."""
        if self.facts is None:
            return [[] for _ in self.found]
        from hiddenclique.groups.in_common import Commonness
        from hiddenclique.groups.members import member_numbers

        graph = self.searched.graph
        return list(map(Commonness(graph, self.facts).sentences, member_numbers(graph, self.found)))

    def print_text(self) -> None:
        print_groups(self.found, self._in_common())

    def as_json(self) -> dict[str, Any]:
        found = self.found
        listed = list(map(_group_json, found))
        if self.facts is not None:
            for fields, group, sentences in zip(listed, found, self._in_common(), strict=True):
                fields.update(about=self.facts.of(group.vertices), in_common=sentences)
        return {
            "graph": graph_facts(self.searched),
            "null_model": found.null_model,
            "stopped": found.stopped,
            "groups": listed,
            "verdict": found.verdict,
            "total": found.total,
            "counts": found.counts,
            "around": list(map(str, found.around)),
            "excluded": list(map(str, found.excluded)),
        }

    def members(self) -> MemberTable:
        from hiddenclique.groups.result import members_of

        table = members_of(self.found)
        if self.facts is not None:
            table = table.with_columns(self.facts.of([row["vertex"] for row in table.rows], beside=table.columns))
        # Only text is guarded against being run as a formula, so every label becomes text.
        for row in table.rows:
            row["vertex"] = str(row["vertex"])
        return table

    def write_report(self, path: str, name: str) -> None:
        hc.write_report(self.searched, self.found, path, name=name, about=self.facts)

    def figure(self) -> Any:
        """Several groups side by side, or one group beside the adjacency matrix."""
        graph = self.searched.graph
        verdict = textwrap.fill(self.found.verdict, _TITLE_WIDTH)
        if not self.found:
            return hc.plots.overview(graph, [], verdict)
        if len(self.found) > 1 and self.plot_top > 1:
            return hc.plots.gallery(graph, self.found, verdict, top=self.plot_top)
        first = self.found[0]
        return hc.plots.overview(graph, first, f"{verdict}\nGroup 1: {wording.headline(first)}")

    def write_files(self) -> None:
        super().write_files()
        if self.links:
            hc.write_links(self.searched, self.found, self.links)
        if self.export:
            with progress(f"writing {self.export}"):
                written = hc.export_groups(self.searched, self.found, self.export, about=self.facts)
            summary = f"wrote {self.export}, with {len(self.found):,} of {self.found.total:,} groups"
            note("; ".join([summary, *written.notes]))
