"""Tables, from files and from data frames, read in three steps.

1. `delimited` and `frames` give a `Table` of cells.
2. `header`, `ends` and `weights` decide what its rows and columns mean, from the evidence in `titles` and `columns`.
3. `edges` runs the `checks` and builds the graph. `grids` does steps 2 and 3 for a table that is a matrix.
"""
