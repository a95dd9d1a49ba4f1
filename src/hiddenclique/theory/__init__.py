"""What the theory says: thresholds, the papers' constants, and significance. These words are used throughout.

- G(n, p, k, q) is the random graph in which k *hidden* vertices link with probability q, and all other pairs with p.
- The *signal* s is what one pair says about whether both its ends are hidden, and c = k √(s/n).
- A *lead* is how far the hidden vertices stand out from the others, in standard deviations.
- The *null model* is a random graph with the observed degrees and nothing hidden in it.
- The *price* of a search is the logarithm of the number of sets that it could have chosen. A set's *surprise* is the
  evidence against the null model, less that price.
"""

import lazy_loader

# The public names are listed in `__init__.pyi`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
