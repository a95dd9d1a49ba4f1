"""Every sample file in `logs`, through its command, against its row of EXPECTED.tsv."""

import csv
import json
import re
import shlex

import pytest
import typer
from paths import TESTS
from typer.testing import CliRunner

import hiddenclique as hc
from hiddenclique.cli.main import app

LOGS = TESTS / "logs"
with (LOGS / "EXPECTED.tsv").open(encoding="utf-8") as stream:
    ROWS = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
CAUSES = {"ids_rounded.csv": "rounded"}


def run(arguments):
    """The command's JSON, or its refusal."""
    done = CliRunner().invoke(app, [*arguments, "--json"])
    if isinstance(done.exception, hc.InputError):
        return done.exception
    assert done.exit_code == 0, (done.output, done.exception)
    return json.loads(done.stdout)


def offers(command, refusal):
    """Each run of the command's options in a refusal, as arguments."""
    patterns = []
    for option in typer.main.get_command(app).commands[command].params:
        for name in option.opts + option.secondary_opts:
            if name.startswith("--"):
                patterns.append(name + (r"(?![\w-])" if option.is_flag else r" (?:'[^']*'|\S*[^\s.,;)])"))
    one = "|".join(patterns)
    return [shlex.split(found) for found in re.findall(f"(?:{one})(?: (?:{one}))*", str(refusal))]


def field(output, path):
    for step in path.split("."):
        output = output[int(step)] if step.isdigit() else output[step]
    return comparable(output)


def comparable(value):
    return set(map(str, value)) if isinstance(value, list) else value


def fields(output, answer):
    """The fields of an output that an answer names. A refusal has none."""
    try:
        return {path: field(output, path) for path in answer}
    except (IndexError, TypeError):
        return str(output)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_a_log_is_read_right_or_refused_with_advice_that_reads_it_right(row):
    arguments = [word.replace("{}", str(LOGS / row["file"])) for word in row["command"].split()]
    answer = {path: comparable(value) for path, value in json.loads(row["answer"]).items()}
    output = run(arguments)
    if row["expect"] == "error":
        assert isinstance(output, hc.InputError)
        assert CAUSES[row["file"]] in str(output).replace(row["file"], "")
    elif row["expect"] == "ask" and isinstance(output, hc.InputError):
        followed = [fields(run(arguments + offer), answer) for offer in offers(arguments[0], output)]
        assert answer in followed, output
    else:
        assert fields(output, answer) == answer
