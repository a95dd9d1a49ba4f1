"""The layout of `--help`, which lists the commands and the options by their purpose."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

_COMMANDS = {
    "Start here": "demo examples",
    "Search your data": "groups find cliques blocks",
    "Check and convert": "verify convert",
    "Study planted problems": "plant methods theory sweep report",
}
#: The options by the names of their parameters. Any other says what to look for, and comes first.
_OPTIONS = {
    "How to search": "method option time_limit threads seed",
    "Long and large runs": "start checkpoint scheduler workers implicit",
    "Output": "out to truth top as_json csv report export plot plot_top count by_size",
    "Reading the file (seldom needed: it is recognised from its content)": "format header row_titles columns "
    "delimiter encoding decimal mutual min_weight two_sided index",
    "Help": "help",
}
#: The commands that search no file have their own title for their first options, and the seed is one of those.
_FIRST_TITLES = {"plant": "The graph", "theory": "The graph", "sweep": "The trials", "demo": "The graph"}


def _write(formatter: Any, sections: dict[str, list[tuple[str, str]]]) -> None:
    for title, rows in sections.items():
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)


class Command(TyperCommand):
    """A command whose options are listed by purpose."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        first = _FIRST_TITLES.get(self.name or "", "What to look for")
        titles = {name: title for title, names in _OPTIONS.items() for name in names.split()}
        titles |= {"seed": first} if self.name in _FIRST_TITLES else {}
        sections: dict[str, list[tuple[str, str]]] = {title: [] for title in ("Arguments", first, *_OPTIONS)}
        for parameter in self.get_params(ctx):
            if row := parameter.get_help_record(ctx):
                is_argument = parameter.param_type_name == "argument"
                sections["Arguments" if is_argument else titles.get(parameter.name or "", first)].append(row)
        _write(formatter, sections)


class Commands(TyperGroup):
    """The list of commands, by purpose."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        summaries = {name: (command.help or "").split("\n")[0] for name, command in self.commands.items()}
        _write(formatter, {title: [(x, summaries[x]) for x in names.split()] for title, names in _COMMANDS.items()})
