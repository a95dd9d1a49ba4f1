"""The report's page, as text and in a browser. The browser's tests skip where Chromium is not installed."""

import json
import os
import shutil

import networkx as nx
import pandas as pd
import pytest
from made_groups import HOSTILE, community_of, group_of, groups_of, network_with

import hiddenclique as hc

CELL, TEAM = ["Zoë-Ash", "Ann", "Anna", "Bo"], ["Bo", "Cy", "Di", "Joanne"]
#: Besides hiding the window, these keep the browser from using the network on its own account.
FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in FLAGS.split():
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        # Chromium cannot start its sandbox as root.
        options.add_argument("--no-sandbox")
    options.add_argument("--disable-dev-shm-usage")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options=options, service=webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    """Writes a report, and opens it on a screen of some width."""

    def show(graph, groups, width=1280, **options):
        hc.write_report(graph, groups, tmp_path / "report.html", **options)
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        browser.get("about:blank")
        for log in "browser", "performance":
            browser.get_log(log)
        browser.get((tmp_path / "report.html").as_uri())
        return browser

    return show


def texts(page, selector):
    """The text of the visible elements that match."""
    script = (
        "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.textContent)"
    )
    return page.execute_script(script, selector)


def search(page, name):
    box = page.find_element("id", "search")
    box.clear()
    box.send_keys(name)
    return texts(page, "#answer")[0]


def test_searching_for_a_name(show):
    page = show(network_with(CELL, TEAM), groups_of(group_of(CELL), community_of(TEAM)))
    assert search(page, "zoe ash").startswith("Found")
    assert (texts(page, "article h2"), texts(page, ".match td:first-child")) == (["Group 1 hidden"], ["Zoë-Ash"])
    search(page, "bo")
    assert texts(page, "#matches li") == ["Bo is in Group 1 (hidden), Group 2 (community)"]
    assert "2 other names contain it" in search(page, "ann")
    assert texts(page, "article h2") == ["Group 1 hidden"]
    page.find_element("css selector", "#matches li:last-child a").click()
    assert texts(page, "article:target h2") == ["Group 2 community"]
    assert search(page, "other3") == "“other3” is in no group listed on this page."
    assert texts(page, "article") == []
    assert search(page, " ") == ""
    assert len(texts(page, "article")) == 2


def test_hostile_names_stay_text_and_nothing_is_fetched(show):
    graph = network_with(HOSTILE)
    page = show(graph, groups_of(group_of(HOSTILE), around=HOSTILE, community=1), name=HOSTILE[2])
    assert texts(page, ".members td:first-child")[:-1] == HOSTILE[:-1]
    for name in HOSTILE[0], "__proto__":
        search(page, name)
        assert texts(page, "#matches bdi") == [name]
    assert "may be in a group that this page leaves out" in search(page, "<b>nobody")
    assert page.title == f"Groups in {HOSTILE[2]}"
    assert page.find_elements("css selector", "img, b") == []
    assert page.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in page.get_log("performance")]
    requests = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert requests == [page.current_url]


@pytest.mark.parametrize("width", [320, 1280])
def test_a_page_of_blocks(show, width):
    values = hc.plant_block((60, 40), (1, 1), 0, rng=0).matrix
    values[:12, :9] += 4
    frame = pd.DataFrame(values, [*HOSTILE, *(f"gene{i}" for i in range(len(HOSTILE), 60))])
    page = show(frame, hc.find_blocks(frame), width)
    assert search(page, HOSTILE[0]).startswith("Found")
    assert texts(page, "#matches bdi") == [HOSTILE[0]]
    assert len(page.find_elements("css selector", "article svg")) == 1
    assert page.find_elements("css selector", "img, b") == page.get_log("browser") == []
    assert page.execute_script("return document.documentElement.scrollWidth") <= width


def test_the_policy_runs_no_other_script(show):
    page = show(network_with(CELL), groups_of())
    page.execute_script("document.body.appendChild(document.createElement('script')).text = 'document.title = 1'")
    assert page.title == "Groups in a network"


@pytest.mark.parametrize("width", [320, 1280])
def test_nothing_overflows_or_overprints(show, width):
    large = [f"Member Of A Large Community {i}" for i in range(90)]
    groups = groups_of(group_of(HOSTILE), community_of(large), around=HOSTILE[-1:])
    page = show(network_with(HOSTILE, large), groups, width, name="x" * 200)
    assert page.execute_script("const e = document.documentElement; return e.scrollWidth - e.clientWidth") == 0
    faults = page.execute_script("""
        const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
        return [...document.querySelectorAll("svg")].map(svg => {
            const boxes = [...svg.querySelectorAll("text")].map(text => text.getBoundingClientRect());
            const bad = a => !within(a, svg.getBoundingClientRect()) || boxes.some(b => a !== b && meet(a, b));
            return [boxes.length, boxes.filter(bad).length];
        });
    """)
    assert faults == [[10, 0], [40, 0]]


def written(tmp_path, graph, groups, **options):
    hc.write_report(graph, groups, tmp_path / "report.html", **options)
    return (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_page_says_how_the_file_was_read(tmp_path):
    (tmp_path / "g.csv").write_text("user,item\na,x\na,x\na,y\nb,x\nb,y\n")
    reading = hc.load(tmp_path / "g.csv", two_sided=True)
    page = written(tmp_path, reading, groups_of(group_of("abxy", sides=[0, 0, 1, 1])), name="g.csv")
    for text in (
        "How the file was read",
        "merged 1 repeated",
        "2 users and 2 items",
        "a column for each side",
    ):
        assert text in page


def test_a_page_with_no_groups_claims_no_more_than_it_knows(tmp_path):
    finished, cut = (written(tmp_path, nx.Graph(), groups_of(stopped=stopped)) for stopped in ("done", "time_limit"))
    assert "<h1>Nothing unusual</h1>" in finished
    assert "does not prove that there is none" in finished
    assert "may have missed groups" in cut
    assert "nothing unusual" not in cut.lower()


def test_thousands_of_groups_give_a_bounded_page_that_says_so(tmp_path):
    groups = groups_of(community_of(range(1500)), *(community_of(range(i, i + 30)) for i in range(4999)))
    page = written(tmp_path, nx.path_graph(6000), groups)
    assert (page.count("<article"), page.count('id="row-')) == (200, 3000)
    for text in "2,000 more groups are not shown", "stop after group 200", "the first 1,000 members":
        assert text in page
    assert len(page) < 4_000_000
