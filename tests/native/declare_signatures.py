"""Writes `native/signatures.toml` from the kernels in the cache. Run it after the tests have filled that."""

import hashlib
import json
import pickle
from collections import defaultdict
from pathlib import Path

from numba import types

from hiddenclique.native import numba_internals

HEADING = """\
# The signatures of the kernels. `signatures.py` explains the notation, and `tests/native/declare_signatures.py` writes
# this file.
"""


def field_text(name, kind):
    if isinstance(kind, types.NestedArray):
        return f"{name}={kind.nitems}{kind.dtype}"
    return f"{name}={kind}".removesuffix("=int64")


def text_of(kind, tuples):
    """The notation for a type. Any named tuple in it is added to `tuples`."""
    if isinstance(kind, types.BaseNamedTuple):
        owner = kind.instance_class
        fields = " ".join(text_of(field, tuples) for field in kind)
        definition = [f"{owner.__module__.removeprefix('hiddenclique.')}.{owner.__name__}", fields]
        name = owner.__name__
        while tuples.setdefault(name, definition) != definition:
            name += "_"
        return name
    if not isinstance(kind, types.Array):
        return str(kind)
    assert kind.layout == "C", f"make the caller's {kind} contiguous"
    element = str(kind.dtype)
    if isinstance(kind.dtype, types.Record):
        element = "{" + ",".join(field_text(*member) for member in kind.dtype.members) + "}"
    return f"{element}[{':' * kind.ndim}]" + "?" * (not kind.mutable)


if __name__ == "__main__":
    tuples, kernels = {}, defaultdict(set)
    for path in sorted(numba_internals.cache_folder().glob("hiddenclique.*")):
        signature = pickle.loads(path.read_bytes()[hashlib.sha256().digest_size :])[3]
        name = path.name.rpartition("-")[0].removeprefix("hiddenclique.")
        kernels[name].add(" ".join(text_of(kind, tuples) for kind in signature.args))
    lines = [HEADING, "[kernels]", *(f'"{name}" = {json.dumps(sorted(own))}' for name, own in kernels.items())]
    lines += ["", "[tuples]", *(f"{name} = {json.dumps(own)}" for name, own in sorted(tuples.items()))]
    Path(numba_internals.__file__).with_name("signatures.toml").write_text("\n".join(lines) + "\n")
