"""The exceptions and warnings that callers see."""

from typing import Any


class InputError(ValueError):
    """An argument, graph or file that cannot be used. The message names the cause."""


class FormatError(InputError):
    """A file that is damaged, ambiguous, or not the graph that it claims to be."""


class TooLargeError(InputError):
    """Work that would not fit in memory. It is refused before anything large is allocated."""


class NotApplicableError(InputError):
    """A method that cannot answer this question."""


class SaveError(InputError):
    """A checkpoint that could not be saved when the search ended. Its `result` is the answer all the same."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. Its `result` is the answer so far: a `Result`, `Groups`, `Blocks` or a sweep's rows."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[type, tuple[Any]]:
        return Interrupted, (self.result,)


class MissingGlyphsWarning(UserWarning):
    """A picture in which some characters are drawn as boxes, because its fonts lack them."""
