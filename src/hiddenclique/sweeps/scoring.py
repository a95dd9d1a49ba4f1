"""One trial: draw a graph or matrix from its seed, run a method, and score its response. This runs on the workers.

One rule holds for every method, the library's or a user's. A stopwatch runs from its call until its response is a set
or a number, and the trial is scored only if that took no longer than the time limit.
"""

import math
from collections.abc import Callable

from hiddenclique.core import clock
from hiddenclique.core.budget import unhurried
from hiddenclique.core.errors import InputError
from hiddenclique.sweeps.block_trials import BlockTrial
from hiddenclique.sweeps.graph_trials import GraphTrial
from hiddenclique.sweeps.grid import GraphCell
from hiddenclique.sweeps.rows import Row, encodable
from hiddenclique.sweeps.trials import Response, Trial

#: An error's message is cut to this many characters.
_LONGEST_ERROR = 500
#: An infinite statistic is stored as this, because JSON has no infinity.
_LARGEST_STATISTIC = 1e300


class Stopwatch:
    """The time since it was made. Like every clock of the library, it stands still while kernels compile."""

    def __init__(self) -> None:
        self._started = clock.now()

    @property
    def seconds(self) -> float:
        """Its reading."""
        return clock.now() - self._started


def outcome_of(
    trial: Trial,
    on_start: Callable[[Stopwatch], object] | None = None,
    errors: type[BaseException] | tuple[type[BaseException], ...] = (Exception, SystemExit),
) -> Row:
    """Run a trial here, and return the fields of its row that say how it went. `errors` are recorded, not raised.

    Each trial gets a graph of its own, so no method can change what another sees.
    """
    stopwatch = None
    try:
        with unhurried(trial.threads):
            drawn = _draw(trial)
            method = drawn.method()
            stopwatch = Stopwatch()
            if on_start:
                on_start(stopwatch)
            response = method()
            seconds = stopwatch.seconds
            if seconds > trial.allowed_seconds or response.cut_short:
                return timed_out(seconds)
            with clock.paused():
                return _scores(trial, drawn, response) | {"seconds": seconds, "stopped": "done"}
    except errors as error:
        seconds = stopwatch.seconds if stopwatch else 0.0
        if seconds > trial.allowed_seconds:
            return timed_out(seconds)
        return {"seconds": seconds, "error": _described(error)}


def timed_out(seconds: float) -> Row:
    """The outcome of a trial with no answer by its time limit. Whatever the method had found by then is ignored."""
    return {"seconds": seconds, "stopped": "time_limit"}


def _draw(trial: Trial) -> GraphTrial | BlockTrial:
    if isinstance(trial.cell, GraphCell):
        return GraphTrial(trial, trial.cell)
    return BlockTrial(trial, trial.cell)


def _scores(trial: Trial, drawn: GraphTrial | BlockTrial, response: Response) -> Row:
    """How a response compares with the truth, and in the task detect how much evidence it gives."""
    found = response.members
    truth = drawn.truth
    scores: Row = {"size": len(found), "cleaned": response.cleaned}
    if not trial.is_null:
        in_both = len(found & truth)
        in_either = len(found | truth)
        scores["exact"] = found == truth
        scores["overlap"] = in_both / in_either if in_either else 1.0
        if isinstance(drawn, BlockTrial):
            scores["f1"] = 2 * in_both / (len(found) + len(truth))
    if trial.task == "detect":
        statistic = drawn.surprise(found) if response.statistic is None else response.statistic
        scores["statistic"] = _storable(statistic)
    return scores


def _storable(statistic: float) -> float:
    """A statistic as a finite number."""
    if math.isnan(statistic):
        raise InputError("the statistic is NaN")
    return min(max(float(statistic), -_LARGEST_STATISTIC), _LARGEST_STATISTIC)


def _described(error: BaseException) -> str:
    """An exception as text that can be stored, however odd it is."""
    try:
        message = str(error)
    except Exception:
        message = "its message cannot be shown"
    text = type(error).__name__
    if message:
        text += f": {message}"
    return encodable(text)[:_LONGEST_ERROR]
