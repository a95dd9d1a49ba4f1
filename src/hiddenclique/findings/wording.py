"""The phrases that the sentences about groups and about blocks have in common."""

#: What the term "log10 p" means.
LOG10_P = (
    "A bound on the chance that random data hold anything so striking, as a power of ten: -6 is one in a million. It "
    "allows for the whole search."
)
#: A share this near to 0 or 1 is not rounded, because "0%" or "100%" would claim too much.
_LEAST_SHARE = 0.01


def so_far(count: str, stopped: str, found: bool, none: str = "nothing unusual") -> str:
    """A search's count of findings, which must not pass for complete if the search was cut short."""
    if stopped != "done":
        return f"search incomplete ({stopped.replace('_', ' ')}): {count} so far"
    return count if found else none


def cut_short(stopped: str, findings: str) -> list[str]:
    """The warning that a search did not finish, if it did not."""
    if stopped == "done":
        return []
    cause = "ran out of time" if stopped == "time_limit" else "was interrupted"
    return [f"The search {cause}, so it may have missed {findings}, even obvious ones."]


def percent(share: float) -> str:
    """A share as a whole percentage."""
    if share > 1 - _LEAST_SHARE:
        return f"over {1 - _LEAST_SHARE:.0%}"
    if share < _LEAST_SHARE:
        return f"under {_LEAST_SHARE:.0%}"
    return f"{share:.0%}"
