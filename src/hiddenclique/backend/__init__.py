"""A backend for NetworkX. NetworkX imports this file whenever it starts, so it must import nothing."""

_EXACT = "The search has no time limit, so its answer is exact."
_TIMED = "It returns the best that a search finds in `time_limit` seconds, which is often the optimum."
_THREADS = {"threads : int, optional": "The number of threads; all cores by default."}
_TIME_LIMIT = {"time_limit : float, optional": "The seconds to search, 2 by default."}


def info() -> dict[str, object]:
    """What NetworkX says of the backend in its documentation."""
    exact = "max_weight_clique", "find_cliques", "find_cliques_recursive", "enumerate_all_cliques", "node_clique_number"
    timed = "max_clique", "large_clique_size", "maximum_independent_set"
    return {
        "backend_name": "hiddenclique",
        "project": "hiddenclique",
        "package": "hiddenclique",
        "short_summary": "Compiled searches for cliques and independent sets.",
        "functions": {name: {"additional_docs": _EXACT, "additional_parameters": _THREADS} for name in exact}
        | {name: {"additional_docs": _TIMED, "additional_parameters": _THREADS | _TIME_LIMIT} for name in timed},
    }
