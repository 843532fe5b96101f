"""The vector instructions of the search, written as LLVM code.

A tile bounds the scores of `ROWS` queries against a panel of candidates from above, wholly in
registers, and leaves one bit for each pair that may still enter a top k. The type of the packed
numbers selects the instructions.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import binding, ir
from numba import extending, types
from numba.core import cgutils

from ._blocks import LANES

intrinsic: Any = extending.intrinsic  # callers do not pass the first argument
ROWS = 6  # queries in a tile; see Shape
I32, I64, F32 = ir.IntType(32), ir.IntType(64), ir.FloatType()


class _Emitter:
    """An LLVM builder with the few vector idioms that the tiles use."""

    def __init__(self, builder: Any, lanes: int) -> None:
        self.builder, self.lanes = builder, lanes

    def scalar(self, pointer: Any, index: Any) -> Any:
        return self.builder.load(self.builder.gep(pointer, [index]))

    def vector(self, pointer: Any, index: Any, element: Any) -> Any:
        kind = ir.VectorType(element, self.lanes)
        address = self.builder.gep(self.builder.bitcast(pointer, element.as_pointer()), [index])
        return self.builder.load(self.builder.bitcast(address, kind.as_pointer()), align=4)

    def splat(self, value: Any) -> Any:
        first = self.builder.insert_element(ir.VectorType(value.type, 1)(None), value, I32(0))
        return self.pick(first, first, [0] * self.lanes)

    def pick(self, first: Any, second: Any, lanes: Any) -> Any:
        return self.builder.shuffle_vector(first, second, ir.VectorType(I32, len(lanes))([*lanes]))

    def plus(self, value: Any, constant: int) -> Any:
        return self.builder.add(value, I64(constant))

    def call(self, name: str, returns: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(returns, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, arguments)


def _add_byte_products(emit: _Emitter, total: Any, row: Any, columns: Any) -> Any:
    # LLVM 22 retyped this intrinsic's operands from 32-bit lanes to bytes.
    kind = ir.VectorType(ir.IntType(8), 64) if binding.llvm_version_info[0] >= 22 else total.type
    unsigned, signed = (emit.builder.bitcast(value, kind) for value in (columns, row))
    return emit.call("llvm.x86.avx512.vpdpbusd.512", total.type, total, unsigned, signed)


def _add_word_products(emit: _Emitter, total: Any, row: Any, columns: Any) -> Any:
    # AVX2's byte product saturates and needs a second multiply, so 16 bits cost no more.
    words = (emit.builder.bitcast(v, ir.VectorType(ir.IntType(16), 16)) for v in (columns, row))
    return emit.builder.add(total, emit.call("llvm.x86.avx2.pmadd.wd", total.type, *words))


class Shape(NamedTuple):
    """A tile holds `ROWS * vectors` sums, which nearly fill the register file."""

    lanes: int
    vectors: int
    add_products: Callable | None


SHAPES = {
    "int8": Shape(16, 4, _add_byte_products),
    "int16": Shape(8, 2, _add_word_products),
    "float32": Shape(16, 4, None),  # BLAS has done the multiplying
}


def _integer_bounds(emit: _Emitter, shape: Any, rows: Any, columns: Any, i: Any, j: Any) -> Any:
    """Multiply packed rows. The sums start from the margins, which cover the rounding."""
    b, vectors = emit.builder, range(shape.vectors)
    steps = b.extract_value(rows.numbers.shape, 1)
    row_data = b.gep(b.bitcast(rows.numbers.data, I32.as_pointer()), [b.mul(i, steps)])
    column_data = b.gep(b.bitcast(columns.numbers.data, I32.as_pointer()), [b.mul(j, steps)])
    margins = [
        emit.vector(columns.margin.data, emit.plus(j, v * shape.lanes), I32) for v in vectors
    ]
    sums = []
    for r in range(ROWS):
        margin = emit.splat(emit.scalar(rows.margin.data, emit.plus(i, r)))
        sums.append([cgutils.alloca_once_value(b, b.add(margin, other)) for other in margins])
    with cgutils.for_range(b, steps) as loop:
        at_row = b.mul(loop.index, I64(ROWS))
        at_column = b.mul(loop.index, I64(shape.vectors * shape.lanes))
        panel = [
            emit.vector(column_data, emit.plus(at_column, v * shape.lanes), I32) for v in vectors
        ]
        for r in range(ROWS):
            row = emit.splat(emit.scalar(row_data, emit.plus(at_row, r)))
            for total, column in zip(sums[r], panel, strict=True):
                b.store(shape.add_products(emit, b.load(total), row, column), total)

    def bound(r: int, v: int, scale: Any) -> Any:
        return b.fmul(b.sitofp(b.load(sums[r][v]), scale.type), scale)

    return bound


def _product_bounds(emit: _Emitter, shape: Any, rows: Any, columns: Any, i: Any, j: Any) -> Any:
    """Read a finished product. The two scales multiply to its slack."""
    b = emit.builder
    stride = b.extract_value(rows.numbers.shape, 1)

    def bound(r: int, v: int, scale: Any) -> Any:
        place = b.add(b.mul(emit.plus(i, r), stride), emit.plus(j, v * shape.lanes))
        return b.fadd(emit.vector(rows.numbers.data, place, F32), scale)

    return bound


class _Side(NamedTuple):
    numbers: Any
    margin: Any
    scale: Any
    penalty: Any
    threshold: Any


@intrinsic
def screen_tile(typing: Any, rows: Any, columns: Any, i: Any, j: Any, masks: Any) -> Any:
    """Screen the tile at query `i` and candidate `j`; each side is a tuple laid out as `_Side`.

    Writes a mask of surviving columns for each row, and returns a mask of the rows with any.
    """
    shape = SHAPES[str(rows[0].dtype)]

    def generate(context: Any, b: Any, signature: Any, arguments: Any) -> Any:
        def unpack(position: int) -> _Side:
            fields = zip(signature.args[position], cgutils.unpack_tuple(b, arguments[position]))  # noqa: B905
            return _Side(*(context.make_array(kind)(context, b, field) for kind, field in fields))

        emit, rows, columns, (i, j) = _Emitter(b, shape.lanes), unpack(0), unpack(1), arguments[2:4]
        masks = context.make_array(signature.args[4])(context, b, arguments[4]).data
        bounds = _integer_bounds if shape.add_products else _product_bounds
        bound = bounds(emit, shape, rows, columns, i, j)
        busy_rows = I64(0)
        for r in range(ROWS):
            scale, penalty, threshold = (
                emit.splat(emit.scalar(a.data, emit.plus(i, r))) for a in rows[2:]
            )
            flags = []
            for v in range(shape.vectors):
                at = emit.plus(j, v * shape.lanes)
                its_scale, its_penalty, its_threshold = (
                    emit.vector(a.data, at, F32) for a in columns[2:]
                )
                at_most = bound(r, v, b.fmul(scale, its_scale))
                for_row = b.fcmp_ordered(">", b.fsub(at_most, its_penalty), threshold)
                for_column = b.fcmp_ordered(">", b.fsub(at_most, penalty), its_threshold)
                flags.append(b.or_(for_row, for_column))
            while len(flags) > 1:
                both = range(2 * flags[0].type.count)
                flags = [emit.pick(flags[v], flags[v + 1], both) for v in range(0, len(flags), 2)]
            mask = b.zext(b.bitcast(flags[0], ir.IntType(flags[0].type.count)), I64)
            b.store(mask, b.gep(masks, [I64(r)]))
            busy = b.zext(b.icmp_unsigned("!=", mask, I64(0)), I64)
            busy_rows = b.or_(busy_rows, b.shl(busy, I64(r)))
        return busy_rows

    return types.int64(rows, columns, types.int64, types.int64, masks), generate


@intrinsic
def exact_product(typing: Any, left: Any, i: Any, right: Any, j: Any) -> Any:
    """Multiply row `i` by row `j` in the order of `_numpy_path.exact_products`."""

    def generate(context: Any, b: Any, signature: Any, arguments: Any) -> Any:
        emit, zero = _Emitter(b, LANES), ir.VectorType(F32, LANES)(None)
        arrays = [context.make_array(signature.args[p])(context, b, arguments[p]) for p in (0, 2)]
        width = b.extract_value(arrays[0].shape, 1)
        rows = [b.gep(arrays[p].data, [b.mul(arguments[2 * p + 1], width)]) for p in (0, 1)]

        def terms(start: Any) -> Any:
            return b.fmul(*(emit.vector(row, start, F32) for row in rows))

        total = cgutils.alloca_once_value(b, zero)
        with cgutils.for_range(b, b.udiv(width, I64(LANES))) as loop:
            b.store(b.fadd(b.load(total), terms(b.mul(loop.index, I64(LANES)))), total)
        tail = emit.splat(b.trunc(b.urem(width, I64(LANES)), I32))
        unread = b.icmp_signed("<", tail.type([*range(LANES)][::-1]), tail)
        sums = b.fadd(b.load(total), b.select(unread, terms(emit.plus(width, -LANES)), zero))
        while half := sums.type.count // 2:
            sums = b.fadd(*(emit.pick(sums, sums, range(at, at + half)) for at in (0, half)))
        return b.extract_element(sums, I32(0))

    return types.float32(left, types.int64, right, types.int64), generate


@intrinsic
def lowest_bit(typing: Any, mask: Any) -> Any:
    def generate(context: Any, b: Any, signature: Any, arguments: Any) -> Any:
        return b.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate
