"""The exporting methods of `Corpus`."""

from bowsql.api.commands import Commands
from bowsql.output.result import Result


class Exporting(Commands):
    def export(self, *tables: object, to: str, to_schema: str | None = None) -> Result:
        """Copy public tables to the database at a SQLAlchemy URL: by default `neighbors` and every stored result."""
        from bowsql.export.command import export

        with self._session() as session:
            return export(session, list(map(str, self._flattened(tables))), to, to_schema, self._wait)
