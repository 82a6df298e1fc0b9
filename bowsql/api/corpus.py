"""The public face: every command is a method of `Corpus`. Each imports its work when called, to start quickly."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from bowsql.api.arguments import flattened, new_texts, subjects_if
from bowsql.api.sessions import Sessions, timed
from bowsql.errors import NotFoundError, UsageError
from bowsql.output.result import Result
from bowsql.settings import SettingOptions
from bowsql.settings.checks import row_limit
from bowsql.sources.source import BuildArguments, Source, SourceArguments, split_arguments

if TYPE_CHECKING:
    from bowsql.api.tables import Tables
    from bowsql.questions.analysis.scope import Scope
    from bowsql.questions.matrix import Matrix


def connect(
    database: Any = None,
    *,
    schema: str | None = None,
    threads: int | None = None,
    memory_limit: str | int | None = None,
    progress: Callable[[str, float | None], None] | None = None,
    wait: str | float | None = None,
) -> "Corpus":
    """Open a corpus at a path or URL, or on a DuckDB connection, a SQLAlchemy engine or connection, or Spark.

    The default is `$BOWSQL_DB`, else `corpus.duckdb`. Closing the corpus closes only what this opened. `progress` is
    called with the step under way and, where that is known, the share of it that is done. `wait` is how long a command
    waits for a lock, such as `60s`.
    """
    return Corpus(Sessions(database, schema, threads, memory_limit, progress, wait))


class Corpus:
    """Documents, their terms and their similarities, in one schema. `n=None` gives every row.

    `where` is a SQL condition on the columns of `documents`, and `into` names a table for the rows.
    """

    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        self._session, self._engine = sessions.open, sessions.engine

    def close(self) -> None:
        """Close what `connect` opened. A connection that the caller passed stays open."""
        self._sessions.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @timed
    def demo(self, n: int | None = 10) -> Result:
        """Build the thirty bundled companies, and give the closest pairs."""
        from bowsql.engines.scripts import bundled

        built = self.build(bundled("fixtures") / "companies.csv", keep="sector")
        return Result(self.pairs(n).to_arrow(), notes=built.notes)

    @timed
    def build(
        self,
        *sources: object,
        replace: bool = False,
        max_removed: int | float | str | None = None,
        **options: Unpack[BuildArguments],
    ) -> Result:
        """Load, index and score. With no source, rebuild the stored documents. Settings not given stay as stored."""
        from bowsql.api.following import follow
        from bowsql.pipeline.build import build

        source, settings = split_arguments(sources, options)
        with self._session("build", may_be_new=True, sources=sources) as session:
            return build(session, follow, source, settings, replace, max_removed)

    @timed
    def add(self, *sources: object, replace: bool = False, **options: Unpack[SourceArguments]) -> Result:
        """Add documents; one whose id is known is updated. `replace` lets it overwrite another tenant's or folder's."""
        from bowsql.api.following import follow
        from bowsql.pipeline.build import add

        source = Source.of(sources, options)
        with self._session("add", may_be_new=True, sources=sources) as session:
            return add(session, follow, source, replace)

    @timed
    def remove(self, *ids: object) -> Result:
        """Remove documents, given as ids or as lists of ids."""
        from bowsql.api.following import follow
        from bowsql.pipeline.build import remove

        with self._session("remove") as session:
            return remove(session, follow, flattened(ids))

    @timed
    def sync(
        self,
        *sources: object,
        changed_at: str | None = None,
        max_removed: int | float | str | None = "50%",
        **options: Unpack[BuildArguments],
    ) -> Result:
        """Make the corpus equal to a source, by default the last one, by adding, updating and removing."""
        from bowsql.api.following import follow
        from bowsql.pipeline.build import sync

        source, settings = split_arguments(sources, options)
        with self._session("sync", may_be_new=True, sources=sources) as session:
            return sync(session, follow, source, settings, changed_at, max_removed)

    @timed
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

        subjects = subjects_if(by, "bm25", "cosine")
        with self._session() as session:
            return search(session, text, row_limit(n), by.strip().lower(), subjects, partition, where, phrase, without)

    @timed
    def similar(self, id: object, n: int | None = 10, *, where: str | None = None, by: str = "words") -> Result:
        """A document's nearest neighbours, whether or not the build kept them."""
        from bowsql.questions.pairs import similar

        with self._session() as session:
            return similar(session, id, row_limit(n), where, subjects_if(by, "words"))

    @timed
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

        source, subjects = Source.of(sources, options), subjects_if(by, "cosine", "bm25")
        rule = Rule.of(by.strip().lower(), top_k, min_similarity, mutual, exclude_self, where, method)
        with self._session("match" if into is not None else None, sources=sources) as session:
            return match(session, source, rule, subjects, into, append, partition, row_limit(n))

    @timed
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

    @timed
    def recommend(
        self, *ids: object, unlike: object = (), n: int | None = 10, where: str | None = None, by: str = "words"
    ) -> Result:
        """Documents for someone who liked these and not those in `unlike`, with the words that explain each."""
        from bowsql.mining.recommend.command import recommend

        unliked = [] if unlike is None else flattened([unlike])
        with self._session() as session:
            return recommend(session, flattened(ids), unliked, row_limit(n), where, subjects_if(by, "words"))

    @timed
    def pairs(self, n: int | None = 10, *, partition: object = None) -> Result:
        """The closest of the kept pairs."""
        from bowsql.questions.pairs import pairs

        with self._session() as session:
            return pairs(session, row_limit(n), partition)

    @timed
    def explain(self, a: object, b: object, n: int | None = None, *, by: str = "words") -> Result:
        """The terms that two documents share, with each one's part of their score."""
        from bowsql.questions.pairs import explain

        with self._session() as session:
            return explain(session, a, b, row_limit(n), subjects_if(by, "words"))

    @timed
    def duplicates(
        self,
        min_similarity: float | str = "auto",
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
        `auto` is 0.9, but a corpus of names goes by their spelling.
        """
        from bowsql.mining.duplicates.command import duplicates
        from bowsql.mining.duplicates.rules import Rules

        columns = flattened([same]), flattened([also_similar])
        with self._session("duplicates") as session:
            rules = Rules.parse(session, min_similarity, as_written, *columns, prefer, lowest, method)
            return duplicates(session, rules, row_limit(n))

    @timed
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
        given, typed = new_texts(source, text, options)
        if given or typed:
            from bowsql.mining.clusters.assigning import assign

            if plan != Plan() or afresh:
                raise UsageError("A source or --text goes into the stored clusters. Give -k and the like without one.")
            with self._session(sources=given.items) as session:
                return assign(session, given, typed, partition, row_limit(n))
        from bowsql.mining.clusters.command import cluster

        if partition is not None:
            raise UsageError("--partition goes with a source or --text. Without one, every partition is clustered.")
        with self._session("cluster") as session:
            return cluster(session, plan, words, afresh, row_limit(n))

    @timed
    def topics(
        self, k: int | None = None, *, words: int = 8, seed: int = 0, afresh: bool = False, n: int | None = None
    ) -> Result:
        """Find `k` topics by non-negative matrix factorisation, and write the tables `topics` and `document_topics`."""
        from bowsql.mining.topics.command import topics

        with self._session("topics") as session:
            return topics(session, k, words, seed, afresh, row_limit(n))

    @timed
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
            label, model, *new_texts(source, text, options), show, explain, against, partition, seed, row_limit(n)
        )
        with self._session(None if label is None else "classify", sources=request.source.items) as session:
            return run(session, Classify, request)

    @timed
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
            target, model, *new_texts(source, text, options), show, explain, None, partition, seed, row_limit(n)
        )
        with self._session(None if target is None else "predict", sources=request.source.items) as session:
            return run(session, Predict, request)

    @timed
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

    @timed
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

        asked = list(dict.fromkeys(map(str, flattened(words))))
        return self._analysis(
            "trends", where, partition, into, lambda scope: trends(scope, by, asked, per, of, row_limit(n))
        )

    @timed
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

    @timed
    def phrases(
        self, *, where: str | None = None, partition: object = None, into: str | None = None, n: int | None = None
    ) -> Result:
        """Pairs of adjacent words that occur together more than by chance, the most surprising first."""
        from bowsql.questions.analysis.phrases import phrases

        return self._analysis("phrases", where, partition, into, lambda scope: phrases(scope, row_limit(n)))

    @timed
    def summarize(self, id: object = None, n: int | None = 3, *, cluster: int | str | None = None) -> Result:
        """The most representative sentences of a document, or of a cluster, in their order."""
        from bowsql.mining.summarize.command import summarize

        with self._session() as session:
            return summarize(session, id, cluster, row_limit(n))

    @timed
    def report(
        self,
        output: str | os.PathLike[str],
        *,
        color: str | Iterable[str] | None = None,
        time: str | None = None,
        heading: str | None = None,
        sample: int = 5_000,
        excerpt: int | None = 200,
        whole_bodies: bool = False,
        partition: object = None,
        seed: int = 0,
    ) -> Result:
        """Write one offline HTML page about the corpus. `color` names the kept columns that the page may hold."""
        from bowsql.report.request import Request
        from bowsql.report.writing import write_report

        request = Request.of(output, color, time, heading, sample, excerpt, whole_bodies, partition, seed)
        with self._session() as session:
            return write_report(session, request)

    @timed
    def status(self) -> Result:
        """Counts, settings, and whether the corpus is stale."""
        from bowsql.questions.status import status

        with self._session() as session:
            return status(session)

    @timed
    def terms(self, id: object, n: int | None = 10) -> Result:
        """A document's heaviest terms."""
        from bowsql.questions.terms import terms

        with self._session() as session:
            return terms(session, id, row_limit(n))

    @timed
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

    @timed
    def analyze(self, text: str, *, partition: object = None, **settings: Unpack[SettingOptions]) -> Result:
        """What becomes of each word of a text, and why. Settings given here are tried, not stored."""
        from bowsql.engines import scratch_engine
        from bowsql.pipeline.session import Session
        from bowsql.questions.analyze import analyze, analyze_under

        state = self._sessions.stored_state()
        if state.build and not settings:
            with self._session() as session:
                return analyze(session, text, partition)
        with closing(scratch_engine()) as engine, engine.transaction(write=True):
            return analyze_under(Session(engine, state, self._sessions.progress), text, settings)

    def matrix(self, *, counts: bool = False, partition: object = None) -> "Matrix":
        """The term-document matrix of unit-length weights, or of raw `counts`."""
        from bowsql.questions.matrix import matrix

        with self._session() as session:
            return matrix(session, counts, partition)

    def script(self, dialect: str | None = None, **settings: Unpack[SettingOptions]) -> str:
        """The SQL that a build runs, under the stored settings and those given here."""
        from bowsql.pipeline.recipe.script import build_script

        dialect = dialect or self._engine.dialect.name
        return build_script(self._sessions.stored_state(), settings, dialect, self._sessions.schema)

    @timed
    def sql(self, query: str, n: int | None = None, *, write: bool = False) -> Result:
        """Run any SQL, with the corpus's functions registered. It may change nothing unless `write` is set."""
        from bowsql.questions.user_sql import run_sql

        with self._session("sql" if write else None, may_be_new=True) as session:
            return run_sql(session, query, write, row_limit(n))

    @timed
    def export(self, *tables: object, to: str, to_schema: str | None = None) -> Result:
        """Copy public tables to the database at a SQLAlchemy URL: by default `neighbors` and every stored result."""
        from bowsql.export.command import export

        with self._session() as session:
            return export(session, list(map(str, flattened(tables))), to, to_schema, self._sessions.wait)

    def check_output(self, path: str | os.PathLike[str], *inputs: str) -> None:
        """Refuse to write over a database, a source of the corpus, or a file that these paths, URLs or queries read."""
        from bowsql.pipeline.output_guard import check_against_corpus, check_against_inputs

        if Path(path).is_file():
            check_against_inputs(path, inputs)
            with suppress(NotFoundError), self._session(may_be_new=True) as session:
                check_against_corpus(session, path)

    @property
    def tables(self) -> "Tables":
        """The corpus's tables as SQLAlchemy Core tables, such as `corpus.tables.similarity`."""
        from bowsql.api.tables import describe_tables

        with self._session() as session:
            return describe_tables(session)

    def _analysis(
        self, command: str, where: str | None, partition: object, into: str | None, ask: Callable[["Scope"], Result]
    ) -> Result:
        from bowsql.questions.analysis.scope import Scope
        from bowsql.questions.analysis.storing import answered

        with self._session(None if into is None else command) as session:
            return answered(session, command, into, lambda: ask(Scope.of(session, partition, where)))
