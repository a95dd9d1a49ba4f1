"""The sentences that explain groups. The terminal, notebooks, pictures and the report all take them from here.

A sentence gives the figures that it rests on, so that it stays true wherever the search draws its lines.
"""

import math
from collections.abc import Hashable, Sequence
from datetime import time
from statistics import median_high, median_low
from typing import TYPE_CHECKING

from hiddenclique.core.display import counted, harmless, shortened
from hiddenclique.findings.wording import LOG10_P, cut_short, percent, so_far
from hiddenclique.groups.kinds import LEAST_STRANGERS_P

# The command imports this file even to show its help, which must not wait for NumPy.
if TYPE_CHECKING:
    from hiddenclique.groups.facts import GroupFacts, GroupSearchFacts

#: What each `Group.kind` is called, and what it means.
KINDS = {
    "coordinated": (
        "coordinated group",
        "Its members act on the same things at the same moments, far more often than the pace of the log, of each "
        "target and of each member explains.",
    ),
    "hidden": (
        "hidden group",
        "Its members are tightly linked to each other, but are strangers outside it: they have contacts elsewhere, "
        "and few of those in common. Such a group is unusual in this network.",
    ),
    "community": (
        "community",
        "A tight group whose members share their outside contacts too, or have few of them, or that is like many "
        "others here. A team looks like this, and so can a ring that keeps to itself.",
    ),
    "candidate": (
        "candidate",
        "A tight group that is not significant by itself: chance alone could have made one like it, or it is a "
        "variant of a significant group.",
    ),
}
#: The other terms that the sentences and tables use.
TERMS = {
    "links": "The pairs of members that are linked.",
    "expected": "The links that a random network would have there, if each name kept its usual number of links.",
    "significant": "A random network like this one would hold a group this striking less than once in 100 tries.",
    "log10 p": LOG10_P,
    "density": "The share of the possible links among the members that are present.",
    "share": "How much of a member's whole activity lies in the group, on average. Accounts that do little else are "
    "more likely to have been made for it.",
    "moments": "The occasions on which several members acted on the same target.",
    "links inside": "The other members that it is linked to.",
    "links outside": "The names outside the group that it is linked to.",
    "overlap": "How close the members are through their outside contacts, scored against random names in the same "
    "network. Strangers score about 1, and the members of a community often 2 or more.",
}
#: What the two sides of a two-sided graph are called if its input has no titles for them. Pictures put them there too.
SIDES = "left", "right"
#: The longest name that a table shows whole.
_LONGEST_NAME = 120
#: The most suspects that a sentence names, and the longest name that it shows whole.
_NAMED_SUSPECTS = 3
_LONGEST_SUSPECT = 30
#: What the standing out of each kind does not prove.
CAVEATS = {
    "coordinated": "This does not prove any wrongdoing. Friends who go out together, and programs that follow one "
    "source, look the same.",
    "hidden": "This does not prove a common purpose or any wrongdoing, and it says nothing certain of any one member. "
    "A committee drawn from many teams looks the same.",
    "community": "This neither proves nor rules out a common purpose. Most real networks are full of such groups.",
    "candidate": "This does not prove that the group is real. Take it as a lead to check against other evidence.",
}
#: From this heaviness up, a group's weights are worth a mention. An ordinary group has 0.5.
_HEAVY = 0.65
#: A heavy group with under this multiple of its expected edges is explained by its weights first.
_MANY_EDGES = 1.5
#: Fewer expected edges than this would be shown as 0.0 or rounded up.
_FEWEST_EXPECTED = 0.1
#: From these overlaps up, a group's members are closer outside it than strangers, who score about 1.
_A_LITTLE_CLOSER = 1.3
_SAME_CIRCLES = 2.0
#: The units in which a length of time is given, with their seconds.
_UNITS = ("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1)


def verdict(groups: "GroupSearchFacts") -> str:
    """What a search has shown, in one line."""
    if groups.empty:
        return "no links to search"
    coordinated, hidden, communities, candidates = (groups.counts.get(kind, 0) for kind in KINDS)
    significant = coordinated + hidden + communities
    sizes = _sizes(groups)
    count = counted(significant, "significant group") + sizes
    none = f"no significant group{sizes}" if sizes else "nothing unusual"
    text = so_far(count, groups.stopped, significant > 0, none)
    if significant:
        first = f"{coordinated:,} coordinated, " if coordinated else ""
        text += f": {first}{hidden:,} hidden and {counted(communities, 'community', 'communities')}"
    if groups.around:
        separator = ", " if significant else " "
        text += f"{separator}around {_few(groups.around)}"
    if candidates:
        text += f"; {counted(candidates, 'candidate that is', 'candidates that are')} not significant"
    return text


def _sizes(groups: "GroupSearchFacts") -> str:
    """The end of a phrase about groups, for a search that the caller has narrowed to some sizes."""
    if groups.k is not None:
        return f" of exactly {counted(groups.k, 'member')}"
    return "" if groups.max_size is None else f" of up to {counted(groups.max_size, 'member')}"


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
    if groups.empty:
        return ["There is no link between two different names, so nothing could be searched."]
    coordinated, hidden, communities, candidates = (groups.counts.get(kind, 0) for kind in KINDS)
    sentences = cut_short(groups.stopped, "groups")
    if coordinated:
        sentences.append("A coordinated group acts on the same things at the same moments, so look there first.")
    elif groups.timed and groups.stopped == "done":
        sentences.append("No accounts were found to act on the same things at the same moments.")
    if hidden:
        advice = "" if coordinated else ", so look there first"
        sentences.append(f"A hidden group is tightly linked although its members are strangers outside it{advice}.")
    elif communities and not coordinated:
        sentences.append("No hidden group was found, that is, no unusual group whose members are strangers outside it.")
    elif not coordinated and groups.stopped == "done":
        sentences.append(
            "The search found no group that is more tightly linked than chance allows. That does not prove that "
            "there is none, because a small or faint group can escape it."
        )
    if communities:
        sentences.append("A community is any other tight group: a team or a topic, or a ring that keeps to itself.")
    if candidates:
        sentences.append("A candidate is a tight group that chance could have made, or a variant of another group.")
    if sizes := _sizes(groups):
        sentences.append(f"The search was told to look only for groups{sizes}, and says nothing of others.")
    if groups.around:
        sentences.append(f"The search looked only around {_few(groups.around)}, and its p-values allow only for that.")
    if groups.excluded:
        sentences.append(f"It left out {_few(groups.excluded)}, with all their links.")
    return sentences


def null_model(two_sided: bool, weighted: bool, timed: bool) -> str:
    """The random graphs that the p-values are about."""
    if two_sided:
        text = "independent edges across the two sides with probability min(1, x_i y_j), x and y fitted to the degrees"
    else:
        text = "independent edges with probability min(1, x_i x_j), x fitted to the degrees (Chung-Lu)"
    if weighted:
        text += "; weights dealt at random to like edges, allowing for each vertex's usual weight"
    if timed:
        text += (
            "; for coordinated groups, both the same rows at random times and the same times on random targets, "
            "allowing for each target's bursts and each account's sittings"
        )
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


def membership(group: "GroupFacts") -> str:
    """A group's size, with that of each side if it has two."""
    members = counted(group.size, "member")
    if group.sides is None:
        return members
    if group.side_titles is None:
        return f"{members} ({group.sides.count(0):,} + {group.sides.count(1):,})"
    singular, plural, acting = group.side_titles
    return " and ".join(counted(group.sides.count(side), singular[side], plural[side]) for side in (acting, 1 - acting))


def headline(group: "GroupFacts") -> str:
    """A group's kind and main figures."""
    noun, _ = KINDS[group.kind]
    measure = counted(len(group.moments), "moment") if group.moments else f"density {group.density:.2f}"
    return f"{noun}, {membership(group)}, {measure}, log10 p = {group.log10_p:.1f}"


def period(group: "GroupFacts") -> str:
    """When a group's first and last rows were. It is empty if there are no times."""
    if group.start is None or group.end is None:
        return ""
    has_clock = group.start.time() != time.min or group.end.time() != time.min
    pattern = "%Y-%m-%d %H:%M" if has_clock else "%Y-%m-%d"
    start, end = group.start.strftime(pattern), group.end.strftime(pattern)
    if start == end:
        return f"{'at' if has_clock else 'on'} {start}"
    return f"from {start} to {end}"


def figures(group: "GroupFacts") -> dict[str, str]:
    """A group's row in a table of groups, by the title of each column."""
    return {
        "kind": group.kind,
        "members": f"{group.size:,}",
        "links": f"{group.edges:,}",
        "expected": f"{group.expected_edges:,.1f}",
        "density": f"{group.density:.2f}",
        "share": percent(group.share),
        "log10 p": f"{group.log10_p:.1f}",
    }


def member_columns(group: "GroupFacts") -> dict[str, Sequence[float]]:
    """The members' own figures, by the title of each."""
    moments: dict[str, Sequence[float]] = {"moments": group.moments_of_members()} if group.moments else {}
    return moments | {
        "links inside": group.links,
        "expected": group.expected_links,
        "links outside": group.outside_links,
    }


def member_table(group: "GroupFacts", most: int) -> tuple[list[str], list[list[str]]]:
    """The titles and rows of a table of the `most` best-linked members."""
    columns = member_columns(group)
    titles = ["member", *columns]
    if group.sides is not None:
        titles.insert(1, "side")
    rows = []
    for i in group.best_linked()[:most]:
        row = [shortened(harmless(group.vertices[i]), _LONGEST_NAME)]
        if group.sides is not None:
            row.append((group.side_titles.singular if group.side_titles else SIDES)[group.sides[i]])
        row += [f"{values[i]:,.2f}" if title == "expected" else f"{values[i]:,}" for title, values in columns.items()]
        rows.append(row)
    return titles, rows


def why(group: "GroupFacts") -> str:
    """The sentences on why a group stands out, why it is of its kind, and how much of its members' activity it is."""
    when = f", {period(group)}" if group.start else ""
    if group.moments:
        return f"{_timing(group)}. That is {percent(group.share)} of all that they do{when}."
    return f"{_evidence(group)}; {_reason_for_kind(group)}. It holds {percent(group.share)} of a member's links{when}."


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


def _timing(group: "GroupFacts") -> str:
    """The clause on what the accounts of a coordinated group did."""
    accounts = len({account for moment in group.moments for account in moment.accounts})
    targets = len({moment.target for moment in group.moments})
    actors = "Its members"
    acted_on = counted(targets, "target")
    if group.side_titles:
        singular, plural, acting = group.side_titles
        actors = f"Its {plural[acting]}"
        acted_on = counted(targets, singular[1 - acting], plural[1 - acting])
    present = median_low(len(moment.accounts) for moment in group.moments)
    who = f"{present:,} of the {accounts:,}"
    if present == accounts:
        who = "both" if accounts == 2 else f"all {accounts:,}"
    seconds = median_high((moment.end - moment.start).total_seconds() for moment in group.moments)
    occasions = counted(len(group.moments), "occasion")
    return f"{actors} acted together on {acted_on}, on {occasions}: typically {who}, {_within(seconds)}"


def _within(seconds: float) -> str:
    if not seconds:
        return "with the same time or date"
    unit, length = next((pair for pair in _UNITS if seconds >= pair[1]), _UNITS[-1])
    return f"within {counted(math.ceil(seconds / length), unit)}"


def _reason_for_kind(group: "GroupFacts") -> str:
    """The clause on why a group is hidden, a community or a candidate. It follows the rule in `hidden_rule.py`."""
    if group.variant:
        return "it is a variant of a significant group, whose evidence is not counted again"
    if not group.significant:
        return "that is too little to rule out chance"
    closeness = _closeness(group)
    is_low = group.overlap is None or round(group.overlap, 1) < _A_LITTLE_CLOSER
    if group.hidden:
        return closeness if is_low else f"{closeness}, but {counted(group.size, 'random name')} could be as close"
    if group.strangers_p >= LEAST_STRANGERS_P:
        return f"{closeness}, but this network has many groups like that"
    if not is_low:
        return f"{closeness}, and {counted(group.size, 'random name')} would hardly keep so much to themselves"
    return f"its members have few links outside it: {group.independent:,} of the {group.size:,} have a usual number"


def _closeness(group: "GroupFacts") -> str:
    """The clause on the overlap, whose words depend on nothing but the figure that it gives."""
    if group.overlap is None:
        return "too few of its members have outside links to compare their contacts"
    words = "are strangers"
    if round(group.overlap, 1) >= _SAME_CIRCLES:
        words = "move in the same circles"
    elif round(group.overlap, 1) >= _A_LITTLE_CLOSER:
        words = "are a little closer than strangers"
    return f"outside it its members {words} (their contacts overlap by {group.overlap:.1f}, and strangers' by about 1)"
