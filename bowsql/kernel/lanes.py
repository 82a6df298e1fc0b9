"""Operations on many numbers at once, in LLVM's portable vectors, which it maps to whatever the processor has.

Left to itself, numba widens 16-bit arithmetic to 64 bits and cannot turn comparisons into a bit mask.
"""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray


def _processor_features() -> str:
    """Those that numba compiles for, and files its cache under."""
    if numba.config.CPU_FEATURES is not None:
        return str(numba.config.CPU_FEATURES)
    try:
        return str(binding.get_host_cpu_features().flatten())
    except RuntimeError:
        return ""


# So many 16-bit sums stay in the registers. More would be written to memory at every term.
COMMON_LANES = 256 if "+avx512bw" in _processor_features() else 128
SIGNED_LANES = 128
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
def sum_signed_rows(
    builder: Any, sums: Any, at: Any, rows: Any, base: Any, terms: Any, weights: Any, span: Any
) -> None:
    """For `SIGNED_LANES` columns, `sums[at:] = sum(weights[p] * rows[base + terms[p]] >> 16 for p in range(*span))`.

    All but `terms` hold int16, `at` counts from the start of `sums`, and `base` counts rows.
    """
    shorts = ir.VectorType(ir.IntType(16), SIGNED_LANES)

    def product(term: Any, weight: Any) -> Any:
        return _high_half(builder, builder.sext, _row(builder, rows, builder.add(base, term), shorts), weight)

    _store_sum(builder, sums, at, terms, weights, span, shorts, product, builder.add)


@built_in(numba.void)
def sum_byte_rows(builder: Any, sums: Any, at: Any, rows: Any, base: Any, terms: Any, weights: Any, span: Any) -> None:
    """As `sum_signed_rows`, for `COMMON_LANES` columns of unsigned bytes, and with a shift of 8.

    A row is half as many uint16: the first half of the columns in their low bytes, the rest in their high bytes.
    The low byte is left in when the high one is multiplied. That saves a step, and can only raise the bound a little.
    A sum that would overflow stays at the largest value.
    """
    halves, shorts = (ir.VectorType(ir.IntType(16), lanes) for lanes in (COMMON_LANES // 2, COMMON_LANES))
    in_order = ir.VectorType(ir.IntType(32), COMMON_LANES)(list(range(COMMON_LANES)))

    def product(term: Any, weight: Any) -> Any:
        row = _row(builder, rows, builder.add(base, term), halves)
        columns = builder.shuffle_vector(builder.shl(row, halves([8] * halves.count)), row, in_order)
        return _high_half(builder, builder.zext, columns, weight)

    def add(a: Any, b: Any) -> Any:
        return _call(builder, f"llvm.uadd.sat.v{COMMON_LANES}i16", shorts, a, b)

    _store_sum(builder, sums, at, terms, weights, span, shorts, product, add)


@built_in(numba.void)
def sum_weighted_rows(
    builder: Any, sums: Any, at: Any, rows: Any, column: Any, width: Any, terms: Any, weights: Any, span: Any
) -> None:
    """For `PRODUCT_LANES` float32 columns, `sums[at:] = sum(weights[p] * rows[terms[p], column:] for p in ...)`."""
    singles = ir.VectorType(ir.FloatType(), PRODUCT_LANES)

    def product(term: Any, weight: Any) -> Any:
        row = _lanes(builder, rows, builder.add(builder.mul(term, width), column), singles)
        return builder.fmul(builder.load(row, align=4), weight)

    _store_sum(builder, sums, at, terms, weights, span, singles, product, builder.fadd)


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


@built_in(numba.void)
def prefetch(builder: Any, array: Any, at: Any) -> None:
    """Start bringing `array[at]` into the cache. No index can make it fail."""
    address, flag = builder.bitcast(builder.gep(array, [at]), cgutils.voidptr_t), ir.IntType(32)
    # For reading, into every level, as data.
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, flag(0), flag(3), flag(1))


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


def _store_sum(
    builder: Any, sums: Any, at: Any, terms: Any, weights: Any, span: Any, vector: Any, product: Any, add: Any
) -> None:
    """Sum in registers the `product` of each term of the span and its weight, which is given in every lane."""
    total = cgutils.alloca_once_value(builder, vector(None))
    start, stop = cgutils.unpack_tuple(builder, span)
    with cgutils.for_range(builder, stop, start=start) as loop:
        term, weight = (builder.load(builder.gep(array, [loop.index])) for array in (terms, weights))
        term, weight = builder.zext(term, start.type), _repeated(builder, weight, vector.count)
        builder.store(add(builder.load(total), product(term, weight)), total)
    builder.store(builder.load(total), _lanes(builder, sums, at, vector), align=2)


def _high_half(builder: Any, widen: Callable[..., Any], a: Any, b: Any) -> Any:
    """`a * b >> 16` in 16-bit lanes, written so that LLVM makes one instruction of it."""
    wide = ir.VectorType(ir.IntType(32), a.type.count)
    return builder.trunc(builder.lshr(builder.mul(widen(a, wide), widen(b, wide)), wide([16] * wide.count)), a.type)


def _row(builder: Any, rows: Any, number: Any, vector: Any) -> Any:
    return builder.load(_lanes(builder, rows, builder.mul(number, number.type(vector.count)), vector), align=2)


def _lanes(builder: Any, data: Any, at: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _repeated(builder: Any, value: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, lanes)(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))
