"""Finding the SQL scripts."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path


def bundled(folder: str) -> Path:
    """`sql` or `fixtures`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


@cache
def source(script: str) -> str:
    return (bundled("sql") / f"{script}.sql").read_text(encoding="utf-8")


def name_parts(dotted: str, fold: Callable[[str], str] = str) -> list[str]:
    """The parts of a name such as `shop."Order lines"`, without their quotes. Those that had none are folded."""
    parts = re.findall(r'"((?:[^"]|"")*)"|`([^`]*)`|([^.]+)', dotted)
    return [double.replace('""', '"') or back or fold(bare) for double, back, bare in parts]
