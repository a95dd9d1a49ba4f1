"""Sweeps, which measure how often methods succeed on random graphs or matrices.

`sweep.py` is the way in. `grid.py`, `entrants.py` and `trials.py` say what is to be run. `executors.py` and
`workers.py` take each trial to a process in which `scoring.py` runs it, and `store.py` saves its row. `curves.py` and
`detection.py` turn rows into rates, which `tables.py`, `wording.py`, `diagram.py` and `exports.py` present.

These words are used throughout.

- A cell is one combination of a sweep's parameters, such as n, k and p.
- An entrant is one method with its options.
- A trial is one run of one entrant on one graph. The entrant gives a response, which is scored to make a row.
- A null graph has nothing hidden in it.
- A store is the folder in which the rows are saved.
- A point sums up one entrant's trials in one cell, and a curve is its points as the hidden part grows stronger.
"""
