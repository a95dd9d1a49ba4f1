"""Find cliques and tightly linked groups that are hidden in graphs.

A clique is a set of vertices that are all linked to each other. `find` looks for the largest one, `find_groups` for the
unusually tight groups of a network, and `find_blocks` for raised values in a matrix.

>>> import hiddenclique as hc
>>> instance = hc.plant(2000, 30, rng=0)
>>> hc.find(instance.graph).vertices == instance.vertices
True
"""

import lazy_loader

__version__ = "0.3.0"

# The public names are listed in `__init__.pyi`. Each is imported on first use, so `--help` does not wait for Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
