"""The asking methods of `Corpus`."""

from bowsql.api.commands import Commands
from bowsql.output.result import Result
from bowsql.settings.checks import row_limit


class Asking(Commands):
    def recommend(self, *ids: object, unlike: object = (), n: int | None = 10) -> Result:
        """Documents for someone who liked these and not those in `unlike`, with the words that explain each."""
        from bowsql.mining.recommend.command import recommend

        unliked = [] if unlike is None else self._flattened([unlike])
        with self._session() as session:
            return recommend(session, self._flattened(ids), unliked, row_limit(n))

    def summarize(self, id: object = None, n: int | None = 3, *, cluster: int | str | None = None) -> Result:
        """The most representative sentences of a document, or of a cluster, in their order."""
        from bowsql.mining.summarize.command import summarize

        with self._session() as session:
            return summarize(session, id, cluster, row_limit(n))
