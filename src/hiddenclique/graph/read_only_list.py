"""The list that holds a graph's labels, so that a caller who sorts or shuffles them cannot rename the vertices."""

from collections.abc import Hashable, Sequence
from typing import Any, NoReturn


class ReadOnlyList(list[Hashable]):
    """A list that refuses every change. Unlike a tuple, it prints as a list and equals one."""

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("a graph's labels cannot be changed; list(graph.labels) gives a copy that can")

    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = extend = insert = pop = remove = clear = sort = reverse = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        # By default, the copy of a list is filled by appending to it.
        return type(self), (list(self),)


def read_only_labels(labels: Sequence[Hashable]) -> Sequence[Hashable]:
    """A plain list as a `ReadOnlyList`. Any other sequence, such as a range, keeps its type."""
    return ReadOnlyList(labels) if type(labels) is list else labels
