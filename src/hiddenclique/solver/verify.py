"""`verify`: judging what a solution file claims about its set of vertices and about the graph."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.display import listed
from hiddenclique.core.errors import Interrupted, TooLargeError
from hiddenclique.core.run import Run
from hiddenclique.core.weights import TOLERANCE, Weights
from hiddenclique.graph.adjacency import Adjacency, all_edges
from hiddenclique.graph.complement import Complement
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.solver.certificates import checker
from hiddenclique.solver.find import find, find_independent_set
from hiddenclique.solver.wording import noun_for, with_article
from hiddenclique.theory import significance

#: A claimed log₁₀ p may differ from ours by this much, so that it can be rounded to one decimal.
_ROUNDING = 0.051
#: A large one may differ by this share, because the null model is fitted only to about that accuracy.
_FIT_ERROR = 1e-4
#: A search for a counterexample comes before a full proof. It has this share of the time if the bound is loose.
_LOOSE_CHALLENGE_SHARE = 0.5
#: If a known clique meets the bound, the proof can use that clique as a certificate, so the search has only this share.
_TIGHT_CHALLENGE_SHARE = 0.1
#: It then also ends after so many seconds, by when local search has found what it can find easily.
_TIGHT_CHALLENGE_SECONDS = 3.0


@dataclass
class ClaimedSet:
    """A set of vertices, taken as a clique of `graph` or, with `complement`, as an independent set."""

    graph: Graph
    vertices: Vertices
    complement: bool
    #: The vertices' weights, if the claims are about weight.
    weights: Weights | None = None

    def value_of(self, vertices: Vertices) -> int | float:
        """The size of a set, or its weight."""
        return self.weights.total(vertices) if self.weights else len(vertices)

    @property
    def value(self) -> int | float:
        """Its own size or weight."""
        return self.value_of(self.vertices)

    @property
    def kind(self) -> str:
        """What the set is meant to be: "a clique" or "an independent set"."""
        return with_article(noun_for(self.complement))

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
        gap = self._inner.missing_edge(np.arange(self._inner.n))
        if not gap:
            return ""
        pair = labels_of(self.graph, self.vertices[gap])
        return f"the edge {listed(pair)} is {'present' if self.complement else 'missing'}"

    @cached_property
    def joiners(self) -> list[Hashable]:
        """The label of a vertex that could be added to the set, or an empty list if the set is maximal."""
        neighbours_needed = 0 if self.complement else len(self.vertices)
        fits = adjacency_of(self.graph).count_in(self.vertices) == neighbours_needed
        fits[self.vertices] = False
        return labels_of(self.graph, np.flatnonzero(fits)[:1])

    @cached_property
    def log10_p(self) -> float:
        """The set's significance, as `find` computes it."""
        degrees = self.graph.degrees()
        if self.complement:
            degrees = self.graph.n - 1 - degrees
        return significance.log10_p_of(self.vertices, self.edges, degrees)

    def description(self) -> str:
        """What the set really is."""
        size = len(self.vertices)
        if self.flaw:
            return f"a set of size {size} that is not {self.kind}"
        weight = f"weight {self.value} and " if self.weights else ""
        return f"{self.kind} of {weight}size {size}, {'not maximal' if self.joiners else 'maximal'}"


class Verdict(NamedTuple):
    """The judgement on one field of the file."""

    status: Literal["confirmed", "refuted", "not settled"]
    field: str
    reason: str = ""


class Verification(NamedTuple):
    """The judgement on a whole file. It `holds` if nothing in it was found to be false."""

    holds: bool
    headline: str
    verdicts: list[Verdict]
    interrupted: bool


def verify(
    claimed: ClaimedSet,
    claims: dict[str, Any],
    time_limit: float,
    threads: int | None,
    on_start: Callable[[Run], object],
    certificate: str | None = None,
) -> Verification:
    """Judge a set and the claims about it, by their fields. The other arguments are for the searches, as in `find`.

    With a `certificate` there is no search, and the set must be the best by that.
    """
    prover = _Prover(claimed, time_limit, threads, on_start)
    if certificate is not None:
        try:
            prover.rely_on(_certified_value(claimed, certificate))
        except ValueError as fault:
            return Verification(False, f"not proved: the certificate is rejected, because {fault}", [], False)
    verdicts = [*_on_counts(claimed, claims), *_on_significance(claimed, claims), *prover.verdicts(claims)]
    refuted = [verdict.field for verdict in verdicts if verdict.status == "refuted"]
    # A set is taken to be offered as a clique unless the file says that it is none.
    is_false_clique = bool(claimed.flaw) and claims.get("is_clique", True)
    if is_false_clique:
        headline = f"not {claimed.kind}: {claimed.flaw}"
    elif refuted:
        headline = f"not as claimed: {claimed.description()}, but the file is wrong about {', '.join(refuted)}"
    else:
        headline = f"verified: {claimed.description()}"
    return Verification(not (is_false_clique or refuted), headline, verdicts, prover.interrupted)


def _certified_value(claimed: ClaimedSet, path: str) -> int | float:
    """The best value by a certificate. A `ValueError` says why it is rejected."""
    names = list(map(str, claimed.graph.labels))
    tails, heads = all_edges(adjacency_of(claimed.graph))
    edges = ((names[u], names[v]) for u, v in zip(tails.tolist(), heads.tolist(), strict=True))
    whole = claimed.weights.whole.tolist() if claimed.weights else [1] * len(names)
    sets, value = checker.check(path, edges, dict(zip(names, whole, strict=True)))
    if (sets == "independent sets") != claimed.complement:
        raise ValueError(f"it is about {'independent sets' if not claimed.complement else 'cliques'}")
    return claimed.weights.unscaled(value) if claimed.weights else value


def _on_counts(claimed: ClaimedSet, claims: dict[str, Any]) -> Iterator[Verdict]:
    """The verdicts on what can simply be counted."""
    graph = claimed.graph
    facts = {"graph.n": graph.n, "graph.m": graph.m, "size": len(claimed.vertices), "edges": claimed.edges}
    for field, fact in facts.items():
        if field in claims:
            yield _verdict(field, claims[field] == fact, f"it is {fact}")
    if "weight" in claims:
        is_equal = _within(claims["weight"], claimed.value) and _within(claimed.value, claims["weight"])
        yield _verdict("weight", is_equal, f"it is {claimed.value}")
    if "is_clique" in claims:
        if claimed.flaw:
            yield _verdict("is_clique", not claims["is_clique"], claimed.flaw)
        else:
            yield _verdict("is_clique", claims["is_clique"], f"it is {claimed.kind}")


def _on_significance(claimed: ClaimedSet, claims: dict[str, Any]) -> Iterator[Verdict]:
    """The verdicts on `log10_p` and `significant`."""
    # A search that is stopped before it has counted the degrees reports 0, the bound that holds for any set.
    is_modest = claims.get("stopped", "done") != "done" and claims.get("log10_p") == 0
    if "log10_p" in claims:
        is_close = math.isclose(claims["log10_p"], claimed.log10_p, rel_tol=_FIT_ERROR, abs_tol=_ROUNDING)
        yield _verdict("log10_p", is_close or is_modest, f"it is {claimed.log10_p:.1f}")
    if "significant" in claims:
        agrees = claims["significant"] == (claimed.log10_p < significance.SIGNIFICANT)
        holds = agrees or (is_modest and not claims["significant"])
        yield _verdict("significant", holds, f"log10 p is {claimed.log10_p:.1f}")


def _within(value: float, most: float) -> bool:
    """Whether a value is at most another. A sum of real weights may exceed it by the search's tolerance."""
    return value <= most or (isinstance(value, float) and value <= most * (1 + TOLERANCE))


def _verdict(field: str, holds: bool, otherwise: str) -> Verdict:
    return Verdict("confirmed", field) if holds else Verdict("refuted", field, otherwise)


class _Prover:
    """Judges the claims about the best clique, with searches that share one time limit."""

    def __init__(
        self, claimed: ClaimedSet, time_limit: float, threads: int | None, on_start: Callable[[Run], object]
    ) -> None:
        self._claimed = claimed
        self._time_left = time_limit
        self._threads = threads
        self._on_start = on_start
        #: The labels of the best clique that is known, and its value.
        self._best = [] if claimed.flaw else labels_of(claimed.graph, claimed.vertices) + claimed.joiners
        self._value = claimed.value_of(vertices_of(claimed.graph, self._best))
        #: The best bound that is proved.
        self._bound = claimed.value_of(np.arange(claimed.graph.n))
        #: Why a claim is not settled, if one is not.
        self._obstacle = "the time limit ran out"
        self.interrupted = False

    def rely_on(self, best: float) -> None:
        """Take the best value as proved and reached, and make no search."""
        self._value = self._bound = best
        self._best = []
        self._time_left = 0.0

    def verdicts(self, claims: dict[str, Any]) -> Iterator[Verdict]:
        """The verdicts on `upper_bound` and `optimal`. A false `optimal` means "not proved", so it claims nothing."""
        if "upper_bound" in claims:
            yield self._at_most("upper_bound", claims["upper_bound"])
        if claims.get("optimal"):
            if self._claimed.flaw:
                yield Verdict("refuted", "optimal", f"the set is not {self._claimed.kind}")
            else:
                yield self._at_most("optimal", self._claimed.value)

    def _at_most(self, field: str, most: float) -> Verdict:
        """Judge the claim that no clique has a value above `most`."""
        if self._value <= most < self._bound and not self._claimed.weights:
            # Asking for one vertex more ends at the first counterexample, and proves a loose bound cheaply.
            self._search(self._challenge_seconds(most), k=int(most) + 1)
        if _within(self._value, most) and not _within(self._bound, most):
            self._search(self._time_left, prove=True)

        measure = "weight" if self._claimed.weights else "size"
        if not _within(self._value, most):
            reason = f"there is {self._claimed.kind} of {measure} {self._value}"
            reason += f": {listed(self._best)}" if self._best else ", by the certificate"
            return Verdict("refuted", field, reason)
        if _within(self._bound, most):
            return Verdict("confirmed", field)
        reason = f"{self._obstacle}; the largest {measure} is from {self._value} to {self._bound}"
        return Verdict("not settled", field, reason)

    def _challenge_seconds(self, most: float) -> float:
        if self._value == most:
            return min(_TIGHT_CHALLENGE_SHARE * self._time_left, _TIGHT_CHALLENGE_SECONDS)
        return _LOOSE_CHALLENGE_SHARE * self._time_left

    def _search(self, seconds: float, k: int | None = None, prove: bool = False) -> None:
        """Go on from the best clique, and keep what that finds and proves."""
        if seconds <= 0:
            return
        claimed = self._claimed
        search = find_independent_set if claimed.complement else find
        try:
            result = search(
                claimed.graph,
                k,
                prove=prove,
                weights=claimed.weights.given if claimed.weights else False,
                start=self._best,
                time_limit=seconds,
                threads=self._threads,
                on_start=self._on_start,
            )
        except TooLargeError as error:
            self._obstacle = str(error)
            return
        except Interrupted as interruption:
            result = interruption.result
            self.interrupted = True
            self._obstacle = "the search was interrupted"
            self._time_left = 0.0
        self._time_left -= result.seconds
        self._bound = min(self._bound, result.upper_bound)
        if result.is_clique and result.weight > self._value:
            self._best = result.vertices
            self._value = result.weight
