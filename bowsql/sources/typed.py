"""Gives kept columns the types that --type asks for. A column's spelling is settled from all its values."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC
from unicodedata import normalize

import pyarrow as pa

from bowsql.errors import SourceError
from bowsql.sources import spellings
from bowsql.sources.arrays import TEXT, convert
from bowsql.sources.columns import fold
from bowsql.sources.options import SourceOptions

# With a spreadsheet's errors, which count as empty cells in a workbook too.
MISSING = frozenset(["", "-", "na", "n/a", "nan", "nat", "none", "null", "\\n", "#n/a", "#div/0!", "#value!", "#ref!"])
ARROW_TYPES = {"number": pa.int64(), "date": pa.date32(), "timestamp": pa.timestamp("us"), "text": TEXT}
LONGEST_VALUE = 100


class TypedColumn:
    """`spelling` is the one that the column has proved to have, now or in an earlier load, if any."""

    def __init__(self, name: str, kind: str, spelling: str, options: SourceOptions) -> None:
        self.name, self.kind, self.spelling, self.type = name, kind, spelling, ARROW_TYPES[kind]
        given, usual = (
            (options.decimal, spellings.DECIMAL_MARKS)
            if kind == "number"
            else (options.date_format, spellings.DAY_ORDERS)
        )
        self._option = (
            "--decimal . or --decimal ," if kind == "number" else "--date-format, such as dmy, mdy, excel or %Y%m%d"
        )
        self._is_given = bool(given)
        self._fitting = [given] if given else list(dict.fromkeys(filter(None, [spelling, *usual])))

    def settle(self, columns: Iterable[pa.Array]) -> None:
        """Keep the spellings that fit every value. If they read some value differently, that is an error."""
        candidates = len(self._fitting)
        differences: dict[frozenset[str], str] = {}
        fractional: set[str] = set()
        for column in columns:
            if self._as_is(column) is not None:
                fractional.update(() if pa.types.is_integer(column.type) else self._fitting)
                continue
            for text in convert(column, TEXT).unique().drop_null().to_pylist():
                values = self._readings(text)
                self._fitting = list(values)
                fractional.update(spelling for spelling, value in values.items() if isinstance(value, float))
                if len(set(values.values())) > 1:
                    differences.setdefault(frozenset(values), text)
        doubt = next((text for among, text in differences.items() if among >= set(self._fitting)), None)
        if doubt and len(self._fitting) > 1 and self._fitting[0] != self.spelling:
            raise SourceError(f"Column {self.name!r} can be read in two ways, as in {doubt!r}. Give {self._option}.")
        if self._is_given or len(self._fitting) < candidates:
            self.spelling = self._fitting[0]
        if self.kind == "number" and self._fitting[0] in fractional:
            self.type = pa.float64()

    def convert(self, column: pa.Array) -> pa.Array:
        if (ready := self._as_is(column)) is not None:
            return ready
        texts = convert(column, TEXT).dictionary_encode()
        values = [self._read(text, self._fitting[0]) for text in texts.dictionary.to_pylist()]
        if self.type == pa.float64():
            values = [value if value is None else float(str(value)) for value in values]
        return pa.array(values, self.type).take(texts.indices)

    def _as_is(self, column: pa.Array) -> pa.Array | None:
        """The converted column, if it has no spelling to settle: it holds numbers already, or ISO dates."""
        is_number = any(test(column.type) for test in (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal))
        if self.kind == "text" or (self.kind == "number" and is_number):
            return convert(column, self.type)
        if self.kind != "number" and "%" not in self._fitting[0]:
            with suppress(pa.ArrowInvalid):
                return convert(column, TEXT).cast(self.type)
        return None

    def _readings(self, text: str) -> dict[str, object]:
        values = {}
        for spelling in self._fitting:
            try:
                values[spelling] = self._read(text, spelling)
            except (ValueError, OverflowError, OSError, re.error):
                continue
        if not values:
            like = " like the values above it" * (len(self._fitting) == 1 and not self._is_given)
            raise SourceError(
                f"Column {self.name!r} has {text[:40]!r}, which is not a {self.kind}{like}. "
                f"Correct it, or give {self._option}."
            )
        return values

    def _read(self, text: str, spelling: str) -> object:
        if (text := " ".join(normalize("NFKC", text).split())).lower() in MISSING:
            return None
        if len(text) > LONGEST_VALUE:
            raise ValueError(text)
        if self.kind == "number":
            return spellings.number(text, spelling)
        moment = spellings.moment(text, spelling)
        if self.kind == "date":
            return moment.date()
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def typed_columns(options: SourceOptions) -> dict[str, TypedColumn]:
    """Those of earlier loads and of this one, by their folded names."""
    columns = {fold(name): TypedColumn(name, kind, spelling, options) for name, kind, spelling in options.usual.types}
    for name, kind in options.type:
        if fold(name) not in columns or columns[fold(name)].kind != kind:
            columns[fold(name)] = TypedColumn(name, kind, "", options)
    return columns
