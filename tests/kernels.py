"""The package's kernels, and the signatures that they have been compiled for in this process."""

from importlib import import_module
from pathlib import Path

from numba.extending import is_jitted

import hiddenclique as hc
from hiddenclique.native import signatures
from hiddenclique.native.numba_internals import kernel_sources


def all_kernels():
    """Each kernel by its name. Only kernels release the GIL, which tells them from routines."""
    paths = (path.relative_to(Path(hc.__file__).parents[1]).with_suffix("") for path in kernel_sources())
    members = (value for path in paths for value in vars(import_module(".".join(path.parts))).values())
    kernels = [value for value in members if is_jitted(value) and value.targetoptions.get("nogil")]
    return {f"{kernel.__module__}.{kernel.__name__}".removeprefix("hiddenclique."): kernel for kernel in kernels}


def undeclared():
    declared = signatures.declared()
    return [
        f"{name}{signature}"
        for name, kernel in all_kernels().items()
        for signature in kernel.signatures
        if signature not in map(signatures.types_of, declared.get(name, []))
    ]
