"""The rows behind the groups, and the user's facts about the members."""

import csv
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from made_groups import community_of, group_of, groups_of, network_with
from paths import ROOT

import hiddenclique as hc
from hiddenclique.groups.in_common import Commonness
from hiddenclique.io.vertex_facts import as_facts

COMPANY = ROOT / "examples" / "company.csv"
PEOPLE = hc.as_graph([("Ann Lee", "Bo"), ("Bo", "Zoë"), ("Zoë", "Ann Lee"), ("Zoë", "Di")])


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_the_links_keep_each_row_with_its_direction_amount_and_time(read, tmp_path):
    graph = read(
        "from,to,amount,date\n=b,a,2.5,2025-03-02\na,=b,10,2025-03-01\na,=b,10,2025-03-04\nc,a,7,2025-03-03\n"
        "c,d,1,2025-03-05\n",
        "log.csv",
    )
    hc.write_links(graph, groups_of(group_of(["a", "=b", "c"]), community_of("cd")), tmp_path / "links.csv")
    assert list(map(",".join, rows_of(tmp_path / "links.csv"))) == [
        "group,from,to,amount,time,moment",
        "1,a,'=b,10,2025-03-01,",
        "1,'=b,a,2.5,2025-03-02,",
        "1,c,a,7,2025-03-03,",
        "1,a,'=b,10,2025-03-04,",
        "2,c,d,1,2025-03-05,",
    ]


def test_the_links_of_a_coordinated_group_are_the_rows_of_its_moments(tmp_path):
    graph = hc.read(ROOT / "examples" / "reviews.csv")
    groups = hc.find_groups(graph)
    hc.write_links(graph, groups, tmp_path / "links.csv")
    written = {(account, target, int(n)) for _, account, target, _, _, n in rows_of(tmp_path / "links.csv")[1:]}
    moments = enumerate(groups[0].moments, 1)
    assert written == {(account, moment.target, n) for n, moment in moments for account in moment.accounts}


def test_a_graph_with_no_table_gives_each_edge_once(tmp_path):
    hc.write_links(network_with("abcd"), groups_of(group_of("abcd")), tmp_path / "links.csv")
    pairs = sorted("".join(sorted(row[1:3])) for row in rows_of(tmp_path / "links.csv")[1:])
    assert pairs == ["ab", "ac", "ad", "bc", "bd", "cd"]


@pytest.mark.parametrize(
    "content",
    [
        "name,office\nAnn Lee,Leeds\nBo,York\nZoë,Leeds\nnobody,Hull\n".encode(),
        "office;who\r\nLeeds;ANN LEE\r\nYork; bo\r\nLeeds;zoë\r\n".encode("utf-8-sig"),
        "name\toffice\t\nAnn Lee\tLeeds\t\n\nBo\tYork\t\nZoë\tLeeds\t\nZoë\tLeeds\t\n".encode("utf-16"),
        'Staff list\n\n"name","office"\n"Ann Lee","Leeds"\n"Bo","York"\n"Zoë","Leeds"'.encode("cp1252"),
    ],
    ids=["plain", "excel", "utf-16", "titled"],
)
def test_facts_are_read_as_people_save_them(tmp_path, content):
    (tmp_path / "staff.csv").write_bytes(content)
    facts = as_facts(tmp_path / "staff.csv", PEOPLE)
    assert facts.of(["Ann Lee", "Bo", "Zoë", "Di"]) == {"office": ["Leeds", "York", "Leeds", ""]}


def test_a_mere_list_is_one_fact(tmp_path):
    (tmp_path / "bad.txt").write_text("Ann Lee\nDi\n")
    assert as_facts(tmp_path / "bad.txt", PEOPLE).of(["Ann Lee", "Bo"]) == {"in bad.txt": ["yes", ""]}


def test_ages_do_not_pass_for_numbered_vertices():
    about = pd.DataFrame({"age": [30, 31, 32, 33], "id": [1, 2, 3, 999]})
    assert as_facts(about, hc.as_graph(nx.path_graph(50))).of([1, 30]) == {"age": ["30", ""]}


def test_facts_on_other_people_are_refused():
    with pytest.raises(hc.InputError, match="no column holds names of the graph"):
        as_facts(pd.DataFrame({"name": ["x", "y"], "office": ["a", "b"]}), PEOPLE)


def test_only_what_is_unusual_is_said_to_be_in_common():
    rng = np.random.default_rng(0)
    about = pd.DataFrame({"id": range(1000), "office": rng.choice(list("abcdef"), 1000), "sex": ["f", "m"] * 500})
    about["opened"] = (np.datetime64("2020-01-01") + rng.integers(1500, size=1000)).astype(str)
    about.loc[:11, "office"] = "c"
    about.loc[:11, "opened"] = [f"2022-05-{day}" for day in range(10, 22)]
    graph = hc.as_graph(nx.path_graph(1000))
    commonness = Commonness(graph, as_facts(about, graph))
    opened, office = commonness.sentences(np.arange(12))
    assert opened.startswith("9 of the 12 have opened from 2022-05-")
    assert office.startswith("All 12 have office “c”")
    at_random = [commonness.sentences(rng.choice(np.arange(12, 1000), 12, replace=False)) for _ in range(300)]
    assert sum(not sentences[0].startswith("None") for sentences in at_random) <= 3


def test_the_command_puts_the_facts_in_every_output(command, tmp_path):
    graph = hc.read(COMPANY)
    cell = hc.find_groups(graph)[0].vertices
    known = ["=yes" if name in cell else "no" for name in graph.labels]
    pd.DataFrame({"account": graph.labels, "kind": known}).to_csv(tmp_path / "about.csv", index=False)
    outputs = "--csv members.csv --export all.graphml --links links.csv --json"
    first = json.loads(command("groups", COMPANY, "--about", "about.csv", *outputs.split()).stdout)["groups"][0]
    assert first["about"] == {"kind": ["=yes"] * 12}
    assert first["in_common"] == ["All 12 have kind “=yes”, against 3% of all."]
    member = pd.read_csv(tmp_path / "members.csv").iloc[0]
    assert (member["kind"], member["about_kind"]) == ("hidden", "'=yes")
    assert nx.read_graphml(tmp_path / "all.graphml").nodes[cell[0]]["about_kind"] == "=yes"
    assert (pd.read_csv(tmp_path / "links.csv")["group"] == 1).sum() == first["edges"]


def test_all_notable_groups_are_listed_by_default():
    rng = np.random.default_rng(0)
    rows = [(f"u{rng.integers(3000)}", f"i{rng.integers(600)}", rng.integers(10**7)) for _ in range(12_000)]
    for ring in range(13):
        for item in rng.choice(600, 4, replace=False):
            start = rng.integers(10**7)
            rows += [(f"r{ring}-{i}", f"i{item}", start + rng.integers(600)) for i in range(6)]
    log = pd.DataFrame(rows, columns=["user", "item", "time"])
    log["time"] = pd.to_datetime(log["time"], unit="s")
    assert [group.kind for group in hc.find_groups(log)] == ["coordinated"] * 13
    assert len(hc.find_groups(log, top=10)) == 10
