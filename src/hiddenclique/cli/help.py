"""The layout of `--help`, which lists the commands and the options by their purpose."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

_COMMANDS = {
    "Start here": ["demo", "examples", "compile"],
    "Search your data": ["groups", "find", "cliques", "blocks"],
    "Check and convert": ["verify", "convert"],
    "Study planted problems": ["plant", "methods", "theory", "sweep", "report"],
}
#: The options by the names of their parameters. Any other says what to look for, and comes first.
_OPTIONS = {
    "How to search": "method option time_limit threads seed",
    "Long and large runs": "start checkpoint scheduler workers implicit",
    "Output": "out to truth top as_json csv links certificate report export plot plot_top count by_size",
    "Reading the file (seldom needed: it is recognised from its content)": (
        "format header row_titles columns time no_time date_order lists join_spellings skip_incomplete absolute "
        "delimiter comments encoding decimal mutual min_weight two_sided index"
    ),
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
        titles = ["Arguments", self._first_title(), *_OPTIONS]
        sections: dict[str, list[tuple[str, str]]] = {title: [] for title in titles}
        for parameter in self.get_params(ctx):
            row = parameter.get_help_record(ctx)
            if row:
                sections[self._title_of(parameter)].append(row)
        _write(formatter, sections)

    def _first_title(self) -> str:
        return _FIRST_TITLES.get(str(self.name), "What to look for")

    def _title_of(self, parameter: Any) -> str:
        if parameter.param_type_name == "argument":
            return "Arguments"
        if parameter.name == "seed" and self.name in _FIRST_TITLES:
            return self._first_title()
        for title, names in _OPTIONS.items():
            if parameter.name in names.split():
                return title
        return self._first_title()


class Commands(TyperGroup):
    """The list of commands, by purpose."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        sections = {title: [(name, self._summary(name)) for name in names] for title, names in _COMMANDS.items()}
        _write(formatter, sections)

    def _summary(self, name: str) -> str:
        """The first line of a command's docstring."""
        return str(self.commands[name].help).partition("\n")[0]
