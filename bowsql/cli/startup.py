"""Keeping the command line's start short."""

import gc
import os
import sys


class _NoPandas:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def import_arrow_without_pandas() -> None:
    """At first use pyarrow imports pandas if it is installed, which takes longer than most commands."""
    sys.meta_path.insert(0, _NoPandas)
    try:
        import pyarrow

        pyarrow.array([])
    finally:
        sys.meta_path.remove(_NoPandas)


def tune_interpreter() -> None:
    """For a short process whose large data lives outside Python."""
    # Imports make many objects and little garbage.
    gc.set_threshold(200_000)
    # Threads of linear algebra, which only mining uses, spin for a while when numpy is imported.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "10")


def avoid_huge_pages() -> None:
    """Before Arrow is imported. A build gains less from them than clearing them costs; the solvers gain more."""
    os.environ.setdefault("MIMALLOC_ALLOW_THP", "0")
