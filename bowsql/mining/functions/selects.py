"""What each function does, put together from the commands' own steps. Each takes the row of its `arguments`."""

import json

from bowsql.mining.functions import rules
from bowsql.mining.functions.composing import Composing
from bowsql.mining.recommend.command import centroid
from bowsql.pipeline.session import Relation
from bowsql.questions.best import best_by_bm25
from bowsql.questions.pairs import scores_beside
from bowsql.questions.reader import within_pairs
from bowsql.questions.search import scores_by_vector
from bowsql.questions.served import served
from bowsql.questions.subjects import Subjects, vectors_of


def term(session: Composing, arguments: Relation) -> str:
    return session.select("functions/only_term", _asked(session, _given_text(session, arguments)))


def search(session: Composing, arguments: Relation, subjects: Subjects | None = None) -> str:
    asked = within_pairs(session, _asked(session, _given_text(session, arguments)))
    if subjects:
        terms = session.copy(_by_term(session, asked))
        return _ranked(session, scores_by_vector(session, terms, subjects, served(session)), "score")
    scores = best_by_bm25(session, asked, "max_rows")
    return _ranked(session, scores, "score", has_titles=scores.name == "still_served")


def similar(session: Composing, arguments: Relation, subjects: Subjects | None = None) -> str:
    own = session.stage("functions/given_documents", arguments, served(session), are_many=False)
    vector = session.copy(vectors_of(session, subjects, own))
    return _ranked(session, scores_beside(session, vector, own, served(session), subjects), "similarity")


def recommend(session: Composing, arguments: Relation) -> str:
    liked = session.stage("functions/given_documents", arguments, served(session), are_many=True)
    vector = centroid(session, vectors_of(session, None, liked))
    return _ranked(session, scores_beside(session, vector, liked, served(session), None), "similarity")


def classify(session: Composing, arguments: Relation, by_label: bool) -> str:
    stored, text = session.stored, _given_text(session, arguments)
    vectors = session.stage("questions/typed_vector", _by_term(session, _asked(session, text)), stored.bowsql_parts)
    asked = session.stage("functions/to_classify", text, vectors=vectors)
    model = stored.model_terms, stored.model_labels
    sums = session.inline("mining/learning/sums", *model, asked=asked, vectors=vectors, by_label=by_label)
    return session.select("functions/prediction", sums)


def _ranked(session: Composing, scores: Relation, measure: str, has_titles: bool = False) -> str:
    values = {"documents": None if has_titles else session.stored.documents, "n": "max_rows", "with_body": False}
    return session.select("questions/ranked", scores=scores, measure=measure, **values)


def _given_text(session: Composing, arguments: Relation) -> Relation:
    return session.stage("functions/given_text", arguments, session.stored.bowsql_parts)


def _by_term(session: Composing, asked: Relation) -> Relation:
    return session.inline("functions/by_term", asked).called("asked")


def _asked(session: Composing, texts: Relation) -> Relation:
    """A text's words with their terms, found without Python."""
    stored, settings = session.stored, session.settings
    followed = rules.rules(settings.analysis)
    if settings.strip_html:
        texts = session.inline("functions/decoded", texts=texts, entities=followed.entities)
    segments = session.inline(
        f"engines/{session.engine.dialect.name}/letters",
        session.inline("functions/segments", texts=texts, rules=followed._asdict()),
        changes=followed.changes,
        changes_as_json=json.dumps(followed.changes, ensure_ascii=False),
        # Turkish has another small I, but not in an address.
        lowers_ascii={"i": "true", "\u0131": "is_whole"}.get(followed.changes.get("I", ""), "false"),
    )
    spellings = session.inline(
        "functions/spellings", segments=segments, rules=followed._asdict(), stop_words=rules.stop_words(session.state)
    )
    tables = stored.vocabulary_words, stored.bowsql_endings, stored.bowsql_synonyms, stored.vocabulary
    has_synonyms = bool(session.state.longest_synonym)
    return session.inline(
        "functions/stemmed", spellings, *tables, has_synonyms=has_synonyms, picture=followed.picture
    ).called("asked")
