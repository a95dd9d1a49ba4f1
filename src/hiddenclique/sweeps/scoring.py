"""One trial: draw a graph or matrix from its seed, run a method, and score its answer. This runs on the workers.

One rule holds for every method, the library's or a user's. A stopwatch runs from its call until its answer is a set or
a number, and the trial is scored only if that took no longer than the time limit.
"""

import math
from collections.abc import Callable

from hiddenclique.core import clock
from hiddenclique.core.budget import unhurried
from hiddenclique.sweeps.block_trials import BlockTrial
from hiddenclique.sweeps.graph_trials import GraphTrial
from hiddenclique.sweeps.grid import GraphCell
from hiddenclique.sweeps.rows import Row
from hiddenclique.sweeps.store import encodable
from hiddenclique.sweeps.trials import Trial
from hiddenclique.sweeps.user_functions import Answer, storable

#: An error's message is cut to this many characters.
_LONGEST_ERROR = 500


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
    stopwatch, limit, cell = None, trial.time_limit or math.inf, trial.cell
    try:
        with unhurried(trial.threads):
            drawn = GraphTrial(trial, cell) if isinstance(cell, GraphCell) else BlockTrial(trial, cell)
            method = drawn.method()
            stopwatch = Stopwatch()
            if on_start:
                on_start(stopwatch)
            answer = method()
            seconds = stopwatch.seconds
            if seconds > limit or answer.cut_short:
                return timed_out(seconds)
            with clock.paused():
                return _scores(trial, drawn, answer) | {"seconds": seconds, "stopped": "done"}
    except errors as error:
        seconds = stopwatch.seconds if stopwatch else 0.0
        return timed_out(seconds) if seconds > limit else {"seconds": seconds, "error": _described(error)}


def _scores(trial: Trial, drawn: GraphTrial | BlockTrial, answer: Answer) -> Row:
    """How an answer compares with the truth, and in the task detect how much evidence it gives."""
    found, truth = answer.members, drawn.truth
    scores: Row = {"size": len(found), "cleaned": answer.cleaned}
    if not trial.is_null:
        scores |= {
            "exact": found == truth,
            "overlap": len(found & truth) / len(found | truth) if found or truth else 1.0,
        }
        if isinstance(drawn, BlockTrial):
            scores["f1"] = 2 * len(found & truth) / (len(found) + len(truth))
    if trial.task == "detect":
        scores["statistic"] = storable(drawn.surprise(found) if answer.statistic is None else answer.statistic)
    return scores


def timed_out(seconds: float) -> Row:
    """The outcome of a trial with no answer by its time limit. Whatever the method had found by then is ignored."""
    return {"seconds": seconds, "stopped": "time_limit"}


def _described(error: BaseException) -> str:
    """An exception as text that can be stored, however odd it is."""
    try:
        message = str(error)
    except Exception:
        message = "its message cannot be shown"
    return encodable(f"{type(error).__name__}: {message}" if message else type(error).__name__)[:_LONGEST_ERROR]
