"""How quickly Chromium loads the report on all of Enron's groups, answers a keystroke, and opens a group."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from common import data_folder, header, row, run_sections

import hiddenclique as hc

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import chromium

#: Each script ends when the browser has laid the page out again, and gives its milliseconds.
TYPE = """
    const box = document.getElementById("search"), start = performance.now();
    box.value = arguments[0];
    box.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    return performance.now() - start;
"""
OPEN = """
    const start = performance.now();
    history.pushState(null, "", `#group-${arguments[0]}`);
    dispatchEvent(new Event("hashchange"));
    document.body.offsetHeight;
    return performance.now() - start;
"""
LOADED = "return performance.getEntriesByType('navigation')[0].loadEventEnd"
QUERIES = "1", "12", "123", "1234", "12345", "123456", "", "x", "9", "0", ""


def enron():
    reading = hc.load(data_folder() / "real/Email-Enron.txt")
    groups = hc.find_groups(reading.graph, top=None)
    times = {"load": [], "keystroke": [], "opening a group": []}
    with tempfile.TemporaryDirectory() as folder, chromium.start() as browser:
        path = Path(folder, "enron.html")
        hc.write_report(reading, groups, path)
        for _ in range(5):
            browser.get("about:blank")
            browser.get(path.as_uri())
            times["load"].append(browser.execute_script(LOADED))
            browser.find_element("id", "search").click()
            times["keystroke"] += [browser.execute_script(TYPE, query) for query in QUERIES]
            times["opening a group"] += [browser.execute_script(OPEN, rank) for rank in (1, 2, 100, len(groups))]
        header(f"{len(groups):,} groups, {path.stat().st_size / 1e6:.1f} MB", "median (ms)", "worst (ms)")
    for name, milliseconds in times.items():
        row(name, float(median(milliseconds)), float(max(milliseconds)))


if __name__ == "__main__":
    run_sections(enron)
