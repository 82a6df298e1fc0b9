"""Operations on many numbers at once, in LLVM's portable vectors, which it maps to whatever the processor has.

Left to itself, numba widens 16-bit arithmetic to 64 bits and cannot turn comparisons into a bit mask.
"""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

DENSE_LANES = 256
MASK_LANES = 64
PRODUCT_LANES = 16
CACHE_LINE = 64


def built_in(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """An operation for compiled functions. Its body is given an LLVM builder and the operands, arrays as addresses."""

    def define(body: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = [
                context.make_array(kind)(context, builder, value).data if isinstance(kind, numba.types.Array) else value
                for kind, value in zip(signature.args[0], cgutils.unpack_tuple(builder, values[0]), strict=True)
            ]
            return body(builder, *operands)

        return numba.extending.intrinsic(lambda _, *kinds: (result(numba.types.StarArgTuple(kinds)), generate))

    return define


def aligned_zeros(shape: tuple[int, ...], kind: DTypeLike) -> NDArray[Any]:
    """An array that starts on a cache line, so that no wide load straddles two."""
    spacious = np.zeros(math.prod(shape) + CACHE_LINE, kind)
    skipped = -spacious.ctypes.data % CACHE_LINE // spacious.itemsize
    return spacious[skipped : skipped + math.prod(shape)].reshape(shape)


@built_in(numba.void)
def sum_dense_rows(builder: Any, sums: Any, at: Any, rows: Any, base: Any, terms: Any, weights: Any, span: Any) -> None:
    """For `DENSE_LANES` columns, `sums[at:] = sum(weights[p] * rows[base + terms[p]] >> 16 for p in range(*span))`.

    All but `terms` hold int16, `at` counts from the start of `sums`, and `base` counts rows of `DENSE_LANES`.
    """
    narrow, wide = (ir.VectorType(ir.IntType(bits), DENSE_LANES) for bits in (16, 32))

    def add(total: Any, term: Any, weight: Any) -> Any:
        row = _lanes(builder, rows, builder.mul(builder.add(base, term), base.type(DENSE_LANES)), narrow)
        product = builder.mul(builder.sext(builder.load(row, align=2), wide), builder.sext(weight, wide))
        return builder.add(total, builder.trunc(builder.lshr(product, wide([16] * DENSE_LANES)), narrow))

    builder.store(_sum_over(builder, terms, weights, span, narrow, add), _lanes(builder, sums, at, narrow), align=2)


@built_in(numba.void)
def sum_weighted_rows(
    builder: Any, sums: Any, at: Any, rows: Any, column: Any, width: Any, terms: Any, weights: Any, span: Any
) -> None:
    """For `PRODUCT_LANES` float32 columns, `sums[at:] = sum(weights[p] * rows[terms[p], column:] for p in ...)`."""
    singles = ir.VectorType(ir.FloatType(), PRODUCT_LANES)

    def add(total: Any, term: Any, weight: Any) -> Any:
        row = _lanes(builder, rows, builder.add(builder.mul(term, width), column), singles)
        return builder.fadd(total, builder.fmul(builder.load(row, align=4), weight))

    builder.store(_sum_over(builder, terms, weights, span, singles, add), _lanes(builder, sums, at, singles), align=4)


@built_in(numba.uint64)
def reaching(builder: Any, sums: Any, slack: Any, cutoffs: Any, cutoff: Any, at: Any) -> Any:
    """Bit `i` says whether `sums[at + i]` is positive and, with `slack` added, reaches `cutoff` or `cutoffs[at + i]`.

    It looks at `MASK_LANES` float32 values.
    """
    singles = ir.VectorType(ir.FloatType(), MASK_LANES)
    total, own = (builder.load(_lanes(builder, array, at, singles), align=4) for array in (sums, cutoffs))
    slack, cutoff = (_repeated(builder, value, MASK_LANES) for value in (slack, cutoff))
    lower = builder.select(builder.fcmp_ordered("<", own, cutoff), own, cutoff)
    reached = builder.fcmp_ordered(">=", builder.fadd(total, slack), lower)
    return builder.bitcast(builder.and_(reached, builder.fcmp_ordered(">", total, singles(None))), at.type)


@built_in(numba.uint64)
def lowest_bit(builder: Any, mask: Any) -> Any:
    """The position of the lowest bit that is set."""
    return builder.cttz(mask, ir.IntType(1)(1))


def _sum_over(builder: Any, terms: Any, weights: Any, span: Any, vector: Any, add: Callable[..., Any]) -> Any:
    """A total that stays in registers while `add` is given each term of the span, and its weight in every lane."""
    total = cgutils.alloca_once_value(builder, vector(None))
    start, stop = cgutils.unpack_tuple(builder, span)
    with cgutils.for_range(builder, stop, start=start) as loop:
        term, weight = (builder.load(builder.gep(array, [loop.index])) for array in (terms, weights))
        term, weight = builder.zext(term, start.type), _repeated(builder, weight, vector.count)
        builder.store(add(builder.load(total), term, weight), total)
    return builder.load(total)


def _lanes(builder: Any, data: Any, at: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _repeated(builder: Any, value: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, lanes)(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))
