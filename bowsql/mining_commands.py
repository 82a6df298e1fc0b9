"""The half of the public face that mines a corpus."""

import os
from collections.abc import Iterable

from bowsql.checks import row_limit
from bowsql.commands import Commands
from bowsql.result import Result


class MiningCommands(Commands):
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
        from bowsql.mining.duplicates.command import duplicates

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

    def classify(
        self,
        label: str | None = None,
        *,
        show: str | None = None,
        explain: object = None,
        against: object = None,
        partition: object = None,
        seed: int = 0,
        n: int | None = None,
    ) -> Result:
        """Learn a kept column where it is filled, and label the other documents. Without `label`, use the stored model.

        Gives the predictions, or what `show` names: `quality`, `labels`, `terms` or `mistakes`. `explain` gives the
        terms that put one document's label ahead of the runner-up, or of the label `against`.
        """
        from bowsql.mining.learning.classify import Classify
        from bowsql.mining.learning.command import Request, run

        with self._session(write=label is not None) as session:
            return run(session, Classify, Request(label, show, explain, against, partition, seed, row_limit(n)))

    def predict(
        self,
        target: str | None = None,
        *,
        show: str | None = None,
        explain: object = None,
        partition: object = None,
        seed: int = 0,
        n: int | None = None,
    ) -> Result:
        """As `classify`, for a kept column that holds a number."""
        from bowsql.mining.learning.command import Request, run
        from bowsql.mining.learning.predict import Predict

        with self._session(write=target is not None) as session:
            return run(session, Predict, Request(target, show, explain, None, partition, seed, row_limit(n)))

    def report(
        self,
        output: str | os.PathLike[str],
        *,
        color: str | Iterable[str] | None = None,
        heading: str | None = None,
        sample: int = 5_000,
        excerpt: int | None = 200,
        partition: object = None,
        seed: int = 0,
    ) -> Result:
        """Write one offline HTML page about the corpus. `color` names the kept columns that the page may hold."""
        from bowsql.report.request import Request
        from bowsql.report.writing import write_report

        request = Request.of(output, color, heading, sample, excerpt, partition, seed)
        with self._session() as session:
            return write_report(session, request)
