"""Judging what a solution file claims about its set of vertices and about the graph."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

import hiddenclique as hc
from hiddenclique.cli.output import listed
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.weights import TOLERANCE, Weights
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.complement import Complement
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.theory import significance

#: A claimed log₁₀ p may differ from ours by this much, so that it can be rounded to one decimal.
_ROUNDING = 0.051
#: A set that is claimed to be optimal is first challenged for this share of the time, and at most for these seconds.
_CHALLENGE_SHARE, _CHALLENGE_SECONDS = 0.1, 3.0


class Verdict(NamedTuple):
    """The judgement on one field of the file."""

    status: Literal["confirmed", "refuted", "not settled"]
    field: str
    reason: str = ""


@dataclass
class Subject:
    """A set of vertices, taken as a clique of `graph` or, with `complement`, as an independent set."""

    graph: hc.Graph
    vertices: Vertices
    complement: bool
    #: The vertices' weights, if the claims are about weight.
    weights: Weights | None = None

    def value_of(self, vertices: Vertices) -> int | float:
        """The size of a set, or its weight."""
        return self.weights.total(vertices) if self.weights else len(vertices)

    @property
    def noun(self) -> str:
        """What the set is meant to be."""
        return "an independent set" if self.complement else "a clique"

    @cached_property
    def _inner(self) -> Adjacency:
        inner = adjacency_of(self.graph).subgraph(self.vertices)
        return Complement(inner) if self.complement else inner

    @property
    def edges(self) -> int:
        """The edges inside the set, in the graph that was searched."""
        return self._inner.m

    @cached_property
    def flaw(self) -> str:
        """Why the set is not what it is meant to be. It is empty if the set is."""
        pair = labels_of(self.graph, self.vertices[self._inner.missing_edge(np.arange(self._inner.n))])
        return f"the edge {listed(pair)} is {'present' if self.complement else 'missing'}" if pair else ""

    @cached_property
    def joiners(self) -> list[Any]:
        """The label of a vertex that could be added to the set, or an empty list if the set is maximal."""
        fits = adjacency_of(self.graph).count_in(self.vertices) == (0 if self.complement else len(self.vertices))
        fits[self.vertices] = False
        return labels_of(self.graph, np.flatnonzero(fits)[:1])

    @cached_property
    def log10_p(self) -> float:
        """The set's significance, as `find` computes it."""
        n, degrees = self.graph.n, self.graph.degrees()
        return significance.log10_p_of(self.vertices, self.edges, n - 1 - degrees if self.complement else degrees)


def counted(subject: Subject, claims: dict[str, Any]) -> Iterator[Verdict]:
    """The verdicts on the claims that need no search."""
    graph = subject.graph
    facts = {"graph.n": graph.n, "graph.m": graph.m, "size": len(subject.vertices), "edges": subject.edges}
    for field, fact in facts.items():
        if field in claims:
            yield _verdict(field, claims[field] == fact, f"it is {fact}")
    if "weight" in claims:
        weight = subject.value_of(subject.vertices)
        yield _verdict(
            "weight", _within(claims["weight"], weight) and _within(weight, claims["weight"]), f"it is {weight}"
        )
    if "is_clique" in claims:
        yield _verdict("is_clique", claims["is_clique"] != bool(subject.flaw), subject.flaw or f"it is {subject.noun}")
    # A search that is stopped before it has counted the degrees reports 0, the bound that holds for any set.
    modest = claims.get("stopped", "done") != "done" and claims.get("log10_p") == 0
    if "log10_p" in claims:
        close = math.isclose(claims["log10_p"], subject.log10_p, rel_tol=1e-4, abs_tol=_ROUNDING)
        yield _verdict("log10_p", close or modest, f"it is {subject.log10_p:.1f}")
    if "significant" in claims:
        agrees = claims["significant"] == (subject.log10_p < significance.SIGNIFICANT)
        holds = agrees or (modest and not claims["significant"])
        yield _verdict("significant", holds, f"log10 p is {subject.log10_p:.1f}")


def _within(value: float, most: float) -> bool:
    """Whether a value is at most another. A sum of real weights may exceed it by the search's tolerance."""
    return value <= most or (isinstance(value, float) and value <= most * (1 + TOLERANCE))


def _verdict(field: str, holds: bool, otherwise: str) -> Verdict:
    return Verdict("confirmed", field) if holds else Verdict("refuted", field, otherwise)


class Prover:
    """Judges the claims about the best clique, with searches that share one time limit."""

    def __init__(self, subject: Subject, time_limit: float, threads: int | None, watch: Callable[[Any], None]) -> None:
        self._subject, self._time_left, self._threads, self._watch = subject, time_limit, threads, watch
        #: The best clique that is known with its value, and the best bound that is proved.
        self._best = [] if subject.flaw else labels_of(subject.graph, subject.vertices) + subject.joiners
        self._value = subject.value_of(vertices_of(subject.graph, self._best))
        self._bound = subject.value_of(np.arange(subject.graph.n))
        self._obstacle = "the time limit ran out"
        self.interrupted = False

    def verdicts(self, claims: dict[str, Any]) -> Iterator[Verdict]:
        """The verdicts on `upper_bound` and `optimal`. A false `optimal` means "not proved", so it claims nothing."""
        subject = self._subject
        if "upper_bound" in claims:
            yield self._at_most("upper_bound", claims["upper_bound"])
        if claims.get("optimal") and subject.flaw:
            yield Verdict("refuted", "optimal", f"the set is not {subject.noun}")
        elif claims.get("optimal"):
            yield self._at_most("optimal", subject.value_of(subject.vertices))

    def _at_most(self, field: str, most: float) -> Verdict:
        """Judge the claim that no clique has a value above `most`."""
        # Asking for one vertex more ends at the first counterexample, and proves a loose bound cheaply. A bound that a
        # known clique meets is better left to a full proof, which can use that clique as a certificate.
        tight, measure = self._value == most, "weight" if self._subject.weights else "size"
        first = min(_CHALLENGE_SHARE * self._time_left, _CHALLENGE_SECONDS) if tight else self._time_left / 2
        if self._value <= most < self._bound and not self._subject.weights:
            self._search(first, k=int(most) + 1)
        if _within(self._value, most) and not _within(self._bound, most):
            self._search(self._time_left, prove=True)
        if not _within(self._value, most):
            reason = f"there is {self._subject.noun} of {measure} {self._value}: {listed(self._best)}"
            return Verdict("refuted", field, reason)
        if _within(self._bound, most):
            return Verdict("confirmed", field)
        reason = f"{self._obstacle}; the largest {measure} is from {self._value} to {self._bound}"
        return Verdict("not settled", field, reason)

    def _search(self, seconds: float, **question: Any) -> None:
        if seconds <= 0:
            return
        subject = self._subject
        search = hc.find_independent_set if subject.complement else hc.find
        question |= {"weights": subject.weights.given if subject.weights else False, "start": self._best}
        try:
            result = search(subject.graph, time_limit=seconds, threads=self._threads, on_start=self._watch, **question)
        except hc.TooLargeError as error:
            self._obstacle = str(error)
            return
        except hc.Interrupted as interruption:
            result = interruption.result
            self.interrupted, self._obstacle, self._time_left = True, "the search was interrupted", 0.0
        self._time_left -= result.seconds
        self._bound = min(self._bound, result.upper_bound)
        if result.is_clique and result.weight > self._value:
            self._best, self._value = result.vertices, result.weight
