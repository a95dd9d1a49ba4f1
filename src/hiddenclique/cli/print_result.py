"""The result of `find` on the terminal. Its sentences are those of `solver.wording`."""

import textwrap

import hiddenclique as hc

#: The columns of a paragraph, which fit most terminals.
_WIDTH = 100


def print_result(result: "hc.Result", noun: str = "clique", k: int | None = None, q: float = 1.0) -> None:
    """Describe a result. `noun` is the kind of set that was sought, and `k` and `q` are what the search was told."""
    from hiddenclique.solver import wording

    print(wording.headline(result, noun, q))
    if explanation := wording.explanation(result, noun, k, q):
        print(textwrap.fill(explanation, _WIDTH))
    print()
    for line in wording.facts(result, q):
        print(line)
