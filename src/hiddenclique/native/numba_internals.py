"""The three changes that we make to Numba through its private members. No other file touches one.

**Our own cache of compiled kernels.** Numba's cache does not notice a change in a callee from another file or in a
setting such as bounds checking. It trusts a damaged file, its index can be garbled by two first runs at once, and
loading from it sets up a run-time library that takes 0.2 s and that kernels do not need. Ours has one file for each
kernel and signature, with a checksum and no index, in a folder that is named after a hash of the kernels' sources.
Loading a file runs the code in it, and anyone can compute a checksum. So the cache is made private, and is used only
where no other user but root could have changed it, which `native/trust.py` decides.

**One compilation for each routine.** Numba compiles a callee again for each constant that it is called with. The
public `register_jitable` avoids that, but compiles it again for each kind of caller, which takes a tenth longer.

**No machine code for routines.** Numba optimises each routine and turns it into machine code, and then does both again
in every caller. Only kernels are ever run, so a routine is left as the intermediate code that its callers take in.
That saves a third of the compiler's time.

These are all the private members that we rely on, and `tests/native/test_jit.py` exercises each:

- a dispatcher's `_cache`, on which it calls `load_overload` and `save_overload`;
- its `_compile_for_args`, which it calls when Python passes it new types of arguments;
- its `get_call_template`, which Numba calls when compiled code does;
- `CompileResult._reduce` and `_rebuild` with `serialize.dumps`, which turn compiled code into bytes and back;
- the two last steps of a `JITCodeLibrary`, `_optimize_final_module` and `_finalize_final_module`.

A dispatcher is the object that `numba.njit` returns.
"""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import llvmlite
import numba
from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.serialize import dumps

from hiddenclique.core.display import harmless
from hiddenclique.core.drafts import PRIVATE
from hiddenclique.core.errors import InputError
from hiddenclique.core.files import whole_file
from hiddenclique.native.trust import check_file, trusted_folder

#: The members of `numba.config` that change the machine code.
SETTINGS = (
    "BOUNDSCHECK",
    "CPU_FEATURES",
    "CPU_NAME",
    "DEBUGINFO_DEFAULT",
    "DEBUG_JIT",
    "DEBUG_NRT",
    "DISABLE_INTEL_SVML",
    "ENABLE_AVX",
    "ENABLE_PROFILING",
    "EXTEND_VARIABLE_LIFETIMES",
    "LLVM_REFPRUNE_FLAGS",
    "LLVM_REFPRUNE_PASS",
    "LOOP_VECTORIZE",
    "OPT",
    "SLP_VECTORIZE",
    "USING_SVML",
)
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def _name_for(facts: object) -> str:
    """A short file name that differs whenever the facts do."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def kernel_sources() -> list[Path]:
    """The files that may hold compiled code: those of `native`, and each whose name ends in `_kernel.py`."""
    native = Path(__file__).parent
    return sorted([*native.glob("*.py"), *native.parent.rglob("*_kernel.py")])


@cache
def cache_folder() -> Path:
    """Where the kernels that come from these sources and this compiler are kept."""
    sources = [hashlib.sha256(path.read_bytes()).digest() for path in kernel_sources()]
    return _cache_root() / _name_for((sys.version, numba.__version__, llvmlite.__version__, sources))


def _cache_root() -> Path:
    """The folder for the kernels of all versions. A variable that is empty counts as not set."""
    if os.environ.get("HIDDENCLIQUE_CACHE"):
        return Path(os.environ["HIDDENCLIQUE_CACHE"])
    if os.environ.get("XDG_CACHE_HOME"):
        return Path(os.environ["XDG_CACHE_HOME"], "hiddenclique")
    return Path(os.path.expanduser("~/.cache"), "hiddenclique")  # noqa: PTH111 (never raises)


@cache
def _processor() -> tuple[str, str, str]:
    """The platform, the processor and its features. Machines that share a home folder may differ in these."""
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features on every platform.
        features = ""
    return binding.get_process_triple(), binding.get_host_cpu_name(), features


def _checksum(path: Path, content: bytes) -> bytes:
    """The checksum covers the name too, so that a file which holds another kernel's code fails it."""
    return hashlib.sha256(path.name.encode() + content).digest()


@cache
def _note(text: str) -> None:
    """Say once why the cache is of no use. Unlike a warning, a log record cannot be turned into an error."""
    logging.getLogger("hiddenclique").warning(harmless(f"note: {text}"))


def cache_is_usable() -> bool:
    """Make the cache's folder if need be, and say whether files may be loaded from it and saved to it."""
    try:
        trusted_folder(cache_folder())
    except OSError as error:
        _note(
            f"the cache of kernels is not used, because of {error.filename}: {error.strerror}. "
            "Change that, or set HIDDENCLIQUE_CACHE to a folder of your own"
        )
        return False
    return True


def _stored(path: Path) -> bytes:
    """The content of a file in a usable folder, or nothing if it is missing or cannot be trusted."""
    try:
        check_file(path)
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        _note(f"a cached kernel in {path.parent} is not used: {error.strerror}")
        return b""


@dataclass
class _Cache:
    """The files of one kernel. One that is missing, damaged, untrusted or unwritable only costs a compilation."""

    name: str
    on_miss: Callable[[], None]

    @property
    def cache_path(self) -> str:
        """The folder, which Numba shows in a dispatcher's `stats`."""
        return str(cache_folder())

    def path(self, arguments: Any) -> Path:
        """The file for these types of arguments."""
        settings = [getattr(numba.config, name, None) for name in SETTINGS]
        return cache_folder() / f"{self.name}-{_name_for((tuple(arguments), _processor(), settings))}"

    def load_overload(self, arguments: Any, context: Any) -> Any:
        """The compiled kernel for these types of arguments, or None to have Numba compile it."""
        path = self.path(arguments)
        stored = _stored(path) if cache_is_usable() else b""
        checksum = stored[:_CHECKSUM_BYTES]
        content = stored[_CHECKSUM_BYTES:]
        if checksum == _checksum(path, content):
            return CompileResult._rebuild(context, *pickle.loads(content))
        self.on_miss()
        return None

    def save_overload(self, arguments: Any, compiled: Any) -> None:
        """Keep a kernel that Numba has just compiled."""
        path = self.path(arguments)
        content = dumps(compiled._reduce())
        if not cache_is_usable():
            return
        try:
            # Whatever has the name now must not hand on its owner or its permissions, or lead elsewhere.
            path.unlink(missing_ok=True)
            with whole_file(path, mode=PRIVATE) as stream:
                stream.write(_checksum(path, content) + content)
        except (OSError, InputError) as error:
            cause = error if error.__cause__ is None else error.__cause__
            _note(f"new kernels cannot be saved in {path.parent}: {getattr(cause, 'strerror', cause)}")


def use_our_cache(dispatcher: Any, guard: Callable[[Any], Any], on_miss: Callable[[], None]) -> None:
    """Keep a kernel's compiled code on disk.

    The decorator `guard` wraps all loading and compiling, and `on_miss` is called before each compilation.
    """
    dispatcher._cache = _Cache(f"{dispatcher.__module__}.{dispatcher.__name__}", on_miss)
    dispatcher._compile_for_args = guard(dispatcher._compile_for_args)


def is_stored(dispatcher: Any, arguments: Any) -> bool:
    """Whether the cache has a file for a kernel with these types of arguments."""
    return bool(dispatcher._cache.path(arguments).exists())


def ignore_constants(dispatcher: Any) -> None:
    """Compile a routine once for each type of argument, and not again for each constant of that type."""
    resolve = dispatcher.get_call_template

    def resolve_without_constants(kinds: Any, keywords: Any) -> Any:
        return resolve(tuple(numba.types.unliteral(kind) for kind in kinds), keywords)

    dispatcher.get_call_template = resolve_without_constants


class _IntermediateCode(JITCodeLibrary):  # type: ignore[misc]
    """The code of a routine, which can be linked into a kernel but not run."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """Once the code is finished, Numba would store a pointer in its machine code, and there is none."""
        return SimpleNamespace(set_env=lambda name, environment: None) if self._finalized else super().codegen


class RoutineCompiler(Compiler):  # type: ignore[misc]
    """Numba's usual steps, as far as the intermediate code."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _IntermediateCode(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
