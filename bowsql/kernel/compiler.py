"""From a Python function to machine code that needs nothing of numba's when it runs."""

import inspect
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from bowsql.kernel.compiled import ENTRY, target_machine
from bowsql.kernel.lanes import BuiltIn

# Without numba's runtime no array has an owner, and so none is counted or freed.
OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract", "reassoc"}}


def compile_for(function: Callable[..., object], arguments: tuple[object, ...]) -> bytes:
    """An object file whose `ENTRY` takes the address of such arguments, packed into words."""
    unpack, body = _unpacker(numba.typeof(arguments)), _jitted(function)
    gives_nothing = inspect.signature(function).return_annotation is None
    result = types.void if gives_nothing else types.int64
    entry = numba.cfunc(result(types.CPointer(types.int64)), **OPTIONS)(lambda words: body(*unpack(words)))

    module, machine = llvm.parse_assembly(entry.inspect_llvm()), target_machine()
    module.get_function(entry.native_name).name = ENTRY
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != ENTRY:
            symbol.linkage = llvm.Linkage.internal
    # With the whole program in view, LLVM sees that nothing raises, and drops numba's code for reporting that.
    passes = llvm.create_new_module_pass_manager()
    passes.add_ipsccp_pass()
    passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    if needed := [symbol.name for symbol in module.functions if symbol.name.startswith(("numba_", "NRT_"))]:
        raise TypeError(f"{function.__name__} allocates or may raise: it calls {needed}")
    return bytes(machine.emit_object(module))


@cache
def _jitted(function: Any) -> Any:
    """The function for numba, with every function that it names replaced in the same way."""
    if isinstance(function, BuiltIn):
        return _intrinsic(function)
    named = {name: function.__globals__.get(name) for name in function.__code__.co_names}
    called = {name: _jitted(value) for name, value in named.items() if isinstance(value, FunctionType | BuiltIn)}
    copy = FunctionType(function.__code__, function.__globals__ | called)
    return numba.njit(copy, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)


def _intrinsic(operation: BuiltIn) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args[0], cgutils.unpack_tuple(builder, values[0]), strict=True)
        ]
        return operation.generate(builder, *operands)

    result = numba.from_dtype(operation.result) if operation.result else types.void
    return intrinsic(lambda _, *kinds: (result(types.StarArgTuple(kinds)), generate))


def _unpacker(kinds: Any) -> Any:
    """An intrinsic that reads values of these types from consecutive words. An array is its address and its shape."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        words = (builder.load(cgutils.gep(builder, values[0], place)) for place in range(2**31))

        def read(kind: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(builder, kind, [read(item) for item in kind])
            if isinstance(kind, types.Float):
                return builder.bitcast(next(words), context.get_value_type(kind))
            if not isinstance(kind, types.Array):
                return context.cast(builder, next(words), types.int64, kind)
            array = context.make_array(kind)(context, builder)
            data, shape = builder.inttoptr(next(words), array.data.type), [next(words) for _ in range(kind.ndim)]
            strides = [context.get_constant(types.intp, kind.dtype.bitwidth // 8)]
            for extent in reversed(shape[1:]):
                strides.insert(0, builder.mul(strides[0], extent))
            return populate_array(array, data, shape, strides, strides[-1], meminfo=None)._getvalue()

        return read(kinds)

    return intrinsic(lambda _, words: (kinds(words), generate))
