"""The grouping methods of `Corpus`."""

from bowsql.api.commands import Commands
from bowsql.output.result import Result
from bowsql.settings.checks import row_limit


class Grouping(Commands):
    def cluster(
        self,
        k: int | None = None,
        *,
        algorithm: str = "kmeans",
        linkage: str | None = None,
        min_similarity: float | None = None,
        inflation: float | None = None,
        words: int = 8,
        seed: int = 0,
        n: int | None = None,
    ) -> Result:
        """Put each document in a cluster, by `kmeans`, `hierarchical` or `markov`, and write the table `clusters`."""
        from bowsql.mining.grouping.cluster import cluster
        from bowsql.mining.grouping.plan import Plan

        plan = Plan.parse(algorithm, k, linkage, min_similarity, inflation, seed)
        with self._session(write=True) as session:
            return cluster(session, plan, words, row_limit(n))

    def topics(self, k: int | None = None, *, words: int = 8, seed: int = 0, n: int | None = None) -> Result:
        """Find `k` topics by non-negative matrix factorisation, and write the tables `topics` and `document_topics`."""
        from bowsql.mining.grouping.topics import topics

        with self._session(write=True) as session:
            return topics(session, k, words, seed, row_limit(n))
