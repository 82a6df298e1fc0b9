"""What the page says about itself: what it leaves out, what text it carries, and how it was made."""

from datetime import date

from bowsql.output.result import counted
from bowsql.report.documents import KEY_WORDS
from bowsql.report.findings import Findings
from bowsql.report.request import Request
from bowsql.settings import Settings


def caveats(found: Findings) -> list[str]:
    total, sampled, weightless = found.totals.documents, len(found.sample), found.totals.weightless
    said = []
    if sampled < total:
        said.append(f"The map shows a sample of {sampled:,} of the {total:,} documents; neighbours come from all.")
    if weightless:
        said.append(f"{counted(weightless, 'document')} with no weighted term cannot be placed on the map.")
    if changed := found.totals.changed:
        said.append(f"The corpus is stale: {counted(changed, 'document')} that SQL changed or deleted cannot be shown.")
    return said


def contents(found: Findings, request: Request) -> str:
    sampled, named, excerpt = len(found.sample), len(found.documents), request.excerpt
    each = [f"up to {KEY_WORDS} key words", "the main words it shares with its neighbours"]
    if found.all_pairs is not None:
        each[1] = "the main words it shares with each of the others"
    if excerpt:
        each.append(
            f"its opening, up to {excerpt:,} characters"
            + " and never more than half of it" * (not request.whole_bodies)
        )
    each += [f"its {coloring.name}" for coloring in found.colorings if coloring.is_column]
    said = [
        f"The page holds the ids and titles of {counted(named, 'document')}, and some words and phrases of the corpus.",
        f"For each{f' of the {sampled:,} sampled' * (sampled < named)} it also holds: {'; '.join(each)}.",
    ]
    if found.closest.distinct or found.closest.near_copies:
        openings = "their openings and " * bool(excerpt)
        said.append(f"Of the closest pairs it holds {openings}the main words that they share or differ in.")
    if found.over_time:
        said.append(f"Of {found.over_time.column} it holds only counts for each period.")
    bodies = "short bodies whole, but" if request.whole_bodies else "no whole body and"
    return " ".join([*said, f"It holds {bodies} no other column."])


def method(found: Findings, settings: Settings, seed: int) -> dict[str, str]:
    runs = f", in runs of up to {settings.ngrams}" * (settings.ngrams > 1)
    limits = {"min-df": settings.min_df, "max-df": settings.max_df, "max-terms": settings.max_terms}
    pruning = ", ".join(f"{name} {value}" for name, value in limits.items() if value is not None)
    said = {
        "Terms": f"Words{runs}; language {settings.language}; stemmer {settings.stemmer}; {pruning or 'no pruning'}",
        "Similarity": f"The exact cosine of {settings.weighting} weights. Pairs kept: {settings.pairs_kept}",
    }
    if len(found.sample) < found.totals.documents:
        said["Sample"] = "Random, with up to a tenth kept for the documents that the tables name"
    if found.places:
        said["Map"] = "t-SNE, or principal axes for a handful of documents"
    source = f" on a sample of {found.solved:,} documents" * (found.solved < found.totals.documents)
    solvers = {"cluster": "k-means", "topic": "Non-negative matrix factorisation"}
    for grouping in found.groupings:
        how = "As stored with the corpus" if grouping.is_stored else solvers[grouping.kind] + source
        said[f"{grouping.kind.title()}s"] = how
    if found.phrases or any(coloring.marks for coloring in found.colorings):
        said["Words"] = f"Those of groups, and phrases{source}, by Dunning's G² on counts of documents"
    if found.over_time:
        said["Over time"] = f"Words by their rank correlation with time{source}"
    return said | {"Made": f"{date.today():%Y-%m-%d} by bowsql, with seed {seed}. Charts by plotly.js"}
