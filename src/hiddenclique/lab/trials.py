"""One trial: draw a graph from its seed, run a method, and compare with the truth. This runs on the workers."""

import contextvars
import ctypes
import inspect
import math
import pickle
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from hiddenclique.api.find import find
from hiddenclique.api.steps import decode
from hiddenclique.core import clock, memory
from hiddenclique.core.budget import TimeUp, unhurried
from hiddenclique.core.seeds import SEED_BITS, stream
from hiddenclique.graph.base import Graph
from hiddenclique.lab.grid import Cell, Entrant
from hiddenclique.lab.store import Row
from hiddenclique.models.adversaries import plant_camouflaged, plant_semirandom
from hiddenclique.models.planted import Instance, plant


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
        return setting | nothing | outcome


def stored_bytes(cell: Cell) -> float:
    """The memory that a trial on a stored graph takes, with room for a guess's neighbourhood."""
    return min(1.5 * cell.n**2 / 8, 30 * cell.p * cell.n**2)


def _instance(trial: Trial) -> Instance:
    model, *parameters = trial.cell
    arguments: Any = parameters
    if model == "planted":
        return plant(*arguments, rng=trial.seed, implicit=trial.implicit or not memory.fits(stored_bytes(trial.cell)))
    return (plant_semirandom if model == "semirandom" else plant_camouflaged)(*arguments, rng=trial.seed)


def run_trial(trial: Trial, on_user_code: Callable[[], object] | None = None) -> Row:
    """A trial's row. Each gets a graph of its own, so no method can change what another sees."""
    entrant, started = trial.entrant, clock.now()
    k = trial.cell.k if trial.told_k and trial.cell.k else None
    try:
        with unhurried(trial.threads):
            instance = _instance(trial)
            if entrant.code is None:
                settings = {"q": trial.cell.q, "time_limit": trial.time_limit, "rng": trial.seed, **entrant.options}
                result = find(instance.graph, k, method=entrant.name, **settings)
                found, seconds, stopped = set(result.vertices), result.seconds, result.stopped
            else:
                call = _bound(_loaded(entrant.code), instance.graph, k, trial)
                if on_user_code:
                    on_user_code()
                started = clock.now()
                answer = _within(call, trial.time_limit)
                seconds, stopped = clock.now() - started, getattr(answer, "stopped", "done")
                found = _vertices(answer, instance.graph, k, trial.cell.q)
    except TimeUp:
        return trial.row(seconds=clock.now() - started, stopped="time_limit")
    except (Exception, SystemExit) as error:
        return trial.row(seconds=clock.now() - started, error=f"{type(error).__name__}: {error}"[:500])
    truth = set(instance.vertices)
    overlap = len(found & truth) / len(found | truth) if found or truth else 1.0
    return trial.row(exact=found == truth, overlap=overlap, size=len(found), seconds=seconds, stopped=stopped)


@lru_cache(maxsize=64)
def _loaded(code: bytes) -> Any:
    return pickle.loads(code)


def _bound(function: Callable[..., Any], graph: Graph, k: int | None, trial: Trial) -> Callable[[], Any]:
    """A user's function with its graph, and with whichever of k, p, q, rng and time_limit it names."""
    parameters = list(inspect.signature(function).parameters.values())
    rng = np.random.default_rng(stream(trial.seed, "search/user").integers(1 << SEED_BITS))
    offered = {"k": k, "p": trial.cell.p, "q": trial.cell.q, "rng": rng, "time_limit": trial.time_limit}
    named = {x.name: offered[x.name] for x in parameters[1:] if x.name in offered and x.kind is not x.POSITIONAL_ONLY}
    # A second parameter that must be filled is k, whatever it is called.
    takes_k = any(x.default is x.empty and x.name not in named and x.kind < x.KEYWORD_ONLY for x in parameters[1:2])
    if "k" not in named and not takes_k and any(x.kind is x.VAR_KEYWORD for x in parameters):
        named["k"] = k
    return partial(function, graph, *[k] * takes_k, **(named | trial.entrant.options))


def _within(call: Callable[[], Any], seconds: float | None) -> Any:
    """The call's result, or `TimeUp`. It runs on a thread of its own, which is then told to stop and left behind."""
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True)
    deadline = clock.now() + (seconds or math.inf)
    thread.start()
    while not wait([outcome], timeout=0.02).done:
        if clock.now() > deadline:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))
            raise TimeUp
    return outcome.result()


def _vertices(answer: Any, graph: Graph, k: int | None, q: float) -> set[Any]:
    """The set that a user's answer stands for. A value for each vertex is a mask, or else scores to clean."""
    answer = getattr(answer, "vertices", answer)
    if not isinstance(answer, Mapping):
        values = np.array(list(answer))
        if values.shape == (graph.n,) and values.dtype == np.bool_:
            return set(np.flatnonzero(values).tolist())
        if len(values) != graph.n or isinstance(answer, set | frozenset) or values.tolist() == list(range(graph.n)):
            return set(graph.numbers(values.tolist()).tolist())
        answer = values
    return set(decode(graph, answer, k, q=q).vertices)
