"""JSON Lines, Parquet and workbooks, whose cells have types, as their libraries really write them."""

import datetime
import io
import json
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from layouts import edges_of

import hiddenclique as hc
from hiddenclique.graph.edges import TIME
from hiddenclique.graph.graph import table_of
from hiddenclique.io.source import Source
from hiddenclique.io.tables import confinement, frames, json_lines

PATH = {frozenset("ab"), frozenset("bc"), frozenset("cd")}
ENDS = {"source": list("abc"), "target": list("bcd")}
TIMES = [datetime.datetime(2024, 3, day, 5, 6, 7) for day in (1, 2, 3)]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parquet(**columns):
    out = io.BytesIO()
    pq.write_table(pa.table(columns), out)
    return out.getvalue()


def workbook(*sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for i, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{i}")
        sheet.sheet_state = "hidden" if i in hidden else "visible"
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        lines(*({"source": u, "target": v} for u, v in ("ab", "bc", "cd"))).replace("\n", "\r\n\r\n"),
        lines(
            {"source": "a", "target": "b"}, {"target": "c", "source": "b", "note": "x"}, {"source": "c", "target": "d"}
        ),
        lines(*({"id": i, "from": {"name": u}, "to": {"name": v}} for i, (u, v) in enumerate(("ab", "bc", "cd")))),
        lines(["from", "to"], ["a", "b"], ["b", "c"], ["c", "d"]),
        lines(["a", "b", 1], ["b", "c", 2.5], ["c", "d", 1], ["a", "d", 0]),
        pd.DataFrame(ENDS).to_json(orient="records", indent=2),
        pd.DataFrame(ENDS).to_json(orient="values"),
    ],
)
def test_json_records_are_a_table(read, text):
    assert edges_of(read(text)) == PATH


@pytest.mark.parametrize("block", [1, 1 << 20])
def test_a_json_id_is_one_vertex_however_it_is_typed_and_is_never_rounded(read, monkeypatch, block):
    monkeypatch.setattr(json_lines, "_BLOCK", block)
    pairs = (7, 2**70), ("7", 2**70 + 1), (7.0, 2**60 + 1)
    assert list(read(lines(*({"source": u, "target": v} for u, v in pairs))).labels) == [7, 2**60 + 1, 2**70, 2**70 + 1]


@pytest.mark.parametrize(
    ("last", "cause"),
    [('{"source": "c", "tar', "line 3.*truncated"), ('["c", "d"]', "row 3.*all be objects"), ("[" * 9000, "damaged")],
)
def test_damaged_json_lines_are_refused(read, last, cause):
    with pytest.raises(hc.FormatError, match=cause):
        read(lines({"source": "a", "target": "b"}, {"source": "b", "target": "c"}) + last)


def test_the_index_of_pandas_is_no_weight(read):
    graph = read(pd.DataFrame(ENDS, index=[5, 0, 9]).to_parquet(), columns="1,2")
    assert edges_of(graph) == PATH
    graph = read(pd.DataFrame(ENDS, index=[5, 0, 9]).to_parquet())
    assert graph.to_scipy().data.tolist() == [1] * 6


def test_the_index_of_pandas_may_be_an_end_or_name_the_rows_of_a_matrix(read):
    assert edges_of(read(pd.DataFrame(ENDS).set_index("source").to_parquet())) == PATH
    assert read(pd.DataFrame({"target": [2, 3, 4]}, pd.RangeIndex(1, 4, name="source")).to_parquet()).m == 3
    matrix = pd.DataFrame(np.eye(4, k=1, dtype=int), list("abcd"), list("abcd"))
    assert edges_of(read(matrix.to_parquet())) == PATH


@pytest.mark.parametrize("name", [None, "gene", "x"])
@pytest.mark.parametrize("rows", [[3, 1, 2, 1000, 7], list("vwxyz")])
def test_the_index_of_pandas_is_no_sample(tmp_path, rows, name):
    values = np.random.default_rng(0).integers(1000, size=(5, 3))
    pd.DataFrame(values, pd.Index(rows, name=name), list("abc")).to_parquet(tmp_path / "m")
    matrix = hc.load_matrix(tmp_path / "m")
    assert (list(map(str, matrix.rows)), list(matrix.columns)) == (list(map(str, rows)), list("abc"))


def test_decimal_and_binary_ids_are_the_vertices_that_they_spell(read):
    decimals = pa.array(map(Decimal, ("2.00", "3.00", "10.00")))
    assert list(read(parquet(source=[1, 2, 3], target=decimals)).labels) == [1, 2, 3, 10]
    decimals = pa.array(map(Decimal, ("20.00", "3.50")))
    assert list(read(parquet(source=[1, 20], target=decimals)).labels) == ["1", "20", "3.5"]
    assert edges_of(read(parquet(source=list("abc"), target=[b"b", b"c", b"d"]))) == PATH
    assert list(read(parquet(source=[b"\xff\0", b"\0\1"], target=[b"\0\1", b"a"])).labels) == ["0001", "a", "ff00"]


def test_many_parquet_strings_need_no_other_process(read, monkeypatch):
    monkeypatch.delattr(confinement, "_decoded_apart")
    names = np.char.add("account", np.arange(20_001).astype(str))
    assert read(parquet(source=names[:-1], target=names[1:])).m == 20_000


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_real_list_is_json_text(make):
    lists = [["a", 'b"\\\n'], [], None, ["é"]]
    cells = frames.from_frame(make({"to": lists})).cells(0)
    assert [json.loads(cell) if cell else None for cell in cells] == lists


def test_a_tuple_is_one_name():
    frame = pd.DataFrame({"source": [(0, 0), (0, 1)], "target": [(0, 1), (1, 1)]})
    assert list(hc.as_graph(frame).labels) == [(0, 0), (0, 1), (1, 1)]


def test_typed_times_reach_the_graph(read):
    rows = list(zip(*ENDS.values(), TIMES, strict=True))
    split = [(u, v, time.date(), time.time()) for u, v, time in rows]
    zoned = pd.DataFrame(ENDS | {"when": pd.to_datetime(TIMES, utc=True).tz_convert("Europe/Paris")})
    graphs = [
        *(hc.as_graph(make(ENDS | {"when": TIMES})) for make in (pd.DataFrame, pl.DataFrame, pa.record_batch)),
        hc.as_graph(zoned),
        read(zoned.to_parquet()),
        read(workbook([("source", "target", "when"), *rows])),
        read(workbook([("source", "target", "date", "time"), *split])),
    ]
    for graph in graphs:
        assert table_of(graph).columns[TIME].astype("datetime64[s]").tolist() == TIMES


def test_a_workbook_keeps_every_digit_and_its_text(read):
    rows = [("007", "b", 1e-10), ("b", "7.50", 0.1234567890123), ("7.50", "0", 2)]
    graph = read(workbook([("source", "target", "weight"), *rows]))
    assert list(graph.labels) == ["0", "007", "7.50", "b"]
    assert set(graph.to_scipy().data) == {1e-10, 0.1234567890123, 2}


def test_an_error_in_a_workbook_is_no_weight_and_no_name(read):
    with pytest.raises(hc.FormatError, match=r"row 4.*#DIV/0!"):
        read(workbook([(), (None, "source", "target", "weight"), (None, "a", "b", 2), (None, "b", "c", "#DIV/0!")]))
    for error in "#REF!", "#N/A":
        with pytest.raises(hc.FormatError, match=f"a formula gave '{error}'"):
            read(workbook([("source", "target"), ("a", "b"), ("b", "c"), ("c", error)]))


def test_a_hidden_sheet_is_read_only_when_asked_for(tmp_path):
    old = [("source", "target"), ("x", "y")]
    (tmp_path / "book").write_bytes(
        workbook(old, [("source", "target"), *zip(*ENDS.values(), strict=True)], hidden=[0])
    )
    reading = hc.load(tmp_path / "book")
    assert edges_of(reading.graph) == PATH
    assert "left out the hidden sheet 'S0', which --index 0 reads" in reading.notes
    assert hc.read(tmp_path / "book", index=0).m == 1
    assert len(frames.read_sheets(Source(tmp_path / "book"))[0]) == 4


def test_a_real_list_gives_a_link_for_each_name(read):
    columns = {"from": list("bcd"), "to": [["a", "c"], ["d"], []]}
    frame = pd.DataFrame(columns)
    graphs = hc.as_graph(frame), read(parquet(**columns)), read(frame.to_json(orient="records", lines=True))
    assert [edges_of(graph) for graph in graphs] == [PATH] * 3
