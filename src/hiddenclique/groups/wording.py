"""The sentences that explain groups. The terminal, notebooks, pictures and the report all take them from here.

A sentence gives the figures that it rests on, so that it stays true wherever the search draws its lines.
"""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from hiddenclique.core.display import counted, harmless, shortened
from hiddenclique.findings.wording import LOG10_P, cut_short, percent, so_far

# The command imports this file even to show its help, which must not wait for NumPy.
if TYPE_CHECKING:
    from hiddenclique.groups.facts import GroupFacts, GroupSearchFacts

#: What each `Group.kind` is called, and what it means.
KINDS = {
    "hidden": (
        "hidden group",
        "Its members are tightly linked to each other, but are strangers outside it: they have contacts elsewhere, "
        "and few of those in common.",
    ),
    "community": (
        "community",
        "An ordinary cluster, such as a team, a family or a topic. Its members share their outside contacts too, or "
        "have few of them.",
    ),
    "candidate": ("candidate", "A tight group that is not significant: chance alone could have made one like it."),
}
#: The other terms that the sentences and tables use.
TERMS = {
    "expected": "What a random network would have, if each name kept its usual number of links.",
    "significant": "Such a random network would hold a group this striking less than once in 100 tries.",
    "log10 p": LOG10_P,
    "density": "The share of the possible links among the members that are present.",
    "life of their own": "An ordinary number of links outside the group.",
    "overlap": "How close linked members are through their outside contacts, scored against random pairs in the same "
    "network. Strangers score about 1, and the members of a community often 2 or more.",
}
#: What the two sides of a two-sided graph are called. Pictures put them there too.
SIDES = "left", "right"
#: The longest name that a table shows whole.
_LONGEST_NAME = 120
#: The most suspects that a sentence names, and the longest name that it shows whole.
_NAMED_SUSPECTS = 3
_LONGEST_SUSPECT = 30
#: What the standing out of each kind does not prove.
_CAVEATS = {
    "hidden": "This does not prove a common purpose or any wrongdoing, and it says nothing certain of any one member. "
    "A committee drawn from many teams looks the same.",
    "community": "This does not prove anything unusual. Most real networks are full of such groups.",
    "candidate": "This does not prove that the group is real. Take it as a lead to check against other evidence.",
}
#: From this heaviness up, a group's weights are worth a mention. An ordinary group has 0.5.
_HEAVY = 0.65
#: A heavy group with under this multiple of its expected edges is explained by its weights first.
_MANY_EDGES = 1.5
#: Fewer expected edges than this would be shown as 0.0 or rounded up.
_FEWEST_EXPECTED = 0.1
#: An overlap over this is given as the reason why a group is a community.
_OVERLAPPING = 1.5
#: Failing that, a share of independent members under this is.
_FEW_INDEPENDENT = 2 / 3


def verdict(groups: "GroupSearchFacts") -> str:
    """What a search has shown, in one line."""
    hidden = groups.counts.get("hidden", 0)
    communities = groups.counts.get("community", 0)
    candidates = groups.counts.get("candidate", 0)
    significant = hidden + communities
    count = _tally(significant, "significant group", "significant groups")
    text = so_far(count, groups.stopped, found=significant > 0)
    if significant:
        text += f": {hidden} hidden and {_tally(communities, 'community', 'communities')}"
    if groups.around:
        separator = ", " if significant else " "
        text += f"{separator}around {_few(groups.around)}"
    if candidates:
        text += f"; {_tally(candidates, 'candidate that is', 'candidates that are')} not significant"
    return text


def _tally(count: int, singular: str, plural: str) -> str:
    """A count and its noun, as `counted` gives them but with no comma between the thousands."""
    return f"{count} {singular if count == 1 else plural}"


def _few(labels: Sequence[Hashable]) -> str:
    """Some labels in a phrase of bounded length."""
    names = [shortened(harmless(label), _LONGEST_SUSPECT) for label in labels[:_NAMED_SUSPECTS]]
    if len(labels) > _NAMED_SUSPECTS:
        names.append(counted(len(labels) - _NAMED_SUSPECTS, "other"))
    if len(names) == 1:
        return names[0]
    return f"{', '.join(names[:-1])} and {names[-1]}"


def meaning(groups: "GroupSearchFacts") -> list[str]:
    """The sentences that say what the verdict means."""
    hidden = groups.counts.get("hidden", 0)
    communities = groups.counts.get("community", 0)
    sentences = cut_short(groups.stopped, "groups")
    if hidden:
        sentences.append(
            "A hidden group is tightly linked although its members are strangers outside it, so look there first."
        )
    elif communities:
        sentences.append("No hidden group was found, that is, no tight group whose members are strangers outside it.")
    elif groups.stopped == "done":
        sentences.append(
            "The search found no group that is more tightly linked than chance allows. That does not prove that "
            "there is none, because a small or faint group can escape it."
        )
    if communities:
        sentences.append("A community is an ordinary cluster, such as a team or a topic.")
    if groups.counts.get("candidate"):
        sentences.append("A candidate is a tight group that chance alone could have made.")
    if groups.around:
        sentences.append(f"The search looked only around {_few(groups.around)}, and its p-values allow only for that.")
    return sentences


def null_model(two_sided: bool, weighted: bool) -> str:
    """The random graphs that the p-values are about."""
    if two_sided:
        text = "independent edges across the two sides with probability min(1, x_i y_j), x and y fitted to the degrees"
    else:
        text = "independent edges with probability min(1, x_i x_j), x fitted to the degrees (Chung-Lu)"
    if weighted:
        text += "; weights dealt at random to like edges, allowing for each vertex's usual weight"
    return text


def unlisted(groups: "GroupSearchFacts", shown: int) -> str:
    """How many groups of each kind were found beyond the first `shown`, in a sentence. It is empty if none were."""
    shown_kinds = [group.kind for group in groups.groups[:shown]]
    phrases = []
    for kind, (noun, _) in KINDS.items():
        left = groups.counts.get(kind, 0) - shown_kinds.count(kind)
        if left > 0:
            phrases.append(counted(left, noun, "communities" if kind == "community" else None))
    if not phrases:
        return ""
    subject = counted(groups.total - len(shown_kinds), "more group is", "more groups are")
    return f"{subject} not shown: {', '.join(phrases)}."


def _membership(group: "GroupFacts") -> str:
    """A group's size, with that of each side if it has two."""
    members = counted(group.size, "member")
    if group.sides is None:
        return members
    return f"{members} ({group.sides.count(0):,} + {group.sides.count(1):,})"


def headline(group: "GroupFacts") -> str:
    """A group's kind and main figures."""
    noun, _ = KINDS[group.kind]
    return f"{noun}, {_membership(group)}, density {group.density:.2f}, log10 p = {group.log10_p:.1f}"


def figures(group: "GroupFacts") -> dict[str, str]:
    """A group's row in a table of groups, by the title of each column."""
    return {
        "kind": group.kind,
        "members": f"{group.size:,}",
        "links": f"{group.edges:,}",
        "expected": f"{group.expected_edges:,.1f}",
        "density": f"{group.density:.2f}",
        "log10 p": f"{group.log10_p:.1f}",
    }


def member_table(group: "GroupFacts", most: int) -> tuple[list[str], list[list[str]]]:
    """The titles and rows of a table of the `most` best-linked members."""
    titles = ["member", "links inside", "expected", "links outside"]
    if group.sides is not None:
        titles.insert(1, "side")
    rows = []
    for i in group.best_linked()[:most]:
        name = shortened(harmless(group.vertices[i]), _LONGEST_NAME)
        row = [name, f"{group.links[i]:,}", f"{group.expected_links[i]:,.2f}", f"{group.outside_links[i]:,}"]
        if group.sides is not None:
            row.insert(1, SIDES[group.sides[i]])
        rows.append(row)
    return titles, rows


def why(group: "GroupFacts") -> str:
    """One sentence on why a group stands out, and why it is of its kind."""
    return f"{_evidence(group)}; {_reason_for_kind(group)}."


def caveat(group: "GroupFacts") -> str:
    """What a group's standing out does not prove."""
    return _CAVEATS[group.kind]


def _evidence(group: "GroupFacts") -> str:
    """The clause on what sets a group apart from chance: its links, their weights, or both."""
    if group.expected_edges >= _FEWEST_EXPECTED:
        expected = f"{group.expected_edges:,.1f}"
    else:
        expected = f"fewer than {_FEWEST_EXPECTED}"
    links = f"{counted(group.edges, 'link')} inside where {expected} are expected"
    if group.heaviness is None or group.heaviness < _HEAVY:
        return f"It has {links}"
    share = percent(group.heaviness)
    if group.edges < _MANY_EDGES * group.expected_edges:
        return f"It stands out by weight: a typical link is heavier than {share} of comparable ones (it has {links})"
    return f"It has {links}, and a typical one is heavier than {share} of comparable links"


def _reason_for_kind(group: "GroupFacts") -> str:
    """The clause on why a group is hidden, a community or a candidate. It follows the rule in `hidden_rule.py`."""
    if not group.significant:
        return "that is too little to rule out chance"
    lives = _lives(group)
    overlap = _overlap(group)
    if group.hidden:
        return f"its members are strangers outside it: {lives}, and {overlap}"
    if group.overlap is not None and group.overlap > _OVERLAPPING:
        return f"its members move in the same circles: {overlap}"
    if group.independent < _FEW_INDEPENDENT * group.size:
        few_lives = f"only {lives}" if group.independent else lives
        return f"it is not marked as hidden, because {few_lives} outside it"
    return (
        f"its members have too few links outside it, or too close ones, to count as strangers: {lives}, and {overlap}"
    )


def _lives(group: "GroupFacts") -> str:
    if not group.independent:
        return "none of its members has a life of their own"
    verb = "has" if group.independent == 1 else "have"
    return f"{group.independent:,} of the {group.size:,} {verb} a life of their own"


def _overlap(group: "GroupFacts") -> str:
    if group.overlap is None:
        return "too few have outside links to compare their contacts"
    return f"the overlap of their outside contacts is {group.overlap:.1f}, where that of strangers is about 1"
