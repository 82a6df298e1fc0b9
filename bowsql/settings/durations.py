"""Lengths of time as users type them."""

import re

from bowsql.errors import UsageError

_UNITS = {"ms": 0.001, "s": 1, "": 1, "m": 60, "min": 60, "h": 3600}


def seconds(option: str, value: object) -> float | None:
    text = str(value).strip().lower()
    if parsed := re.fullmatch(rf"(\d{{1,9}}(?:\.\d+)?) ?({'|'.join(_UNITS)})", text):
        return float(parsed[1]) * _UNITS[parsed[2]]
    if text == "none":
        return None
    raise UsageError(f"{option} takes a length of time such as 10s, 5m or 1h, or none, not {value!r}.")
