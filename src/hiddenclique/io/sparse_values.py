"""Matrices that are large and mostly zeros, which are never made dense."""

import math
from typing import Any

import numpy as np

from hiddenclique.core import memory
from hiddenclique.io.objects import is_sparse

#: Up to this many cells, a search that ranks every value takes only seconds.
LARGE = 10_000_000
#: If at most this share of the values is not 0, then where they are says most of what they have to say.
_SPARSE = 0.25
#: Compressed rows have an offset for each line, however few the entries are.
_BYTES_PER_LINE = 16


def is_large_and_sparse(values: Any) -> bool:
    """Whether a dense matrix, or one in `compressed` rows, is large and mostly zeros, and otherwise positive."""
    cells = math.prod(values.shape)
    if cells <= LARGE or len(values.shape) != 2 or min(values.shape) < 2 or values.dtype.kind not in "biuf":
        return False
    stored = values.data if is_sparse(values) else values
    # A missing value fails both comparisons.
    return bool(0 < np.count_nonzero(stored) <= _SPARSE * cells and stored.min() >= 0 and stored.max() < math.inf)


def compressed(values: Any) -> Any:
    """A matrix as compressed sparse rows, in which entries that repeat are added up. The caller's is not changed."""
    from scipy.sparse import csr_array

    height, width = values.shape
    memory.require(_BYTES_PER_LINE * (height + width), f"a matrix of {height:,} by {width:,}")
    if values.dtype == np.float16:
        # SciPy has no sparse arrays of this type.
        values = values.astype(np.float32)
    rows = csr_array(values)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows
