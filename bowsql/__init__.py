"""Bag-of-words text mining inside a SQL database.

with bowsql.connect("corpus.duckdb") as corpus:
    corpus.build("articles.csv")
    print(corpus.pairs())
"""

from bowsql.api.corpus import Corpus, connect
from bowsql.errors import BowsqlError, BusyError, DatabaseError, NotFoundError, RefusedError, SourceError, UsageError
from bowsql.output.result import Result

__all__ = [
    "BowsqlError",
    "BusyError",
    "Corpus",
    "DatabaseError",
    "NotFoundError",
    "RefusedError",
    "Result",
    "SourceError",
    "UsageError",
    "connect",
]
