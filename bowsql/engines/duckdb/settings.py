"""Changing DuckDB's settings for a while. No rollback undoes them, and the connection may be the caller's."""

import math
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from fractions import Fraction

import duckdb

from bowsql.engines.dialect import DIALECTS

# The defaults that the scripts are written for, as DuckDB shows them. These belong to one connection.
MEANING = {
    "default_collation": "",
    "default_order": "ASCENDING",
    "default_null_order": "NULLS_LAST",
    "integer_division": "false",
    "ieee_floating_point_ops": "true",
    "preserve_insertion_order": "true",
    "preserve_identifier_case": "true",
}
# Later versions of DuckDB show this for `true`.
_SHOWN_AS = {"preserve_case": "true"}
_SIZES = {"memory_limit", "checkpoint_threshold"}
_UNITS = ("bytes", "KiB", "MiB", "GiB", "TiB")
_literal = DIALECTS["duckdb"].literal


def read(connection: duckdb.DuckDBPyConnection, names: list[str]) -> dict[str, str]:
    listed = ", ".join(f"cast(current_setting('{name}') as varchar)" for name in names)
    return dict(zip(names, connection.execute(f"select {listed}").fetchall()[0], strict=True))


def pin(connection: duckdb.DuckDBPyConnection) -> None:
    """Fix the scripts' defaults on a connection of bowsql's own, whatever others set for the whole database."""
    for name, value in MEANING.items():
        _set(connection, name, value)


@contextmanager
def changed(connection: duckdb.DuckDBPyConnection, wanted: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """Yields the earlier values of those that had to change."""
    if not wanted:
        yield {}
        return
    present = read(connection, list(wanted))
    before = {name: value for name, value in present.items() if _SHOWN_AS.get(value, value) != wanted[name]}
    try:
        for name in before:
            _set(connection, name, wanted[name])
        yield before
    finally:
        with suppress(duckdb.Error), _out_of_aborted_transaction(connection):
            for name, value in before.items():
                if name in MEANING:
                    # It may have come from the database, and should then go on following it.
                    connection.execute(f"reset session {name}")
                if read(connection, [name])[name] != value:
                    _set(connection, name, _size_behind(value) if name in _SIZES else value)


def memory_at_most(connection: duckdb.DuckDBPyConnection, size: int) -> AbstractContextManager[dict[str, str]]:
    """As `changed`, for a limit that is never raised."""
    present = _size_behind(read(connection, ["memory_limit"])["memory_limit"])
    return changed(connection, {"memory_limit": f"{size}B"} if size < int(present.removesuffix("B")) else {})


def _set(connection: duckdb.DuckDBPyConnection, name: str, value: str) -> None:
    connection.execute(f"set {'session ' * (name in MEANING)}{name} = {_literal(value)}")


@contextmanager
def _out_of_aborted_transaction(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """An aborted transaction refuses SET, and its work is lost already. Its owner gets another, aborted too."""
    try:
        connection.execute("select 1").fetchall()
    except duckdb.TransactionException:
        connection.execute("rollback")
        try:
            yield
        finally:
            connection.execute("begin; select error('aborted')").fetchall()
    else:
        yield


def _size_behind(shown: str) -> str:
    """DuckDB shows a size cut to a tenth of its unit, 3GB as 2.7 GiB. This is the roundest size that it shows so."""
    number, unit = shown.split()
    if unit not in _UNITS:
        return "-1"
    scale = 1024 ** _UNITS.index(unit)
    least = Fraction(number) * scale
    sizes = (math.ceil(least / step) * step for step in (2**30, 10**9, 2**29, 10**8, 2**20, 10**6, 1))
    return f"{next(size for size in sizes if size < least + Fraction(scale, 10))}B"
