"""Other solvers, each timed in a process of its own that can be stopped. They come with the `bench` extra."""

import subprocess
import sys
import time

import hiddenclique as hc
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.graph import adjacency_of


def _networkx(n, edges):
    import networkx as nx

    graph = nx.empty_graph(n)
    graph.add_edges_from(edges)
    return graph, lambda: max(map(len, nx.find_cliques(graph)))


def _igraph(n, edges):
    import igraph

    graph = igraph.Graph(n, edges)
    return graph, graph.clique_number


def _networkit(n, edges):
    import networkit

    graph = networkit.Graph(n)
    for u, v in edges:
        graph.addEdge(u, v)
    search = networkit.clique.MaximalCliques(graph, maximumOnly=True)
    return graph, lambda: len(search.run().getCliques()[0])


def _mcqd(n, edges):
    from sage.graphs.mcqd import mcqd

    graph = _networkx(n, edges)[0]
    graph.vertices = lambda **_: list(graph)
    return graph, lambda: len(mcqd(graph))


PEERS = {"NetworkX": _networkx, "igraph": _igraph, "NetworKit": _networkit, "mcqd": _mcqd}


def peer_seconds(name, path, limit, size):
    """A peer's time for the search alone; `limit` if it takes longer, and None if it fails. It must find `size`."""
    with subprocess.Popen(
        [sys.executable, __file__, name, path], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        process.stdout.readline()
        try:
            if process.wait(limit):
                return None
        except subprocess.TimeoutExpired:
            process.kill()
            return float(limit)
        found, seconds = process.stdout.read().split()
    assert int(found) == size, f"{name} found {found} in {path}, where {size} is right"
    return float(seconds)


if __name__ == "__main__":
    loaded = hc.read(sys.argv[2])
    _, solve = PEERS[sys.argv[1]](
        loaded.n, list(zip(*(ends.tolist() for ends in all_edges(adjacency_of(loaded))), strict=True))
    )
    print("ready", flush=True)
    time.sleep(0.01)
    start = time.perf_counter()
    print(solve(), time.perf_counter() - start)
