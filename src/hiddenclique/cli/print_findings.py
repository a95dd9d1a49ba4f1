"""The layout that groups and blocks share on the terminal."""

import textwrap
from collections.abc import Callable

#: The width of the text.
WIDTH = 100
#: The most findings that are explained. Each of the others gets one line.
_EXPLAINED = 10


def print_wrapped(text: str, indent: str = "", later_indent: str = "") -> None:
    """A paragraph. Its lines do not break at hyphens, which names often hold."""
    print(textwrap.fill(text, WIDTH, initial_indent=indent, subsequent_indent=later_indent, break_on_hyphens=False))


def print_findings(
    verdict: str,
    meaning: list[str],
    headlines: list[str],
    explain: Callable[[int], None],
    advice: list[str],
    null_model: str,
) -> None:
    """The verdict and its meaning, the findings, the advice on how to see the rest, and the null model.

    `explain` is called with a finding's rank, from 1, and prints what stands under its headline.
    """
    print(verdict)
    print_wrapped(" ".join(meaning))
    for rank, headline in enumerate(headlines[:_EXPLAINED], 1):
        print()
        print(headline)
        explain(rank)
    if len(headlines) > _EXPLAINED:
        print()
        print("\n".join(headlines[_EXPLAINED:]))
    print()
    for line in advice:
        print(line)
    print(f"null model: {null_model}")
