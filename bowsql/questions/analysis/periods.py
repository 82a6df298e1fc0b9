"""The calendar of a time column: every period from its first to its last, and the period that each value falls in."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from typing import Any

import pyarrow as pa

from bowsql.errors import RefusedError, UsageError
from bowsql.output.values import values_of

DAYS = {"day": 1, "week": 7}
MONTHS = {"month": 1, "quarter": 3, "year": 12}
LENGTHS = (*DAYS, *MONTHS)
MOST_PERIODS = 10_000
MOST_VALUES = 100_000


@dataclass(frozen=True)
class Calendar:
    # A period's `number`, the `period` itself (its first day, or a number), and its `documents`.
    periods: pa.Table
    # A `value` of the column, its period's `number`, and its documents' rank in time, counted from the middle: `place`.
    values: pa.Table
    # None for a column of numbers, of which each is a period.
    per: str | None
    undated: int

    @property
    def sizes(self) -> list[int]:
        return list(self.periods["documents"].to_pylist())

    @property
    def labels(self) -> list[str]:
        return [_label(period, self.per) for period in self.periods["period"].to_pylist()]


def calendar_of(moments: pa.Table, column: str, per: str | None, fitting: int | None = None) -> Calendar:
    """`moments` has each `value` with its `documents`. With `fitting`, `per` is chosen to give at most so many."""
    known = moments.drop_null()
    values, counts = values_of(known["value"]), known["documents"].to_pylist()
    if len(moments) > MOST_VALUES:
        raise _too_many(column, "Keep it as a date with `build --type`")
    keys: Sequence[Any] | None = _numbers(values)
    if keys is not None:
        if per and keys:
            raise UsageError(f"--per takes a column of dates. {column} holds numbers, and each is a period.")
        per, span = None, sorted(set(keys))
    else:
        days = [_day(value, column) for value in values]
        if fitting:
            per = next((n for n in LENGTHS if _number(max(days), n) - _number(min(days), n) < fitting), "year")
        per = per or "month"
        keys = [_number(day, per) for day in days]
        span = range(min(keys), max(keys) + 1)  # type: ignore[assignment]
    if len(span) > MOST_PERIODS:
        raise _too_many(column, f"Its values run from {min(values)} to {max(values)}. Narrow them with --where")
    return _tabulated(known["value"], counts, keys, span, per, sum(moments["documents"].to_pylist()) - sum(counts))


def _tabulated(
    values: pa.ChunkedArray, counts: list[int], keys: Sequence[Any], span: Sequence[Any], per: str | None, undated: int
) -> Calendar:
    in_period: Counter[Any] = Counter()
    for key, count in zip(keys, counts, strict=True):
        in_period[key] += count
    sizes, total = [in_period[key] for key in span], sum(counts)
    # Twice the distance of a period's mean rank from the middle, which is a whole number.
    places = [2 * up_to - size - total for up_to, size in zip(accumulate(sizes), sizes, strict=True)]
    number_of = {key: number for number, key in enumerate(span)}
    numbers = [number_of[key] for key in keys]
    periods = {
        "number": pa.array(range(len(span)), pa.int32()),
        "period": pa.array([_first_day(key, per) if per else key for key in span], None if span else pa.date32()),
        "documents": pa.array(sizes, pa.int64()),
    }
    placed = {
        "value": values,
        "number": pa.array(numbers, pa.int32()),
        "place": pa.array([places[number] for number in numbers], pa.int32()),
    }
    return Calendar(pa.table(periods), pa.table(placed), per, undated)


def _numbers(values: Sequence[Any]) -> list[float] | None:
    """The values as numbers, whole ones if they all are, or None if some are not numbers."""
    try:
        numbers = [float(value) for value in values]
    except (TypeError, ValueError):
        return None
    if not all(map(math.isfinite, numbers)):
        return None
    return list(map(int, numbers)) if all(each.is_integer() and abs(each) < 2**53 for each in numbers) else numbers


def _day(value: object, column: str) -> date:
    text = str(value)
    try:
        return date.fromisoformat(f"{text}-01" if len(text) == len("2026-03") else text)
    except ValueError:
        remedy = f"`build SOURCE --type {column}=date` reads other spellings, and --where leaves rows out"
        raise UsageError(f"{column} holds {text!r}, which is not a date such as 2026-03-31. {remedy}.") from None


def _number(day: date, per: str) -> int:
    """Periods are counted from the year 1, which began on a Monday."""
    return (day.toordinal() - 1) // DAYS[per] if per in DAYS else (12 * day.year + day.month - 1) // MONTHS[per]


def _first_day(number: int, per: str) -> date:
    if per in DAYS:
        return date.min + timedelta(days=number * DAYS[per])
    year, month = divmod(number * MONTHS[per], 12)
    return date(year, month + 1, 1)


def _label(period: Any, per: str | None) -> str:
    if per == "quarter":
        return f"{period.year} Q{period.month // 3 + 1}"
    return str(period)[: {"year": 4, "month": 7}.get(per or "")]


def _too_many(column: str, remedy: str) -> RefusedError:
    return RefusedError(f"{column} would make over {MOST_PERIODS:,} periods. {remedy}.")
