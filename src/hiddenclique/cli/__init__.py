"""The command line, which is the only code that prints.

Each command has a file of its name, and `main.py` gathers them. `options.py`, `weights.py` and `names.py` read the
arguments that several commands share. `output.py` and the files named `print_*.py` show the results.

- A note is a line on standard error. Standard output holds only the result, so that it can be piped.
- A reading is a graph together with the account of how its file was read.

Help must be instant, so these files import nothing that needs NumPy or Numba until a command runs.
"""
