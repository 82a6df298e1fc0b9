"""The grouping methods of `Corpus`."""

from collections.abc import Sequence
from typing import Any, Unpack

from bowsql.api.commands import Commands
from bowsql.errors import UsageError
from bowsql.output.result import Result
from bowsql.settings.checks import row_limit
from bowsql.sources.source import Source, SourceArguments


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
        afresh: bool = False,
        source: object = None,
        text: str | Sequence[str] = (),
        partition: object = None,
        n: int | None = None,
        **options: Unpack[SourceArguments],
    ) -> Result:
        """Put each document in a cluster, by `kmeans`, `hierarchical` or `markov`, and write the table `clusters`.

        With a `source` or a `text`, say which of the stored clusters each text belongs to, and write nothing.
        """
        from bowsql.mining.clusters.plan import Plan

        plan = Plan.parse(algorithm, k, linkage, min_similarity, inflation, seed)
        items = source if isinstance(source, tuple) else () if source is None else (source,)
        given = Source.of(items, options)
        typed: Sequence[Any] = text if isinstance(text, list | tuple) else [text]
        if given or typed:
            from bowsql.mining.clusters.assigning import assign

            if plan != Plan() or afresh:
                raise UsageError("A source or --text goes into the stored clusters. Give -k and the like without one.")
            with self._session(sources=items) as session:
                return assign(session, given, typed, partition, row_limit(n))
        from bowsql.mining.clusters.command import cluster

        if partition is not None:
            raise UsageError("--partition goes with a source or --text. Without one, every partition is clustered.")
        with self._session("cluster") as session:
            return cluster(session, plan, words, afresh, row_limit(n))

    def topics(
        self, k: int | None = None, *, words: int = 8, seed: int = 0, afresh: bool = False, n: int | None = None
    ) -> Result:
        """Find `k` topics by non-negative matrix factorisation, and write the tables `topics` and `document_topics`."""
        from bowsql.mining.topics.command import topics

        with self._session("topics") as session:
            return topics(session, k, words, seed, afresh, row_limit(n))

    def related(
        self,
        *,
        by: str = "subject",
        top_k: int | None = None,
        min_similarity: float | None = None,
        all_pairs: bool | None = None,
        where: str | None = None,
        same: str | None = None,
        different: str | None = None,
        before: str | None = None,
        into: str = "related",
        n: int | None = 20,
    ) -> Result:
        """Store each document's closest, by `subject` or by `words`, among those that meet the conditions."""
        from bowsql.mining.subjects.command import related
        from bowsql.mining.subjects.rule import ListRule

        pairs = {"top_k": top_k, "min_similarity": min_similarity, "all_pairs": all_pairs}
        rule = ListRule.parse(by, pairs, where, {"same": same, "different": different, "before": before})
        with self._session("related") as session:
            return related(session, rule, into, row_limit(n))
