"""The one way that bowsql hands a function to numba."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from bowsql.errors import BowsqlError


def _cannot_run(error: Exception) -> BowsqlError:
    cause = str(error).strip().partition("\n")[0][:200]
    return BowsqlError(f"numba cannot run here ({cause}). Unset any NUMBA_ variables, or use --method sql.")


try:
    import numba
    from numba.extending import register_jitable
except (ImportError, OSError) as error:
    raise _cannot_run(error) from error

Function = TypeVar("Function", bound=Callable[..., object])

OPTIONS = {"error_model": "numpy", "fastmath": {"contract", "reassoc"}}


def inlined(function: Function) -> Function:
    """Let compiled functions call this one."""
    return cast(Function, register_jitable(forceinline=True, **OPTIONS)(function))


def compiled(function: Function) -> Function:
    """Compile at the first call, keep the machine code for later processes, and run without the interpreter lock."""
    # numba files its cache under this name, and by itself would miss an edit to a function in another file.
    function.__qualname__ += f"_{_digest_of_kernel()}"
    dispatcher, first_call = None, threading.Lock()

    @wraps(function)
    def call(*arguments: object) -> object:
        nonlocal dispatcher
        with first_call:
            if dispatcher is None:
                dispatcher = _compile(function, tuple(map(numba.typeof, arguments)))
        return dispatcher(*arguments)

    return cast(Function, call)


def _compile(function: Callable[..., object], signature: tuple[object, ...]) -> Any:
    # The cache only saves time, so nothing that is wrong with it may stop the work: no writable folder, or a full disk.
    with suppress(Exception):
        dispatcher = numba.njit(function, cache=True, nogil=True, **OPTIONS)
        try:
            dispatcher.compile(signature)
        except Exception:
            # This discards a damaged file.
            dispatcher.recompile()
            dispatcher.compile(signature)
        return dispatcher
    try:
        dispatcher = numba.njit(function, nogil=True, **OPTIONS)
        dispatcher.compile(signature)
    except Exception as error:
        raise _cannot_run(error) from error
    return dispatcher


@cache
def _digest_of_kernel() -> str:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
