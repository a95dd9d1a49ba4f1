"""`hiddenclique compile`."""

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import progress
from hiddenclique.core.progress import note


def compile(threads: options.Threads = None) -> None:
    """Compile everything now, so that no later command waits for that.

    The searches are compiled for your processor when they are first used. Run this when you build an image.
    """
    from hiddenclique.native.numba_internals import cache_folder, cache_is_usable

    if not cache_is_usable():
        raise hc.InputError("compiled code could not be kept, so nothing was compiled")
    with progress("compiling"):
        count = hc.compile_kernels(threads=threads)
    note(f"{count} kernels are ready in {cache_folder()}")
