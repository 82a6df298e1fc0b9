"""The commands that pick documents or sentences out of a corpus."""

from collections.abc import Iterable

from bowsql.connection import Connection, row_limit
from bowsql.result import Result


class Picking(Connection):
    def duplicates(
        self,
        min_similarity: float | str = 0.9,
        *,
        prefer: str | None = None,
        lowest: bool = False,
        same: str | Iterable[str] = (),
        also_similar: str | Iterable[str] = (),
        method: str = "auto",
        n: int | None = None,
    ) -> Result:
        """Group near-copies into the table `duplicates`. Each reaches the threshold against its representative."""
        from bowsql.mining.duplicates import duplicates

        columns = self._flattened([same]), self._flattened([also_similar])
        with self._session(write=True) as session:
            return duplicates(session, min_similarity, prefer, lowest, *columns, method, row_limit(n))

    def recommend(self, *ids: object, unlike: object = (), n: int | None = 10) -> Result:
        """Documents for someone who liked these and not those in `unlike`, with the words that explain each."""
        from bowsql.mining.recommend import recommend

        unliked = [] if unlike is None else self._flattened([unlike])
        with self._session() as session:
            return recommend(session, self._flattened(ids), unliked, row_limit(n))

    def summarize(self, id: object = None, n: int | None = 3, *, cluster: int | str | None = None) -> Result:
        """The most representative sentences of a document, or of a cluster, in their order."""
        from bowsql.mining.summarize import summarize

        with self._session() as session:
            return summarize(session, id, cluster, row_limit(n))
