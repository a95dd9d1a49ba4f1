"""The rule for which groups are hidden, and for their order. The rest of the search knows it only through `judged`.

A group is hidden if its members are strangers outside it: nearly all of them have lives of their own, and their
outside contacts do not overlap. `outside_ties.py` measures the first, and `overlap.py` the second.
"""

import math

from hiddenclique.groups.measured_set import MeasuredSet, with_overlaps
from hiddenclique.groups.outside_ties import OutsideTies, Ties
from hiddenclique.groups.search import GroupSearch

#: Fewer members with lives of their own prove nothing: in a sparse graph, some of its many small communities have them.
_FEWEST_LIVES = 5
#: Members must have a life of their own at least this share as often as random vertices would.
_NEARLY_ALL = 0.85
#: A one-sided group of k may fall short of that share by this much over √k, for luck.
_LIVES_LUCK = 0.6
#: In any graph, at least this share of the members must have one.
_LEAST_SHARE = 0.5
#: The members of a one-sided group must also have, on average, this share of the median degree outside it.
_FULL_LIVES = 0.55
#: A two-sided group is judged as a whole if it has this many members with lives of their own on each side.
_LIVES_ON_EACH_SIDE = 4
#: One side with this many counts by itself. That happens when real accounts rate products that were made up for them.
_LIVES_ON_ONE_SIDE = 15

#: The overlap of strangers is 1 on average. That of a hidden group may be this high.
_USUAL_OVERLAP = 1.15
#: A group of k may exceed that by this much over √k, for luck.
_OVERLAP_LUCK = 1.6
#: However small the group, its overlap must stay under this, or small communities would pass.
_MOST_OVERLAP = 1.55

#: A hidden group's surprise is multiplied by this power of its share of members with lives of their own, and divided by
#: the next power of any overlap above 1. So a clear case comes before a larger one that only just passes.
_SHARE_POWER = 4
_OVERLAP_POWER = 2


def judged(search: GroupSearch, groups: list[MeasuredSet]) -> list[MeasuredSet]:
    """The same groups, with the hidden ones marked and given their merit. Those that came close to it go last."""
    result = []
    possible = []
    shares = []
    for group in groups:
        share = _independent_share(search.outside, group.ties)
        if share:
            possible.append(group)
            shares.append(share)
        else:
            result.append(group)
    # The overlap is costly, so it is measured only where it can decide.
    for group, share in zip(with_overlaps(search, possible), shares, strict=True):
        if group.overlap is not None and group.overlap < _overlap_limit(group.size):
            merit = group.found.surprise * share**_SHARE_POWER / max(1, group.overlap) ** _OVERLAP_POWER
            result.append(group._replace(hidden=True, merit=merit))
        else:
            result.append(group)
    return result


def _independent_share(outside: OutsideTies, ties: Ties) -> float:
    """The share of the members that have lives of their own. It is 0 if they are too few for a hidden group."""
    if ties.independent < _FEWEST_LIVES:
        return 0.0
    return _one_sided_share(outside, ties) if outside.one_sided else _two_sided_share(outside, ties)


def _one_sided_share(outside: OutsideTies, ties: Ties) -> float:
    size = sum(ties.side_sizes)
    share = ties.independent / size
    needed = outside.ordinary_share * (_NEARLY_ALL - _LIVES_LUCK / math.sqrt(size))
    if share < max(_LEAST_SHARE, needed):
        return 0.0
    spare_links = ties.outside_links - _FULL_LIVES * outside.median_degree * ties.room
    return share if spare_links.sum() >= 0 else 0.0


def _two_sided_share(outside: OutsideTies, ties: Ties) -> float:
    """The share in the whole group or on one side, whichever is the highest of those that count."""
    share = 0.0
    if min(ties.side_lives) >= _LIVES_ON_EACH_SIDE:
        share = ties.independent / sum(ties.side_sizes)
    for lives, size in zip(ties.side_lives, ties.side_sizes, strict=True):
        if lives >= _LIVES_ON_ONE_SIDE:
            share = max(share, lives / size)
    needed = outside.ordinary_share * _NEARLY_ALL
    return share if share >= max(_LEAST_SHARE, needed) else 0.0


def _overlap_limit(size: int) -> float:
    """The overlap that so many strangers stay under."""
    return min(_MOST_OVERLAP, _USUAL_OVERLAP + _OVERLAP_LUCK / math.sqrt(size))
