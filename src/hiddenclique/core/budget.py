"""What a search may spend: its time, its threads and its random numbers."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from hiddenclique.core import checks, clock
from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import Interrupted
from hiddenclique.core.machine import cores
from hiddenclique.core.seeds import Seed, resolve_seed, stream

#: Why a search ended.
Stopped: TypeAlias = Literal["done", "time_limit", "interrupted"]
Findings = TypeVar("Findings")

#: The most work between two looks at the clock, in nanoseconds of an ordinary core. Long work is cut into such slices.
SLICE_WORK = 20_000_000


class TimeUp(Exception):
    """Unwinds a search whose deadline has passed. `Budget.active` catches it."""


@dataclass
class Budget:
    """The limits of one search, and how far it has come.

    The clock only ever stops a search. What the search does next depends on the work done, never on the time
    taken or on the threads, so that a search which ends by itself can be repeated.
    """

    time_limit: float = math.inf
    threads: int = field(default_factory=cores)
    seed: int = 0
    #: What the search is doing, for progress displays.
    stage: str = "starting"
    stopped: Stopped = "done"
    started: float = field(default_factory=clock.now)
    #: Buffers that the search may use again, by their length; see `graph.spares`.
    spares: dict[int, list[Array]] = field(default_factory=dict, repr=False)
    _streams: dict[str, np.random.Generator] = field(default_factory=dict)

    @property
    def seconds(self) -> float:
        """The time since the start, without compiling."""
        return clock.now() - self.started

    def restart_clock(self, spent: float = 0.0) -> None:
        """Count the time from now, with `spent` seconds gone. Reading and converting a graph are not searching."""
        self.started = clock.now() - spent

    def rng(self, tag: str) -> np.random.Generator:
        """The search's random stream for one purpose. No generator of graphs shares it."""
        if tag not in self._streams:
            self._streams[tag] = stream(self.seed, f"search/{tag}")
        return self._streams[tag]

    def check(self) -> None:
        """Unwind the search if it must stop. Call this at least ten times a second."""
        if self.stopped == "interrupted":
            raise KeyboardInterrupt
        if self.seconds > self.time_limit:
            raise TimeUp

    def hand_back(self, findings: Findings) -> Findings:
        """Return a search's findings, or raise them as `Interrupted` if Ctrl-C ended it."""
        if self.stopped == "interrupted":
            raise Interrupted(findings)
        return findings

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make this the current budget, and turn its deadline or Ctrl-C into `stopped`."""
        token = _current.set(self)
        try:
            yield
        except TimeUp:
            self.stopped = "time_limit"
        except KeyboardInterrupt:
            self.stopped = "interrupted"
        finally:
            _current.reset(token)


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


def current() -> Budget:
    """The active budget; outside any search, one with no deadline."""
    budget = _current.get()
    return Budget() if budget is None else budget


def check() -> None:
    """Unwind the active search, if there is one and it must stop."""
    budget = _current.get()
    if budget is not None:
        budget.check()


@contextmanager
def uncounted() -> Iterator[None]:
    """A context whose time the active search is not charged for, because reading a graph is not searching."""
    budget = current()
    spent = budget.seconds
    try:
        with unhurried():
            yield
    finally:
        budget.restart_clock(spent)


@contextmanager
def unhurried(threads: int | None = None) -> Iterator[None]:
    """A context with no deadline, on `threads` threads or else on those of the current budget."""
    if threads is None:
        threads = current().threads
    token = _current.set(Budget(threads=threads))
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def limits(time_limit: float | None, threads: int | None, rng: Seed = 0) -> Iterator[Budget]:
    """The frame of a public function: the budget of the caller's limits, checked. None or infinity is no time limit.

    All that the function does runs on those threads. The deadline holds only inside `Budget.active`, so that
    converting the input and describing the answer are never cut short.
    """
    seconds = checks.time_limit(time_limit)
    budget = Budget(
        time_limit=math.inf if seconds is None else seconds,
        threads=current().threads if threads is None else checks.whole("threads", threads, 1),
        seed=resolve_seed(rng),
    )
    with unhurried(budget.threads):
        yield budget


def in_time(budget: Budget, work: Callable[[], Findings], spent: float = 0.0) -> Findings:
    """The result of some work that has no use unless it is whole. It gets the time that is left after `spent` seconds.

    Raises `TimeoutError` or `KeyboardInterrupt` if it is cut short.
    """
    budget.restart_clock(spent)
    with budget.active():
        budget.check()
        return work()
    # `active` has caught what ended the work.
    if budget.stopped == "interrupted":
        raise KeyboardInterrupt
    raise TimeoutError(f"the time limit of {budget.time_limit:g} s ran out before the answer was complete")
