"""The corpus's tables described for SQLAlchemy Core. Nothing is reflected, as DuckDB's dialects cannot do that."""

import re

import sqlalchemy as sa

from bowsql.engines.base import kind_of
from bowsql.pipeline.results import public_names
from bowsql.pipeline.session import Session

_BY_KIND = {"integer": sa.BigInteger, "number": sa.Double, "text": sa.Text}
_BY_NAME = {"boolean": sa.Boolean, "date": sa.Date, "timestamp": sa.DateTime}


class Tables(dict[str, sa.Table]):
    """Tables by key or by attribute."""

    def __getattr__(self, name: str) -> sa.Table:
        if name not in self:
            raise AttributeError(f"The corpus has no table {name!r}. It has: {', '.join(self)}.")
        return self[name]


def describe_tables(session: Session) -> Tables:
    engine, metadata = session.engine, sa.MetaData()
    tables = Tables()
    for name in public_names(session):
        columns = engine.columns(session.stored[name])
        public = (sa.Column(c, _type(kind), quote=True) for c, kind in columns.items() if not c.startswith("bowsql_"))
        tables[name] = sa.Table(name, metadata, *public, schema=engine.schema)
    return tables


def _type(name: str) -> type[sa.types.TypeEngine]:  # type: ignore[type-arg]
    return _BY_KIND.get(kind_of(name)) or _BY_NAME.get(re.split("[^a-z]", name.lower())[0], sa.types.NullType)
