"""Sweeps, which measure how often methods succeed on random graphs. These words are used throughout.

- A cell is one combination of a sweep's parameters, such as n, k and p.
- An entrant is one method with its options.
- A trial is one run of one entrant on one graph, and its outcome is a row.
- A null graph has nothing hidden in it.
- A store is the folder in which the rows are saved.
"""
