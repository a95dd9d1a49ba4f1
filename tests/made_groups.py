"""Groups that are made without a search, for the tests of what presents them."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import networkx as nx

import hiddenclique as hc
from hiddenclique.groups.kinds import KINDS

#: Names that a page, a spreadsheet, a template or a typesetter could take for instructions.
HOSTILE = [
    "<img src=x onerror=\"document.title='run'\">",
    "</script><script>document.title='run'</script>",
    "</title></svg><b>bold</b>",
    "<!--",
    "{{ 7 * 7 }}",
    "__proto__",
    "=1+1",
    r"$\frac$",
    "a & 'b'",
    "W" * 300,
]


def network_with(*cliques, others=30):
    """A graph of cliques, in which each member also has one contact on a ring of other vertices."""
    graph = nx.cycle_graph([f"other{i}" for i in range(others)])
    for clique in cliques:
        graph.add_edges_from(combinations(clique, 2))
        graph.add_edges_from((member, f"other{i % others}") for i, member in enumerate(clique))
    return graph


def group_of(vertices, **changes):
    """A hidden group with the figures of a clique."""
    k = len(vertices)
    figures = {"size": k, "edges": k * (k - 1) // 2, "density": 1.0, "expected_edges": k / 4, "log10_p": -12.5}
    kind = {"significant": True, "hidden": True, "independent": k, "overlap": 0.9, "heaviness": None}
    members = {"links": [k - 1] * k, "expected_links": [0.5] * k, "outside_links": [1] * k, "sides": None}
    outside = {"side_titles": None, "strangers_p": 0.5, "share": 0.8}
    return replace(hc.Group(list(vertices), **figures, **kind, **members, **outside), **changes)


def community_of(vertices, **changes):
    return group_of(vertices, **{"hidden": False, "overlap": 4.2, "strangers_p": 1e-9} | changes)


def groups_of(*groups, stopped="done", around=(), **counts):
    """A result that lists these groups. `counts` are those that were found of a kind, if more than are listed."""
    found = dict.fromkeys(KINDS, 0) | Counter(group.kind for group in groups) | counts
    return hc.Groups(groups, stopped, "the null model", 0.1, found, list(around), [], None, None, False, False)
