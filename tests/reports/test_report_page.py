"""The report's page, as text and in a browser. The browser's tests skip where Chromium is not installed."""

import base64
import csv
import json
import re
import time
from dataclasses import replace

import chromium
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from made_groups import HOSTILE, community_of, group_of, groups_of, network_with
from paths import ROOT
from selenium.webdriver import ActionChains, Keys

import hiddenclique as hc

CELL, TEAM = ["Zoë-Ash", "Ann", "Anna", "Bo"], ["Bo", "Cy", "Di", "Joanne", "Ed"]
PHONE, DESKTOP = 320, 1280


@pytest.fixture(scope="module")
def browser():
    if not chromium.is_installed():
        pytest.skip("chromium and chromedriver are not on PATH")
    with chromium.start() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    """Writes a report, and opens it on a screen of some width."""

    def show(graph, groups, width=DESKTOP, **options):
        hc.write_report(graph, groups, tmp_path / "report.html", **options)
        screen = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        emulate(browser)
        browser.get("about:blank")
        for log in "browser", "performance":
            browser.get_log(log)
        browser.get((tmp_path / "report.html").as_uri())
        return browser

    yield show
    assert [entry for entry in browser.get_log("browser") if entry["source"] == "javascript"] == []


@pytest.fixture
def two_groups(show):
    return show(network_with(CELL, TEAM), groups_of(group_of(CELL), community_of(TEAM)))


@pytest.fixture(scope="module")
def company():
    reading = hc.load(ROOT / "examples" / "company.csv")
    return reading, hc.find_groups(reading.graph)


def emulate(page, media="", **features):
    features = [{"name": name.replace("_", "-"), "value": value} for name, value in features.items()]
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})


def texts(page, selector):
    """The text of the visible elements that match."""
    script = (
        "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.textContent)"
    )
    return page.execute_script(script, selector)


def settle(page):
    """Wait until the page has handled a change of its address."""
    page.execute_async_script("setTimeout(arguments[0], 20)")


def click(page, text):
    page.find_element("xpath", f"(//a|//button)[.='{text}'][not(ancestor::*[@hidden])]").click()
    settle(page)


def go_to(page, address):
    page.execute_script("location.hash = arguments[0]", address)
    settle(page)


def search(page, name):
    script = "const box = document.getElementById('search'); box.value = arguments[0];"
    page.execute_script(script + "box.dispatchEvent(new Event('input'))", name)
    return page.find_element("id", "answer").get_property("textContent")


def overflow(page):
    return page.execute_script("const e = document.documentElement; return e.scrollWidth - e.clientWidth")


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_first_screen_says_who(show, company, width):
    page = show(*company, width)
    first = page.find_element("css selector", "#leading li")
    assert all(name in first.text for name in company[1][0].vertices)
    assert first.rect["y"] + first.rect["height"] < 700
    titles = texts(page, "#summary th")
    assert (titles[2], titles[-1]) == ("who", "log10 p")
    assert set(titles[4:]) <= set(texts(page, "#summary dfn"))
    assert overflow(page) == 0
    first.find_element("tag name", "a").click()
    settle(page)
    assert (texts(page, "h1"), overflow(page)) == (["Group 1 hidden"], 0)


def test_a_name_is_shown_with_the_groups_that_are_not_listed_too(show, company):
    page = show(*company)
    assert search(page, "dusty-jay").startswith("Found")
    (answer,) = texts(page, "#matches td.fact")
    assert re.fullmatch(r"Group 1 \(hidden\), Group 1\d \(community; not listed on this page\)", answer)


def test_a_cell_and_a_team_look_different(show, company):
    page = show(*company)
    shares = []
    for rank in 1, 2:
        go_to(page, f"group-{rank}")
        outline = page.find_element("css selector", "figure.contacts path.other").get_attribute("d")
        widths = [float(width) for width in re.findall(r"h([\d.]+)v", outline)]
        shares.append(sum(widths) / len(texts(page, "figure.contacts .side bdi")))
    assert shares[0] > 2 * shares[1]


def test_a_ring_shows_its_rows_and_a_timeline(show):
    reading = hc.load(ROOT / "examples" / "reviews.csv")
    page = show(reading, hc.find_groups(reading.graph))
    assert "8 reviewers and 4 restaurants, from 2025-01-24" in texts(page, "#leading li")[0]
    go_to(page, "group-1")
    assert texts(page, "section h3") == ["8 reviewers", "4 restaurants", "The evidence: 31 rows"]
    first_row = texts(page, "article section:last-of-type tbody tr:first-child td")
    assert first_row == ["deep-birch", "orchard-cafe", "2025-01-24 20:00:00", "1"]
    assert len(page.find_elements("css selector", "figure.timeline :is(path.inside, path.other)")) == 2


def test_facts_stand_beside_the_members(show):
    graph = network_with(CELL + TEAM[1:], others=200)
    offices = ["Leeds" if name in CELL + TEAM else f"town {i % 9}" for i, name in enumerate(graph)]
    about = pd.DataFrame({"name": list(graph), "<b>office": offices})
    page = show(graph, groups_of(group_of(CELL + TEAM[1:])), about=about)
    go_to(page, "group-1")
    assert texts(page, "td.fact") == ["Leeds"] * 8
    assert "All 8 have <b>office “Leeds”, against 4% of all." in texts(page, "article p")


def test_searching_for_a_name(two_groups):
    page = two_groups
    assert search(page, "zoe ash").startswith("Found")
    assert (texts(page, "#summary td.rank"), texts(page, "#summary mark")) == (["Group 1"], ["Zoë-Ash"])
    search(page, "bo")
    assert texts(page, "#matches td") == ["Bo", "Group 1 (hidden), Group 2 (community)"]
    assert search(page, "ann").endswith("Other names that contain it: 2.")
    assert search(page, "other3") == "“other3” is in the data, but in no group."
    assert search(page, "Jaonne") == "The data have no name “Jaonne”. Did you mean one of these?"
    assert texts(page, "#matches td.name") == ["Joanne"]
    assert search(page, "nobody") == "The data have no name “nobody”."
    assert search(page, " ") == ""
    assert len(texts(page, "#summary tbody tr")) == 2


def test_a_partial_search_reaches_every_name(two_groups):
    assert search(two_groups, "other").endswith("Names that contain it: 30.")
    click(two_groups, "Show more (20 left)")
    assert len(texts(two_groups, "#matches td.name")) == 30


def test_names_are_found_as_people_type_them(show):
    typed = {"lukasz soren": "Łukasz Søren", "yildiz": "Yıldız", "O'Neil": "O’Neil", "山田 太郎": "山田\u3000太郎"}
    typed |= {"a b": "a\xa0b", "कमल": "कमल", "कोमल": "कोमल", "コトウ": "コトウ", "ｺﾞﾄｳ": "ゴトウ", "STRASSE": "Straße"}
    page = show(network_with(typed.values()), groups_of(group_of(list(typed.values()))))
    for query, name in typed.items():
        assert search(page, query).startswith("Found")
        assert texts(page, "#matches td.name") == [name]


def test_the_table_sorts_and_filters(two_groups):
    page = two_groups
    click(page, "members")
    click(page, "members")
    assert texts(page, "#summary td.rank") == ["Group 2", "Group 1"]
    page.find_element("id", "kind").send_keys("hidden")
    assert texts(page, "#summary td.rank") == ["Group 1"]
    assert texts(page, "#filtered") == ["The table shows 1 of the 2 groups on this page."]


def test_going_back_restores_the_search(two_groups):
    page = two_groups
    for leave in page.back, lambda: click(page, "← All groups"):
        search(page, "joanne")
        page.find_element("css selector", "#matches a").click()
        settle(page)
        assert (texts(page, "h1"), texts(page, ".match td.name")) == (["Group 2 community"], ["Joanne"])
        leave()
        settle(page)
        assert texts(page, "#summary td.rank") == ["Group 2"]
    page.refresh()
    assert page.find_element("id", "search").get_property("value") == "joanne"


def test_the_keyboard_is_enough(two_groups):
    page = two_groups

    def press(*keys):
        ActionChains(page).send_keys(*keys).perform()
        settle(page)

    def tab_to(label):
        for _ in range(40):
            press(Keys.TAB)
            if label in (page.switch_to.active_element.text, page.switch_to.active_element.get_attribute("id")):
                return
        pytest.fail(f"the keyboard does not reach {label}")

    tab_to("search")
    press("cy")
    tab_to("Group 2")
    press(Keys.ENTER)
    assert page.switch_to.active_element.text == "Group 2 community"
    tab_to("member")
    press(Keys.ENTER, Keys.ENTER)
    assert texts(page, "article section:first-of-type td.name")[0] == "Joanne"
    tab_to("← All groups")
    press(Keys.ENTER)
    assert page.switch_to.active_element.text == "Group 2"


def test_every_group_opens_and_none_is_drawn_before(show):
    groups = groups_of(*(community_of(range(i, i + 5)) for i in range(400)))
    page = show(nx.path_graph(410), groups)
    assert page.execute_script("return document.querySelectorAll('*').length") < 1000
    go_to(page, "group-400")
    assert texts(page, "article section:first-of-type td.name") == list(map(str, range(399, 404)))


def test_a_long_list_is_copied_and_downloaded_whole(show, tmp_path):
    names = ["=1+1", 'a "b", c', *(f"gène {i}" for i in range(1200))]
    page = show(nx.path_graph(names), groups_of(community_of(names)))
    page.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    page.execute_script("navigator.clipboard.writeText = async (text) => { window.copied = text }")
    go_to(page, "group-1")
    click(page, "Copy the names")
    guarded = ["'=1+1", *names[1:]]
    assert page.execute_script("return window.copied").splitlines() == guarded
    click(page, "Download as CSV")
    deadline = time.monotonic() + 20
    while not (files := list(tmp_path.glob("*.csv"))) and time.monotonic() < deadline:
        time.sleep(0.02)
    rows = csv.DictReader(files[0].read_text(encoding="utf-8-sig").splitlines())
    assert [row["member"] for row in rows] == guarded


def test_the_printout_is_whole_and_short_whatever_is_searched_for(show, company):
    page = show(*company)
    search(page, "hazy-newt")
    pdf = base64.b64decode(page.execute_cdp_cmd("Page.printToPDF", {})["data"])
    assert 3 <= len(re.findall(rb"/Type /Page\b", pdf)) <= 7
    emulate(page, "print")
    page.execute_script("dispatchEvent(new Event('beforeprint'))")
    assert texts(page, "article h2")[0] == "Group 1 hidden"
    assert len(texts(page, "article h2")) == len(company[1])
    assert "ignores the search" in texts(page, "#printout > section p")[0]
    assert texts(page, "button, input") == []


def test_the_readers_colours_are_followed(two_groups):
    def colours(**features):
        emulate(two_groups, **features)
        script = "const style = (s) => getComputedStyle(document.querySelector(s));"
        return two_groups.execute_script(script + "return [style('body').backgroundColor, style('.quiet').color]")

    assert colours()[0] == "rgb(255, 255, 255)"
    assert colours(prefers_color_scheme="dark")[0] == "rgb(20, 24, 29)"
    assert colours(prefers_contrast="more") == ["rgb(255, 255, 255)", "rgb(0, 0, 0)"]


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_hostile_names_stay_text_and_nothing_is_fetched(show, width):
    groups = groups_of(group_of(HOSTILE), around=HOSTILE, community=1)
    page = show(network_with(HOSTILE), groups, width, name=HOSTILE[2])
    address = page.current_url
    for name in HOSTILE[0], "__proto__":
        search(page, name)
        assert texts(page, "#matches bdi") == [name]
    assert search(page, "other3").endswith("in no group that this page knows of.")
    assert overflow(page) == 0
    go_to(page, "group-1")
    assert texts(page, "article section:first-of-type td.name") == HOSTILE
    assert (page.title, overflow(page)) == (f"Groups in {HOSTILE[2]}", 0)
    assert page.find_elements("css selector", "img, b") == page.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in page.get_log("performance")]
    requests = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert requests == [address]


def test_the_policy_runs_no_other_script(show):
    page = show(network_with(CELL), groups_of())
    page.execute_script("document.body.appendChild(document.createElement('script')).text = 'document.title = 1'")
    assert page.title == "Groups in a network"


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_a_page_of_blocks(show, width):
    values = np.random.default_rng(0).normal(size=(60, 40))
    values[:12, :9] += 8
    genes = [*HOSTILE[:5], *(f"gene{i}" for i in range(5, 60))]
    frame = pd.DataFrame(values, genes, ["ill"] * 9 + ["well"] * 31)
    page = show(frame, hc.find_blocks(frame), width)
    assert search(page, HOSTILE[0]).startswith("Found")
    go_to(page, "block-1")
    samples = [f"ill (column {i})" for i in range(1, 10)]
    assert texts(page, "article section:first-of-type td.name") == samples
    assert texts(page, ".close-up .top bdi")[:9] == samples
    assert texts(page, ".close-up .side bdi")[:12] == genes[:12]
    assert (page.find_elements("css selector", "img, b"), overflow(page)) == ([], 0)


def written(tmp_path, graph, groups, **options):
    hc.write_report(graph, groups, tmp_path / "report.html", **options)
    return (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_page_says_how_the_file_was_read(tmp_path):
    (tmp_path / "g.csv").write_text("user\titem\na\tx\na\tx\na\ty\nb\tx\nb\ty\n")
    reading = hc.load(tmp_path / "g.csv", two_sided=True)
    page = written(tmp_path, reading, groups_of(group_of("abxy", sides=[0, 0, 1, 1])), name="g.csv")
    for text in "How the file was read", "merged 1 repeated", "2 users and 2 items", "user, item":
        assert text in page


def test_a_page_with_nothing_found_claims_no_more_than_it_knows(tmp_path):
    finished, cut = (written(tmp_path, nx.Graph(), groups_of(stopped=stopped)) for stopped in ("done", "time_limit"))
    assert "<h1>Nothing unusual</h1>" in finished
    assert "does not prove that there is none" in finished
    assert "may have missed groups" in cut
    noise = np.random.default_rng(0).normal(size=(30, 20))
    narrowed = {
        "of up to 4 members": written(tmp_path, nx.Graph(), replace(groups_of(), max_size=4)),
        "of exactly 100 members": written(tmp_path, nx.Graph(), replace(groups_of(), k=100)),
        "2 rows and 2 columns": written(tmp_path, noise, hc.find_blocks(noise, shape=(2, 2))),
    }
    for option, page in narrowed.items():
        assert option in re.search("<h1>.*</h1>", page)[0]
    assert not any("nothing unusual" in page.lower() for page in [cut, *narrowed.values()])


def test_thousands_of_groups_give_a_bounded_page_that_says_so(tmp_path):
    groups = groups_of(*(community_of(range(i, i + 4)) for i in range(3100)))
    page = written(tmp_path, nx.path_graph(3200), groups)
    assert "100 more groups are not shown" in page
    assert len(page) < 5_000_000
