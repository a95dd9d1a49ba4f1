"""Writes `reference.md` from the docstrings. Run it after changing a public name; a test checks that it was run."""

import inspect
from functools import reduce
from pathlib import Path

import hiddenclique as hc

SECTIONS = {
    "Searching": "find find_groups find_blocks find_independent_set partition",
    "Listing and counting": "maximum_cliques top_cliques maximal_cliques cliques count_maximal_cliques count_cliques",
    "Single steps": "complete decode certify compile_kernels",
    "Reading and writing": "read load as_graph complement write load_matrix write_report write_links export_groups",
    "Models": "plant plant_into plant_semirandom plant_camouflaged plant_block plant_partition communities chung_lu",
    "Sweeps": "sweep load_sweep curves phase_diagram replay",
    "Classes": "Graph Matrix Result Groups Group Blocks Block Instance BlockInstance PartitionInstance",
    "Errors and warnings": "InputError FormatError TooLargeError NotApplicableError Interrupted MissingGlyphsWarning",
    "Pictures": " ".join(f"plots.{name}" for name in hc.plots.__all__),
    "Theory": " ".join(f"theory.{name}" for name in hc.theory.__all__),
}
PREFACE = """\
# Reference

These are all the public names, after `import hiddenclique as hc`. Each comes with the start of its docstring, and
`help(hc.find)` shows the rest, which explains the arguments. `docs/reference.py` writes this page.
"""


def entry(name):
    thing = reduce(getattr, name.split("."), hc)
    summary = " ".join(inspect.getdoc(thing).split("\n\n")[0].split())
    if inspect.isclass(thing):
        return f"- `{name}`: {summary}"
    signature = inspect.signature(thing)
    bare = [own.replace(annotation=own.empty) for own in signature.parameters.values()]
    return f"- `{name}{signature.replace(parameters=bare, return_annotation=signature.empty)}`: {summary}"


def page():
    lists = ("\n".join([f"## {title}\n", *map(entry, names.split()), ""]) for title, names in SECTIONS.items())
    return "\n".join([PREFACE, *lists])


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
