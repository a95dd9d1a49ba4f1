"""`hiddenclique methods`."""

from hiddenclique.cli.output import print_table


def methods() -> None:
    """List the methods that `find --method` takes."""
    from hiddenclique.solver.methods.table import METHODS

    rows = [
        [m.name, m.source, m.cost, m.threshold, "yes" if m.needs_k else "no", "yes" if m.dense else "no"]
        for m in METHODS.values()
    ]
    print("Use auto, the default, unless you are studying a method. A threshold is the size of clique that it needs.\n")
    print_table(["method", "source", "cost", "threshold at p = 1/2", "needs k", "q < 1"], rows)
