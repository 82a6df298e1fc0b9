"""`related`, against cosines that numpy works out from the stored tables."""

import operator
import random
from collections import defaultdict

import numpy as np
import pytest

import bowsql
from bowsql import RefusedError, UsageError
from bowsql.mining.subjects import candidates, lists

pytest.importorskip("scipy")

TESTS = {"same": operator.eq, "different": operator.ne, "before": operator.lt}
KEPT = ["shelf", "day", "tenant", "kind"]
RULES = {
    "plain": {},
    "words": {"by": "words", "top_k": 3},
    "threshold": {"min_similarity": 0.6},
    "both_limits": {"top_k": 4, "min_similarity": 0.8},
    "every_pair": {"all_pairs": True, "same": "shelf"},
    "published": {"where": "day % 3 = 0", "top_k": 3},
    "same_shelf": {"same": "shelf", "top_k": 3},
    "other_shelf": {"different": "shelf", "top_k": 3},
    "earlier": {"before": "day", "top_k": 3, "by": "words"},
    "everything": {"where": "day % 3 = 0", "different": "shelf", "before": "day", "same": "tenant", "top_k": 2},
}


def article(id, generator, tenants=1):
    """One of four subjects, each with more words than a text uses. Some texts are copies, and some are empty."""
    subject = generator.randrange(4)
    words = [f"s{subject}w{generator.randrange(25)}" for _ in range(5)] + [f"any{generator.randrange(90)}"]
    body = generator.choices([" ".join(words), "s0w1 s0w2 s0w3", "", f"lone{id}"], [30, 5, 1, 1])[0]
    shelf = generator.choice(["a", "b", "c", "d", None])
    kept = {"shelf": shelf, "day": generator.randrange(30), "tenant": id % tenants, "kind": subject}
    return {"id": id, "title": f"t{generator.randrange(99)}", "body": body, **kept}


def articles(count, tenants=1, seed=0):
    generator = random.Random(seed)
    return [article(id, generator, tenants) for id in range(100, 100 + count)]


def stored_cosines(corpus, by):
    """The documents in id order, and the cosine of each two."""
    documents = [row._asdict() for row in corpus.sql("select * from documents order by id")]
    row_of, columns = {each["id"]: row for row, each in enumerate(documents)}, defaultdict(lambda: len(columns))

    def matrix(rows):
        cells = [(row_of[id], columns[name], weight) for id, name, weight in rows]
        array = np.zeros((len(documents), 2000))
        for row, column, weight in cells:
            array[row, column] = weight
        return array

    vectors = matrix(corpus.sql("select id, bowsql_term, freq_norm from documents_terms where freq_norm > 0"))
    if by == "subject":
        with corpus._session() as session:
            tables = f"{session.stored.bowsql_coordinates} c join {session.stored.bowsql_documents} d"
            subjects = matrix(
                session.engine.rows(f"select id, -bowsql_subject, weight from {tables} on doc = bowsql_doc")
            )
        vectors = np.where(subjects.any(axis=1, keepdims=True), 0.3**0.5 * vectors + 0.7**0.5 * subjects, vectors)
    assert set(np.linalg.norm(vectors, axis=1).round(9)) <= {0, 1}
    return documents, np.floor(vectors @ vectors.T * 1e9 + 0.5) / 1e9


def expected_list(documents, cosines, rule):
    limit = rule.get("top_k", None if rule.keys() & {"min_similarity", "all_pairs"} else 10)
    for own, scores in zip(documents, cosines, strict=True):
        allowed = [
            (-score, other["id"], other["title"])
            for other, score in zip(documents, scores, strict=True)
            if other is not own
            and score >= rule.get("min_similarity", 1e-9)
            and ("where" not in rule or other["day"] % 3 == 0)
            and all(
                None not in (values := (other[rule[name]], own[rule[name]])) and test(*values)
                for name, test in TESTS.items()
                if name in rule
            )
        ]
        for rank, (score, id, title) in enumerate(sorted(allowed)[:limit], 1):
            yield own["id"], id, rank, -score, own["title"], title


def check_lists(corpus, names):
    references = {by: stored_cosines(corpus, by) for by in {RULES[name].get("by", "subject") for name in names}}
    for name in names:
        found = [row[:6] for row in corpus.sql(f"select * from {name} order by id, rank")]
        assert found, name
        assert found == list(expected_list(*references[RULES[name].get("by", "subject")], RULES[name])), name


@pytest.mark.parametrize("tenants", [1, 2])
@pytest.mark.parametrize(("method", "direct"), [("sql", 0), ("kernel", 2**20), ("kernel", 60)])
def test_every_rule_keeps_exactly_the_best_allowed_pairs(corpus, monkeypatch, method, direct, tenants):
    monkeypatch.setattr(candidates, "MOST_PAIRS_SCORED_DIRECTLY", direct)
    corpus.build(articles(110, tenants), keep=KEPT, method=method, partition_by="tenant" if tenants > 1 else None)
    for name, rule in RULES.items():
        corpus.related(into=name, **rule)
    check_lists(corpus, RULES)


def test_the_plain_join_in_blocks(corpus, monkeypatch):
    corpus.build(articles(60), keep=KEPT, method="sql")
    monkeypatch.setattr(type(corpus._engine), "block_join_rows", 60_000)
    corpus.related(into="published", **RULES["published"])
    check_lists(corpus, ["published"])


@pytest.mark.parametrize(
    ("method", "tenants", "reweigh_after"), [("sql", 1, None), ("kernel", 1, None), ("auto", 2, 5)]
)
def test_lists_follow_every_change(corpus, monkeypatch, method, tenants, reweigh_after):
    monkeypatch.setattr("bowsql.pipeline.changes.refresh.FEWEST_STANDING", 0)
    generator, documents = random.Random(1), {each["id"]: each for each in articles(90, tenants)}
    partition = "tenant" if tenants > 1 else None
    corpus.build(
        list(documents.values()), keep=KEPT, method=method, partition_by=partition, reweigh_after=reweigh_after
    )
    names = ["plain", "words", "threshold", "everything"]
    for name in names:
        corpus.related(into=name, **RULES[name])

    corpus.add(added := [article(id, generator, tenants) for id in (5, 6, 300)])
    documents |= {each["id"]: each for each in added}
    check_lists(corpus, names)
    corpus.remove(101, 102, 5)
    check_lists(corpus, names)
    documents = {id: each for id, each in documents.items() if id not in (101, 102, 5, 110)}
    documents[111] = article(111, generator, tenants) | {"tenant": 0}
    documents[112] |= {"day": 0, "shelf": "e"}
    documents[114] |= {"title": "renamed"}
    corpus.sync(list(documents.values()))
    check_lists(corpus, names)
    corpus.build()
    check_lists(corpus, names)


def test_on_every_engine(anywhere, monkeypatch):
    monkeypatch.setattr("bowsql.pipeline.changes.refresh.FEWEST_STANDING", 0)
    documents = articles(70, tenants=2)
    anywhere.build(documents[2:], keep=KEPT, partition_by="tenant", reweigh_after=None)
    shown = anywhere.related(into="everything", **RULES["everything"])
    assert shown.columns == ["id", "neighbor_id", "rank", "similarity", "title", "neighbor_title", "tenant"]
    anywhere.sync([*documents[:-2], documents[-1] | {"title": "renamed"}])
    check_lists(anywhere, ["everything"])


def test_postgres_scores_the_kernels_pairs_with_signed_weights(postgres_url):
    with bowsql.connect(postgres_url(), schema="related_by_kernel") as corpus:
        corpus.build(articles(70, tenants=2), keep=KEPT, partition_by="tenant", method="kernel")
        corpus.related(into="plain")
        check_lists(corpus, ["plain"])


def test_subjects_join_documents_that_share_no_word(corpus):
    corpus.build([each for each in articles(200) if "any" in each["body"]], keep="kind")
    corpus.add([{"id": kind, "body": f"s{kind}w7 s{kind}w8", "kind": kind} for kind in range(4)])
    corpus.related()
    corpus.add([{"id": 10 + kind, "body": f"s{kind}w17 s{kind}w18", "kind": kind} for kind in range(4)])
    documents, cosines = stored_cosines(corpus, "subject")
    kinds = np.array([each["kind"] for each in documents])
    assert (cosines[:4, 4:8].argmax(axis=0) == range(4)).all()
    assert cosines[kinds[:, None] == kinds].mean() > 0.2 > 0 > cosines[kinds[:, None] != kinds].mean()


def test_a_partition_scores_as_a_corpus_of_its_own_whatever_its_history(corpus):
    documents = articles(100, tenants=2)
    corpus.build(documents[50:], partition_by="tenant")
    corpus.add(documents[:50])
    together = [row[:4] for row in corpus.related(n=None) if row.tenant == 1]
    with bowsql.connect(":memory:") as alone:
        alone.build(documents[1::2])
        assert [row[:4] for row in alone.related(n=None)] == together


def test_relearning_renews_the_other_lists(corpus):
    documents = articles(80)
    corpus.build(documents[:60])
    assert "Learned" in corpus.related(into="plain").notes[0]
    assert "Learned" not in corpus.related(into="threshold", **RULES["threshold"]).notes[0]
    corpus.add(documents[60:])
    assert corpus.related(into="plain").notes[1] == "Also renewed threshold."
    check_lists(corpus, ["plain", "threshold"])


@pytest.mark.parametrize(
    "bodies",
    [["red hen", "red fox", "grey fox"], ["same words"] * 30, [f"word{number}" for number in range(30)], ["one"]],
    ids=["few", "identical", "unrelated", "one"],
)
def test_without_subjects_the_words_decide(corpus, bodies):
    corpus.build(bodies)
    corpus.related()
    corpus.add(["red words"])
    assert list(corpus.sql("from related order by id, rank")) == list(corpus.sql("from neighbors order by id, rank"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "meaning"}, "one of subject, words"),
        ({"top_k": 0}, "--top-k takes"),
        ({"all_pairs": True, "top_k": 3}, "cannot go with"),
        ({"same": "colour"}, "--same takes a kept column"),
        ({"before": "shelf"}, "shelf is text, such as"),
        ({"where": "colour = 1"}, "--where failed"),
        ({"into": "clusters"}, "another command's table"),
        ({"into": "a b"}, "plain table name"),
    ],
)
def test_bad_options(corpus, options, message):
    corpus.build(articles(5), keep=KEPT)
    with pytest.raises(UsageError, match=message):
        corpus.related(**options)


def test_refusals(corpus, monkeypatch):
    corpus.build(articles(30))
    for taken in ("documents", "neighbors"):
        with pytest.raises(RefusedError, match=f"already a `{taken}`"):
            corpus.related(into=taken)
    monkeypatch.setattr(lists, "MOST_PAIRS", 100)
    with pytest.raises(RefusedError, match="limit of 100 rows"):
        corpus.related()


def test_a_condition_that_no_longer_runs_stops_the_change_until_its_list_is_dropped(corpus):
    documents = articles(31)
    corpus.build(documents[:30])
    corpus.sql("create table chosen as select 101 as id", write=True)
    corpus.related(where="id in (select id from chosen)")
    corpus.sql("drop table chosen", write=True)
    with pytest.raises(UsageError, match="The list `related` cannot be kept current"):
        corpus.add(documents[30:])
    corpus.sql("drop table related", write=True)
    corpus.add(documents[30:])
    assert corpus.status()[0].documents == 31


def test_command_line(cli):
    cli("demo", "--db", "corpus.duckdb")
    ran = cli("related", "--different", "sector", "--top-k", "2", "--into", "elsewhere", "-n", "3", "--format", "csv")
    assert (ran.code, len(ran.out.splitlines())) == (0, 4)
    assert "Listed 60 pairs by subject in the table elsewhere" in ran.err
