"""What happens on a worker of a cluster. It keeps the graphs of its latest searches, so that each is sent only once."""

import os
import secrets
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import Budget
from hiddenclique.core.errors import InputError
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.solver.engine import Answer, Piece
from hiddenclique.solver.problem import Problem

#: The most problems that a worker keeps.
_KEPT = 2

_lock, _name = threading.Lock(), secrets.token_hex(8)
#: The problems that were sent to this process, and those of the searches that it runs itself, by their tokens.
_received: dict[str, Problem] = {}
_own: dict[str, Problem] = {}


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
    fields = {name: getattr(problem, name) for name in ("k", "given_p", "q", "prove", "weights")}
    return Parcel(problem.graph.portable(), fields, release())


def register(problem: Problem) -> str:
    """A token for a problem. Workers that are threads of this process can then use it without a copy."""
    token = secrets.token_hex(16)
    _own[token] = replace(problem, checkpoint=None, cluster=None)
    return token


def forget(token: str) -> None:
    """Undo `register`."""
    del _own[token]


def work(job: Job, parcel: Parcel | None) -> Answer | Missing:
    """Do a job on one thread."""
    with _lock:
        problem = _own.get(job.token) or _received.pop(job.token, None)
        if problem is None and parcel is not None:
            check_release(release(), parcel.release)
            problem = Problem(parcel.graph(), **parcel.fields)
        if problem is not None and job.token not in _own:
            _received[job.token] = problem
            for token in list(_received)[:-_KEPT]:
                del _received[token]
    if problem is None:
        # The pause keeps this worker from turning down all the waiting jobs before its graph arrives.
        time.sleep(0.02)
        return Missing(f"{_name}/{os.getpid()}")
    return answer(job, problem, threads=1)


def answer(job: Job, problem: Problem, threads: int) -> Answer:
    """Run a piece for its work, or until the search's time is up."""
    started, budget = time.monotonic(), Budget(job.seconds, threads)
    incumbent = Incumbent(problem.graph.n, problem.weights)
    problem.offer(incumbent, job.best)
    engine = job.piece.engine(problem)
    with budget.active():
        engine.step(incumbent, job.piece.work, problem.is_settled)
    if budget.stopped == "interrupted":
        raise KeyboardInterrupt
    seconds, left = time.monotonic() - started, engine.left(incumbent)
    return Answer(incumbent.best, incumbent.found_by, left, engine.counts, engine.spent, seconds)
