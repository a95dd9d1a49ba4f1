"""The examples in the docs run, and the Python ones print what they say."""

import doctest
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import hiddenclique as hc
from hiddenclique.cli.demo import examples

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors_of(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_reference_has_every_public_name_as_its_docstring_has_it():
    script = runpy.run_path(str(ROOT / "docs" / "reference.py"))
    assert {name.split(".")[0] for names in script["SECTIONS"].values() for name in names.split()} == set(hc.__all__)
    assert (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == script["page"](), "run docs/reference.py"


def test_the_readme_leads_to_every_page_and_the_version_is_the_same_everywhere():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    assert f"\nversion: {hc.__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert f"\n## {hc.__version__}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples()
    text = page.read_text(encoding="utf-8")
    assert not doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed
    for file, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", text):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)
    # Blocks marked `shell` install, benchmark or take minutes.
    for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL) if os.name == "posix" else ():
        script = f'hiddenclique() {{ "{sys.executable}" -m hiddenclique "$@"; }}\n{block}'
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
