"""The instructions that the functions of `simd` are compiled to. Importing this teaches them to numba.

A loaded row stays in registers, which numba's own loops over a row never do. LLVM splits it to suit the processor.

numba does not promise that `numba.core` stays as it is. tests/test_numba.py says when it has changed.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from careergraph.support.simd import CACHE_LINE, SIMD_WIDTH, greater, largest, load, prefetch, store


class _Simd(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Simd({dtype})")


@register_model(_Simd)
class _SimdModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Simd) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), SIMD_WIDTH))


def _row_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    rows = builder.bitcast(table.data, context.get_value_type(_Simd(signature.args[0].dtype)).as_pointer())
    return builder.gep(rows, [row])


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: _Simd) -> Any:
    if kind == lanes:
        return value
    index = ir.IntType(32)
    number = context.cast(builder, value, kind, lanes.dtype)
    first = builder.insert_element(context.get_value_type(lanes)(ir.Undefined), number, index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, SIMD_WIDTH)(None))


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_row_address(context, builder, signature, arguments), align=4)


def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table, _, value = signature.args
    lanes = _spread(context, builder, arguments[2], value, _Simd(table.dtype))
    builder.store(lanes, _row_address(context, builder, signature, arguments), align=4)
    return context.get_dummy_value()


def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = builder.bitcast(_row_address(context, builder, signature, arguments), cgutils.voidptr_t)
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in range(0, SIMD_WIDTH * signature.args[0].dtype.bitwidth // 8, CACHE_LINE):
        builder.call(fetch, [builder.gep(address, [flag(offset)]), flag(0), flag(3), flag(1)])
    return context.get_dummy_value()


def _greater(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _largest(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    lanes, index, half = arguments[0], ir.IntType(32), SIMD_WIDTH
    while half := half // 2:
        swap = ir.VectorType(index, SIMD_WIDTH)([lane ^ half for lane in range(SIMD_WIDTH)])
        lanes = _greater(builder, lanes, builder.shuffle_vector(lanes, lanes, swap))
    return builder.extract_element(lanes, index(0))


def _define(function: Any, result_type: Any, emit: Any) -> None:
    """`result_type` is given the arguments' types, and returns None to refuse them. `emit` writes the code."""
    type_callable(function)(lambda _: result_type)
    lower_builtin(function, types.VarArg(types.Any))(emit)


_define(load, lambda table, row: _Simd(table.dtype) if table.layout == "C" else None, _load)
_define(store, lambda table, row, value: types.void if table.layout == "C" else None, _store)
_define(prefetch, lambda table, row: types.void, _prefetch)
_define(largest, lambda value: value.dtype, _largest)


def _define_operator(function: Any, instruction: Any) -> None:
    def result_type(first: Any, second: Any) -> Any:
        return next((kind for kind in (first, second) if isinstance(kind, _Simd)), None)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = zip(arguments, signature.args, strict=True)
        return instruction(builder, *(_spread(context, builder, *each, signature.return_type) for each in operands))

    type_callable(function)(lambda _: result_type)
    for kinds in ((_Simd, _Simd), (_Simd, types.Number), (types.Number, _Simd)):
        lower_builtin(function, *kinds)(emit)


for _function, _emitter in (
    (operator.add, ir.IRBuilder.fadd),
    (operator.iadd, ir.IRBuilder.fadd),
    (operator.sub, ir.IRBuilder.fsub),
    (operator.mul, ir.IRBuilder.fmul),
    (operator.truediv, ir.IRBuilder.fdiv),
    (greater, _greater),
):
    _define_operator(_function, _emitter)
