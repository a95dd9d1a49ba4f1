"""What `groups` and `blocks` do alike: search until interrupted, print, write the files, and set the exit code."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import typer

import hiddenclique as hc
from hiddenclique.cli.output import INTERRUPTED, NOT_REACHED, draw, progress, write_csv
from hiddenclique.core.progress import note
from hiddenclique.findings.member_table import MemberTable

if TYPE_CHECKING:
    from hiddenclique.core.run import Run
    from hiddenclique.findings.findings import Findings

Found = TypeVar("Found", bound="Findings[Any]")


def until_interrupted(search: Callable[[Callable[["Run"], None]], Found]) -> Found:
    """What a search finds, or has found by Ctrl-C. It is given the function that shows a run's progress."""
    try:
        with progress("searching") as watch:
            return search(watch)
    except hc.Interrupted as interruption:
        return cast(Found, interruption.result)


@dataclass(frozen=True)
class Destinations:
    """Whether to print JSON in place of text, and the files that were asked for."""

    as_json: bool
    csv: str | None
    report: str | None
    plot: str | None


@dataclass(frozen=True)
class Presenter(ABC):
    """The findings of one command. A subclass says what they look like in each form."""

    #: The input's name, and the graph or matrix that was read from it.
    file: str
    searched: Any
    found: "Findings[Any]"
    destinations: Destinations

    @abstractmethod
    def print_text(self) -> None:
        """Print the findings for a person to read."""

    @abstractmethod
    def as_json(self) -> dict[str, Any]:
        """What `--json` prints."""

    @abstractmethod
    def members(self) -> MemberTable:
        """What `--csv` writes."""

    @abstractmethod
    def write_report(self, path: str, name: str) -> None:
        """Write the page of `--report`, on the input of this name."""

    @abstractmethod
    def figure(self) -> Any:
        """What `--plot` draws."""

    def present(self, must_find: bool) -> None:
        """Print the findings and write the files. With `must_find`, the command fails if there are no findings."""
        try:
            if self.destinations.as_json:
                print(json.dumps(self.as_json()))
            else:
                self.print_text()
        finally:
            # The files are written even if the reader of the output has gone, as `head` does.
            self.write_files()
        if self.found.stopped == "interrupted":
            raise typer.Exit(INTERRUPTED)
        if must_find and not self.found:
            raise typer.Exit(NOT_REACHED)

    def write_files(self) -> None:
        """Write the files that were asked for. After Ctrl-C the picture is left out, because it is slow to draw."""
        asked = self.destinations
        if asked.csv:
            write_csv(asked.csv, self.members().to_lists())
        if asked.report:
            with progress(f"writing {asked.report}"):
                self.write_report(asked.report, "standard input" if self.file == "-" else Path(self.file).name)
            note(f"wrote {asked.report}")
        if asked.plot and self.found.stopped != "interrupted":
            draw(self.figure, asked.plot)
