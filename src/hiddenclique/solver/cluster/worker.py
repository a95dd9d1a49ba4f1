"""What happens on a worker of a cluster. It keeps the graphs of its latest searches, so that each is sent only once."""

import os
import secrets
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import fields
from typing import Any, NamedTuple

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import Budget
from hiddenclique.core.errors import InputError
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.solver.engine import Answer, Piece
from hiddenclique.solver.problem import Problem

#: The most problems that a worker keeps. With two, it can serve two searches at once and be sent each graph only once.
_KEPT = 2
#: The seconds that a worker pauses when it lacks a graph, so that it does not turn down every waiting job meanwhile.
_PAUSE = 0.02

_lock = threading.Lock()
#: With the number of the process, this tells a worker from those on other machines.
_name = secrets.token_hex(8)
#: The problems that were sent to this process, by their tokens. The one that was used last comes last.
_received: dict[str, Problem] = {}
#: The problems of the searches that this process runs itself.
_registered: dict[str, Problem] = {}


class Job(NamedTuple):
    """A piece of the problem that `token` names, the clique to beat, and the seconds that the search has left."""

    token: str
    piece: Piece
    best: Vertices
    seconds: float


class Parcel(NamedTuple):
    """A problem as it is sent: a call that makes its graph, its other fields, and the sender's `release`."""

    graph: Callable[[], Adjacency]
    fields: dict[str, Any]
    release: str


class Missing(NamedTuple):
    """The reply of a worker that has not been sent the problem."""

    worker: str


class OtherRelease(InputError):
    """A worker has another version of the library than the search."""


def release() -> str:
    """The version of the library in this process."""
    return str(sys.modules["hiddenclique"].__version__)


def check_release(on_worker: str, searching: str) -> None:
    """Refuse a worker with another version, which could misread the pieces of a proof."""
    if on_worker != searching:
        raise OtherRelease(f"the workers have hiddenclique {on_worker}, and the search has {searching}")


def parcel_of(problem: Problem) -> Parcel:
    """What a worker needs of a problem."""
    others = {field.name: getattr(problem, field.name) for field in fields(problem) if field.name != "graph"}
    return Parcel(problem.graph.portable(), others, release())


def register(problem: Problem) -> str:
    """A token for a problem. Workers that are threads of this process can then use it without a copy."""
    token = secrets.token_hex(16)
    _registered[token] = problem
    return token


def forget(token: str) -> None:
    """Undo `register`."""
    del _registered[token]


def work(job: Job, parcel: Parcel | None) -> Answer | Missing:
    """Do a job on one thread."""
    with _lock:
        problem = _problem_of(job.token, parcel)
    if problem is None:
        time.sleep(_PAUSE)
        return Missing(f"{_name}/{os.getpid()}")
    return answer(job, problem, threads=1)


def _problem_of(token: str, parcel: Parcel | None) -> Problem | None:
    """The problem that a token names, if this process has it or can unpack it from the parcel."""
    if registered := _registered.get(token):
        return registered
    problem = _received.pop(token, None)
    if problem is None:
        if parcel is None:
            return None
        check_release(release(), parcel.release)
        problem = Problem(parcel.graph(), **parcel.fields)
    _received[token] = problem
    for stale in list(_received)[:-_KEPT]:
        del _received[stale]
    return problem


def answer(job: Job, problem: Problem, threads: int) -> Answer:
    """Run a piece for its work, or until the search's time is up."""
    started = time.monotonic()
    budget = Budget(job.seconds, threads)
    incumbent = Incumbent(problem.graph.n, problem.weights)
    problem.offer(incumbent, job.best)
    engine = job.piece.engine(problem)
    with budget.active():
        engine.step(incumbent, job.piece.work, problem.is_settled)
    if budget.stopped == "interrupted":
        raise KeyboardInterrupt
    seconds = time.monotonic() - started
    return Answer(incumbent.best, incumbent.found_by, engine.left(incumbent), engine.counts, engine.spent, seconds)
