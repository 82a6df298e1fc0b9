"""Finding and rendering the SQL scripts. Nothing here connects to a database."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import minijinja

DIALECTS = ("duckdb", "postgres", "spark")


def bundled(folder: str) -> Path:
    """`sql` or `fixtures`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def migrations() -> dict[int, str]:
    """The migration scripts by version, in order."""
    paths = sorted((bundled("sql") / "migrations").glob("*.sql"))
    return {int(path.stem.partition("_")[0]): f"migrations/{path.stem}" for path in paths}


def render(script: str, dialect: str, values: Mapping[str, object]) -> str:
    """A script such as `build/50_counts` as SQL. Pass users' text through its `name` or `literal` filter."""
    source = _source(f"dialects/{dialect}") + _source("macros") + _source(script)
    return _environment(dialect).render_str(source, script, **values).strip()


def quote_name(name: str, dialect: str) -> str:
    quote = "`" if dialect == "spark" else '"'
    return quote + name.replace(quote, quote * 2) + quote


def name_parts(dotted: str, fold: Callable[[str], str] = str) -> list[str]:
    """The parts of a name such as `shop."Order lines"`, without their quotes. Those that had none are folded."""
    parts = re.findall(r'"((?:[^"]|"")*)"|`([^`]*)`|([^.]+)', dotted)
    return [double.replace('""', '"') or back or fold(bare) for double, back, bare in parts]


def quote_literal(value: str | float | None, dialect: str) -> str:
    if value is None:
        return "null"
    if isinstance(value, float):
        # Written with an exponent, a number is a double (or, in PostgreSQL, exact) and never a short decimal.
        return repr(value) if "e" in repr(value) else f"{value!r}e0"
    if isinstance(value, int):
        return str(value).lower()
    text = value.replace("\0", " ")
    if dialect == "spark":
        # Spark expands ${...} even inside a string.
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "\\u0024{") + "'"
    quoted = "'" + text.replace("'", "''") + "'"
    return "e" + quoted.replace("\\", "\\\\") if dialect == "postgres" and "\\" in text else quoted


@cache
def _source(script: str) -> str:
    return (bundled("sql") / f"{script}.sql").read_text(encoding="utf-8")


@cache
def _environment(dialect: str) -> minijinja.Environment:
    return minijinja.Environment(
        filters={
            "name": lambda name: quote_name(name, dialect),
            "literal": lambda value: quote_literal(value, dialect),
        },
        undefined_behavior="strict",
        trim_blocks=True,
        lstrip_blocks=True,
        auto_escape_callback=lambda _: False,
    )
