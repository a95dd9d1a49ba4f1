"""Every sample file in `cases` and `exports`, against its row of EXPECTED.tsv."""

import csv
import shlex

import pandas as pd
import polars as pl
import pytest
from layouts import advice, edges_of
from paths import TESTS

import hiddenclique as hc


def _rows(folder):
    with (folder / "EXPECTED.tsv").open(encoding="utf-8") as stream:
        rows = csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row | {"path": folder / row["file"]} for row in rows]


ROWS = [row for name in ("cases", "exports") for row in _rows(TESTS / name)]
each_row = pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])


def options_of(row):
    return {
        name: value
        for option in advice(shlex.join(shlex.split(row.get("options") or "")))
        for name, value in option.items()
    }


def is_right(graph, row):
    clique = set(map(str, hc.find(graph).vertices))
    return (graph.n, graph.m) == (int(row["n"]), int(row["m"])) and (
        not row["clique"] or clique == set(row["clique"].split("|"))
    )


@each_row
def test_a_file_is_read_right_or_refused_with_its_cause(row):
    if row["expect"] == "error":
        with pytest.raises(hc.InputError, match=row["note"].split(":")[0]):
            hc.read(row["path"])
        return
    if options_of(row):
        assert is_right(hc.read(row["path"], **options_of(row)), row)
    try:
        graph = hc.read(row["path"])
    except hc.InputError as error:
        assert row["expect"] == "ask"
        if "not a format that we read" not in str(error) and "real-valued" not in str(error):
            assert any(is_right(hc.read(row["path"], **option), row) for option in advice(error))
    else:
        assert is_right(graph, row)


TITLED = [row for row in ROWS if row["file"].endswith(".csv") and row["expect"] != "error"]
TITLED = [
    row for row in TITLED if not any(word in row["file"] for word in ("no_header", "semicolon", "ragged", "zeros.csv"))
]


@pytest.mark.parametrize("row", TITLED, ids=lambda row: row["file"])
@pytest.mark.parametrize("load", [pd.read_csv, pl.read_csv, lambda path: pd.read_csv(path, dtype=str)])
def test_a_frame_gives_the_graph_of_its_file(row, load):
    graph, expected = hc.as_graph(load(row["path"]), **options_of(row)), hc.read(row["path"], **options_of(row))
    assert edges_of(graph) == edges_of(expected)
    assert sorted(graph.to_scipy().data) == sorted(expected.to_scipy().data)
    assert (graph.n, graph.sides is None) == (expected.n, expected.sides is None)
