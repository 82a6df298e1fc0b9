"""Operations on many numbers at once, as numba intrinsics.

Left to itself, numba widens 16-bit arithmetic to 64 bits and cannot turn comparisons into a bit mask. These use
LLVM's portable vectors, which it maps to whatever the processor has.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from bowsql.kernel.compiled import built_in, inlined

DENSE_LANES = 256
MASK_LANES = 64
CACHE_LINE = 64


@inlined
def aligned_zeros(size: int, kind: Any) -> Any:
    """An array that starts on a cache line, so that no wide load straddles two."""
    spacious = np.zeros(size + CACHE_LINE, kind)
    skipped = (CACHE_LINE - np.int64(spacious.ctypes.data % CACHE_LINE)) // spacious.itemsize
    return spacious[skipped : skipped + size]


@built_in
def sum_dense_rows(_: Any, sums: Any, at: Any, rows: Any, base: Any, terms: Any, weights: Any, span: Any) -> Any:
    """For `DENSE_LANES` columns, `sums[at:] = sum(weights[p] * rows[base + terms[p]] >> 16 for p in range(*span))`.

    All but `terms` hold uint16, `at` counts from the start of `sums`, and `base` counts rows of `DENSE_LANES`.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        sums, at, rows, base, terms, weights, span = _unpacked(context, builder, signature, values)
        narrow, wide = (ir.VectorType(ir.IntType(bits), DENSE_LANES) for bits in (16, 32))
        total = cgutils.alloca_once_value(builder, narrow(None))
        start, stop = cgutils.unpack_tuple(builder, span)
        with cgutils.for_range(builder, stop, start=start) as loop:
            term = builder.zext(builder.load(builder.gep(terms, [loop.index])), base.type)
            row = _lanes(builder, rows, builder.mul(builder.add(base, term), base.type(DENSE_LANES)), narrow)
            weight = _repeated(builder, builder.load(builder.gep(weights, [loop.index])), DENSE_LANES)
            product = builder.mul(builder.zext(builder.load(row, align=2), wide), builder.zext(weight, wide))
            high_half = builder.trunc(builder.lshr(product, wide([16] * DENSE_LANES)), narrow)
            builder.store(builder.add(builder.load(total), high_half), total)
        builder.store(builder.load(total), _lanes(builder, sums, at, narrow), align=2)

    index = types.int64
    return types.void(sums, index, rows, index, terms, weights, types.UniTuple(index, 2)), generate


@built_in
def reaching(_: Any, bounds: Any, bars: Any, at: Any, bar: Any) -> Any:
    """Bit `i` says whether `bounds[at + i]` reaches `bar` or `bars[at + i]`, for `MASK_LANES` float32 values."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bounds, bars, at, bar = _unpacked(context, builder, signature, values)
        singles = ir.VectorType(ir.FloatType(), MASK_LANES)
        bound, own = (builder.load(_lanes(builder, array, at, singles), align=4) for array in (bounds, bars))
        reached = (builder.fcmp_ordered(">=", bound, other) for other in (own, _repeated(builder, bar, MASK_LANES)))
        return builder.bitcast(builder.or_(*reached), ir.IntType(MASK_LANES))

    return types.uint64(bounds, bars, types.int64, types.float32), generate


@built_in
def lowest_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest bit that is set."""
    return types.uint64(types.uint64), lambda _, builder, __, values: builder.cttz(values[0], cgutils.true_bit)


def _unpacked(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments, with each array as a pointer to its data."""
    return [
        context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
        for kind, value in zip(signature.args, values, strict=True)
    ]


def _lanes(builder: Any, data: Any, at: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _repeated(builder: Any, value: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, lanes)(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))
