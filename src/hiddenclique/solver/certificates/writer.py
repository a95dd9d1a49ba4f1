"""Writing the certificate for a clique that has been proved the best."""

import gzip
import hashlib
import json
import os
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.core.budget import SLICE_WORK, check
from hiddenclique.core.errors import TooLargeError
from hiddenclique.core.files import whole_file
from hiddenclique.core.weights import HEAVIEST
from hiddenclique.graph.adjacency import Adjacency, all_edges
from hiddenclique.graph.complement import Complement
from hiddenclique.graph.convert import complement_of
from hiddenclique.native.keys import edge_keys, first_of, second_of
from hiddenclique.solver.exact import lanes
from hiddenclique.solver.exact.branch_and_bound_kernel import Turn, new_lane, search
from hiddenclique.solver.exact.transcript_kernel import new_transcript

_FIRST_LINE = b"hiddenclique certificate 1\n"
#: The most bytes of a certificate. The checker takes some minutes for so many.
MOST_BYTES = 100_000_000
#: The tree of a proof with more nodes than this would not fit. Nor would the tasks of more edges than this.
MOST_NODES = 2_000_000
MOST_EDGES = 20_000_000
TOO_LARGE = f"it would take over {MOST_BYTES // 10**6} MB"
#: Higher levels take several times as long, and save little.
_COMPRESSION = 4


def write_certificate(
    path: str | os.PathLike[str], asked: Adjacency, labels: Sequence[Hashable], weights: Array | None, best: Vertices
) -> None:
    """Prove again that no clique beats `best`, and write how. The file appears whole or not at all.

    Raises:
        TooLargeError: If it would pass `MOST_BYTES`.
    """
    original = asked.original if isinstance(asked, Complement) else asked
    graph = asked if original is asked else complement_of(original)
    order = graph.peel()[0] if graph.n else no_vertices()
    if weights is None:
        weights = np.ones(graph.n, np.int64)
    header = {
        "sets": "cliques" if original is asked else "independent sets",
        "best": [str(labels[v]) for v in best.tolist()],
        "order": [str(labels[v]) for v in order.tolist()],
        "weights": weights[order].tolist(),
        "edges": _digest(original, order),
    }
    with whole_file(path) as file, gzip.GzipFile("", "wb", _COMPRESSION, file, mtime=0) as stream:
        stream.write(_FIRST_LINE + json.dumps(header).encode() + b"\n")
        for block in _transcript(graph, order, weights[order], int(weights[best].sum())):
            stream.write(block)
            if file.seekable() and file.tell() > MOST_BYTES:
                raise TooLargeError(TOO_LARGE)


def _digest(graph: Adjacency, order: Vertices) -> str:
    """The hash of a line for each edge, with the places of its ends."""
    place = np.argsort(order)
    tails, heads = all_edges(graph)
    keys = np.sort(edge_keys(place[tails], place[heads]))
    lines = map("{} {}\n".format, first_of(keys).tolist(), second_of(keys).tolist())
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _transcript(graph: Adjacency, order: Vertices, weights: Array, value: int) -> Iterator[bytes]:
    """The transcript of one lane that searches every task for a clique above this value. `weights` go by place."""
    ordered = lanes.ordered(graph, order)
    capacity = lanes.task_bounds(ordered, weights).capacity
    lane = new_lane(ordered, capacity, capacity + 1, weighted=True)
    lanes.assign(lane, lanes.all_tasks(order))
    transcript = new_transcript(capacity)
    unbounded = np.full(len(order), HEAVIEST)
    while lanes.has_work(lane):
        check()
        search(ordered, unbounded, weights, None, transcript, lane, Turn(value, HEAVIEST, SLICE_WORK))
        assert not len(lane.clique()), "a clique beats one that was proved the best: please report this graph"
        yield transcript.take()
