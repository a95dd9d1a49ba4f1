"""Explicit SIMD for kernels: a 64-byte vector type with operators.

SIMD means one instruction that works on several numbers at once. Each number's position in a vector is a lane.
Nothing checks the index of a `load` or a `store`, which touch 64 bytes and need no alignment.

These are generic LLVM vectors, so one source becomes AVX-512, AVX2 or NEON. A scalar operand is broadcast,
`>>` on a vector shifts in zeros, integers wrap, and a comparison gives a mask.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from hiddenclique.native.scalars import address, builtin

#: A vector, inside a kernel.
Vector: TypeAlias = Any

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int | None = None) -> None:
        self.dtype, self.lanes = dtype, lanes or 512 // dtype.bitwidth
        self.is_float = isinstance(dtype, types.Float)
        super().__init__(f"Vector({dtype}, {self.lanes})")


@register_model(_Vector)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def _broadcast(context: Any, builder: Any, value: Any, given: Any, vector: _Vector) -> Any:
    if isinstance(given, _Vector):
        return value
    empty = ir.Constant(context.get_value_type(vector), None)
    first = builder.insert_element(empty, context.cast(builder, value, given, vector.dtype), _I32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_I32, vector.lanes), None))


def _call(builder: Any, name: str, result: Any, arguments: list[Any], **flags: Any) -> Any:
    """Call the LLVM intrinsic `name`, overloaded on its last argument."""
    vector = arguments[-1].type
    function_type = ir.FunctionType(result, [argument.type for argument in arguments])
    full_name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, full_name), arguments, **flags)


def _define(operations: list[Any], emit: Callable[[Any, _Vector, Any, Any], Any], mask: bool = False) -> None:
    """Give vectors a binary operator."""

    def typer(left: Any, right: Any) -> Any:
        vector = left if isinstance(left, _Vector) else right
        if isinstance(vector, _Vector) and all(x == vector or isinstance(x, types.Number) for x in (left, right)):
            return _Vector(types.boolean, vector.lanes) if mask else vector
        return None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = next(given for given in signature.args if isinstance(given, _Vector))
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, vector, *(_broadcast(context, builder, *pair, vector) for pair in pairs))

    for operation in operations:
        type_callable(operation)(lambda _: typer)
        for operands in (_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector):
            lower_builtin(operation, *operands)(lower)


def _arithmetic(name: str, on_integers: str, on_floats: str = "") -> None:
    def emit(builder: Any, vector: _Vector, a: Any, b: Any) -> Any:
        if vector.is_float:
            return getattr(builder, on_floats)(a, b, flags=["contract"])
        return getattr(builder, on_integers)(a, b)

    _define([getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")], emit)


def _comparison(operation: Any, sign: str) -> None:
    def emit(builder: Any, vector: _Vector, a: Any, b: Any) -> Any:
        return (builder.fcmp_ordered if vector.is_float else builder.icmp_signed)(sign, a, b)

    _define([operation], emit, mask=True)


_arithmetic("add", "add", "fadd")
_arithmetic("sub", "sub", "fsub")
_arithmetic("mul", "mul", "fmul")
_arithmetic("truediv", "sdiv", "fdiv")
_arithmetic("and", "and_")
_arithmetic("or", "or_")
_arithmetic("xor", "xor")
_arithmetic("lshift", "shl")
_arithmetic("rshift", "lshr")
_comparison(operator.eq, "==")
_comparison(operator.ne, "!=")
_comparison(operator.lt, "<")
_comparison(operator.gt, ">")


@builtin
def splat(_: Any, value: Any) -> Any:
    """A vector with `value` in every lane."""
    vector = _Vector(types.unliteral(value))
    return vector(vector.dtype), lambda c, b, s, v: _broadcast(c, b, v[0], vector.dtype, vector)


@builtin
def lane_numbers(_: Any, dtype: Any) -> Any:
    """The vector 0, 1, 2, ... of `dtype`."""
    vector = _Vector(dtype.instance_type)
    return vector(dtype), lambda c, b, s, v: ir.Constant(c.get_value_type(vector), list(range(vector.lanes)))


def _slot(context: Any, builder: Any, signature: Any, values: Any, vector: _Vector) -> Any:
    start = address(context, builder, signature.args[0], values[0], values[1])
    return builder.bitcast(start, context.get_value_type(vector).as_pointer())


@builtin
def load(_: Any, source: Any, index: Any) -> Any:
    """The 64 bytes of an array or pointer that start at element `index`."""
    vector = _Vector(source.dtype)
    return vector(source, types.int64), lambda c, b, s, v: b.load(_slot(c, b, s, v, vector), align=1)


@builtin
def store(_: Any, target: Any, index: Any, vector: Any) -> Any:
    """Write a vector at element `index`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _slot(context, builder, signature, values, vector), align=1)

    return (types.void(target, types.int64, vector), emit) if target.dtype == vector.dtype else None


@builtin
def add_scaled(_: Any, target: Any, index: Any, vector: Any, scale: Any) -> Any:
    """Add `scale` times a vector of unsigned integers to as many floats, from element `index` on."""
    wide = _Vector(target.dtype, vector.lanes)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        slot = _slot(context, builder, signature, values, wide)
        factor = _broadcast(context, builder, values[3], scale, wide)
        term = builder.fmul(builder.uitofp(values[2], factor.type), factor, flags=["contract"])
        builder.store(builder.fadd(builder.load(slot, align=1), term, flags=["contract"]), slot, align=1)

    return types.void(target, types.int64, vector, scale), emit


@builtin
def convert(_: Any, vector: Any, dtype: Any) -> Any:
    """Integers as floats, or floats truncated to integers."""
    result = _Vector(dtype.instance_type, vector.lanes)
    name = "fptosi" if vector.is_float else "sitofp"
    return result(vector, dtype), lambda c, b, s, v: getattr(b, name)(v[0], c.get_value_type(result))


@builtin
def reinterpret(_: Any, vector: Any, dtype: Any) -> Any:
    """The same bits as a vector of `dtype`."""
    result = _Vector(dtype.instance_type)
    return result(vector, dtype), lambda c, b, s, v: b.bitcast(v[0], c.get_value_type(result))


@builtin
def weave(_: Any, a: Any, b: Any, run: Any) -> Any:
    """Cut two vectors into runs of a constant length. One result takes their even runs in turn, and one the odd."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        length, lanes = run.literal_value, a.lanes
        even = [i - length + lanes if i & length else i for i in range(lanes)]
        masks = (ir.Constant(ir.VectorType(_I32, lanes), [i + odd for i in even]) for odd in (0, length))
        pair = [builder.shuffle_vector(values[0], values[1], mask) for mask in masks]
        return context.make_tuple(builder, signature.return_type, pair)

    return types.UniTuple(a, 2)(a, b, run), emit


@builtin
def select(_: Any, mask: Any, yes: Any, no: Any) -> Any:
    """The vector `yes` where the mask holds, and the vector or scalar `no` elsewhere."""
    return yes(mask, yes, no), lambda c, b, s, v: b.select(v[0], v[1], _broadcast(c, b, v[2], no, yes))


@builtin
def where_bits(_: Any, word: Any, vector: Any) -> Any:
    """Lane i of the vector where bit i of `word` is set, and zero elsewhere."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = values[0] if vector.lanes == 64 else builder.trunc(values[0], ir.IntType(vector.lanes))
        mask = builder.bitcast(bits, ir.VectorType(ir.IntType(1), vector.lanes))
        return builder.select(mask, values[1], ir.Constant(values[1].type, None))

    return vector(types.int64, vector), emit


@builtin
def to_word(_: Any, mask: Any) -> Any:
    """A mask as the low bits of an integer."""
    return types.int64(mask), lambda c, b, s, v: b.zext(b.bitcast(v[0], ir.IntType(mask.lanes)), _I64)


@builtin
def popcounts(_: Any, vector: Any) -> Any:
    """The number of set bits in each lane."""
    return vector(vector), lambda c, b, s, v: _call(b, "ctpop", v[0].type, [v[0]])


def _reduction(on_integers: str, on_floats: str) -> Any:
    def typer(_: Any, vector: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            lane = values[0].type.element
            if not vector.is_float:
                return _call(builder, f"vector.reduce.{on_integers}", lane, [values[0]])
            start = [lane(0)] if on_floats == "fadd" else []
            name = f"vector.reduce.{on_floats}"
            return _call(builder, name, lane, [*start, values[0]], fastmath=("reassoc", "nnan"))

        return vector.dtype(vector), emit

    return intrinsic(typer)


lane_sum = _reduction("add", "fadd")
lane_max = _reduction("smax", "fmax")
lane_min = _reduction("smin", "fmin")


@builtin
def stream(_: Any, target: Any, vector: Any) -> Any:
    """Write a vector to an address that starts a cache line, past the cache. That spares fetching the line first."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        written = builder.store(values[1], builder.bitcast(values[0], values[1].type.as_pointer()), align=64)
        written.set_metadata("nontemporal", builder.module.add_metadata([_I32(1)]))

    return types.void(target, vector), emit


@builtin
def finish_streaming(_: Any) -> Any:
    """Wait until other threads can see what `stream` has written."""
    return types.void(), lambda context, builder, signature, values: builder.fence("seq_cst")
