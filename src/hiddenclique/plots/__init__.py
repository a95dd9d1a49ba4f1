"""Pictures. Each function draws on the Matplotlib axes given, or on new ones, and returns them.

A found set may be a `Result`, a `Group`, or a collection of labels.
"""

import lazy_loader

# The public names are listed in `__init__.pyi`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
