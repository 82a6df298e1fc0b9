"""The asking methods of `Corpus`."""

from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Unpack

from bowsql.api.commands import Commands
from bowsql.errors import UsageError
from bowsql.output.result import Result
from bowsql.settings import SettingOptions
from bowsql.settings.checks import one_of, row_limit
from bowsql.sources.source import Source, SourceArguments

if TYPE_CHECKING:
    from bowsql.questions.matrix import Matrix
    from bowsql.questions.subjects import Subjects


class Asking(Commands):
    def recommend(
        self, *ids: object, unlike: object = (), n: int | None = 10, where: str | None = None, by: str = "words"
    ) -> Result:
        """Documents for someone who liked these and not those in `unlike`, with the words that explain each."""
        from bowsql.mining.recommend.command import recommend

        unliked = [] if unlike is None else self._flattened([unlike])
        with self._session() as session:
            return recommend(session, self._flattened(ids), unliked, row_limit(n), where, _subjects_if(by, "words"))

    def summarize(self, id: object = None, n: int | None = 3, *, cluster: int | str | None = None) -> Result:
        """The most representative sentences of a document, or of a cluster, in their order."""
        from bowsql.mining.summarize.command import summarize

        with self._session() as session:
            return summarize(session, id, cluster, row_limit(n))

    def pairs(self, n: int | None = 10, *, partition: object = None) -> Result:
        """The closest of the kept pairs."""
        from bowsql.questions.pairs import pairs

        with self._session() as session:
            return pairs(session, row_limit(n), partition)

    def similar(self, id: object, n: int | None = 10, *, where: str | None = None, by: str = "words") -> Result:
        """A document's nearest neighbours, whether or not the build kept them."""
        from bowsql.questions.pairs import similar

        with self._session() as session:
            return similar(session, id, row_limit(n), where, _subjects_if(by, "words"))

    def explain(self, a: object, b: object, n: int | None = None, *, by: str = "words") -> Result:
        """The terms that two documents share, with each one's part of their score."""
        from bowsql.questions.pairs import explain

        with self._session() as session:
            return explain(session, a, b, row_limit(n), _subjects_if(by, "words"))

    def search(
        self,
        text: str = "",
        n: int | None = 10,
        *,
        by: str = "bm25",
        partition: object = None,
        where: str | None = None,
        phrase: str | Iterable[str] = (),
        without: str | Iterable[str] = (),
    ) -> Result:
        """Rank the documents for a text, by `bm25`, `cosine` or `subject`, with an excerpt around the hits."""
        from bowsql.questions.search import search

        subjects = _subjects_if(by, "bm25", "cosine")
        with self._session() as session:
            return search(session, text, row_limit(n), by.strip().lower(), subjects, partition, where, phrase, without)

    def match(
        self,
        *sources: object,
        top_k: int | None = None,
        min_similarity: float | None = None,
        mutual: bool = False,
        by: str = "cosine",
        where: str | None = None,
        exclude_self: bool = False,
        into: str | None = None,
        append: bool = False,
        partition: object = None,
        method: str = "auto",
        n: int | None = None,
        **options: Unpack[SourceArguments],
    ) -> Result:
        """The best documents for every row of a second set: ten, unless `top_k` or `min_similarity` says otherwise."""
        from bowsql.questions.match import Rule, match

        source, subjects = Source.of(sources, options), _subjects_if(by, "cosine", "bm25")
        rule = Rule.of(by.strip().lower(), top_k, min_similarity, mutual, exclude_self, where, method)
        with self._session("match" if into is not None else None, sources=sources) as session:
            return match(session, source, rule, subjects, into, append, partition, row_limit(n))

    def terms(self, id: object, n: int | None = 10) -> Result:
        """A document's heaviest terms."""
        from bowsql.questions.terms import terms

        with self._session() as session:
            return terms(session, id, row_limit(n))

    def vocabulary(
        self,
        n: int | None = None,
        *,
        like: str | None = None,
        distribution: bool = False,
        banded: bool = False,
        partition: object = None,
        min_df: int | float | str | None = None,
        max_df: int | float | str | None = None,
    ) -> Result:
        """The terms; or, with `distribution` or bounds to try, how many terms have each document frequency.

        With `like`, the terms that keep the company of that word.
        """
        from bowsql.pipeline.lookup import find_partition
        from bowsql.questions import terms

        bounds = {name: value for name, value in (("min_df", min_df), ("max_df", max_df)) if value is not None}
        with self._session() as session:
            if like is not None:
                from bowsql.mining.subjects.asking import terms_like

                if distribution or banded or bounds:
                    raise UsageError("--like lists terms, so it cannot go with --distribution or bounds to try.")
                return terms_like(session, like, find_partition(session, partition, required=True) or 0, row_limit(n))
            if distribution or banded or bounds:
                return terms.distribution(session, row_limit(n), partition, bounds, banded)
            return terms.vocabulary(session, row_limit(n), partition)

    def analyze(self, text: str, *, partition: object = None, **settings: Unpack[SettingOptions]) -> Result:
        """What becomes of each word of a text, and why. Settings given here are tried, not stored."""
        from bowsql.engines import scratch_engine
        from bowsql.pipeline.session import Session
        from bowsql.questions.analyze import analyze, analyze_under

        state = self._stored_state()
        if state.build and not settings:
            with self._session() as session:
                return analyze(session, text, partition)
        with closing(scratch_engine()) as engine, engine.transaction(write=True):
            return analyze_under(Session(engine, state, self._progress), text, settings)

    def matrix(self, *, counts: bool = False, partition: object = None) -> "Matrix":
        """The term-document matrix of unit-length weights, or of raw `counts`."""
        from bowsql.questions.matrix import matrix

        with self._session() as session:
            return matrix(session, counts, partition)

    def status(self) -> Result:
        """Counts, settings, and whether the corpus is stale."""
        from bowsql.questions.status import status

        with self._session() as session:
            return status(session)

    def sql(self, query: str, n: int | None = None, *, write: bool = False) -> Result:
        """Run any SQL, with the corpus's functions registered. It may change nothing unless `write` is set."""
        from bowsql.questions.user_sql import run_sql

        with self._session("sql" if write else None, may_be_new=True) as session:
            return run_sql(session, query, write, row_limit(n))


def _subjects_if(by: str, *others: str) -> "Subjects | None":
    """The learned subjects if `by` asks for them, and None if it is one of the others."""
    if one_of((*others, "subject"))("--by", by) != "subject":
        return None
    from bowsql.mining.subjects import asking

    return asking
