"""The verdict, the sentences, the data frame, the export and the `groups` command."""

import csv
import json
import re
import sys
from xml.etree import ElementTree

import networkx as nx
import pytest
from made_groups import HOSTILE, community_of, group_of, groups_of, network_with
from paths import ROOT

import hiddenclique as hc
from hiddenclique.cli.main import main
from hiddenclique.groups import wording

CONTACTS = ROOT / "examples" / "contacts.csv"
RELEASED_COLUMNS = "group vertex links expected_links size edges expected_edges density log10_p"


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, which is quicker than `command`. It returns the exit code and both outputs."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("hiddenclique.cli.options.explain_compiling", lambda: None)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["hiddenclique", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return call


@pytest.fixture
def run(call, monkeypatch):
    """Calls `groups` with a search that gives `found`, and leaves the search's arguments in `run.asked`."""

    def run(*arguments, found=None):
        def search(graph, k, **asked):
            run.asked = asked
            if found is not None and found.stopped == "interrupted":
                raise hc.Interrupted(found)
            return groups_of() if found is None else found

        run.asked = None
        monkeypatch.setattr(hc, "find_groups", search)
        return call("groups", *arguments)

    return run


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        ({}, "nothing unusual"),
        ({"hidden": 1, "community": 36}, "37 significant groups: 1 hidden and 36 communities"),
        ({"community": 1}, "1 significant group: 0 hidden and 1 community"),
        ({"candidate": 2}, "nothing unusual; 2 candidates that are not significant"),
        ({"around": [7]}, "nothing unusual around 7"),
        (
            {"hidden": 1, "around": "abcde"},
            "1 significant group: 1 hidden and 0 communities, around a, b, c and 2 others",
        ),
        ({"stopped": "time_limit"}, "search incomplete (time limit): 0 significant groups so far"),
    ],
)
def test_the_verdict_counts_what_was_found_and_not_what_is_listed(facts, verdict):
    assert groups_of(**facts).verdict == verdict


@pytest.mark.parametrize(
    ("changes", "said", "unsaid"),
    [
        ({}, "45 links inside where 2.5 are expected; outside it its members are strangers", "heavier"),
        ({"overlap": 1.3}, "a little closer than strangers (their contacts overlap by 1.3", "too few"),
        ({"overlap": None}, "too few of its members have outside links", "overlap"),
        ({"heaviness": 0.5}, "45 links", "heavier"),
        ({"heaviness": 0.9}, "and a typical one is heavier than 90%", "by weight"),
        ({"heaviness": 0.999, "expected_edges": 46}, "by weight: a typical link is heavier than over 99%", "100%"),
        (
            {"hidden": False, "strangers_p": 1e-9, "overlap": 4.2},
            "the same circles (their contacts overlap by 4.2",
            "are strangers",
        ),
        ({"hidden": False, "strangers_p": 1e-9, "independent": 3}, "3 of the 10 have a usual number", "overlap"),
        ({"hidden": False, "overlap": 1.4}, "has many groups like that", "same circles"),
        ({"hidden": False, "significant": False, "variant": True}, "a variant of a significant group", "chance"),
        ({"hidden": False, "significant": False}, "too little to rule out chance", "strangers"),
    ],
)
def test_the_sentence_follows_the_figures(changes, said, unsaid):
    sentence = wording.why(group_of(range(10), **changes))
    assert said in sentence
    assert unsaid not in sentence


@pytest.mark.parametrize("overlap", [0.8, 1.5, 2.5])
def test_one_overlap_has_one_meaning_whatever_the_kind(overlap):
    groups = group_of(range(10), overlap=overlap), community_of(range(10), overlap=overlap, strangers_p=0.5)
    hidden, community = (re.search(r"outside it .*\)", wording.why(group))[0] for group in groups)
    assert hidden == community


def test_repr_is_short_whatever_the_groups():
    names = [f"{i}\x1b" + "x" * 500 for i in range(1000)]
    groups = groups_of(*[group_of(names)] * 2000, around=names, stopped="time_limit", community=10**6, candidate=5)
    for thing in groups, groups[0]:
        assert len(repr(thing)) < 400
        assert "\x1b" not in repr(thing)
        assert len(thing._repr_html_()) < 40_000
    assert "1,001,955 more groups" in groups._repr_html_()
    assert "nothing unusual" in groups_of()._repr_html_()


@pytest.mark.parametrize("labels", [[1, 2, 3], ["=a", "007", "NA"], [1, 2.5, 2**70], [(0, 1), (1, 2), (2, 3)]], ids=str)
def test_the_frame_keeps_the_labels(labels):
    frame = groups_of(group_of(labels), community_of(labels[1:], sides=[0, 1], overlap=None)).to_frame()
    assert list(map(repr, frame["vertex"].tolist())) == list(map(repr, labels + labels[1:]))
    assert frame["group"].tolist() == [1, 1, 1, 2, 2]
    assert frame[frame["hidden"]]["kind"].tolist() == ["hidden"] * 3
    assert (frame["side"].dropna().tolist(), frame["overlap"].count()) == ([0, 1], 3)
    empty = groups_of().to_frame()
    assert empty.empty
    assert empty.dtypes.drop("vertex").to_dict() == frame.dtypes.drop("vertex").to_dict()


def test_the_export_reads_back_with_overlapping_groups(tmp_path):
    names = [*HOSTILE, "two\r\nlines"]
    graph = network_with(names[:6], names[4:])
    nx.set_edge_attributes(graph, {edge: i + 0.5 for i, edge in enumerate(graph.edges)}, "weight")
    hc.export_groups(graph, groups_of(group_of(names[:6]), community_of(names[4:])), tmp_path / "g.graphml")
    theirs, ours = nx.read_graphml(tmp_path / "g.graphml"), hc.read(tmp_path / "g.graphml")
    theirs = nx.relabel_nodes(theirs, dict(theirs.nodes(data="label")))
    assert nx.utils.edges_equal(theirs.edges(data="weight"), graph.edges(data="weight"))
    assert list(ours.labels) == list(graph) == [label for _, label in theirs.nodes(data="label")]
    assert (ours.to_scipy() != hc.as_graph(graph).to_scipy()).nnz == 0
    keys = "group", "kind", "groups", "group_count"
    assert [[theirs.nodes[name][key] for key in keys] for name in (names[0], names[4], names[-1], "other0")] == [
        [1, "hidden", ";1;", 1],
        [1, "hidden", ";1;2;", 2],
        [2, "community", ";2;", 1],
        [0, "none", ";", 0],
    ]


def test_the_export_keeps_the_sides(tmp_path):
    graph = hc.as_graph([(u, v) for u in "abc" for v in "xy"], two_sided=True)
    hc.export_groups(graph, groups_of(), tmp_path / "g.graphml.gz")
    assert hc.read(tmp_path / "g.graphml.gz").sides.tolist() == graph.sides.tolist()


@pytest.mark.parametrize(
    ("write", "name", "members", "cause"),
    [
        ("export_groups", "out.graphml", "ab", "control character"),
        ("export_groups", "out.graphml", "az", "no vertex 'z'"),
        ("export_groups", "out.gexf", "ab", "must end in .graphml"),
        ("write_report", "out.html", "az", "no vertex 'z'"),
        ("write_report", "out.pdf", "ab", "must end in .html"),
    ],
)
def test_a_failure_leaves_the_old_file(tmp_path, write, name, members, cause):
    (tmp_path / name).write_text("old")
    with pytest.raises(hc.InputError, match=cause):
        getattr(hc, write)(network_with("ab\x1b"), groups_of(group_of(members)), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_options_reach_the_search(run):
    keys = "around", "top", "candidates", "weighted"
    assert run(CONTACTS)[0] == 0
    assert [run.asked[key] for key in keys] == [None, "auto", False, True]
    run(CONTACTS, "--around", "ebony-kite", "--around", "faded-lynx", "--top", "all", "--candidates", "--unweighted")
    assert [run.asked[key] for key in keys] == [["ebony-kite", "faded-lynx"], None, True, False]


NUMBERS, NAMES = "1 7\n7 12\n12 1\n", "source,target\nAnn,ANN\nANN,Robert\nRobert,Ann\n"
RATINGS = "user_id,item_id\n7,7\n7,8\n9,7\n9,8\n"


@pytest.mark.parametrize(
    ("table", "typed", "label"),
    [
        (NUMBERS, "7", 7),
        (NAMES, "Ann", "Ann"),
        (NAMES, " robert", "Robert"),
        (RATINGS, "item_id:7", "item_id:7"),
        (RATINGS, "9", "user_id:9"),
        ("% bip unweighted\n1 1\n1 2\n2 3\n", "3", "R3"),
    ],
)
def test_names_are_taken_as_typed(run, tmp_path, table, typed, label):
    (tmp_path / "g").write_text(table)
    assert run("g", "--no-join-spellings", "--around", typed)[0] == 0
    assert run.asked["around"] == [label]


@pytest.mark.parametrize(
    ("table", "typed", "advice"),
    [
        (NUMBERS, "007", "did you mean '7'?"),
        (NUMBERS, "", "its names look like '1' or '12'"),
        (NAMES, "Robret", "did you mean 'Robert'?"),
        (NAMES, "ann", "ambiguous: write 'ANN' or 'Ann'"),
        (RATINGS, "7", "ambiguous: write 'user_id:7' or 'item_id:7'"),
    ],
)
def test_an_unknown_or_ambiguous_name_gets_advice(run, tmp_path, table, typed, advice):
    (tmp_path / "g").write_text(table)
    code, out, err = run("g", "--no-join-spellings", "--around", typed)
    assert (code, out, run.asked) == (2, "", None)
    assert advice in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--report out.txt", "must end in .html"),
        ("--export out.csv", "must end in .graphml"),
        ("--report nowhere/out.html", "folder does not exist"),
        ("--export ./g.graphml", "would replace the input"),
        ("--csv out.html --report ./out.html", "would replace the file of --csv"),
        ("--top 0", "or all"),
        ("--top many", "or all"),
        ("--plot p.png --plot-top 99", "from 1 to 25"),
    ],
)
def test_bad_options_are_refused_before_the_file_is_read(run, tmp_path, arguments, cause):
    (tmp_path / "g.graphml").write_text("not read")
    code, _, err = run("g.graphml", *arguments.split())
    assert (code, [path.name for path in tmp_path.iterdir()]) == (2, ["g.graphml"])
    assert cause in err


def test_the_terminal_is_not_flooded(run):
    found = groups_of(group_of(range(1000)), *[community_of(range(1000))] * 2999, community=4000)
    _, out, _ = run(CONTACTS, "--top", 3000, found=found)
    assert out.startswith("4,001 significant groups: 1 hidden and 4,000 communities\n")
    assert "group 1: hidden group, 1,000 members" in out
    assert wording.why(found[1]) in " ".join(out.split())
    assert "3,901 more groups are not shown" in out
    assert len(out.splitlines()) < 200
    assert max(map(len, out.splitlines())) <= 100


def test_an_interrupted_search_still_writes_its_files(run, tmp_path):
    hc.write(network_with("abcd"), tmp_path / "g.csv")
    found = groups_of(group_of("abcd"), stopped="interrupted")
    code, out, _ = run("g.csv", "--json", "--csv", "m.csv", "--report", "r.html", "--export", "e.graphml", found=found)
    answer = json.loads(out)
    assert (code, answer["verdict"], answer["total"], answer["groups"][0]["hidden"]) == (130, found.verdict, 1, True)
    assert "was interrupted" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert nx.read_graphml(tmp_path / "e.graphml").nodes["a"]["group"] == 1
    titles, *rows = csv.reader((tmp_path / "m.csv").read_text().splitlines())
    assert (titles, len(rows)) == (list(found.to_frame().columns), 4)
    assert " ".join(titles).startswith(RELEASED_COLUMNS)


def test_the_command_draws_several_groups_and_notes_missing_glyphs_once(run, tmp_path):
    cliques = ["東", "b", "c"], ["京", "e", "f"], ["大", "h", "i"]
    hc.write(network_with(*cliques), tmp_path / "g.csv")
    code, _, err = run("g.csv", "--plot", "p.svg", "--plot-top", 2, found=groups_of(*map(group_of, cliques)))
    (line,) = [line for line in err.splitlines() if "glyph" in line.lower()]
    assert (code, line.startswith("note: the font has no glyph for 京 東,")) == (0, True)
    picture = (tmp_path / "p.svg").read_text(encoding="utf-8")
    assert [f"Group {rank}:" in picture for rank in (1, 2, 3)] == [True, True, False]


def test_labels_stay_text_in_every_output(call, tmp_path):
    names = ["=1+1", r"$\frac$", "<b>x</b>", "\x1b[31m", "[red]", "-2", "@a", *"abcde"]
    graph = nx.union(nx.complete_graph(names), nx.cycle_graph(map(str, range(300))))
    hc.write(graph, tmp_path / "g.csv")
    code, out, _ = call("groups", "g.csv", "--csv", "out.csv", "--plot", "out.svg", "--report", "out.html")
    assert (code, "\x1b" in out, "[red]" in out) == (0, False, True)
    with (tmp_path / "out.csv").open(encoding="utf-8") as stream:
        assert {"'=1+1", "'@a", "-2"} <= {row["vertex"] for row in csv.DictReader(stream)}
    assert ElementTree.parse(tmp_path / "out.svg").getroot().tag.endswith("svg")
    groups, page = groups_of(group_of(names), around=names[2:]), (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "<b>" not in page + groups._repr_html_() + groups[0]._repr_html_() + hc.find(graph)._repr_html_()
    answer = json.loads(call("groups", "g.csv", "--json")[1])
    assert " ".join(answer) == "graph null_model stopped groups verdict total counts around excluded"
    assert set(answer["groups"][0]["vertices"]) == set(names)


def test_the_example_and_its_exit_codes(call, tmp_path):
    assert call("groups", CONTACTS)[1].startswith("1 significant group: ")
    assert call("groups", CONTACTS, "-k", 3)[0] == 1
    assert call("groups", CONTACTS, "--csv", CONTACTS)[0] == 2
    assert call("find", CONTACTS, "--plot", "p.png")[0] == 0
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
