"""The sentences that explain groups. The terminal, notebooks, pictures and the report all take them from here.

A sentence gives the figures that it rests on, so that it stays true wherever the search draws its lines.
"""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from hiddenclique.core.display import counted, harmless, shortened

if TYPE_CHECKING:
    from hiddenclique.groups.result import Group, Groups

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
    "log10 p": "A bound on that chance, as a power of ten: -6 is one in a million. It allows for the whole search.",
    "density": "The share of the possible links among the members that are present.",
    "life of their own": "An ordinary number of links outside the group.",
    "overlap": "How close linked members are through their outside contacts, scored against random pairs in the same "
    "network. Strangers score about 1, and the members of a community often 2 or more.",
}
#: What the two sides of a two-sided graph are called. Pictures put them there too.
SIDES = "left", "right"
#: The longest name that a table shows whole.
_LONGEST_NAME = 120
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
#: The overlap over which, and the share of independent members under which, each is given as a community's reason.
_OVERLAPPING, _FEW_INDEPENDENT = 1.5, 2 / 3


def so_far(count: str, stopped: str, found: bool) -> str:
    """A search's count of findings, which must not pass for complete if the search was cut short."""
    if stopped != "done":
        return f"search incomplete ({stopped.replace('_', ' ')}): {count} so far"
    return count if found else "nothing unusual"


def cut_short(stopped: str, findings: str) -> list[str]:
    """The warning that a search did not finish, if it did not."""
    cause = "ran out of time" if stopped == "time_limit" else "was interrupted"
    return [f"The search {cause}, so it may have missed {findings}, even obvious ones."] * (stopped != "done")


def verdict(groups: "Groups") -> str:
    """What a search has shown, in one line."""
    hidden, communities, candidates = (groups.counts.get(kind, 0) for kind in KINDS)
    significant = hidden + communities
    text = so_far(f"{significant} significant group{'s' * (significant != 1)}", groups.stopped, bool(significant))
    if significant:
        text += f": {hidden} hidden and {communities} communit{'y' if communities == 1 else 'ies'}"
    if groups.around:
        text += f"{',' * bool(significant)} around {_few(groups.around)}"
    if candidates:
        text += f"; {candidates} {'candidate that is' if candidates == 1 else 'candidates that are'} not significant"
    return text


def _few(labels: Sequence[Hashable]) -> str:
    """Some labels in a phrase of bounded length."""
    names = [shortened(harmless(label), 30) for label in labels[:3]]
    names += [counted(len(labels) - 3, "other")] * (len(labels) > 3)
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def meaning(groups: "Groups") -> list[str]:
    """The sentences that say what the verdict means."""
    hidden, communities = groups.counts.get("hidden", 0), groups.counts.get("community", 0)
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


def unlisted(groups: "Groups", shown: int) -> str:
    """How many groups of each kind were found beyond the first `shown`, in a sentence. It is empty if none were."""
    seen = [group.kind for group in groups.groups[:shown]]
    left = {kind: groups.counts.get(kind, 0) - seen.count(kind) for kind in KINDS}
    parts = [
        counted(count, KINDS[kind][0], "communities" if kind == "community" else None)
        for kind, count in left.items()
        if count > 0
    ]
    rest = groups.total - len(seen)
    return f"{counted(rest, 'more group is', 'more groups are')} not shown: {', '.join(parts)}." if parts else ""


def membership(group: "Group") -> str:
    """A group's size, with that of each side if it has two."""
    sides = "" if group.sides is None else f" ({group.sides.count(0):,} + {group.sides.count(1):,})"
    return counted(group.size, "member") + sides


def headline(group: "Group") -> str:
    """A group's kind and main figures."""
    return f"{KINDS[group.kind][0]}, {membership(group)}, density {group.density:.2f}, log10 p = {group.log10_p:.1f}"


def figures(group: "Group") -> dict[str, str]:
    """A group's row in a table of groups, by the title of each column."""
    return {
        "kind": group.kind,
        "members": f"{group.size:,}",
        "links": f"{group.edges:,}",
        "expected": f"{group.expected_edges:,.1f}",
        "density": f"{group.density:.2f}",
        "log10 p": f"{group.log10_p:.1f}",
    }


def member_table(group: "Group", most: int) -> tuple[list[str], list[list[str]]]:
    """The titles and rows of a table of the `most` best-linked members."""
    titles = ["member", *["side"] * (group.sides is not None), "links inside", "expected", "links outside"]
    return titles, [
        [
            shortened(harmless(group.vertices[i]), _LONGEST_NAME),
            *([] if group.sides is None else [SIDES[group.sides[i]]]),
            f"{group.links[i]:,}",
            f"{group.expected_links[i]:,.2f}",
            f"{group.outside_links[i]:,}",
        ]
        for i in group.best_linked()[:most]
    ]


def why(group: "Group") -> str:
    """One sentence on why a group stands out, and why it is of its kind."""
    return f"{_evidence(group)}; {_reason_for_kind(group)}."


def caveat(group: "Group") -> str:
    """What a group's standing out does not prove."""
    return _CAVEATS[group.kind]


def _evidence(group: "Group") -> str:
    expected = f"{group.expected_edges:,.1f}" if group.expected_edges >= 0.1 else "fewer than 0.1"
    links = f"{counted(group.edges, 'link')} inside where {expected} are expected"
    if group.heaviness is None or group.heaviness < _HEAVY:
        return f"It has {links}"
    share = "over 99%" if group.heaviness > 0.99 else f"{group.heaviness:.0%}"
    if group.edges < _MANY_EDGES * group.expected_edges:
        return f"It stands out by weight: a typical link is heavier than {share} of comparable ones (it has {links})"
    return f"It has {links}, and a typical one is heavier than {share} of comparable links"


def _reason_for_kind(group: "Group") -> str:
    if not group.significant:
        return "that is too little to rule out chance"
    lives = f"{group.independent:,} of the {group.size:,}" if group.independent else "none of its members"
    lives += f" {'have' if group.independent > 1 else 'has'} a life of their own"
    overlap = "too few have outside links to compare their contacts"
    if group.overlap is not None:
        overlap = f"the overlap of their outside contacts is {group.overlap:.1f}, where that of strangers is about 1"
    if group.hidden:
        return f"its members are strangers outside it: {lives}, and {overlap}"
    if group.overlap is not None and group.overlap > _OVERLAPPING:
        return f"its members move in the same circles: {overlap}"
    if group.independent < _FEW_INDEPENDENT * group.size:
        return f"it is not marked as hidden, because {'only ' * bool(group.independent)}{lives} outside it"
    return (
        f"its members have too few links outside it, or too close ones, to count as strangers: {lives}, and {overlap}"
    )
