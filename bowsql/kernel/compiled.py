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
_loaded: dict[str, Callable[[int], int]] = {}


def compiled(function: Function) -> Function:
    """Compile once per installation and kind of arguments, and run without the interpreter lock."""
    entries: dict[Hashable, Callable[[int], int]] = {}

    @wraps(function)
    def call(*arguments: object) -> int:
        words = array("q")
        kinds = _pack(arguments, words)
        if kinds not in entries:
            entries[kinds] = _entry(function, kinds, arguments)
        return entries[kinds](words.buffer_info()[0])

    return cast(Function, call)


def load_saved_code() -> None:
    """Load ahead of their first calls the functions that were compiled into this installation."""
    for path in next(_cache_folders()).glob(f"*.{_edition()}.o"):
        with _loading:
            if path.name not in _loaded and (code := _read(path)):
                _loaded[path.name] = _load(code)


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


def _entry(function: Callable[..., object], kinds: Hashable, arguments: tuple[object, ...]) -> Callable[[int], int]:
    variant = _short_hash(repr(kinds).encode() + Path(inspect.getfile(function)).read_bytes())
    name = f"{function.__name__}.{variant}.{_edition()}.o"
    with _loading:
        if name not in _loaded:
            saved = next(filter(None, (_read(folder / name) for folder in _cache_folders())), None)
            _loaded[name] = _load(saved or _compile_and_save(function, arguments, name))
        return _loaded[name]


def _read(path: Path) -> bytes | None:
    """Saved code, unless it is missing or damaged."""
    with suppress(OSError):
        saved = path.read_bytes()
        if saved[:DIGEST_BYTES] == hashlib.sha256(saved[DIGEST_BYTES:]).digest():
            return saved[DIGEST_BYTES:]
    return None


def _compile_and_save(function: Callable[..., object], arguments: tuple[object, ...], name: str) -> bytes:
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


@cache
def _edition() -> str:
    """Stands for all that decides the machine code, besides a function's own file and its arguments."""
    sources = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
    return _short_hash(repr((llvmlite.__version__, llvm.get_process_triple(), _processor())).encode() + sources)


def _short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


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
