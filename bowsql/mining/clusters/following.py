"""The clusters outlive changes to the corpus: a later text joins the cluster whose centre is most like it."""

from collections.abc import Mapping

from bowsql.pipeline.changes.change import Change
from bowsql.pipeline.results import StoredResult, record_results
from bowsql.pipeline.session import Relation, Session


def follow(session: Session, results: Mapping[str, StoredResult], change: Change) -> list[str]:
    if "clusters" not in results or "bowsql_centres" not in results:
        return []
    if change.departed:
        session.delete("clusters", change.departed, id="id")
    if change.arrived:
        vectors = session.matching(session.stored.documents_terms, change.arrived, id="id")
        session.insert("clusters", nearest_clusters(session, change.arrived, vectors))
    return []


def upgrade(session: Session, results: Mapping[str, StoredResult]) -> None:
    """Format 1 stored no centres."""
    if "clusters" in results and session.count(session.stored.clusters):
        _, sums = summed(session, session.stored.clusters)
        session.produce("bowsql_centres", session.inline("mining/clusters/centres", sums))
        record_results(session, {"bowsql_centres": ("bowsql_centres", {})})


def nearest_clusters(session: Session, numbered: Relation, vectors: Relation) -> Relation:
    return session.inline("mining/clusters/nearest", session.stored.bowsql_centres, numbered=numbered, vectors=vectors)


def summed(session: Session, clusters: Relation) -> tuple[Relation, Relation]:
    """The documents that have a cluster, and each cluster's sum of their vectors."""
    sized = session.stage("mining/clusters/sized", session.stored.bowsql_documents, clusters=clusters)
    return sized, session.stage("mining/clusters/sums", sized, session.stored.documents_terms)
