"""One of the corpus's tables as another database should hold it: its columns' types, and its rows in batches."""

import json
import re
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.dialects import mssql, mysql

from bowsql.engines.base import kind_of
from bowsql.pipeline.session import Session

BATCH_BYTES = 8 * 2**20
# What a value takes in Python, besides its text.
BYTES_PER_VALUE = 64
# Every database can index text of this many characters.
LONGEST_KEY = 400
MOST_DIGITS = 38
KEYS = re.compile(r"([ab]|\w+_)?id")
NESTED = re.compile(r"(struct|map|array)\b.*|.*\]")

Type = sa.types.TypeEngine[Any]
MYSQL = ("mysql", "mariadb")
KEY_TEXT = sa.Unicode(LONGEST_KEY)
LONG_TEXT = sa.UnicodeText().with_variant(mysql.LONGTEXT(), *MYSQL).with_variant(mssql.NVARCHAR(), "mssql")
# By the corpus's name for a type, in any engine's spelling.
PLAIN_TYPES: dict[str, Type] = {
    "(tiny|small)?int(eger)?|u(tiny|small)int": sa.Integer(),
    "bigint|uinteger": sa.BigInteger(),
    "double( precision)?|real|float": sa.Double(),
    "boolean": sa.Boolean(),
    "date": sa.Date(),
    "timestamp with time zone": sa.DateTime(timezone=True).with_variant(mysql.DATETIME(fsp=6), *MYSQL),
    r"timestamp(_\w+| without time zone)?": sa.DateTime()
    .with_variant(mysql.DATETIME(fsp=6), *MYSQL)
    .with_variant(mssql.DATETIME2, "mssql"),
    "blob|bytea|binary": sa.LargeBinary().with_variant(mysql.LONGBLOB(), *MYSQL),
}


@dataclass(frozen=True)
class Outgoing:
    name: str
    types: dict[str, Type]
    size: int
    # In bytes.
    longest_value: int
    batches: Callable[[], Generator[pa.RecordBatch, None, None]]

    @property
    def indexed(self) -> list[str]:
        """The columns that documents are looked up by."""
        return [name for name in ("id", "aid", "bid", "source_id") if self.types.get(name, LONG_TEXT) is not LONG_TEXT]


class _Measures(NamedTuple):
    bytes: int = 0
    longest: int = 0
    decimals: int = 0


def describe(session: Session, name: str, exact_digits: int) -> Outgoing:
    """A number with more than `exact_digits` goes as text, so that none is lost."""
    rows = session.stored[name]
    kinds = {c: kind.lower() for c, kind in session.engine.columns(rows).items() if not c.startswith("bowsql_")}
    plain = {column: _plain_type(kind) for column, kind in kinds.items()}
    varying = [column for column in kinds if isinstance(plain[column], sa.LargeBinary | None)]
    decimals = [column for column in varying if kind_of(kinds[column]) in ("integer", "number")]
    size, *values = (int(v or 0) for v in session.first("export/sizes", rows=rows, columns=varying, decimals=decimals))
    measures = {column: _Measures(*values[3 * place : 3 * place + 3]) for place, column in enumerate(varying)}

    def type_of(column: str) -> Type:
        if column in decimals and measures[column].longest <= exact_digits:
            return sa.Numeric(MOST_DIGITS, measures[column].decimals)
        return KEY_TEXT if KEYS.fullmatch(column) and measures[column].longest <= LONGEST_KEY else LONG_TEXT

    types = {column: plain[column] or type_of(column) for column in kinds}
    as_text = [c for c in varying if types[c] in (KEY_TEXT, LONG_TEXT) and not NESTED.fullmatch(kinds[c])]
    select = session.sql("export/rows", rows=rows, columns=list(kinds), as_text=as_text)
    row_bytes = sum(each.bytes for each in measures.values()) // max(size, 1) + BYTES_PER_VALUE * len(kinds)

    def batches() -> Generator[pa.RecordBatch, None, None]:
        done = 0
        with closing(session.engine.stream(select, BATCH_BYTES // row_bytes + 1)) as stream:
            for batch in filter(len, stream):
                session.progress(f"Exporting {name}", done / size)
                done += len(batch)
                yield pa.record_batch(list(map(_portable, batch.columns)), names=batch.schema.names)

    return Outgoing(name, types, size, max((each.longest for each in measures.values()), default=0), batches)


def _plain_type(kind: str) -> Type | None:
    return next((plain for pattern, plain in PLAIN_TYPES.items() if re.fullmatch(pattern, kind)), None)


def _portable(values: pa.Array) -> pa.Array:
    """Lists and structs become JSON. Times are in UTC, as a database without time zones just drops the offset."""
    if pa.types.is_nested(values.type):
        texts = (None if v is None else json.dumps(v, default=str, ensure_ascii=False) for v in values.to_pylist())
        return pa.array(texts, pa.string())
    if pa.types.is_timestamp(values.type):
        return values.cast(pa.timestamp("us", values.type.tz and "UTC"), safe=False)
    return values
