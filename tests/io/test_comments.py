"""Rows whose first cell starts with the mark of a comment, and comments that look like rows."""

import numpy as np
import pytest
from reference import edge_set

import hiddenclique as hc
from hiddenclique.io.vertex_facts import as_facts
from hiddenclique.io.vertex_weights import read_weights

PAIRS = np.random.default_rng(0).integers([8, 30], size=(100, 2)).tolist()


@pytest.fixture
def saved(tmp_path):
    def save(lines, name="table.csv"):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
        return tmp_path / name

    return save


def named_edges(graph):
    return {frozenset(map(str, edge)) for edge in edge_set(graph)}


def matrix_lines(names, values):
    titles = ["gene", *(f"s{i}" for i in range(values.shape[1]))]
    return [",".join(titles), *(",".join([name, *map(str, row)]) for name, row in zip(names, values, strict=True))]


@pytest.mark.parametrize("mark", "#%")
@pytest.mark.parametrize(
    ("header", "tail", "head"),
    [("hashtag,user", "t{}", "u{}"), ("hashtag,tweet_id", "t{}", "10{}"), ("order,product", "100{}", "p{}")],
)
def test_marked_lines_are_rows_if_the_header_has_no_others(saved, mark, header, tail, head):
    rows = [(mark + tail.format(a), head.format(b)) for a, b in PAIRS]
    graph = hc.read(saved(["# exported today", header, "  ", ",", *map(",".join, rows)]))
    assert named_edges(graph) == set(map(frozenset, rows))


def test_order_numbers_before_the_ends(saved):
    lines = [f"#{1000 + i},c{b},p{a}" for i, (a, b) in enumerate(PAIRS)]
    graph = hc.read(saved(["order,customer,product", *lines]))
    assert named_edges(graph) == {frozenset([f"c{b}", f"p{a}"]) for a, b in PAIRS}


def test_a_matrix_of_hashtags(saved):
    graph = hc.read(saved([",#a,#b,#c", "#a,0,1,1", "#b,1,0,1", "#c,1,1,0"]))
    assert (list(graph.labels), graph.m) == (["#a", "#b", "#c"], 3)


@pytest.mark.parametrize("head", ["u{}", "10{}"])
def test_some_marked_rows_are_asked_about_and_each_answer_holds(saved, head):
    rows = [(f"#t{a}" if a < 2 else f"t{a}", head.format(b)) for a, b in PAIRS]
    path = saved(["topic,user", *map(",".join, rows)])
    with pytest.raises(hc.FormatError, match="rows, give --no-comments\nIf they are comments, give --comments"):
        hc.read(path)
    assert named_edges(hc.read(path, comments=False)) == set(map(frozenset, rows))
    assert named_edges(hc.read(path, comments=True)) == {frozenset(row) for row in rows if row[0][0] != "#"}


@pytest.mark.parametrize("top", [[], ["Tags of March", "hashtag,user"]])
def test_marked_rows_with_no_header_right_at_the_top_are_asked_about(saved, top):
    rows = [(f"#t{a}", f"u{b}") for a, b in PAIRS]
    path = saved([*top, *map(",".join, rows)])
    with pytest.raises(hc.FormatError, match="--no-comments"):
        hc.read(path)
    assert named_edges(hc.read(path, comments=False)) == set(map(frozenset, rows))


@pytest.mark.parametrize("lines", [["ann,bo", "#ann,cy", "bo,cy", "cy,di"], ["1 2", "#7 3", "2 3", "3 4"]])
def test_a_row_that_was_commented_out_is_skipped_with_a_note(saved, lines):
    reading = hc.load(saved(lines))
    assert reading.graph.m == 3
    assert "skipped comments that have the shape of a row, from line 2 on" in reading.notes


@pytest.mark.parametrize("name", ["#vote", "%fat", "% CD4 cells", "# of visits"])
@pytest.mark.parametrize("place", [0, 150, 299])
def test_a_marked_row_of_measurements_is_never_dropped(saved, name, place):
    values = np.random.default_rng(place).normal(size=(300, 8)).round(3)
    names = [name if i == place else f"G{i}" for i in range(300)]
    path = saved(matrix_lines(names, values))
    with pytest.raises(hc.FormatError, match=f"line {place + 2} .*comment or a name"):
        hc.load_matrix(path)
    assert hc.load_matrix(path, comments=False).values.tolist() == values.tolist()


def test_errors_title_rows_of_measurements_but_name_no_vertices(saved):
    values = np.random.default_rng(0).normal(size=(50, 8)).round(3)
    names = ["#N/A" if i % 20 == 5 else f"G{i}" for i in range(50)]
    assert list(hc.load_matrix(saved(matrix_lines(names, values))).rows) == names
    with pytest.raises(hc.FormatError, match="a formula gave '#N/A'"):
        hc.read(saved(matrix_lines(names, (values > 0).astype(int))), two_sided=True)


def test_tables_of_vertices_have_rows_for_marked_names(saved):
    graph = hc.read(saved(["#a,#b", "#b,c"]))
    path = saved(["tag,weight", "#a,5", "#b,1", "c,2"], "vertices.csv")
    assert read_weights(path, graph.labels)[0] == {"#a": 5, "#b": 1, "c": 2}
    assert as_facts(path, graph).columns == {"weight": {"#a": "5", "#b": "1", "c": "2"}}
