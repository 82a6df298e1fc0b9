"""The learning methods of `Corpus`."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from bowsql.api.commands import Commands
from bowsql.output.result import Result
from bowsql.settings.checks import row_limit
from bowsql.sources.source import Source, SourceArguments


class Learning(Commands):
    def duplicates(
        self,
        min_similarity: float | str = 0.9,
        *,
        prefer: str | None = None,
        lowest: bool = False,
        same: str | Iterable[str] = (),
        also_similar: str | Iterable[str] = (),
        as_written: bool = True,
        method: str = "auto",
        n: int | None = None,
    ) -> Result:
        """Group near-copies into the table `duplicates`. Each reaches the threshold against its representative.

        It must also agree with it in word order, stop words, signs and symbols, unless `as_written` is false.
        """
        from bowsql.mining.duplicates.command import duplicates
        from bowsql.mining.duplicates.rules import Rules

        columns = self._flattened([same]), self._flattened([also_similar])
        with self._session("duplicates") as session:
            rules = Rules.parse(session, min_similarity, as_written, *columns, prefer, lowest, method)
            return duplicates(session, rules, row_limit(n))

    def classify(
        self,
        label: str | None = None,
        *,
        model: str | None = None,
        source: object = None,
        text: str | Sequence[str] = (),
        show: str | None = None,
        explain: object = None,
        against: object = None,
        partition: object = None,
        seed: int = 0,
        n: int | None = None,
        **options: Unpack[SourceArguments],
    ) -> Result:
        """Learn a kept column where it is filled, and label the other documents. Without `label`, use a stored model.

        Gives the predictions, or what `show` names: `quality`, `labels`, `terms` or `mistakes`. `explain` gives the
        terms that put one document's label ahead of the runner-up, or of the label `against`. A `source` or a `text`
        is labelled without being added. `model` names the column whose model answers, if not the last one learned.
        """
        from bowsql.mining.learning.classify import Classify
        from bowsql.mining.learning.command import Request, run

        request = Request(
            label, model, *_new(source, text, options), show, explain, against, partition, seed, row_limit(n)
        )
        with self._session(None if label is None else "classify", sources=request.source.items) as session:
            return run(session, Classify, request)

    def predict(
        self,
        target: str | None = None,
        *,
        model: str | None = None,
        source: object = None,
        text: str | Sequence[str] = (),
        show: str | None = None,
        explain: object = None,
        partition: object = None,
        seed: int = 0,
        n: int | None = None,
        **options: Unpack[SourceArguments],
    ) -> Result:
        """As `classify`, for a kept column that holds a number."""
        from bowsql.mining.learning.command import Request, run
        from bowsql.mining.learning.predict import Predict

        request = Request(
            target, model, *_new(source, text, options), show, explain, None, partition, seed, row_limit(n)
        )
        with self._session(None if target is None else "predict", sources=request.source.items) as session:
            return run(session, Predict, request)


def _new(source: object, text: Any, options: SourceArguments) -> tuple[Source, Sequence[str]]:
    """Several sources come as a tuple, since a list is itself a source."""
    items = source if isinstance(source, tuple) else () if source is None else (source,)
    return Source.of(items, options), text if isinstance(text, list | tuple) else [text]
