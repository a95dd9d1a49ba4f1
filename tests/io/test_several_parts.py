"""Several files, sheets or members of a zip as one log, and folders of Parquet files."""

import gzip
import io
import json
import re
import zipfile

import networkx as nx
import pandas as pd
import pytest
from layouts import edges_of

import hiddenclique as hc
from hiddenclique.graph.edges import TIME
from hiddenclique.graph.graph import table_of

LOG = pd.DataFrame(
    [(f"n{u}", f"n{v}", 1 + i % 7) for i, (u, v) in enumerate(nx.karate_club_graph().edges)],
    columns=["source", "target", "amount"],
)
MONTHS = {"jan": LOG[:50], "feb": LOG[50:77], "mar": LOG[77:]}
WHOLE = hc.as_graph(LOG)


def is_whole(graph):
    return list(graph.labels) == list(WHOLE.labels) and (graph.to_scipy() != WHOLE.to_scipy()).nnz == 0


def csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def workbook(sheets):
    out = io.BytesIO()
    with pd.ExcelWriter(out) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return out.getvalue()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def zip_of_csv(frames):
    return zipped({f"{name}.csv": csv(frame) for name, frame in frames.items()})


def saved(folder, contents):
    for i, content in enumerate(contents):
        (folder / f"part{i}").write_bytes(content)
    return [folder / f"part{i}" for i in range(len(contents))]


WRITERS = {
    "csv": csv,
    "other order": lambda frame: csv(frame[["amount", "target", "source"]], sep=";"),
    "title lines": lambda frame: b"Statement of the month\n\n" + csv(frame),
    "gzip": lambda frame: gzip.compress(csv(frame)),
    "parquet": lambda frame: frame.sample(frac=1, random_state=0).to_parquet(),
    "workbook": lambda frame: workbook({"Sheet1": frame}),
    "jsonl": lambda frame: frame.to_json(orient="records", lines=True).encode(),
}


@pytest.mark.parametrize("name", WRITERS)
def test_files_and_members_of_any_kind_make_one_log(tmp_path, read, name):
    jan, feb, mar = MONTHS.values()
    contents = [WRITERS[name](jan), csv(feb), csv(LOG[:0]), WRITERS[name](mar)]
    assert is_whole(hc.read(saved(tmp_path, contents)))
    assert is_whole(read(zipped({f"m{i}": content for i, content in enumerate(contents)})))


def test_only_the_first_piece_of_a_split_file_has_the_header(tmp_path):
    assert is_whole(hc.read(saved(tmp_path, [csv(LOG[:9]), b"", csv(LOG[9:], header=False)])))


@pytest.mark.parametrize("pack", [workbook, zip_of_csv])
def test_parts_with_the_same_titles_are_one_log_unless_one_is_chosen(read, pack):
    assert is_whole(read(pack(MONTHS)))
    assert read(pack(MONTHS), index=1).m == 27
    assert read(pack(MONTHS), index=[0, 2]).m == 51


@pytest.mark.parametrize("pack", [workbook, zip_of_csv])
def test_beside_other_parts_the_refusal_offers_those_that_are_alike(read, pack):
    content = pack({"summary": pd.DataFrame({"month": list(MONTHS), "total": [5, 6, 7]})} | MONTHS)
    with pytest.raises(hc.FormatError, match="--index 1,2,3 reads"):
        read(content)
    assert is_whole(read(content, index=[1, 2, 3]))


@pytest.mark.parametrize("pack", [workbook, zip_of_csv])
def test_a_part_that_repeats_another_is_not_added_unasked(read, pack):
    with pytest.raises(hc.FormatError, match="--index 0 reads 'all"):
        read(pack({"all": LOG, "large": LOG[LOG.amount > 5]}))


def test_members_without_titles_are_joined_only_when_asked(read):
    content = zipped({name: csv(frame, header=False) for name, frame in MONTHS.items()})
    with pytest.raises(hc.FormatError, match="Several numbers"):
        read(content)
    assert is_whole(read(content, index=[0, 1, 2]))


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (b"source,target,fee\nx,y,1\ny,z,2\n", "same columns.*amount.*fee"),
        (b"n1,n2\nn2,n3\nn3,n1\n", "same columns.*2 without titles"),
        (b"source,target,amount\nn1,n2,3\n\nn1,n3,much\n", "line 4 of '.*part1'.*not a number"),
        (b"p edge 2 1\ne 1 2\n", "part1: it is dimacs, and only tables"),
    ],
)
def test_a_refusal_names_the_part(tmp_path, monkeypatch, second, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(hc.InputError, match=cause):
        hc.read([path.name for path in saved(tmp_path, [csv(LOG), second])])


def test_what_makes_no_log_is_refused(tmp_path):
    matrix = nx.to_pandas_adjacency(nx.cycle_graph("abcde"), dtype=int).to_csv().encode()
    paths = saved(tmp_path, [matrix, matrix])
    for given, cause in (paths, "a matrix"), ([paths[0]] * 2, "twice"), ([], "empty"), ([paths[0], 7], "not int"):
        with pytest.raises(hc.InputError, match=cause):
            hc.read(given)
    with pytest.raises(hc.InputError, match=r"a folder.*no Parquet"):
        hc.read(tmp_path)


@pytest.mark.parametrize("partitions", [["amount"], ["source", "amount"]])
def test_a_parquet_folder_has_the_columns_in_its_paths(tmp_path, read, partitions):
    folder = tmp_path / "log"
    LOG.to_parquet(folder, partition_cols=partitions)
    (folder / "_SUCCESS").touch()
    assert is_whole(hc.read(folder))
    files = (path for path in folder.rglob("*") if path.is_file())
    assert is_whole(read(zipped({path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in files})))
    (folder / "_delta_log").mkdir()
    with pytest.raises(hc.FormatError, match="Delta"):
        hc.read(folder)


def test_groups_reads_several_files_and_spoils_none(tmp_path, command):
    paths = saved(tmp_path, list(map(csv, MONTHS.values())))
    done = command("groups", *paths, "--json")
    assert json.loads(done.stdout)["graph"]["m"] == 78
    assert re.search("and 2 other files.*3 parts as one log", done.stderr)
    LOG.to_parquet(tmp_path / "log", partition_cols=["amount"])
    for inputs, output in (paths, paths[2]), (["log"], next(tmp_path.glob("log/*/*"))):
        assert "would replace the input" in command("groups", *inputs, "--csv", output).stderr
    assert edges_of(hc.read(paths)) == edges_of(WHOLE)


def test_each_statement_may_end_with_its_totals(tmp_path):
    statements = [csv(frame) + f"Total,,{frame.amount.sum()}\n".encode() for frame in MONTHS.values()]
    statements[2] = csv(MONTHS["mar"])
    reading = hc.load(saved(tmp_path, statements))
    assert is_whole(reading.graph)
    assert "skipped 2 rows of totals" in reading.notes


def test_one_file_settles_the_order_of_day_and_month_for_all(tmp_path):
    contents = [b"from,to,date\na,b,01/02/2024\nb,c,02/02/2024\n", b"from,to,date\na,c,25/03/2024\n"]
    times = table_of(hc.read(saved(tmp_path, contents))).columns[TIME]
    assert times.astype("datetime64[D]").astype(str).tolist() == ["2024-02-01", "2024-02-02", "2024-03-25"]
