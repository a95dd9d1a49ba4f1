"""Raw pointers and single-word bit operations for kernels.

A word is 64 bits. Words are int64 throughout, because Numba turns a sum of signed and unsigned integers into a
float. Inner loops index through pointers, which cost no test for a negative index and are cheap to pass. Nothing
checks an index into a pointer, not even `NUMBA_BOUNDSCHECK=1`, so each kernel's header says what it needs.

Each `builtin` here is called in a kernel without its first argument, which is Numba's typing context. Its body sees the
types of the other arguments, and returns a signature and an *emitter*: the function that writes its LLVM code.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

#: A pointer into an array, inside a kernel.
Pointer: TypeAlias = Any
#: Named numbers that a kernel changes in place, made by `new_status`. Python reads one as `status["size"][0]`. A
#: kernel reads it as `status[0].size`, or as `status.size` after `pointers`.
Status: TypeAlias = Any

_I1 = ir.IntType(1)
_I32 = ir.IntType(32)
_I64 = ir.IntType(64)


def new_status(**fields: float) -> Status:
    """An array of one record with these fields and values. A float becomes float64, and the rest int64."""
    kinds = tuple((name, isinstance(value, float)) for name, value in fields.items())
    return np.array([tuple(fields.values())], _record_type(kinds))


@cache
def _record_type(fields: tuple[tuple[str, bool], ...]) -> np.dtype[Any]:
    """Each type is made once, because Numba is slow to take in one that it has not seen."""
    return np.dtype([(name, np.float64 if is_float else np.int64) for name, is_float in fields], align=True)


def builtin(typer: Callable[..., Any]) -> Callable[..., Any]:
    """Define an operation by its LLVM code. `typer` maps argument types to a signature and an emitter."""
    return cast(Callable[..., Any], intrinsic(prefer_literal=True)(typer))


def address(context: Any, builder: Any, kind: Any, value: Any, index: Any) -> Any:
    """Emit the address of element `index` of a contiguous array or of a pointer."""
    if isinstance(kind, types.Array):
        value = context.make_array(kind)(context, builder, value).data
    return builder.gep(value, [index])


@builtin
def at(_: Any, source: Any, index: Any) -> Any:
    """A pointer to element `index` of a contiguous array (counted flat) or of another pointer."""
    if isinstance(source, types.Array) and source.layout != "C":
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return address(context, builder, source, *values)

    return types.CPointer(source.dtype)(source, types.int64), emit


def _pointer_type(kind: Any) -> Any:
    """The type that `pointers` makes of a type."""
    if isinstance(kind, types.BaseNamedTuple):
        return types.BaseTuple.from_types([_pointer_type(field) for field in kind], kind.instance_class)
    if not isinstance(kind, types.Array):
        return kind
    if kind.layout != "C":
        raise TypeError("a kernel can point only into a contiguous array")
    if isinstance(kind.dtype, types.Record):
        return kind.dtype
    return types.CPointer(kind.dtype)


def _as_pointers(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """Emit the value that `pointers` makes of a value. Numba represents a record by its address."""
    if isinstance(kind, types.BaseNamedTuple):
        fields = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        converted = [_as_pointers(context, builder, field_kind, field) for field_kind, field in fields]
        return context.make_tuple(builder, _pointer_type(kind), converted)
    if isinstance(kind, types.Array):
        return address(context, builder, kind, value, _I64(0))
    return value


@builtin
def pointers(_: Any, fields: Any) -> Any:
    """The same named tuple, with a pointer in place of each array and the record itself in place of each status.

    An array is passed to a routine as seven words or more, and a pointer as one.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_pointers(context, builder, fields, values[0])

    return _pointer_type(fields)(fields), emit


@builtin
def stack(_: Any, dtype: Any, count: Any) -> Any:
    """A pointer to a constant `count` of uninitialised elements, which last until the function returns."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        element = context.get_data_type(dtype.instance_type)
        with builder.goto_entry_block():
            room = builder.alloca(element, size=count.literal_value)
        room.align = 64
        return room

    return types.CPointer(dtype.instance_type)(dtype, count), emit


@builtin
def prefetch(_: Any, source: Any, index: Any) -> Any:
    """Start fetching element `index` into the cache. The address need not be valid."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        line = builder.bitcast(address(context, builder, source, *values), cgutils.voidptr_t)
        function_type = ir.FunctionType(ir.VoidType(), [line.type, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        # The three constants say: for reading, into the second cache, and data rather than instructions.
        builder.call(function, [line, _I32(0), _I32(2), _I32(1)])

    return types.void(source, types.int64), emit


def _on_a_word(operation: Callable[[Any, Any], Any]) -> Any:
    """The signature and emitter of a builtin from a word to a word. `operation` takes LLVM's builder and the word."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return operation(builder, values[0])

    return types.int64(types.int64), emit


@builtin
def popcount(_: Any, word: Any) -> Any:
    """The number of set bits."""
    return _on_a_word(lambda builder, x: builder.ctpop(x))


@builtin
def lowest(_: Any, word: Any) -> Any:
    """The position of the lowest set bit; 64 for zero."""
    return _on_a_word(lambda builder, x: builder.cttz(x, _I1(0)))


@builtin
def without_lowest(_: Any, word: Any) -> Any:
    """The word with its lowest set bit cleared."""
    return _on_a_word(lambda builder, x: builder.and_(x, builder.sub(x, _I64(1))))


@builtin
def bit_length(_: Any, word: Any) -> Any:
    """One more than the position of the highest set bit; 0 for zero."""
    return _on_a_word(lambda builder, x: builder.sub(_I64(64), builder.ctlz(x, _I1(0))))


@builtin
def bit(_: Any, column: Any) -> Any:
    """The bit of `column` within its word."""
    return _on_a_word(lambda builder, x: builder.shl(_I64(1), builder.and_(x, _I64(63))))


@builtin
def distance(_: Any, origin: Any, target: Any) -> Any:
    """The index, from one pointer to words, at which another lies."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = builder.ptrtoint(values[0], _I64)
        end = builder.ptrtoint(values[1], _I64)
        return builder.ashr(builder.sub(end, start), _I64(3))

    return types.int64(origin, target), emit
