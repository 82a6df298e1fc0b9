"""`trends`: how many of each period's documents hold a word, or belong to a cluster or topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from bowsql.errors import UsageError
from bowsql.output.result import Result, counted
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.analysis.asked import read_asked
from bowsql.questions.analysis.keywords import find_keywords
from bowsql.questions.analysis.periods import LENGTHS, MOST_VALUES, Calendar, calendar_of
from bowsql.questions.analysis.scope import Scope
from bowsql.questions.analysis.sparklines import Trends
from bowsql.settings.checks import one_of, or_none

WORDS_IN_LABEL = 3


@dataclass(frozen=True)
class Timeline:
    """The documents that have a time, each in its period."""

    session: Session
    column: str
    calendar: Calendar
    periods: Relation
    dated: Relation

    @classmethod
    def of(cls, session: Session, valued: str, column: str, per: str | None, fitting: int | None = None) -> "Timeline":
        moments = session.fetch("questions/analysis/moments", valued=valued, n=MOST_VALUES + 1)
        calendar = calendar_of(moments, column, per, fitting)
        dated = session.stage(
            "questions/analysis/dated", valued=valued, calendar=session.load("calendar", calendar.values)
        )
        return cls(session, column, calendar, session.load("periods", calendar.periods), dated)

    def of_movers(self, n: int | None) -> tuple[pa.Table, int]:
        """The series of the words that rose most and then of those that fell most, and how many rose."""
        session, stored, documents = self.session, self.session.stored, sum(self.calendar.sizes)
        relations = self.dated, stored.documents_terms, stored.vocabulary
        movers = session.stage("questions/analysis/movers", *relations, documents=documents, n=n)
        return self.of_terms(movers, movers), sum(session.read(movers)["is_rising"].to_pylist())

    def of_terms(self, items: str, wanted: str) -> pa.Table:
        holders = self.session.inline("questions/analysis/holders", self.session.stored.documents_terms, wanted=wanted)
        return self._series(items, holders)

    def of_groups(self, valued: str, labels: dict[int, str], kind: str) -> pa.Table:
        members = self.session.inline("questions/analysis/group_members", valued=valued)
        return self._series(_load_items(self.session, labels), members, kind)

    def _series(self, items: str, holders: str, kind: str | None = None) -> pa.Table:
        relations = self.dated, self.periods
        return self.session.fetch("questions/analysis/series", *relations, items=items, holders=holders, kind=kind)


def trends(scope: Scope, by: str, words: Sequence[str], per: str | None, of: str, n: int | None) -> Result:
    session, per = scope.session, or_none(one_of(LENGTHS))("--per", per)
    of = one_of(("words", "clusters", "topics"))("--of", of)
    if words and of != "words":
        raise UsageError(f"--of {of} counts all the {of}, and takes no words.")
    timeline = Timeline.of(session, scope.by_time(by), by, per)
    calendar, rising = timeline.calendar, None
    notes = [f"Left out: {counted(calendar.undated, 'document')} with no {by}."] * (calendar.undated > 0)
    if not calendar.sizes:
        notes = [f"No document has a value for {by}."]
    elif len(calendar.sizes) == 1:
        notes.append("All the documents fall in one period." + " Try a shorter --per." * bool(calendar.per))
    if of != "words":
        kind = of.removesuffix("s")
        valued = scope.by_learned(kind)
        table = timeline.of_groups(valued, _labels(session, valued), kind)
    elif words:
        asked = read_asked(scope, words)
        table = timeline.of_terms(_load_items(session, dict(enumerate(words))), asked.terms)
        notes += asked.notes
    else:
        table, rising = timeline.of_movers(n)
    return Trends(table, notes, calendar, rising)


def _labels(session: Session, valued: Relation) -> dict[int, str]:
    """Each group's number and the words that mark it."""
    numbers = session.fetch("questions/analysis/moments", valued=valued, n=None)["value"].drop_null().to_pylist()
    words: dict[int, list[str]] = {number: [] for number in numbers}
    for row in find_keywords(session, valued, WORDS_IN_LABEL, only_named=True).to_pylist():
        words[row["group"]].append(row["word"])
    return {number: group_label(number, words[number]) for number in sorted(words)}


def group_label(number: int, words: Sequence[str]) -> str:
    return " · ".join(filter(None, [str(number), ", ".join(words[:WORDS_IN_LABEL])]))


def _load_items(session: Session, words: dict[int, str]) -> Relation:
    """They are answered in this order."""
    columns = {"item": list(words), "rank": list(range(len(words))), "word": list(words.values())}
    return session.load(
        "items", pa.table(columns, pa.schema({"item": pa.int32(), "rank": pa.int32(), "word": pa.string()}))
    )
