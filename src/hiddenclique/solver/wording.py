"""What is said about a result: first what was found and how sure that is, and then the numbers.

`noun` is the kind of set that was sought, and `k` and `q` are what the search was told.
"""

from hiddenclique.core.display import listed
from hiddenclique.solver.result import Result


def noun_for(complement: bool) -> str:
    """The kind of set that a search is for."""
    return "independent set" if complement else "clique"


def with_article(noun: str) -> str:
    """A noun after "a" or "an"."""
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def headline(result: Result, noun: str, q: float) -> str:
    """What was found."""
    if not result.is_clique:
        found = f"Found a set of size {result.size} with {result.edges} edges, a density of {result.density:.2f}."
        return found if q < 1 else f"{found} It is not {with_article(noun)}."
    weight = f"weight {result.weight} and " if result.weighted else ""
    found = f"Found {with_article(noun)} of {weight}size {result.size}"
    if result.optimal:
        return f"{found}, proved optimal: none is {_better(result)}."
    if result.significant and not result.weighted:
        return f"{found}, more than chance explains."
    return f"{found}."


def explanation(result: Result, noun: str, k: int | None, q: float) -> str:
    """How sure the headline is. It is empty if there is nothing to add."""
    sentences = [_on_chance(result), _on_ending(result, noun, k, q)]
    return " ".join(sentence for sentence in sentences if sentence)


def facts(result: Result, q: float) -> list[str]:
    """The vertices and the numbers, a line each."""
    significance = "significant" if result.significant else "not significant"
    lines = [f"vertices: {listed(result.vertices)}", f"log10 p: {result.log10_p:.1f} ({significance})"]
    if result.is_clique and not result.optimal and q == 1:
        lines.append(f"upper bound: {result.upper_bound}")
    lines.append(f"found by {result.method} in {result.seconds:.3f} s")
    return lines


def shortfall(result: Result, noun: str, k: int | None, q: float) -> str:
    """How the result falls short of the k that was asked for. It is empty if it does not."""
    if k is None:
        return ""
    if q < 1:
        return "" if result.significant and result.size >= k else f"found no significant set of {k} vertices"
    if result.is_clique and result.size >= k:
        return ""
    if result.upper_bound < k:
        return f"there is no {noun} of {k} vertices"
    return f"found no {noun} of {k} vertices"


def picture_title(result: Result, noun: str) -> str:
    """The title of a picture of the result."""
    kind = noun.capitalize() if result.is_clique else "Set"
    return f"{kind} of {result.size}: log10 p = {result.log10_p:.0f}"


def _better(result: Result) -> str:
    return "heavier" if result.weighted else "larger"


def _on_chance(result: Result) -> str:
    if result.weighted or not result.size:
        return ""
    if result.significant:
        return "A random graph with the same degrees would hardly hold one like it."
    return "Chance is not ruled out: a random graph with the same degrees might hold one like it."


def _on_ending(result: Result, noun: str, k: int | None, q: float) -> str:
    """Why the search ended, and what it leaves open."""
    better_set = f"{_better(result)} {noun}" if q == 1 else "denser set"
    if result.optimal:
        return ""
    if result.stopped == "time_limit":
        return f"The time limit ran out, so there may be a {better_set}."
    if result.stopped == "interrupted":
        return f"The search was interrupted, so there may be a {better_set}."
    if k is not None and q == 1 and result.upper_bound < k:
        return f"It is proved that there is no {noun} of size {k}."
    if not result.is_clique or q < 1:
        return ""
    if result.trace.get("stands out"):
        return "A search of the rest of the graph found nothing larger, which is good evidence but no proof."
    if k is not None and result.size >= k:
        return f"The search stopped because it had reached k = {k}. To look for a {better_set}, add --prove."
    return f"This method does not prove that there is no {better_set}."
