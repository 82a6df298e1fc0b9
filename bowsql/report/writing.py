"""From findings to the file. On the page a document goes by its place in one list: the sample, then the others."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from fractions import Fraction
from typing import Any

import pyarrow as pa

from bowsql.errors import require
from bowsql.output.result import Result, replacing
from bowsql.pipeline.lookup import kept_columns
from bowsql.pipeline.output_guard import check_against_corpus
from bowsql.pipeline.session import Session
from bowsql.report import layout, wording
from bowsql.report.analysis import OverTime
from bowsql.report.findings import Findings, gather
from bowsql.report.page import render_page
from bowsql.report.pairs import CLOSEST_PAIRS, NEAR_COPY, Pair
from bowsql.report.partition import Partition
from bowsql.report.request import Request
from bowsql.settings import Settings
from bowsql.settings.checks import document_bound

Record = dict[str, Any]


def write_report(session: Session, request: Request) -> Result:
    for library in ("plotly", "sklearn"):
        require(library, "mining")
    check_against_corpus(session, request.path)
    partition = Partition.of(session, request.partition)
    found = gather(partition, request)
    session.progress("Writing the page", None)
    values = _page_values(partition, request, found)
    page = render_page(values)
    with replacing(request.path) as file:
        file.write(page)
    row = {"path": str(request.path), "documents": found.totals.documents, "mapped": len(found.places)}
    notes = [f"Wrote {request.path} ({len(page) / 1e6:.1f} MB).", *values["caveats"], values["contents"]]
    if not request.columns and (kept := set(kept_columns(session)) - {session.settings.partition_by}):
        notes.append(f"To colour the map by a kept column, add --color with one of: {', '.join(sorted(kept))}.")
    return Result(pa.Table.from_pylist([row | {"bytes": len(page)}]), notes=notes)


def _page_values(partition: Partition, request: Request, found: Findings) -> Record:
    session, stored = partition.session, partition.session.stored
    settings, totals, closest = session.settings, found.totals, found.closest
    groupings = {grouping.kind: grouping for grouping in found.groupings}
    index = {doc: place for place, doc in enumerate(found.documents)}
    compared = [_compared(pair, place, index) for place, pair in enumerate(closest.distinct + closest.near_copies)]

    def group_table(kind: str) -> Record | None:
        if kind not in groupings:
            return None
        rows = [
            vars(group) | {"typical": None if group.typical is None else index[group.typical]}
            for group in groupings[kind].largest.values()
        ]
        return {"total": len(groupings[kind]), "largest": rows}

    data = {
        "documents": _documents(found, index),
        "pairs": compared,
        "paired_excerpts": {
            index[doc]: found.documents[doc].excerpt
            for p in closest.distinct + closest.near_copies
            for doc in (p.a, p.b)
        },
        "sampled": len(found.sample),
        "has_excerpts": request.excerpt > 0,
        "typical": [index[doc] for grouping in found.groupings for doc in grouping.typical],
        "colorings": [asdict(coloring) for coloring in found.colorings],
        "heat_map": _heat_map(found, index),
        "zipf": session.fetch("report/zipf", partition.terms).to_pylist(),
        "frequencies": session.fetch(
            "questions/distribution",
            stored.vocabulary,
            stored.bowsql_parts,
            n=None,
            part=partition.part,
            trying_bounds=False,
            banded=False,
        ).to_pylist(),
        "bounds": _bounds(settings, totals.documents),
    }
    return {
        "data": data,
        "title": request.heading,
        "partition": settings.partition_by and f"{settings.partition_by}: {totals.part_value}",
        "totals": totals._asdict() | {"near_copies": closest.total_near_copies},
        "clusters": group_table("cluster"),
        "topics": group_table("topic"),
        "pairs": compared[: len(closest.distinct)],
        "near_copies": compared[len(closest.distinct) :],
        "first_pairs": CLOSEST_PAIRS,
        "phrases": found.phrases,
        "over_time": found.over_time and _over_time(found.over_time),
        "near_copy": NEAR_COPY,
        "has_stop_words": bool(session.state.stop_words),
        "threshold": settings.min_similarity,
        "caveats": wording.caveats(found),
        "contents": wording.contents(found, request),
        "method": wording.method(found, settings, request.seed),
    }


def _documents(found: Findings, index: Mapping[int, int]) -> list[Record]:
    records: list[Record] = [{"id": each.id, "label": each.title or each.id} for each in found.documents.values()]
    for doc, record in zip(found.sample, records, strict=False):
        document = found.documents[doc]
        record.update(at=found.places.get(doc), words=document.key_words, excerpt=document.excerpt, neighbors=[])
    for pair in found.neighbors:
        records[index[pair.a]]["neighbors"].append({"to": index[pair.b], **_score(pair)})
    return records


def _compared(pair: Pair, place: int, index: Mapping[int, int]) -> Record:
    """The smaller id goes first."""
    sides = {"a": index[pair.b], "b": index[pair.a], "only_a": pair.only_b, "only_b": pair.only_a}
    return {"place": place, **sides, **_score(pair)}


def _score(pair: Pair) -> Record:
    return {"similarity": round(pair.similarity, 6), "words": list(pair.words), "shares": list(pair.words.values())}


def _over_time(found: OverTime) -> Record:
    calendar = found.calendar
    return {
        **{name: list(map(asdict, getattr(found, name))) for name in ("clusters", "rising", "falling")},
        "column": found.column,
        "per": calendar.per or found.column,
        "periods": calendar.labels,
        "sizes": calendar.sizes,
        "undated": calendar.undated,
    }


def _heat_map(found: Findings, index: Mapping[int, int]) -> Record | None:
    docs = list(found.places)
    if not found.all_pairs:
        return None
    leaves, branches = layout.tree_of(layout.distances_between(docs, found.all_pairs))
    row = {docs[leaf]: place for place, leaf in enumerate(leaves)}
    cells = [(row[pair.a], row[pair.b], round(pair.similarity, 6), list(pair.words)) for pair in found.all_pairs]
    return {"order": [index[doc] for doc in row], "cells": cells, "branches": branches}


def _bounds(settings: Settings, documents: int) -> dict[str, int]:
    """The lowest and highest document frequencies that pruning keeps, where it sets any."""
    bounds = {}
    for name, text, inwards in (("min-df", settings.min_df, math.ceil), ("max-df", settings.max_df, math.floor)):
        if text is not None:
            bound = document_bound(text)
            bounds[name] = bound if isinstance(bound, int) else inwards(Fraction(*bound) * documents)
    return bounds
