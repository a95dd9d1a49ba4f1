"""Random graphs and matrices, most of them with something hidden in them.

- The *background* is the random graph or matrix before anything is hidden.
- To *plant* a set is to redraw the pairs inside it. The set is then called planted, or hidden.
- An *instance* is a graph or matrix together with what was planted in it and the seed that gives it again.
"""
