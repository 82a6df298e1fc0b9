"""The commands that group documents."""

from bowsql.connection import Connection, row_limit
from bowsql.result import Result


class Grouping(Connection):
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
        from bowsql.mining.cluster import cluster
        from bowsql.mining.cluster_options import Plan

        plan = Plan.parse(algorithm, k, linkage, min_similarity, inflation, seed)
        with self._session(write=True) as session:
            return cluster(session, plan, words, row_limit(n))

    def topics(self, k: int | None = None, *, words: int = 8, seed: int = 0, n: int | None = None) -> Result:
        """Find `k` topics by non-negative matrix factorisation, and write the tables `topics` and `document_topics`."""
        from bowsql.mining.topics import topics

        with self._session(write=True) as session:
            return topics(session, k, words, seed, row_limit(n))
