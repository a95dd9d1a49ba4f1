"""The result of `find` on the terminal: first what was found and how sure that is, and then the numbers."""

import textwrap
from typing import TYPE_CHECKING

from hiddenclique.cli.output import listed

if TYPE_CHECKING:
    from hiddenclique.solver.result import Result

_WIDTH = 100


def print_result(result: "Result", noun: str = "clique", k: int | None = None, q: float = 1.0) -> None:
    """Describe a result. `noun` is the kind of set that was sought, and `k` and `q` are what the search was told."""
    print(_headline(result, noun, q))
    if sentences := " ".join([*_chance(result), *_proof(result, noun, k, q)]):
        print(textwrap.fill(sentences, _WIDTH))
    print(f"\nvertices: {listed(result.vertices)}")
    print(f"log10 p: {result.log10_p:.1f} ({'significant' if result.significant else 'not significant'})")
    if result.is_clique and not result.optimal and q == 1:
        print(f"upper bound: {result.upper_bound}")
    print(f"found by {result.method} in {result.seconds:.3f} s")


def _headline(result: "Result", noun: str, q: float) -> str:
    kind = f"{'an' if noun[0] == 'i' else 'a'} {noun}"
    if not result.is_clique:
        found = f"Found a set of size {result.size} with {result.edges} edges, a density of {result.density:.2f}."
        return found if q < 1 else f"{found} It is not {kind}."
    found = f"Found {kind} of {f'weight {result.weight} and ' * result.weighted}size {result.size}"
    if result.optimal:
        return f"{found}, proved optimal: none is {'heavier' if result.weighted else 'larger'}."
    return f"{found}, more than chance explains." if result.significant and not result.weighted else f"{found}."


def _chance(result: "Result") -> list[str]:
    if result.weighted or not result.size:
        return []
    if result.significant:
        return ["A random graph with the same degrees would hardly hold one like it."]
    return ["Chance is not ruled out: a random graph with the same degrees might hold one like it."]


def _proof(result: "Result", noun: str, k: int | None, q: float) -> list[str]:
    """Why the search ended, and what it leaves open."""
    better = f"a {'heavier' if result.weighted else 'larger'} {noun}" if q == 1 else "a denser set"
    if result.optimal:
        return []
    if result.stopped != "done":
        cause = "The time limit ran out" if result.stopped == "time_limit" else "The search was interrupted"
        return [f"{cause}, so there may be {better}."]
    if k is not None and q == 1 and result.upper_bound < k:
        return [f"It is proved that there is no {noun} of size {k}."]
    if not result.is_clique or q < 1:
        return []
    if result.trace.get("stands out"):
        return ["A search of the rest of the graph found nothing larger, which is good evidence but no proof."]
    if k is not None and result.size >= k:
        return [f"The search stopped because it had reached k = {k}. To look for {better}, add --prove."]
    return [f"This method does not prove that there is no {better[2:]}."]
