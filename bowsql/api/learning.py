"""The learning methods of `Corpus`."""

from collections.abc import Iterable

from bowsql.api.commands import Commands
from bowsql.output.result import Result
from bowsql.settings.checks import row_limit


class Learning(Commands):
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
