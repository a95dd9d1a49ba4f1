"""The algorithms that `find` offers, in a file each, and the `table` that names them.

A method is a function of a `Problem` and a `Run` that returns a set of vertices. Its keyword arguments are its options.
The file of a paper's method uses the paper's letters.
"""
