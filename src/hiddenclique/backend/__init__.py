"""A backend for NetworkX: its functions for cliques run on our searches when they get `backend="hiddenclique"`.

NetworkX imports this file whenever it starts, so it must import nothing. The functions are in `interface.py`.
"""

_EXACT_FUNCTIONS = [
    "max_weight_clique",
    "find_cliques",
    "find_cliques_recursive",
    "enumerate_all_cliques",
    "node_clique_number",
]
_TIMED_FUNCTIONS = ["max_clique", "large_clique_size", "maximum_independent_set"]

_EXACT = "The search has no time limit, so its answer is exact."
_TIMED = "It returns the best that a search finds in `time_limit` seconds, which is often the optimum."
_THREADS = {"threads : int, optional": "The number of threads; all cores by default."}
_TIME_LIMIT = {"time_limit : float, optional": "The seconds to search, 2 by default."}


def info() -> dict[str, object]:
    """What NetworkX says of the backend in its documentation."""
    functions = {}
    for name in _EXACT_FUNCTIONS:
        functions[name] = {"additional_docs": _EXACT, "additional_parameters": _THREADS}
    for name in _TIMED_FUNCTIONS:
        functions[name] = {"additional_docs": _TIMED, "additional_parameters": _THREADS | _TIME_LIMIT}
    return {
        "backend_name": "hiddenclique",
        "project": "hiddenclique",
        "package": "hiddenclique",
        "short_summary": "Compiled searches for cliques and independent sets.",
        "functions": functions,
    }
