"""The declared signatures of the kernels, which `signatures.toml` lists.

A signature is the types of a kernel's arguments. Numba compiles a kernel for each signature that it is called with,
so the list says all that can ever need compiling. The tests fail on a call that is not in it. A type is written as:

- `int64`, `float64`, `bool` or `none`;
- `int32[:]` or `int64[::]` for a contiguous array with one colon for each axis, with `?` after it if it is read-only;
- `{depth,hot=float64}` for a record, whose fields are int64 unless it says otherwise;
- the name of a named tuple, whose fields the file lists under `tuples`.
"""

import tomllib
from functools import cache
from importlib import import_module, resources
from typing import Any

import numba
import numpy as np
from numba import types


@cache
def _declarations() -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "signatures.toml").read_text(encoding="utf-8"))


def named(name: str) -> Any:
    """A kernel or a class, by its module within the package and its own name."""
    module, _, member = name.rpartition(".")
    return getattr(import_module(f"hiddenclique.{module}"), member)


def declared() -> dict[str, list[str]]:
    """The signatures of each kernel, by its name. Each is the types of the arguments, with spaces between."""
    return dict(_declarations()["kernels"])


def types_of(signature: str) -> tuple[Any, ...]:
    """Numba's types for a signature."""
    return tuple(map(_type_of, signature.split()))


def _type_of(text: str) -> Any:
    if text in _declarations()["tuples"]:
        name, fields = _declarations()["tuples"][text]
        return types.BaseTuple.from_types(types_of(fields), named(name))
    if text == "none":
        return types.none
    name, _, axes = text.partition("[")
    fields = (field.partition("=") for field in name.strip("{}").split(","))
    is_record = name.startswith("{")
    dtype = np.dtype([(own, kind or "int64") for own, _, kind in fields], align=True) if is_record else np.dtype(name)
    element = numba.from_dtype(dtype)
    return types.Array(element, axes.count(":"), "C", readonly=axes.endswith("?")) if axes else element
