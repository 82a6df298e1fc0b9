"""Summaries, and the sentences that they are made of. The sample texts are model-written."""

import random

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

import bowsql
from bowsql import NotFoundError, RefusedError, UsageError
from bowsql.mining.summarize.sentences import LONGEST_SENTENCE, split_sentences

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "owl", "pig", "ram", "yak"]


def table(**columns):
    return pa.table({"id": list(range(len(columns["body"])))} | columns)


def sentences(result):
    return [row.sentence for row in result]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("english", "Dr. J. Smith paid $1.5m to the U.S. Treasury.| Why?| Nobody knows!| See No. 5, e.g. today."),
        (
            "english",
            'He said no.| "It isn\'t."| It was Bob\'s.| "Why?" she asked.| It ended in 2004.[3]| So did 12.| Yes',
        ),
        ("english", "Acme Corp. thanked its founder.| he left."),
        ("english", "all in lower case.| still two sentences."),
        ("english", "A heading|\nThis line was wrapped by a mail program at about the\nSixtieth column.|\n\nNext"),
        ("english", "Steps:|\n1. Open the lid|\n2. Pour the water|\n- and wait"),
        ("german", "Am 3. Mai kam z. B. Prof. Weiß bzw. Frau Ott.| „Gut so.“| Es stand 2:1.| Das war 2015.| Ende"),
        ("english", "房间很干净。|他说：“太好了！”|价格是3.5元吗？|还行!|不错.|好"),
        ("russian", "А. С. Пушкин жил на ул. Мойки.| Правда?| Да…| Конечно."),
        ("french", "« Il pleut. »| Mme. Roux attend."),
        ("hindi", "यह घर है।| वह बड़ा है।"),
    ],
)
def test_sentences_end_at_the_marks(language, marked):
    assert split_sentences(marked.replace("|", ""), language) == [" ".join(s.split()) for s in marked.split("|")]


@given(st.text(alphabet="aB1 .!?。好\n\"'-", max_size=60), st.sampled_from([1, 40]))
def test_splitting_loses_no_letter(text, repeats):
    found = split_sentences(text * repeats, "german")
    assert list(filter(str.isalnum, "".join(found))) == list(filter(str.isalnum, text * repeats))


@pytest.mark.parametrize("piece", ["word ", "好", ".", "a. "])
def test_text_without_sentence_ends_is_cut(piece):
    assert max(map(len, split_sentences("A " + piece * 20_000, "english"))) <= LONGEST_SENTENCE


@settings(max_examples=10)
@given(seed=st.integers(0, 10**6), n=st.integers(1, 4))
def test_picks_equal_the_reference(seed, n):
    chance = random.Random(seed)
    own = [" ".join(chance.sample(WORDS, chance.randint(4, 7))).capitalize() + "." for _ in range(10)]
    bodies = [" ".join(own), *(" ".join(chance.sample(WORDS, 5)) for _ in range(8))]
    vectors = TfidfVectorizer(sublinear_tf=True, smooth_idf=False).fit(bodies).transform(own).toarray()
    relevance = (vectors @ vectors.sum(axis=0) / np.linalg.norm(vectors.sum(axis=0))).round(9)
    overlap, picked = (vectors @ vectors.T).round(9), []
    for _ in range(n):
        worst = [max((overlap[i, j] for j in picked), default=0) for i in range(10)]
        picked.append(max((i for i in range(10) if worst[i] < 0.8), key=lambda i: relevance[i] * (1 - worst[i] / 2)))

    with bowsql.connect(":memory:") as corpus:
        corpus.build(table(body=bodies))
        found, everything = corpus.summarize(0, n), corpus.summarize(0, None)
    assert [(row.position, row.sentence) for row in found] == [(i + 1, own[i]) for i in sorted(picked)]
    assert [row.similarity for row in everything] == pytest.approx(relevance)


@pytest.mark.parametrize(
    ("options", "body", "expected"),
    [
        (
            {"language": "german"},
            "Brücken kosten viel Geld. Am 3. Mai sperrt die Stadt alte Brücken, weil Geld fehlt. Städte sperren oft.",
            "Am 3. Mai sperrt die Stadt alte Brücken, weil Geld fehlt.",
        ),
        ({}, "酒店房间很大。酒店房间干净，早餐丰富！早餐丰富吗？今天下雨了。", "酒店房间干净，早餐丰富！"),
        (
            {"strip_html": True, "ngrams": 2},
            "<h1>Tea</h1><script>tea. tea.</script><p>Green <b>tea</b> &amp; black tea grow on hills<p>Hills are steep",
            "Green tea & black tea grow on hills",
        ),
    ],
)
def test_the_corpus_analysis_applies(corpus, options, body, expected):
    corpus.build(table(body=[body, "other"]), **options)
    assert sentences(corpus.summarize(0, 1)) == [expected]


def test_repeats_are_left_out_and_fragments_come_last(corpus):
    long, other = "Ant bee cat dog.", "Eel fox gnu hen."
    corpus.build(table(body=[f"Ant. Ant. Ant. {long} {long} {other}"]))
    assert sentences(corpus.summarize(0, 2)) == [long, other]
    assert sentences(corpus.summarize(0, 5)) == ["Ant.", long, other]


def test_a_refrain_does_not_fill_the_shortlist(corpus):
    corpus.build(table(body=["Ant bee cat dog. " * 300 + "Eel fox gnu hen."]))
    assert [row.position for row in corpus.summarize(0)] == [1, 301]


def test_a_partition_gives_what_a_separate_corpus_does(corpus):
    bodies = ["Ant bee cat dog. Eel fox gnu hen. Ant fox owl pig.", "ant bee cat", "eel fox gnu hen", "eel fox"]
    corpus.build(table(body=bodies[:2]))
    alone = list(corpus.summarize(0, None))
    corpus.build(table(body=bodies, shop=list("bbaa")), partition_by="shop", replace=True)
    assert list(corpus.summarize(0, None)) == alone


def test_documents_without_terms(corpus):
    corpus.build(table(body=["", "It is. It was.", "ant"]))
    assert corpus.summarize(0).notes == ["Document 0 has no sentences to summarize."]
    assert sentences(found := corpus.summarize(1, 1)) == ["It is."]
    assert "opening sentences" in found.notes[0]


def test_bad_requests(corpus):
    corpus.build(table(body=["ant bee", "ant bee cat", "dog eel", "dog eel fox"]))
    for arguments in ({}, {"id": 0, "cluster": 1}, {"cluster": "first"}):
        with pytest.raises(UsageError, match="--cluster"):
            corpus.summarize(**arguments)
    with pytest.raises(RefusedError, match="at most 500"):
        corpus.summarize(0, 501)
    with pytest.raises(NotFoundError, match="bowsql cluster"):
        corpus.summarize(cluster=1)
    corpus.cluster(k=2)
    with pytest.raises(NotFoundError, match="no cluster 7"):
        corpus.summarize(cluster=7)


def test_a_document_on_every_engine(companies):
    found = companies.summarize("V", 2)
    body = companies.sql("select body from documents where id = 'V'")[0].body
    assert 0 <= body.index(found[0].sentence) < body.index(found[1].sentence)


def test_a_cluster_on_every_engine(companies):
    companies.cluster(k=4)
    clusters = dict(companies.sql("select id, cluster from clusters"))
    found = companies.summarize(cluster=clusters["V"], n=4)
    assert len(found) == 4
    assert len({row.id for row in found}) > 1
    assert {clusters[row.id] for row in found} == {clusters["V"]}


def test_command_line(cli):
    cli("demo")
    found = cli("summarize", "V", "-n", 2, "--format", "csv", "--db", "demo.duckdb")
    assert found.out.startswith("id,position,similarity,sentence\nV,")
    assert found.err.startswith("Picked 2 of")
    assert cli("summarize", "--db", "demo.duckdb").code == 2
