"""Explicit SIMD for kernels: a 64-byte vector type with operators.

SIMD means one instruction that works on several numbers at once. Each number's position in a vector is a lane.
Nothing checks the index of a `load` or a `store`, which touch 64 bytes and need no alignment.

These are generic LLVM vectors, so one source becomes AVX-512, AVX2 or NEON. A scalar operand is broadcast,
`>>` on a vector shifts in zeros, integers wrap, and a comparison gives a mask. `scalars.py` says how a `builtin`
is written.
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

_VECTOR_BITS = 512
_I32 = ir.IntType(32)
_I64 = ir.IntType(64)


class _Vector(types.Type):  # type: ignore[misc]
    """Numba's type for a vector of `dtype`. Unless `lanes` is given, it has as many as fill 64 bytes."""

    def __init__(self, dtype: Any, lanes: int | None = None) -> None:
        self.dtype = dtype
        self.lanes = _VECTOR_BITS // dtype.bitwidth if lanes is None else lanes
        self.is_float = isinstance(dtype, types.Float)
        super().__init__(f"Vector({dtype}, {self.lanes})")


@register_model(_Vector)
class _VectorLayout(models.PrimitiveModel):  # type: ignore[misc]
    """Tells Numba that such a value is one LLVM vector."""

    def __init__(self, manager: Any, vector: _Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def _broadcast(context: Any, builder: Any, value: Any, given: Any, vector: _Vector) -> Any:
    """Emit a value of the type `given` as a vector: a scalar goes into every lane, and a vector stays as it is."""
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
        if not isinstance(vector, _Vector):
            return None
        if not all(operand == vector or isinstance(operand, types.Number) for operand in (left, right)):
            return None
        return _Vector(types.boolean, vector.lanes) if mask else vector

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = next(given for given in signature.args if isinstance(given, _Vector))
        left = _broadcast(context, builder, values[0], signature.args[0], vector)
        right = _broadcast(context, builder, values[1], signature.args[1], vector)
        return emit(builder, vector, left, right)

    for operation in operations:
        type_callable(operation)(lambda _: typer)
        for operands in (_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector):
            lower_builtin(operation, *operands)(lower)


def _arithmetic(name: str, on_integers: str, on_floats: str = "") -> None:
    """Define the operator that Python calls `name`, and its in-place form, by the names of LLVM's instructions."""

    def emit(builder: Any, vector: _Vector, a: Any, b: Any) -> Any:
        if vector.is_float:
            return getattr(builder, on_floats)(a, b, flags=["contract"])
        return getattr(builder, on_integers)(a, b)

    _define([getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")], emit)


def _comparison(operation: Any, sign: str) -> None:
    def emit(builder: Any, vector: _Vector, a: Any, b: Any) -> Any:
        if vector.is_float:
            return builder.fcmp_ordered(sign, a, b)
        return builder.icmp_signed(sign, a, b)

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

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _broadcast(context, builder, values[0], vector.dtype, vector)

    return vector(vector.dtype), emit


@builtin
def lane_numbers(_: Any, dtype: Any) -> Any:
    """The vector 0, 1, 2, ... of `dtype`."""
    vector = _Vector(dtype.instance_type)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return ir.Constant(context.get_value_type(vector), list(range(vector.lanes)))

    return vector(dtype), emit


def _slot(context: Any, builder: Any, signature: Any, values: Any, vector: _Vector) -> Any:
    """Emit the address of a vector, for a builtin whose first two arguments are an array or pointer and an index."""
    start = address(context, builder, signature.args[0], values[0], values[1])
    return builder.bitcast(start, context.get_value_type(vector).as_pointer())


@builtin
def load(_: Any, source: Any, index: Any) -> Any:
    """The 64 bytes of an array or pointer that start at element `index`."""
    vector = _Vector(source.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_slot(context, builder, signature, values, vector), align=1)

    return vector(source, types.int64), emit


@builtin
def store(_: Any, target: Any, index: Any, vector: Any) -> Any:
    """Write a vector at element `index`."""
    if target.dtype != vector.dtype:
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _slot(context, builder, signature, values, vector), align=1)

    return types.void(target, types.int64, vector), emit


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

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        instruction = builder.fptosi if vector.is_float else builder.sitofp
        return instruction(values[0], context.get_value_type(result))

    return result(vector, dtype), emit


@builtin
def reinterpret(_: Any, vector: Any, dtype: Any) -> Any:
    """The same bits as a vector of `dtype`."""
    result = _Vector(dtype.instance_type)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(result))

    return result(vector, dtype), emit


@builtin
def weave(_: Any, a: Any, b: Any, run: Any) -> Any:
    """Cut two vectors into runs of a constant length. One result takes their even runs in turn, and one the odd."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        length = run.literal_value
        # A shuffle numbers the lanes of `b` after those of `a`.
        even = [i - length + a.lanes if i & length else i for i in range(a.lanes)]
        odd = [i + length for i in even]
        lane_list = ir.VectorType(_I32, a.lanes)
        pair = [builder.shuffle_vector(values[0], values[1], ir.Constant(lane_list, lanes)) for lanes in (even, odd)]
        return context.make_tuple(builder, signature.return_type, pair)

    return types.UniTuple(a, 2)(a, b, run), emit


@builtin
def select(_: Any, mask: Any, yes: Any, no: Any) -> Any:
    """The vector `yes` where the mask holds, and the vector or scalar `no` elsewhere."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], values[1], _broadcast(context, builder, values[2], no, yes))

    return yes(mask, yes, no), emit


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

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(mask.lanes)), _I64)

    return types.int64(mask), emit


@builtin
def popcounts(_: Any, vector: Any) -> Any:
    """The number of set bits in each lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "ctpop", values[0].type, [values[0]])

    return vector(vector), emit


def _reduction(on_integers: str, on_floats: str) -> Any:
    """A builtin that combines a vector's lanes into one number, by the names of LLVM's reductions."""

    def typer(_: Any, vector: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            lane = values[0].type.element
            if not vector.is_float:
                return _call(builder, f"vector.reduce.{on_integers}", lane, [values[0]])
            # Of these reductions, only the sum of floats takes a value to start from.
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
