"""The page's main phrases, and what changes over time."""

from dataclasses import dataclass

import pyarrow as pa

from bowsql.pipeline.session import Relation
from bowsql.questions.analysis.periods import Calendar
from bowsql.questions.analysis.phrases import find_phrases
from bowsql.questions.analysis.scope import Scope
from bowsql.questions.analysis.sparklines import each_series, shares_of
from bowsql.questions.analysis.trends import Timeline
from bowsql.report.groups import Grouping
from bowsql.report.partition import Partition

PHRASES = 24
MOVING_WORDS = 8
MOST_PERIODS = 40


@dataclass(frozen=True)
class Series:
    label: str
    # For each period, its documents that count here and their share of it.
    counts: list[int]
    shares: list[float | None]


@dataclass(frozen=True)
class OverTime:
    column: str
    calendar: Calendar
    clusters: list[Series]
    rising: list[Series]
    falling: list[Series]


def main_phrases(partition: Partition, solved: Relation) -> list[dict[str, object]]:
    # A body of two words is a phrase, and the page holds no whole body.
    longer = partition.session.inline("report/longer", solved)
    return list(find_phrases(partition.scope(longer), PHRASES).to_pylist())


def timeline_of(scope: Scope, column: str) -> Timeline:
    return Timeline.of(scope.session, scope.by_time(column, "--time"), column, None, MOST_PERIODS)


def over_time(scope: Scope, timeline: Timeline, clusters: Grouping | None) -> OverTime:
    sizes = timeline.calendar.sizes

    def series(table: pa.Table) -> list[Series]:
        return [Series(label, counts, shares_of(counts, sizes)) for label, counts in each_series(table, len(sizes))]

    by_cluster = []
    if clusters:
        labels = {number: group.label for number, group in clusters.largest.items()}
        by_cluster = series(timeline.of_groups(clusters.valued(scope), labels, "cluster"))
    table, rising = timeline.of_movers(MOVING_WORDS)
    words = series(table)
    return OverTime(timeline.column, timeline.calendar, by_cluster, words[:rising], words[rising:])
