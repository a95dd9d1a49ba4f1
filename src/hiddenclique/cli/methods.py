"""`hiddenclique methods`."""

from hiddenclique.cli.output import print_table


def methods() -> None:
    """List the methods that `find --method` takes."""
    from hiddenclique.solver.methods.table import METHODS

    rows = []
    for method in METHODS.values():
        needs_k = "yes" if method.needs_k else "no"
        finds_dense_sets = "yes" if method.dense else "no"
        rows.append([method.name, method.source, method.cost, method.threshold, needs_k, finds_dense_sets])
    print("Use auto, the default, unless you are studying a method. A threshold is the size of clique that it needs.\n")
    print_table(["method", "source", "cost", "threshold at p = 1/2", "needs k", "q < 1"], rows)
