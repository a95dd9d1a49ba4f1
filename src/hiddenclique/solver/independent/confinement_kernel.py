"""The test of confinement, which shows that some best independent set does without a vertex.

Computes: a search for a contradiction. Suppose that every best set holds v, and so a set S that starts as v alone. A
vertex u that weighs as much as its neighbours in S could replace them, unless the best set holds enough of u's other
neighbours. Those that are still free are u's demand. If they are too light, the supposition fails. If the demand needs
one certain vertex, that joins S. The rule is Xiao and Nagamochi's, with the weights of Xiao, Huang, Zhou and Ding.

If a demand has a few vertices, the search splits into two cases for one of them, x. Either all the best sets that are
still supposed hold x, and it joins S, or only those without x are supposed from then on. In the second case a
replacement that brings x in is a contradiction only if it gains weight.

Needs: a `ShrinkingGraph`. S and the vertices that are ruled out are marked. The latter are listed in `near`, and the
count of each is its lead: its weight less that of its neighbours in S. `far` is the stack of cases.

Why fast: it gives up as soon as one case has no short demand, and stops reading a row once its demand is too long.
"""

from hiddenclique.native.jit import inline, routine
from hiddenclique.solver.independent.shrinking_kernel import HUB, ShrinkingGraph, row_of

#: The most vertices of S.
_MOST_ASSUMED = 16
#: The most cases of one search.
_MOST_CASES = 100
#: A vertex is passed over if it must have more than so many free neighbours.
_MOST_FREE = 3
#: The work of looking at a vertex's lead, in entries of rows.
_LEAD_WORK = 1


@inline
def _demand(graph: ShrinkingGraph, u: int, shortest: int) -> tuple[int, int]:
    """The length of u's demand if it is under `shortest`, and its heaviest vertex. The length 0 is a contradiction."""
    lead = graph.counts[u]
    row = row_of(graph, u)
    heaviest = -1
    most = 0
    total = 0
    count = 0
    for i in range(graph.lengths[u]):
        graph.status.work += 1
        x = row[i]
        if graph.marks[x] != graph.status.stamp and graph.weights[x]:
            total += graph.weights[x]
            count += 1
            if graph.weights[x] > most:
                heaviest = x
                most = graph.weights[x]
            if count >= shortest and total - most > lead:
                return shortest, -1
    if total <= lead:
        return 0, -1
    return (1 if total - most <= lead else count), heaviest


@inline
def _assume(graph: ShrinkingGraph, member: int, size: int) -> int:
    """Add a member to S, where `size` vertices are ruled out. Returns their new number."""
    stamp = graph.status.stamp
    graph.marks[member] = stamp
    row = row_of(graph, member)
    for i in range(graph.lengths[member]):
        x = row[i]
        if graph.weights[x] and graph.marks[x] != stamp:
            graph.marks[x] = stamp
            graph.counts[x] = graph.weights[x]
            graph.near[size] = x
            size += 1
        graph.counts[x] -= graph.weights[member]
    return size


@inline
def _rule_out(graph: ShrinkingGraph, member: int, size_before: int, size: int) -> int:
    """Take the last member out of S, with all that followed from it, and rule it out. Returns the new `size`."""
    for j in range(size_before, size):
        graph.marks[graph.near[j]] = 0
    row = row_of(graph, member)
    for i in range(graph.lengths[member]):
        graph.counts[row[i]] += graph.weights[member]
    # Weights are whole, so a lead that is lower by 1 asks for a gain.
    graph.counts[member] = graph.weights[member] - 1
    graph.near[size_before] = member
    return size_before + 1


@routine
def is_unconfined(graph: ShrinkingGraph, v: int, longest: int) -> bool:
    """Whether some best set does without v. Demands of up to `longest` vertices are followed."""
    graph.status.stamp += 1
    cases = graph.far
    member = v
    size = 0
    depth = 0
    for _ in range(_MOST_CASES):
        if member >= 0:
            if depth == _MOST_ASSUMED or graph.lengths[member] > HUB:
                return False
            cases[2 * depth] = member
            cases[2 * depth + 1] = size
            depth += 1
            size = _assume(graph, member, size)
        else:
            depth -= 1
            # If every member was certain, their other cases need no search.
            if not depth or longest == 1:
                return True
            size = _rule_out(graph, cases[2 * depth], cases[2 * depth + 1], size)

        shortest = longest + 1
        graph.status.work += _LEAD_WORK * size
        for j in range(size):
            u = graph.near[j]
            if graph.counts[u] >= 0 and graph.degrees[u] <= size + _MOST_FREE:
                length, heaviest = _demand(graph, u, shortest)
                if length < shortest:
                    shortest = length
                    member = heaviest
                if not shortest:
                    break
        if shortest > longest:
            return False
    return False
