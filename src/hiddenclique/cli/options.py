"""The arguments that several commands share."""

import inspect
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hiddenclique as hc
from hiddenclique.cli.output import progress
from hiddenclique.core.progress import explain_compiling, note

if TYPE_CHECKING:
    from hiddenclique.io.reading import Reading

File = Annotated[str, typer.Argument(metavar="FILE", help="A graph file, or - for standard input.")]
Files = Annotated[
    list[str],
    typer.Argument(metavar="FILE...", help="A graph file, or - for standard input. Several tables are one log."),
]
Size = Annotated[int | None, typer.Option("-k", help="The size of the hidden set, if known.")]
Background = Annotated[float, typer.Option("-p", help="The chance of an edge outside the hidden set.")]
Inner = Annotated[float, typer.Option("-q", help="The chance of an edge inside it; 1 for a clique.")]
TimeLimit = Annotated[float, typer.Option(metavar="S", help="Seconds to search; inf for no limit.")]
Threads = Annotated[int | None, typer.Option(metavar="T", help="Threads to use.  [default: all cores]")]
Seed = Annotated[int, typer.Option(metavar="S", help="The seed of the random choices.")]
Complement = Annotated[bool, typer.Option("--complement", help="Independent sets, which have no edges, instead.")]
Plot = Annotated[str | None, typer.Option(metavar="FILE", help="Draw a picture: PNG, SVG or PDF.")]
Report = Annotated[str | None, typer.Option(metavar="FILE.html", help="Write a web page to hand on.")]
Header = Annotated[bool | None, typer.Option(help="Whether the first row names the columns.")]
Delimiter = Annotated[str | None, typer.Option(metavar="NAME", help="tab, comma, semicolon, bar or space.")]
Comments = Annotated[bool | None, typer.Option(help="Whether lines that start with # or % are comments.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The text's encoding, if not recognised.")]
Decimal = Annotated[str | None, typer.Option(metavar="NAME", help="The decimal mark: point or comma.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
MethodOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="An option of the method, such as clean=true."),
]

#: A count of at most this many digits fits 64 bits.
_MOST_DIGITS = 18


def count_or_all(option: str, text: str) -> int | None:
    """The positive number that an option was given, or None for "all"."""
    if text.lower() == "all":
        return None
    if not text.isdecimal() or len(text) > _MOST_DIGITS or int(text) == 0:
        raise hc.InputError(f"{option} must be a whole number of at least 1, or all, not {text!r}")
    return int(text)


def check_outputs(
    sources: list[str],
    csv: str | None = None,
    plot: str | None = None,
    report: str | None = None,
    export: str | None = None,
    checkpoint: str | None = None,
    *,
    graph: str | None = None,
    truth: str | None = None,
    links: str | None = None,
    certificate: str | None = None,
) -> None:
    """Refuse, before any long work, an output that cannot be written or would spoil an input or another output.

    Every command that reads or writes a file calls this, even if it only prints. Among the `sources` "-" is standard
    input, and as the `graph` to write it is standard output.
    """
    from hiddenclique.core import files
    from hiddenclique.io.folders import parquet_files

    inputs: list[files.Name] = [files.STANDARD_INPUT if name == "-" else name for name in sources]
    for name in sources:
        # If it is no folder that can be read, reading it will say so.
        with suppress(hc.InputError):
            inputs += parquet_files(name)
    spoiling = files.printing_to(inputs)
    if files.STANDARD_ERROR in spoiling:
        # Even the refusal must stay out of the input.
        sys.stderr = io.StringIO() if files.STANDARD_OUTPUT in spoiling else sys.stdout
    _check_extensions(plot, report, export)
    if checkpoint and not files.is_plain(checkpoint):
        raise hc.InputError(f"the checkpoint {checkpoint} must be an ordinary file")
    outputs: dict[str, files.Name | None] = {
        "the graph": files.STANDARD_OUTPUT if graph == "-" else graph,
        "--truth": truth,
        "--csv": csv,
        "--links": links,
        "--certificate": certificate,
        "--plot": plot,
        "--report": report,
        "--export": export,
        "--checkpoint": checkpoint,
    }
    files.check_files(inputs, {option: name for option, name in outputs.items() if name})


def _check_extensions(plot: str | None, report: str | None, export: str | None) -> None:
    """Refuse a name that asks for a format which its kind of output does not have."""
    if plot:
        from hiddenclique.plots.pages import picture_format

        picture_format(plot)
    if report is not None:
        from hiddenclique.reports.html import check_page_name

        check_page_name(report)
    if export is not None:
        from hiddenclique.reports.export import check_export_name

        check_export_name(export)


@dataclass
class Reader:
    """The options that settle how a file is read."""

    format: Annotated[str | None, typer.Option(metavar="NAME", help="The file's format, if not recognised.")] = None
    header: Header = None
    columns: Annotated[
        str | None,
        typer.Option(metavar="A,B[,W]", help="The ends and the weight, by title or from 1. B+C joins columns."),
    ] = None
    time: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of the times, or DATE+TIME if they are in two.")
    ] = None
    no_time: Annotated[bool, typer.Option("--no-time", help="Read no times.")] = False
    date_order: Annotated[
        str | None, typer.Option(metavar="day|month", help="Which comes first in a date such as 03/04/2024.")
    ] = None
    lists: Annotated[bool | None, typer.Option(help="Whether a cell may hold several names.")] = None
    join_spellings: Annotated[bool | None, typer.Option(help="Whether names such as @ann and ann are one.")] = None
    skip_incomplete: Annotated[bool, typer.Option("--skip-incomplete", help="Skip rows with a blank end.")] = False
    absolute: Annotated[bool, typer.Option("--absolute", help="Count a signed amount by its size.")] = False
    delimiter: Delimiter = None
    comments: Comments = None
    encoding: Encoding = None
    decimal: Decimal = None
    mutual: Annotated[bool, typer.Option("--mutual", help="Keep only pairs with arcs both ways.")] = False
    min_weight: Annotated[float | None, typer.Option(metavar="W", help="Keep edges of at least this weight.")] = None
    two_sided: Annotated[
        bool | None,
        typer.Option("--two-sided/--one-sided", help="Whether the two ends are different kinds of things."),
    ] = None
    index: Annotated[
        str | None, typer.Option(metavar="I[,J]", help="Which graph or sheet, from 0. Several sheets are one log.")
    ] = None

    def read(self, *files: str, weighted: bool = True) -> "Reading":
        """Read a file, or the files of one log, and say in one line what was read."""
        from hiddenclique.io.reading import load, name_of

        options = dict(vars(self))
        if options.pop("no_time"):
            if self.time is not None:
                raise hc.InputError("give either --time or --no-time")
            options["time"] = False
        if self.index is not None:
            options["index"] = _indices(self.index)
        explain_compiling()
        with progress(f"reading {name_of(files)}"):
            reading = load(files, weighted=weighted, **options)
        note(f"read {name_of(files)}: {reading}")
        return reading


def _indices(text: str) -> list[int]:
    try:
        return list(map(int, text.split(",")))
    except ValueError:
        raise hc.InputError(f"--index takes a whole number, or several as in 0,1,2, and not {text!r}") from None


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of a `Reader`, in place of its first parameter."""

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        reader_options = {field.name: arguments.pop(field.name) for field in fields(Reader)}
        command(Reader(**reader_options), **arguments)

    # Typer learns a command's options from its signature and its annotations.
    _, *parameters = inspect.signature(command).parameters.values()
    parameters += inspect.signature(Reader).parameters.values()
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
