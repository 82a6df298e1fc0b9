"""The reporting methods of `Corpus`."""

import os
from collections.abc import Iterable

from bowsql.api.commands import Commands
from bowsql.output.result import Result


class Reporting(Commands):
    def report(
        self,
        output: str | os.PathLike[str],
        *,
        color: str | Iterable[str] | None = None,
        time: str | None = None,
        heading: str | None = None,
        sample: int = 5_000,
        excerpt: int | None = 200,
        whole_bodies: bool = False,
        partition: object = None,
        seed: int = 0,
    ) -> Result:
        """Write one offline HTML page about the corpus. `color` names the kept columns that the page may hold."""
        from bowsql.report.request import Request
        from bowsql.report.writing import write_report

        request = Request.of(output, color, time, heading, sample, excerpt, whole_bodies, partition, seed)
        with self._session() as session:
            return write_report(session, request)
