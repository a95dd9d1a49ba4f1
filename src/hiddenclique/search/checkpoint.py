"""A file that holds the progress of a search, so that the same call can go on from it.

The manual's page on long runs describes the format.
"""

import hashlib
import json
import os
import time
from pathlib import Path
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.core.files import whole_file
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.base import Graph
from hiddenclique.graph.complement import Complement
from hiddenclique.search.problem import Problem
from hiddenclique.search.proof import Branching
from hiddenclique.search.remainder import Part, Remainder

_NAME, VERSION = "hiddenclique checkpoint", 1
#: The seconds between two saves are at least these, and at least this many times what a save takes.
_INTERVAL, _SAVES_APART = 1.0, 30


def _graph_digest(graph: Graph) -> str:
    digest = hashlib.sha256(np.array(graph.n, "<i4").tobytes())
    for ends in graph.edges():
        current().check()
        digest.update(np.column_stack(ends).astype("<i4").tobytes())
    return digest.hexdigest()


def _weights_digest(weights: Array | None) -> str | None:
    return None if weights is None else hashlib.sha256(weights.astype("<i8").tobytes()).hexdigest()


class Checkpoint:
    """The file at `path`, for the problem that was `asked`. The search runs on `graph`, which may be a stored copy.

    If the file exists, its best set and its bound go to the incumbent.
    """

    def __init__(self, path: str | os.PathLike[str], asked: Problem, graph: Graph, incumbent: Incumbent) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"checkpoint must be the path of a file, not {path!r}")
        self._path, self._incumbent, self._graph = Path(path), incumbent, graph
        original = asked.graph.original if isinstance(asked.graph, Complement) else asked.graph
        self._question = {
            "graph": _graph_digest(original),
            "sets": "cliques" if original is asked.graph else "independent sets",
            "weights": _weights_digest(asked.weights),
            "k": asked.goal,
        }
        #: What is left of each proof, as the file has it; and the proofs that are running.
        self._saved: dict[str, Any] = {}
        self._running: dict[str, Branching] = {}
        if self._path.exists():
            self._load()
        self.save()

    def _load(self) -> None:
        content = _read(self._path)
        faults = {
            "graph": "another graph",
            "sets": f"a search for {content['sets']}",
            "weights": "a search with other weights" if content["weights"] else "a search without weights",
            "k": f"a search that stops at k = {content['k']}" if content["k"] else "a search without k",
        }
        for field, fault in faults.items():
            if content[field] != self._question[field]:
                raise InputError(f"the checkpoint {self._path} belongs to {fault}: name another file")
        best = self._graph.checked(np.array(content["best"], np.int64))
        if self._graph.missing_edge(best):
            raise FormatError(f"the checkpoint {self._path} is damaged: its set is not one of this graph")
        self._incumbent.offer(best, "checkpoint")
        self._incumbent.tighten(content["bound"], content["reason"])
        self._saved = content["proofs"]

    def resume(self, problem: Problem) -> Branching:
        """The proof of a problem, which goes on where the file left it. The problem may be a piece of the whole."""
        key = "whole"
        if problem.graph is not self._graph:
            facts = _graph_digest(problem.graph), _weights_digest(problem.weights), problem.goal
            key = hashlib.sha256(json.dumps(facts).encode()).hexdigest()
        # Equal pieces are told apart by the order in which they come.
        key = next(own for i in range(len(self._running) + 1) if (own := f"{key}/{i}") not in self._running)
        self._running[key] = Branching(problem, _remainder(self._saved[key]) if key in self._saved else None)
        return self._running[key]

    def save_if_due(self) -> None:
        """Save, unless that was done a moment ago."""
        if time.monotonic() > self._due:
            self.save()

    def save(self) -> None:
        """Replace the file in one step."""
        started = time.monotonic()
        for key, proof in self._running.items():
            if remainder := proof.remainder():
                self._saved[key] = _as_json(remainder)
        bound, reason = self._incumbent.bounds[-1]
        facts = {"best": self._incumbent.best.tolist(), "bound": bound, "reason": reason, "proofs": self._saved}
        body = json.dumps(self._question | facts, separators=(",", ":")).encode() + b"\n"
        with whole_file(self._path) as stream:
            stream.write(f"{_NAME} {VERSION} {hashlib.sha256(body).hexdigest()}\n".encode() + body)
        self._due = time.monotonic() + max(_INTERVAL, _SAVES_APART * (time.monotonic() - started))


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"the checkpoint {path} must be an ordinary file")
    with path.open("rb") as stream:
        name, *rest = stream.readline(200).decode("latin-1").strip().rsplit(" ", 2)
        if name != _NAME or len(rest) != 2 or not rest[0].isdecimal():
            raise FormatError(f"{path} is no checkpoint, or a damaged one: name another file, or delete it")
        if int(rest[0]) != VERSION:
            raise FormatError(f"the checkpoint {path} has format {rest[0]}, and this release reads only {VERSION}")
        # Git and other tools may turn the ends of lines into those of Windows.
        body = stream.read().replace(b"\r\n", b"\n")
    if hashlib.sha256(body).hexdigest() != rest[1]:
        raise FormatError(f"the checkpoint {path} is damaged: delete it to start again")
    return dict(json.loads(body))


def _as_json(remainder: Remainder) -> dict[str, Any]:
    return {
        "order": remainder.order.tolist(),
        "coloured": remainder.coloured,
        "best": remainder.best.tolist(),
        "tasks": [[own.start, -own.step] for own in remainder.tasks],
        "parts": [[part.fixed.tolist(), part.candidates.tolist()] for part in remainder.parts],
    }


def _remainder(saved: dict[str, Any]) -> Remainder:
    order, best = (np.array(saved[name], np.int64) for name in ("order", "best"))
    parts = [Part(*(np.array(own, np.int64) for own in part)) for part in saved["parts"]]
    return Remainder(order, saved["coloured"], best, [range(first, -1, -step) for first, step in saved["tasks"]], parts)
