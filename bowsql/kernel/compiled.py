"""The one way that the kernel's functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile once per installation, and run without the interpreter lock."""
    return cast(
        Function, numba.njit(function, nogil=True, cache=True, error_model="numpy", fastmath={"contract", "reassoc"})
    )


def inlined(function: Function) -> Function:
    """Compile into each caller, which saves counting references to the arrays passed."""
    return cast(Function, numba.njit(function, inline="always", error_model="numpy"))


def built_in(function: Callable[..., object]) -> Callable[..., Any]:
    """An operation in LLVM's own terms. The function is given types, and returns a signature and a generator."""
    return cast(Callable[..., Any], intrinsic(function))
