"""The analysis methods of `Corpus`. `where` is a SQL condition on `documents`, and `into` a table for the rows."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from bowsql.api.commands import Commands
from bowsql.output.result import Result
from bowsql.settings.checks import row_limit

if TYPE_CHECKING:
    from bowsql.questions.analysis.scope import Scope


class Analysis(Commands):
    def keywords(
        self,
        by: str | None = None,
        *,
        where: str | None = None,
        partition: object = None,
        into: str | None = None,
        n: int | None = 10,
    ) -> Result:
        """The `n` terms that most mark each value of `by`, or else the documents of `where`, off from the rest."""
        from bowsql.questions.analysis.keywords import keywords

        return self._analysis("keywords", where, partition, into, lambda scope: keywords(scope, by, row_limit(n)))

    def trends(
        self,
        *words: str | Iterable[str],
        by: str,
        per: str | None = None,
        of: str = "words",
        where: str | None = None,
        partition: object = None,
        into: str | None = None,
        n: int | None = 8,
    ) -> Result:
        """The documents of each period that hold each word; with no words, the `n` that rose most and fell most."""
        from bowsql.questions.analysis.trends import trends

        asked = list(dict.fromkeys(map(str, self._flattened(words))))
        return self._analysis(
            "trends", where, partition, into, lambda scope: trends(scope, by, asked, per, of, row_limit(n))
        )

    def context(
        self,
        word: str,
        *,
        width: int = 40,
        where: str | None = None,
        partition: object = None,
        into: str | None = None,
        n: int | None = None,
    ) -> Result:
        """Each occurrence of a word or phrase, in any inflection, with `width` characters on either side."""
        from bowsql.questions.analysis.context import context

        return self._analysis(
            "context", where, partition, into, lambda scope: context(scope, word, width, row_limit(n))
        )

    def phrases(
        self, *, where: str | None = None, partition: object = None, into: str | None = None, n: int | None = None
    ) -> Result:
        """Pairs of adjacent words that occur together more than by chance, the most surprising first."""
        from bowsql.questions.analysis.phrases import phrases

        return self._analysis("phrases", where, partition, into, lambda scope: phrases(scope, row_limit(n)))

    def _analysis(
        self, command: str, where: str | None, partition: object, into: str | None, ask: Callable[["Scope"], Result]
    ) -> Result:
        from bowsql.questions.analysis.scope import Scope
        from bowsql.questions.analysis.storing import answered

        with self._session(None if into is None else command) as session:
            return answered(session, command, into, lambda: ask(Scope.of(session, partition, where)))
