"""SIMD vectors, which stay in registers. Only compiled code can use them.

A loop over an array would store its running sum to memory at each step, at several times the cost.
Each lane is rounded on its own and in a fixed order, so every machine gets the same result.
"""

from collections.abc import Callable
from typing import Any, NewType

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

Vector = NewType("Vector", object)
#: A two-dimensional array that is a field of a record, so that the length of its rows is known.
Matrix = Any

_LANE = ir.IntType(32)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int, is_float: bool) -> None:
        super().__init__(f"Vector({lanes}, {is_float})")
        self.lanes, self.is_float = lanes, is_float

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.FloatType() if self.is_float else ir.IntType(16), self.lanes)


class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.llvm)


register_model(_VectorType)(_Model)


def _row_type(matrix: Any) -> _VectorType:
    return _VectorType(matrix.shape[1], matrix.dtype == types.float32)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    matrix = signature.args[0]
    start = context.make_array(matrix)(context, builder, args[0]).data
    row = ir.VectorType(context.get_data_type(matrix.dtype), matrix.shape[1])
    return builder.gep(builder.bitcast(start, row.as_pointer()), [args[1]])


def _load(_: Any, matrix: Any, row: Any) -> Any:
    kind = _row_type(matrix)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = builder.load(_address(context, builder, signature, args), align=1)
        return lanes if kind.is_float else builder.sext(lanes, kind.llvm)

    return kind(matrix, types.intp), generate


def _store(_: Any, matrix: Any, row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=1)
        return context.get_dummy_value()

    return (types.none(matrix, types.intp, vector), generate) if vector.is_float else None


def _as_floats(_: Any, vector: Any) -> Any:
    kind = _VectorType(vector.lanes, True)
    return kind(vector), lambda context, builder, signature, args: builder.sitofp(*args, kind.llvm)


def _add(_: Any, a: Any, b: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(*args) if a.is_float else builder.add(*args)

    return a(a, a), generate


def _multiply(_: Any, a: Any, b: Any) -> Any:
    return a(a, a), lambda context, builder, signature, args: builder.fmul(*args)


def _scale(_: Any, vector: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(vector.llvm(None), args[1], _LANE(0))
        zeros = ir.VectorType(_LANE, vector.lanes)(None)
        return builder.fmul(args[0], builder.shuffle_vector(first, first, zeros))

    return vector(vector, types.float32), generate


def _where_positive(_: Any, gate: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_open = builder.fcmp_ordered(">", args[0], vector.llvm(None))
        return builder.select(is_open, args[1], vector.llvm(None))

    return vector(vector, vector), generate


def _total(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums, half = args[0], vector.lanes // 2
        while half:  # fold the upper half onto the lower, until one lane is left
            halves = (
                ir.VectorType(_LANE, half)(list(range(start, start + half))) for start in (0, half)
            )
            sums = builder.fadd(*[builder.shuffle_vector(sums, sums, lanes) for lanes in halves])
            half //= 2
        return builder.extract_element(sums, _LANE(0))

    return types.float32(vector), generate


#: A row of float32; or a row of int8, widened to int16 so that hundreds can be added.
load: Callable[[Matrix, int], Vector] = intrinsic(_load)
add: Callable[[Vector, Vector], Vector] = intrinsic(_add)
as_floats: Callable[[Vector], Vector] = intrinsic(_as_floats)
# The rest are for floats alone.
store: Callable[[Matrix, int, Vector], None] = intrinsic(_store)
multiply: Callable[[Vector, Vector], Vector] = intrinsic(_multiply)
scale: Callable[[Vector, float], Vector] = intrinsic(_scale)
#: `where_positive(gate, vector)` zeroes each lane in which the gate is not above zero.
where_positive: Callable[[Vector, Vector], Vector] = intrinsic(_where_positive)
total: Callable[[Vector], float] = intrinsic(_total)
