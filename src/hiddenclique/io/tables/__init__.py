"""Tables, from files and from data frames, read in three steps, which `graphs` runs.

1. `delimited`, `json_lines` and `frames` give a `Table` of cells, and `logs` joins the `parts` of one log. `delimiters`
   and `tidying` prepare a text for Arrow, and `confinement` and `decoding` unpack workbooks and Parquet within limits.
2. `header`, `ends`, `weight_column` and `times` decide what its rows and columns mean. `readings` scores each choice of
   ends, from the evidence in `titles`, `columns` and `numbers`.
3. `edge_list` runs the `row_checks`, makes the rows' `links` from their `name_lists`, joins second `spellings`, finds
   the `labels` and makes the `Edges`.

Other kinds of table have their own steps 2 and 3: `grid` for an adjacency matrix, `measured_matrix` with its
`descriptions` for a matrix of measurements, and `vertex_table` for the weights of vertices.

A *title* names a column, and the *header* is the row of titles. The *ends* are the columns of the tails and the heads.
A *name* is a cell that stands for a vertex, and its *code* is its number in the table's `NameIndex`. A *reading* is
one choice of ends. A *melted* table is a matrix in long form, with a row for every pair.
"""
