"""A file that holds the progress of a search, so that the same call can go on from it.

docs/formats.md describes the format.
"""

import hashlib
import json
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from hiddenclique.core import clock, memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import uncounted
from hiddenclique.core.errors import FormatError, InputError, Interrupted, SaveError
from hiddenclique.core.files import is_plain, whole_file
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.locks import reserved
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.complement import Complement
from hiddenclique.solver.exact.branch_and_bound import BranchAndBound
from hiddenclique.solver.exact.remainder import Part, Remainder
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.result import Result

#: The first line of a file has this name, the version of the format, and a digest of the rest.
_NAME = "hiddenclique checkpoint"
VERSION = 1
#: No more bytes are read of the first line of a file, which may be anything.
_LONGEST_HEADING = 200
#: The least seconds between two saves, which is about what a killed search loses.
_INTERVAL = 1.0
#: Saves are also apart by this many times what one takes, so that saving takes a small share of the time.
_SAVES_APART = 30
#: The key of the proof on the whole graph.
_WHOLE = "whole"
#: How the key of a proof on one connected piece starts.
_PIECE = "piece-"


def _graph_digest(graph: Adjacency) -> str:
    if not (graph.bits_at_hand or graph.lists_at_hand):
        # Listing the edges of a larger graph could take days, and no proof could run on it.
        memory.require(graph.n**2 / 8, f"a checkpoint of a proof on {graph.n:,} vertices")
    digest = hashlib.sha256(np.array(graph.n, "<i4").tobytes())
    for tails, heads in graph.edges():
        pairs = np.empty((len(tails), 2), "<i4")
        pairs[:, 0] = tails
        pairs[:, 1] = heads
        digest.update(pairs.data)
    return digest.hexdigest()


def _matrix_digest(graph: Adjacency) -> str:
    """A digest for the complement of a thin graph, whose list of edges is 32 times as long as its bit matrix."""
    rows = graph.to_bits().view(np.uint8)[:, : (graph.n + 7) // 8]
    return hashlib.sha256(rows.tobytes()).hexdigest()


def _weights_digest(weights: Array | None) -> str | None:
    return None if weights is None else hashlib.sha256(weights.astype("<i8").tobytes()).hexdigest()


@contextmanager
def opened(
    path: str | os.PathLike[str], asked: Problem, graph: Adjacency, incumbent: Incumbent
) -> Iterator["Checkpoint"]:
    """A `Checkpoint` that no other run can use meanwhile."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"checkpoint must be the path of a file, not {path!r}")
    if not is_plain(path):
        raise InputError(f"the checkpoint {path} must be an ordinary file")
    with reserved(Path(path), f"another search is using the checkpoint {path}: wait for it, or name another file"):
        yield Checkpoint(Path(path), asked, graph, incumbent)


class Checkpoint:
    """The file at `path`, for the problem that was `asked`. The search runs on `graph`, which may be a stored copy.

    If the file exists, its best set and its bound go to the incumbent. Otherwise it is written at once.
    """

    def __init__(self, path: Path, asked: Problem, graph: Adjacency, incumbent: Incumbent) -> None:
        self._path = path
        self._graph = graph
        self._incumbent = incumbent
        original = asked.graph.original if isinstance(asked.graph, Complement) else asked.graph
        #: What a file must be about, for this run to go on from it.
        self._question = {
            "graph": _graph_digest(original),
            "sets": "cliques" if original is asked.graph else "independent sets",
            "weights": _weights_digest(asked.weights),
            "k": asked.goal,
        }
        #: What is left of each proof, as the file has it.
        self._saved: dict[str, Any] = {}
        #: The proofs of this run, by the same keys.
        self._running: dict[str, BranchAndBound] = {}
        #: The file's first line when this run last read or wrote it.
        self._heading = b""
        self._warned = False
        if path.exists():
            self._load()
        else:
            self._save()
        self._due = clock.now() + _INTERVAL

    def _load(self) -> None:
        """Take over the file's set, bound and proofs, if it is about the same question."""
        heading, content = _read(self._path)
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
        self._saved |= content["proofs"]
        self._heading = heading

    def _name_of(self, problem: Problem) -> str:
        """A name for a proof that is the same in every run."""
        if problem.graph is self._graph:
            return _WHOLE
        if all(key.startswith((_WHOLE, _PIECE)) for key in self._saved):
            prefix = _PIECE
            digest = _matrix_digest(problem.graph)
        else:
            # The file was begun by release 0.2.0, which named a piece by its edges.
            prefix = ""
            with uncounted():
                digest = _graph_digest(problem.graph)
        facts = digest, _weights_digest(problem.weights), problem.goal
        return prefix + hashlib.sha256(json.dumps(facts).encode()).hexdigest()

    def resume(self, problem: Problem) -> BranchAndBound:
        """The proof of a problem, which goes on where the file left it. The problem may be a piece of the whole."""
        name = self._name_of(problem)
        # Equal pieces are told apart by the order in which they come.
        copy = 0
        while f"{name}/{copy}" in self._running:
            copy += 1
        key = f"{name}/{copy}"
        remainder = _from_json(self._saved[key]) if key in self._saved else None
        self._running[key] = BranchAndBound(problem, remainder)
        return self._running[key]

    def save_after(self, search: Callable[[], Result]) -> Result:
        """The result of a search, which is saved however it ends. If that fails, the error carries the result."""
        try:
            result = search()
        except BaseException as ending:
            failure = self._try_saving()
            if failure and isinstance(ending, Interrupted):
                raise ending from SaveError(failure, ending.result)
            raise
        if failure := self._try_saving():
            raise SaveError(failure, result)
        return result

    def save_if_due(self) -> None:
        """Save, unless that was done a moment ago. A failure does not end the search, as a later save may succeed."""
        if clock.now() <= self._due:
            return
        failure = self._try_saving()
        if failure and not self._warned:
            self._warned = True
            warnings.warn(f"{failure}; the search goes on, and will try again", stacklevel=1)

    def _try_saving(self) -> str | None:
        """Save, or return a message that says why that failed."""
        started = clock.now()
        try:
            self._save()
        except (InputError, OSError, MemoryError) as error:
            # Python's own MemoryError has no message.
            cause = str(error) if str(error) else "the memory ran out"
            return f"the progress is not saved: {cause}"
        finally:
            self._due = clock.now() + max(_INTERVAL, _SAVES_APART * (clock.now() - started))
        return None

    def _save(self) -> None:
        """Replace the file in one step."""
        # Where a file system has no locks, another run may have written. What it found and proved must stay.
        if self._path.exists() and _heading_of(self._path) != self._heading:
            self._load()
        for key, proof in self._running.items():
            if remainder := proof.remainder():
                self._saved[key] = _as_json(remainder)
        bound, reason = self._incumbent.bounds[-1]
        facts = {"best": self._incumbent.best.tolist(), "bound": bound, "reason": reason, "proofs": self._saved}
        body = json.dumps(self._question | facts, separators=(",", ":")).encode() + b"\n"
        heading = f"{_NAME} {VERSION} {hashlib.sha256(body).hexdigest()}".encode()
        with whole_file(self._path) as stream:
            stream.write(heading + b"\n" + body)
        self._heading = heading


def _heading_of(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.readline(_LONGEST_HEADING).strip()


def _read(path: Path) -> tuple[bytes, dict[str, Any]]:
    """A file's first line, and its content."""
    with path.open("rb") as stream:
        heading = stream.readline(_LONGEST_HEADING).strip()
        words = heading.decode("latin-1").rsplit(" ", 2)
        if len(words) != 3 or words[0] != _NAME or not words[1].isdecimal():
            raise FormatError(f"{path} is no checkpoint, or a damaged one: name another file, or delete it")
        _, version, digest = words
        if int(version) != VERSION:
            raise FormatError(f"the checkpoint {path} has format {version}, and this release reads only {VERSION}")
        # Git and other tools may turn the ends of lines into those of Windows.
        body = stream.read().replace(b"\r\n", b"\n")
    if hashlib.sha256(body).hexdigest() != digest:
        raise FormatError(f"the checkpoint {path} is damaged: delete it to start again")
    return heading, dict(json.loads(body))


def _as_json(remainder: Remainder) -> dict[str, Any]:
    return {
        "order": remainder.order.tolist(),
        "coloured": remainder.coloured,
        "best": remainder.best.tolist(),
        "tasks": [[tasks.start, -tasks.step] for tasks in remainder.tasks],
        "parts": [[part.fixed.tolist(), part.candidates.tolist()] for part in remainder.parts],
    }


def _from_json(saved: dict[str, Any]) -> Remainder:
    return Remainder(
        order=np.array(saved["order"], np.int64),
        coloured=saved["coloured"],
        best=np.array(saved["best"], np.int64),
        tasks=[range(first, -1, -step) for first, step in saved["tasks"]],
        parts=[Part(np.array(fixed, np.int64), np.array(candidates, np.int64)) for fixed, candidates in saved["parts"]],
    )
