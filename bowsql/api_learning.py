"""The methods that learn a kept column from the text."""

from bowsql.connection import Connection, row_limit
from bowsql.result import Result


class Learning(Connection):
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
        from bowsql.mining.classify import Classify
        from bowsql.mining.learning_command import Request, run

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
        from bowsql.mining.learning_command import Request, run
        from bowsql.mining.predict import Predict

        with self._session(write=target is not None) as session:
            return run(session, Predict, Request(target, show, explain, None, partition, seed, row_limit(n)))
