"""Reading an option's value as a user typed or passed it. Each check names the option when it refuses."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeVar

from bowsql.errors import UsageError

T = TypeVar("T")
Check = Callable[[str, Any], Any]
LARGEST_COUNT = 2**31 - 1


def or_none(check: Check, none: object = None) -> Check:
    """The same check, taking `none` or None for no value."""
    return lambda option, value: none if _is_none(value) else check(option, value)


def one_of(choices: Collection[str]) -> Check:
    def check(option: str, value: object) -> str:
        with _expecting(option, f"one of {', '.join(choices)}", value):
            return _if(text := str(value).strip().lower(), text in choices)

    return check


def flag(option: str, value: object) -> bool:
    with _expecting(option, "true or false", value):
        return _if(bool(value), isinstance(value, bool))


def whole_number(option: str, value: object, least: int = 1, most: int = LARGEST_COUNT) -> int:
    with _expecting(option, f"a whole number from {least}" + f" to {most:,}" * (most < LARGEST_COUNT), value):
        return _if(number := int(str(value)), least <= number <= most)


def optional_count(option: str, value: object, least: int = 1, most: int = LARGEST_COUNT) -> int | None:
    return None if _is_none(value) else whole_number(option, value, least, most)


def row_limit(n: object) -> int | None:
    return optional_count("-n", n, least=0)


def parse_seed(value: object) -> int:
    return whole_number("--seed", value, least=0)


def number_between(option: str, value: object, least: float = 0, most: float = 1) -> float:
    with _expecting(option, f"a number from {least:g} to {most:g}", value):
        return _if(number := float(str(value)), least <= number <= most)


def count_or_share(option: str, value: object) -> str:
    """As text, which `document_bound` reads."""
    with _expecting(option, "a count (5), a share (0.5, 50% or 2/3) or none", value):
        if isinstance(value, float):
            # A float's shortest decimal is what was typed, unless it came from a division such as 2/3.
            share = Fraction(value).limit_denominator(10**9)
            value = value if Fraction(str(value)) == share else f"{share.numerator}/{share.denominator}"
        document_bound(text := str(value).strip())
        return text


def document_bound(text: str) -> int | tuple[int, int]:
    """A count of documents, or an exact share of them as a numerator and a denominator."""
    if text.isdecimal():
        return min(int(text), LARGEST_COUNT)
    share = Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
    return _if(share.as_integer_ratio(), 0 <= share <= 1 and share.denominator <= 10**18)


def name_or_path(option: str, value: str | os.PathLike[str]) -> str:
    with _expecting(option, "a name or a path", value):
        return os.fspath(value)


def word_list(option: str, value: str | Iterable[str]) -> tuple[str, ...]:
    with _expecting(option, "single words separated by commas, or none", value):
        words = {str.strip(word) for word in (value.split(",") if isinstance(value, str) else value)} - {""}
        return _if(tuple(sorted(words)), all(len(word.split()) == 1 and word.encode() for word in words))


def each(check: Check) -> Check:
    """The check for an option that may be given several times. `none` clears what was given before it."""

    def check_all(option: str, value: Any) -> tuple[Any, ...]:
        checked: list[Any] = []
        for item in value if isinstance(value, Iterable) and not isinstance(value, str) else [value]:
            checked = [] if _is_none(item) else [*checked, check(option, item)]
        return tuple(checked)

    return check_all


def field_weights(option: str, value: object) -> tuple[str, ...]:
    """As `COL=W` texts, in the order of the names. A column's last weight counts."""
    given = [f"{name}={weight}" for name, weight in value.items()] if isinstance(value, Mapping) else value
    weights = {name.casefold(): f"{name}={weight:.9g}" for name, weight in each(_field_weight)(option, given)}
    return tuple(weights[name] for name in sorted(weights))


def _field_weight(option: str, value: str) -> tuple[str, float]:
    with _expecting(option, "title or a kept column, with a weight from 0.001 to 1000, such as title=2", value):
        name, _, weight = (part.strip() for part in value.rpartition("="))
        is_valid = name.lower() not in ("", "id", "body") and 0.001 <= float(weight) <= 1000
        return _if(("title" if name.lower() == "title" else name, float(weight)), is_valid)


def piece_pattern(option: str, value: str) -> str:
    with _expecting(option, r"a regular expression without spaces, such as @\w+", value):
        re.compile(value.encode().decode())
        return _if(value, bool(value) and " " not in re.sub(r"\[.*?\]", "", value))


def _is_none(value: object) -> bool:
    return str(value).strip().lower() == "none"


def _if(value: T, is_valid: bool) -> T:
    if not is_valid:
        raise ValueError(value)
    return value


@contextmanager
def _expecting(option: str, expected: str, value: object) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, ArithmeticError, AttributeError, re.error):
        raise UsageError(f"{option} takes {expected}, not {value!r}.") from None
