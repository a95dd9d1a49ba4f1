"""Matrices as people save them, and the `blocks` command."""

import csv
import json

import numpy as np
import pandas as pd
import pytest

import hiddenclique as hc
from hiddenclique.io.measurements import load_matrix

VALUES = np.random.default_rng(0).normal(size=(30, 12)).round(2)
GENES, SAMPLES = [f"gene{i}" for i in range(30)], [f"s{i}" for i in range(12)]
FRAME = pd.DataFrame(VALUES, GENES, SAMPLES)
IDS = np.random.default_rng(0).choice(10**6, 30, replace=False).tolist()


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "matrix").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_matrix(tmp_path / "matrix", **options)

    return load


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        FRAME.to_csv(index_label="gene", sep="\t", lineterminator="\r\n"),
        FRAME.to_csv(sep=";", decimal=","),
        FRAME.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
        "Expression, second batch\n\n" + FRAME.to_csv() + "\n\n",
        FRAME.to_csv(sep="\t").encode("utf-16"),
        pd.concat([FRAME, FRAME.sum().to_frame("Grand Total").T]).pipe(lambda f: f.assign(All=f.sum(axis=1))).to_csv(),
        FRAME.to_csv().replace("\n", "\n" + ",-" * 12 + "\n", 1),
    ],
    ids=["pandas", "tabs", "decimal comma", "R", "title", "UTF-16", "totals", "units"],
)
def test_every_way_to_save_it_gives_the_same_matrix(load, text):
    matrix = load(text)
    assert (list(matrix.rows), list(matrix.columns)) == (GENES, SAMPLES)
    assert np.array_equal(matrix.values, VALUES)


def test_binary_files(tmp_path):
    FRAME.to_excel(tmp_path / "m.xlsx")
    FRAME.reset_index(names="gene").to_parquet(tmp_path / "m.parquet")
    np.save(tmp_path / "m.npy", VALUES)
    for name in "m.xlsx", "m.parquet", "m.npy":
        assert np.array_equal(load_matrix(tmp_path / name).values, VALUES)


@pytest.mark.parametrize("corner", ["", "GENES", "CLONE"])
@pytest.mark.parametrize("odd", [[], ["LC4103"], [""], [IDS[0]]], ids=["ids", "a name", "a blank", "a repeat"])
def test_ids_are_titles_and_no_column_of_values(load, corner, odd):
    matrix = load(FRAME.set_axis(IDS[: 30 - len(odd)] + odd).to_csv(index_label=corner))
    assert np.array_equal(matrix.values, VALUES)
    assert str(matrix.rows[3]) == str(IDS[3])


def test_years_title_columns_and_plain_numbers_have_no_titles(load):
    assert list(load(FRAME.set_axis(range(2001, 2013), axis=1).to_csv(index=False)).columns) == list(range(2001, 2013))
    for values in VALUES, (VALUES * 100).astype(int):
        assert np.array_equal(load(pd.DataFrame(values).to_csv(index=False, header=False)).values, values)


def test_missing_values_and_a_triangle(load):
    assert np.isnan(load("g,a,b,c\nx,1.5,NA,2\ny,,3,NaN\nz,1,2,4\n").values).sum() == 3
    triangle = load(",a,b,c\na,1\nb,0.5,1\nc,0.2,0.3,1\n")
    assert triangle.symmetric
    assert triangle.values[0].tolist() == [1, 0.5, 0.2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FRAME.astype(object).replace(VALUES[4, 5], "high").to_csv(), "'high' is not a number"),
        (FRAME.replace(VALUES[4, 5], np.inf).to_csv(), "infinite"),
        (FRAME.map("{} mg".format).to_csv(), "no column holds measurements"),
        (FRAME.to_csv()[:-30], "too short"),
        (FRAME[:1].to_csv(), "only one row"),
        (FRAME.stack().rename_axis(["gene", "sample"]).to_csv(), "pivot"),
        ("a,b,c\n", "empty"),
    ],
    ids=["text", "infinity", "only text", "truncated", "one row", "long form", "only titles"],
)
def test_refusals_name_the_cause(load, text, cause):
    with pytest.raises(hc.InputError, match=cause):
        load(text)


def test_the_command_and_its_files(command, tmp_path):
    values = np.random.default_rng(0).normal(size=(80, 40))
    values[5:15, 2:10] += 4
    pd.DataFrame(values, [f"=g{i}" for i in range(80)], ["ill"] * 10 + ["well"] * 30).to_csv(tmp_path / "m.csv")
    answer = json.loads(command("blocks", "m.csv", "--json", "--csv", "b.csv", "--plot", "b.png").stdout)
    (block,) = answer["blocks"]
    assert (answer["verdict"], answer["stopped"]) == ("1 significant block", "done")
    assert (block["row_numbers"], block["column_numbers"]) == (list(range(5, 15)), list(range(2, 10)))
    assert (block["rows"][0], block["columns"]) == ("=g5", ["ill"] * 8)
    assert pd.read_csv(tmp_path / "b.csv")["name"][0] == "'=g5"
    assert (tmp_path / "b.png").read_bytes().startswith(b"\x89PNG")
    assert command("blocks", "m.csv", "--shape", "10,8").stdout.startswith("1 significant block of exactly 10 rows")
    assert "--shape takes" in command("blocks", "m.csv", "--shape", "wide").stderr
