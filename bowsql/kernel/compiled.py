"""The one way that the kernel's functions are compiled and called.

Importing numba takes longer than scoring twenty thousand documents, even with its own cache. So numba only writes
machine code (see compiler.py), which is kept on disk and run through llvmlite alone. Such code cannot allocate or
raise: it takes contiguous arrays, numbers and tuples of them, and returns an integer or nothing.
"""

import ctypes
import hashlib
import inspect
import threading
from array import array
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cache, wraps
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from bowsql.errors import BowsqlError

Function = TypeVar("Function", bound=Callable[..., object])

ENTRY = "bowsql_entry"
DIGEST_BYTES = 32
_Entry = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
_loading = threading.Lock()


def compiled(function: Function) -> Function:
    """Compile once per installation and kind of arguments, and run without the interpreter lock."""
    entries: dict[Hashable, Callable[[int], int]] = {}

    @wraps(function)
    def call(*arguments: object) -> int:
        words = array("q")
        kinds = _pack(arguments, words)
        if kinds not in entries:
            with _loading:
                entries[kinds] = entries.get(kinds) or _load(_machine_code(function, kinds, arguments))
        return entries[kinds](words.buffer_info()[0])

    return cast(Function, call)


def target_machine() -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(*_processor(), opt=3, jit=True)


def _pack(value: Any, words: "array[int]") -> Hashable:
    """Add a value to `words` as compiler.py will read it back, and return what kind of value it is."""
    if isinstance(value, tuple):
        return tuple([_pack(item, words) for item in value])
    if isinstance(value, np.ndarray):
        assert value.flags.c_contiguous
        words.extend((value.ctypes.data, *value.shape))
        return value.dtype.str, value.ndim
    if isinstance(value, float):
        words.frombytes(array("d", [value]).tobytes())
        return "float"
    words.append(value)
    return "int"


def _machine_code(function: Callable[..., object], kinds: Hashable, arguments: tuple[object, ...]) -> bytes:
    name = f"{function.__name__}.{_fingerprint(function, kinds)}.o"
    for folder in _cache_folders():
        with suppress(OSError):
            saved = (folder / name).read_bytes()
            if saved[:DIGEST_BYTES] == hashlib.sha256(saved[DIGEST_BYTES:]).digest():
                return saved[DIGEST_BYTES:]

    from bowsql.kernel.compiler import compile_for

    try:
        code = compile_for(function, arguments)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise BowsqlError(
            f"numba could not compile {function.__name__} ({cause}). Unset any NUMBA_ variables, or use --method sql."
        ) from error
    for folder in _cache_folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(hashlib.sha256(code).digest() + code)
            break
    return code


def _fingerprint(function: Callable[..., object], kinds: Hashable) -> str:
    """Of everything that decides the machine code."""
    setting = repr((kinds, llvmlite.__version__, llvm.get_process_triple(), _processor()))
    return hashlib.sha256(setting.encode() + Path(inspect.getfile(function)).read_bytes() + _sources()).hexdigest()[:20]


@cache
def _sources() -> bytes:
    return b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))


def _cache_folders() -> Iterator[Path]:
    """Beside the bytecode or, for an installation that cannot be written to, among the user's caches."""
    yield Path(cache_from_source(__file__)).parent
    import platformdirs

    yield platformdirs.user_cache_path("bowsql")


@cache
def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _load(code: bytes) -> Callable[[int], int]:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    # The code lives as long as its engine, which is therefore never freed.
    entry = _Entry(engine.get_function_address(ENTRY))
    engine.detach()
    return entry
