"""The stored clusters, applied to texts that are not added to the corpus."""

from collections.abc import Sequence

from bowsql.errors import NotFoundError, UsageError
from bowsql.mining.clusters.following import nearest_clusters
from bowsql.output.result import Result, counted
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.results import stored_results
from bowsql.pipeline.session import Session
from bowsql.questions.new_texts import given_texts, read_texts, weigh_texts
from bowsql.questions.openings import with_openings
from bowsql.sources.source import Source


def assign(session: Session, source: Source, typed: Sequence[str], partition: object, n: int | None) -> Result:
    if source and typed:
        raise UsageError("Give a source or --text, but only one of them.")
    if (learned := stored_results(session).get("bowsql_centres")) is None:
        raise NotFoundError("There are no clusters to put these texts in. Run `bowsql cluster` first.")
    part = find_partition(session, partition, required=not source)
    texts = read_texts(session, source, part) if source else given_texts(session, typed, part or 0)
    found = session.read(nearest_clusters(session, texts.numbered, weigh_texts(session, texts)), "id")
    origin = f"{learned.learned_at:%Y-%m-%d %H:%M} UTC from {counted(learned.documents, 'document')}"
    notes = [*texts.notes, f"The clusters were learned on {origin}."]
    if without := found["cluster"].null_count:
        notes.append(f"No cluster for {counted(without, 'text')} without any of the clusters' terms.")
    return with_openings(session, Result(found.slice(0, n), notes=notes), texts.documents)
