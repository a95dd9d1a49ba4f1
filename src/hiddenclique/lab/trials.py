"""One trial: draw a graph from its seed, run a method, and compare with the truth. This runs on the workers.

One rule holds for every method, the library's or a user's. A stopwatch runs from its call until its answer is a set of
vertices, and the trial is scored only if that took no longer than the time limit.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

import hiddenclique
from hiddenclique.api.find import find
from hiddenclique.core import clock, memory
from hiddenclique.core.budget import unhurried
from hiddenclique.core.seeds import SEED_BITS, stream
from hiddenclique.graph.base import Graph
from hiddenclique.lab.answers import Answer, prepared
from hiddenclique.lab.grid import Cell, Entrant
from hiddenclique.lab.store import Row, encodable
from hiddenclique.methods.table import method_named
from hiddenclique.models.adversaries import plant_camouflaged, plant_semirandom
from hiddenclique.models.planted import Instance, plant

#: An error's message is cut to this many characters.
_LONGEST_ERROR = 500


@dataclass(frozen=True)
class Trial:
    """All that a worker needs. It holds a seed and no graph."""

    cell: Cell
    number: int
    seed: int
    entrant: Entrant
    told_k: bool
    time_limit: float | None
    implicit: bool = False
    threads: int = 1

    def row(self, **outcome: Any) -> Row:
        """Its row; without an outcome, that of a trial that found nothing."""
        cell = self.cell
        setting = {"method": self.entrant.label, **cell._asdict(), "c": round(cell.k / math.sqrt(cell.n), 6)}
        setting |= {"told_k": self.told_k, "trial": self.number, "seed": self.seed, "time_limit": self.time_limit}
        nothing = {"exact": False, "overlap": 0.0, "size": 0, "seconds": 0.0, "stopped": "error", "error": ""}
        return setting | nothing | {"cleaned": None, "version": hiddenclique.__version__} | outcome


class Stopwatch:
    """The time since it was made. Like every clock of the library, it stands still while kernels compile."""

    def __init__(self) -> None:
        self._started = clock.now()

    @property
    def seconds(self) -> float:
        """Its reading."""
        return clock.now() - self._started


def stored_bytes(cell: Cell) -> float:
    """The memory that a trial on a stored graph takes, with room for a guess's neighbourhood."""
    return min(1.5 * cell.n**2 / 8, 30 * cell.p * cell.n**2)


def _instance(trial: Trial) -> Instance:
    model, *parameters = trial.cell
    arguments: Any = parameters
    if model == "planted":
        return plant(*arguments, rng=trial.seed, implicit=trial.implicit or not memory.fits(stored_bytes(trial.cell)))
    return (plant_semirandom if model == "semirandom" else plant_camouflaged)(*arguments, rng=trial.seed)


def outcome_of(
    trial: Trial,
    on_start: Callable[[Stopwatch], object] | None = None,
    errors: type[BaseException] | tuple[type[BaseException], ...] = (Exception, SystemExit),
) -> Row:
    """Run a trial here, and return the fields of its row that say how it went. `errors` are recorded, not raised.

    Each trial gets a graph of its own, so no method can change what another sees.
    """
    stopwatch, limit = None, trial.time_limit or math.inf
    try:
        with unhurried(trial.threads):
            instance = _instance(trial)
            method = _method(trial, instance.graph)
            stopwatch = Stopwatch()
            if on_start:
                on_start(stopwatch)
            answer = method()
            seconds = stopwatch.seconds
    except errors as error:
        seconds = stopwatch.seconds if stopwatch else 0.0
        return timed_out(seconds) if seconds > limit else {"seconds": seconds, "error": _described(error)}
    if seconds > limit or answer.cut_short:
        return timed_out(seconds)
    found, truth = answer.vertices, set(instance.vertices)
    overlap = len(found & truth) / len(found | truth) if found or truth else 1.0
    score = {"exact": found == truth, "overlap": overlap, "size": len(found)}
    return score | {"seconds": seconds, "stopped": "done", "cleaned": answer.cleaned}


def timed_out(seconds: float) -> Row:
    """The outcome of a trial with no answer by its time limit. Whatever the method had found by then is ignored."""
    return {"seconds": seconds, "stopped": "time_limit"}


def _method(trial: Trial, graph: Graph) -> Callable[[], Answer]:
    """The trial's method, imported and ready to be timed."""
    entrant, cell = trial.entrant, trial.cell
    k = cell.k if trial.told_k and cell.k else None
    if entrant.code is not None:
        rng = np.random.default_rng(stream(trial.seed, "search/user").integers(1 << SEED_BITS))
        return prepared(entrant, graph, {"k": k, "p": cell.p, "q": cell.q, "rng": rng, "time_limit": trial.time_limit})
    # Checking the options imports the method's module, which must not count as its time.
    method_named(entrant.name).check_options(entrant.options)

    def search() -> Answer:
        settings = {"q": cell.q, "time_limit": trial.time_limit, "rng": trial.seed, **entrant.options}
        result = find(graph, k, method=entrant.name, **settings)
        return Answer(set(result.vertices), bool(entrant.options.get("clean")), result.stopped != "done")

    return search


def _described(error: BaseException) -> str:
    """An exception as text that can be stored, however odd it is."""
    try:
        message = str(error)
    except Exception:
        message = "its message cannot be shown"
    return encodable(f"{type(error).__name__}: {message}" if message else type(error).__name__)[:_LONGEST_ERROR]
