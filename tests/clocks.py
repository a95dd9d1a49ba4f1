"""Fake clocks, with which a time limit ends a search at the same point on any machine."""

import itertools
from types import SimpleNamespace

from hiddenclique.core import clock
from hiddenclique.core.budget import Budget


def stopped_clock(monkeypatch):
    """A clock that moves only when the test adds to its `seconds`."""
    fake = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(clock, "time", SimpleNamespace(perf_counter=lambda: fake.seconds))
    monkeypatch.setattr(clock, "_lost", 0.0)
    return fake


def counting_clock(monkeypatch, tick=1.0):
    """A clock that moves by `tick` whenever a search with a time limit asks whether it must stop."""
    fake, ticks, check = stopped_clock(monkeypatch), itertools.count(1), Budget.check

    def counted_check(budget):
        if budget.time_limit < float("inf"):
            fake.seconds = tick * next(ticks)
        check(budget)

    monkeypatch.setattr(Budget, "check", counted_check)
    return fake


def before_each_call(monkeypatch, owner, name, action):
    """Call `action` with the arguments of each call of a function or a method, and then let that call go ahead."""
    original = getattr(owner, name)

    def watched(*arguments, **options):
        action(*arguments, **options)
        return original(*arguments, **options)

    monkeypatch.setattr(owner, name, watched)
