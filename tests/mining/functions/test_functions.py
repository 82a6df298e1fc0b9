"""The stored functions, held to the commands. The sample texts are model-written."""

import os
import random
import subprocess
import time
from collections import Counter

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import COMPANIES
from servers import postgres_programs, postgres_server

import bowsql

ENGINES = [name for name in os.environ.get("BOWSQL_TEST_ENGINES", "duckdb").split(",") if name != "spark"]
FROM_DUCKDB_2 = pytest.mark.skipif(duckdb.__version__ < "2", reason="its query_table cannot read a quote in a name")
on_engines_with_functions = pytest.mark.parametrize("connect", ENGINES, indirect=True)
WORDS = """
    fox foxes running ran the was café CAFÉ cafe\u0301 naïve straße STRASSE İzmir ırmak οδός ΟΔΌΣ
    Москва ﬁne ｗｉｄｅ 𝐛𝐨𝐥𝐝 Øre
    John's don't DON’T I'd've o'clock rock'n'roll l'été 3.5 2.4.1 1,000 x² soft\u00adware Acme™ C++ a_b हिन्दी
    http://a.example/AB-12?name=CVE-2020-88&x=1 www.a.example/SHOP-412 http://a.example/AB-12x SHOP-412 ftp://a.example/id
    https://example.com/a_(b)?q=1 WWW.Example.com/ desk@shop.example 😍 👍🏽 ❤️ 🇫🇷 👩‍💻
    → 我的猫 猫 睡觉abc ภาษาไทย 도서관은
""".split()  # noqa: SIM905
BETWEEN = [" ", "\n", ", ", ". ", " (", ") ", "! ", "\t", "\u00a0", " — ", "” ", " '", "' ", "; ", "。", " \x01 "]
RANKED = [f"w{rank}" for rank in range(50)]
PETS = ["red fox runs", "red foxes and hens", "hens lay eggs", "owls hunt foxes", "red owls", "the elk"]


def quoted(text):
    return "'" + text.replace("'", "''") + "'"


def call(corpus, function, *arguments):
    listed = ", ".join(quoted(each) if isinstance(each, str) else str(each).lower() for each in arguments)
    return list(map(tuple, corpus.sql(f"select * from {function}({listed.replace('none', 'null')})")))


def same(result):
    return [(*row[:3], pytest.approx(row[3], abs=1e-8)) for row in result]


@pytest.fixture(
    scope="module",
    params=[
        {},
        {"strip_accents": True, "links": "drop", "numbers": False, "language": "korean"},
        {"keep_case": True, "links": "words", "decimals": False, "emoji": False, "stop_words": None},
        {"language": "turkish", "strip_html": True},
    ],
    ids=["default", "accents", "case", "turkish"],
)
def spellings(request, connect):
    chance = random.Random(0)
    forms = [form for word in WORDS for form in (word, word.upper(), word.capitalize())]
    with connect() as corpus:
        corpus.build(forms + [" ".join(chance.choices(forms, k=8)) for _ in range(40)], **request.param)
        yield corpus


@on_engines_with_functions
@given(
    st.lists(
        st.tuples(st.sampled_from(WORDS), st.sampled_from([str, str.upper, str.capitalize]), st.sampled_from(BETWEEN)),
        max_size=8,
    )
)
def test_known_words_score_as_in_the_command(spellings, parts):
    text = "".join(spell(word) + between for word, spell, between in parts)
    assert call(spellings, "bow_search", text, None) == same(spellings.search(text, None))


@on_engines_with_functions
def test_an_unseen_word_is_resolved_by_its_ending(anywhere):
    anywhere.build(["ponies cities bodies company", "pony city body", "swimming humming drumming slam", "the was"])
    found = anywhere.sql(
        "select bow_term('Companies'), bow_term('slamming'), bow_term('PONY,'), bow_term('the'), bow_term('yak'), "
        "bow_term('pony city'), bow_term(null)"
    )
    assert list(found[0]) == ["compani", "slam", "poni", None, None, None, None]


@on_engines_with_functions
def test_synonyms_count_though_no_document_uses_them(anywhere, tmp_path):
    (tmp_path / "rules").write_text("auto => car")
    anywhere.build(["red car", "blue bus van"], synonyms=tmp_path / "rules")
    assert call(anywhere, "bow_search", "auto", 5) == same(anywhere.search("auto")) != []


@on_engines_with_functions
def test_similar_and_recommend_equal_the_commands(companies):
    assert call(companies, "bow_similar", "V", 15) == same(companies.similar("V", 15))
    found = companies.sql("select * from bow_recommend(array['V', 'AAPL', 'V'], 5)")
    assert list(map(tuple, found)) == same(companies.recommend("V", "AAPL", n=5))
    assert call(companies, "bow_similar", "nobody", 5) == []


@on_engines_with_functions
def test_a_lateral_join_asks_for_every_row(companies):
    asked = "(values ('credit cards', 'V'), ('oil and gas', 'IBM'), (null, null)) as t (title, id)"
    found = companies.sql(f"select t.title, s.id from {asked}, lateral bow_search(title, 2) s order by 1, s.rank")
    assert list(found) == [
        (text, row.id) for text in ("credit cards", "oil and gas") for row in companies.search(text, 2)
    ]
    found = companies.sql(f"select t.id, s.id from {asked}, lateral bow_similar(t.id, 2) s order by 1, s.rank")
    assert list(found) == [(id, row.id) for id in ("IBM", "V") for row in companies.similar(id, 2)]
    liked = companies.sql(f"select t.id, s.id from {asked}, lateral bow_recommend(array[t.id], 2) s order by 1, s.rank")
    assert list(liked) == list(found)
    terms = companies.sql("select bow_term(word) from (values ('Banks'), ('cards')) as w (word) order by 1")
    assert list(terms) == [("bank",), ("card",)]


@on_engines_with_functions
def test_the_subject_functions_equal_the_commands(anywhere):
    anywhere.build(COMPANIES)
    with pytest.raises(bowsql.DatabaseError, match="bowsql related"):
        call(anywhere, "bow_similar_by_subject", "V", 5)
    anywhere.related()
    assert call(anywhere, "bow_similar_by_subject", "V", 5) == same(anywhere.similar("V", 5, by="subject"))
    assert call(anywhere, "bow_search_by_subject", "bank loans", 5) == same(
        anywhere.search("bank loans", 5, by="subject")
    )


@on_engines_with_functions
@pytest.mark.parametrize(("command", "option"), [("classify", "label"), ("predict", "target")])
def test_bow_classify_applies_the_stored_model(anywhere, command, option):
    chance, words = random.Random(1), [["ant", "bee", "fly", "red"], ["cod", "eel", "ray", "red"]]
    anywhere.build(
        [{"body": " ".join(chance.choices(words[i % 2], k=4)), "kind": 5 * (i % 2)} for i in range(60)], keep="kind"
    )
    with pytest.raises(bowsql.DatabaseError, match="no model"):
        call(anywhere, "bow_classify", "ant")
    getattr(anywhere, command)(**{option: "kind"})
    for text in ("ANT, a bee and a yak", "red eel"):
        (applied,) = getattr(anywhere, command)(text=text)
        assert call(anywhere, "bow_classify", text) == [pytest.approx((applied.prediction, applied.score))]
    assert call(anywhere, "bow_classify", "the") == [(None, None)]


@on_engines_with_functions
def test_nothing_crosses_a_partition(anywhere):
    anywhere.build([{"body": body, "team": i % 2} for i, body in enumerate(PETS)], partition_by="team")
    for team in (0, 1):
        assert call(anywhere, "bow_search", "red fox", 5, team) == same(anywhere.search("red fox", partition=team))
    assert call(anywhere, "bow_search", "red", 5, 7) == []
    assert list(anywhere.sql("select bow_term('eggs', 0), bow_term('eggs', 1)")) == [("egg", None)]
    assert not len(anywhere.sql("select * from bow_recommend(array[1, 2], 5)"))
    anywhere.sql("update documents set team = 1 where id = 1", write=True)
    assert [row[1] for row in call(anywhere, "bow_search", "red", 5, 0)] == [5]
    assert call(anywhere, "bow_similar", 1, 5) == call(anywhere, "bow_similar", 5, 5) == []


@on_engines_with_functions
@pytest.mark.parametrize("partitioned", [False, True])
def test_functions_follow_changes_without_being_redefined(anywhere, monkeypatch, partitioned):
    monkeypatch.setattr("bowsql.pipeline.changes.refresh.FEWEST_STANDING", 4)
    rows = [{"id": id, "body": body, "team": "a"} for id, body in enumerate(PETS)]
    anywhere.build(
        [*rows, {"id": 9, "body": "red", "team": "b"}], reweigh_after=None, partition_by="team" if partitioned else None
    )
    monkeypatch.setattr("bowsql.mining.functions.following.define_functions", None)
    anywhere.add([{"id": 7, "body": "red yaks", "team": "a"}, {"id": 1, "body": "grey yak", "team": "a"}])
    anywhere.add([{"id": 8, "body": "yak", "team": "b"}])
    anywhere.remove(0)
    found = call(anywhere, "bow_search", "red yaks", None, *"a" * partitioned)
    assert {row[1] for row in found} == {1, 4, 7} | (set() if partitioned else {8, 9})
    assert found == same(anywhere.search("red yaks", partition="a" if partitioned else None))
    if partitioned:
        assert [row[1] for row in call(anywhere, "bow_search", "yak", None, "b")] == [8]


def test_postings_hold_exactly_the_terms_of_the_documents(corpus, monkeypatch):
    monkeypatch.setattr("bowsql.pipeline.changes.refresh.FEWEST_STANDING", 0)
    corpus.build(PETS, reweigh_after=3)
    for change in (lambda: corpus.remove(2), lambda: corpus.add([{"id": 1, "body": "yak"}]), lambda: corpus.add(PETS)):
        change()
        tables = ("bowsql_postings", "documents_terms")
        one, two = (Counter(corpus.sql(f"select bowsql_term, bowsql_doc, freq from {name}")) for name in tables)
        assert one == two


@on_engines_with_functions
def test_a_rebuild_may_change_the_type_of_the_ids(anywhere):
    anywhere.build(PETS)
    anywhere.build([{"id": "x", "body": "red fox"}, {"id": "y", "body": "red hen"}], replace=True)
    assert [row[1] for row in call(anywhere, "bow_similar", "x", 5)] == ["y"]


@on_engines_with_functions
@pytest.mark.parametrize("options", [{"ngrams": 2}, {"chars": 3}, {"keep_words": "C++"}, {"drop": "@x"}])
def test_settings_that_sql_cannot_follow_are_refused(anywhere, options):
    anywhere.build(PETS)
    anywhere.build(**options)
    with pytest.raises(bowsql.DatabaseError, match=f"under --{next(iter(options)).replace('_', '-')}"):
        call(anywhere, "bow_search", "red", 5)
    assert call(anywhere, "bow_similar", 1, 2) == same(anywhere.similar(1, 2))


@on_engines_with_functions
def test_html_is_read_or_refused(anywhere):
    anywhere.build(["<b>fox</b> &amp; hen", "amp b caf&eacute;"], strip_html=True)
    assert call(anywhere, "bow_search", "<b>fox</b> &amp;", 5) == same(anywhere.search("fox"))
    with pytest.raises(bowsql.DatabaseError, match="HTML entities"):
        call(anywhere, "bow_search", "caf&eacute;", 5)


@on_engines_with_functions
def test_a_users_function_is_left_alone(anywhere, request):
    anywhere.build(PETS)
    own = (
        "macro bow_term(a) as 42" if "duckdb" in request.node.name else "function bow_term(text) returns int return 42"
    )
    anywhere.sql(f"drop {own.split()[0]} bow_term; create {own}", write=True)
    assert any("bow_term of yours" in note for note in anywhere.build(stemmer="none").notes)
    assert anywhere.sql("select bow_term('fox')")[0][0] == 42


@pytest.mark.parametrize("schema", [None, "My text", pytest.param('My "text"', marks=FROM_DUCKDB_2)])
def test_a_bare_duckdb_client_finds_the_corpus_wherever_it_is(tmp_path, schema):
    prefix = '"' + schema.replace('"', '""') + '".' if schema else ""
    for name, bodies in (("corpus", PETS), ("other", ["hen", "elk", "fox"])):
        with bowsql.connect(tmp_path / f"{name}.duckdb", schema=prefix[:-1] or None) as corpus:
            corpus.build(bodies)
    path = (tmp_path / "corpus.duckdb").rename(tmp_path / "renamed.duckdb")
    for opened, attached in ((path, ""), (":memory:", "c."), (tmp_path / "other.duckdb", '"a.b c".')):
        with duckdb.connect(opened) as client:
            if attached:
                client.execute(f"attach '{path}' as {attached[:-1]} (read_only)")
            client.execute("create temp table documents as select 1 as id; begin")
            select = f"with vocabulary as (select 1) select id from {attached}{prefix}bow_search('Foxes', 2)"
            assert client.execute(select).fetchall() == [(1,), (2,)]
            assert client.execute(f"select {attached}{prefix}bow_term('eggs')").fetchall() == [("egg",)]


def test_psql_as_a_reader_under_row_level_security(postgres_url):
    with bowsql.connect(postgres_url(), schema="guarded") as corpus:
        corpus.build(PETS)
        corpus.sql(
            "grant usage on schema guarded to reader; grant select on all tables in schema guarded to reader;"
            "alter table documents enable row level security; create policy few on documents using (id <> 2)",
            write=True,
        )
    statements = [
        "begin read only",
        "select id from guarded.bow_search('foxes', 5)",
        "select count(*) from guarded.bow_similar(2, 5)",
        "select id from guarded.bow_recommend(array[3], 5)",
    ]
    command = [postgres_programs() / "psql", postgres_url("reader"), "-qAt", *(f"--command={s}" for s in statements)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (["1", "4", "0"], "")
    with bowsql.connect(postgres_url("reader"), schema="guarded") as corpus:
        assert [row.id for row in corpus.search("foxes hens", 1)] == [3]


@pytest.mark.skipif("postgres" not in ENGINES, reason="BOWSQL_TEST_ENGINES does not name postgres")
def test_a_standby_answers_as_its_primary_does():
    calls = [
        ("bow_term", "eggs"),
        ("bow_search", "red foxes", 3),
        ("bow_search_by_subject", "foxes", None),
        ("bow_similar", 1, 3),
        ("bow_similar_by_subject", 1, 3),
        ("bow_classify", "hens"),
    ]

    def answers(corpus):
        recommended = list(corpus.sql("select * from bow_recommend(array[1, 3], 3)"))
        return [recommended, list(corpus.search("red yaks")), *(call(corpus, *each) for each in calls)]

    with postgres_server() as primary, bowsql.connect(primary(), schema="text") as corpus:
        corpus.build([{"body": body, "kind": str("hen" in body)} for body in PETS * 2], keep="kind")
        corpus.classify(label="kind")
        corpus.related()
        corpus.sql("grant usage on schema text to reader", write=True)
        corpus.sql("grant select on all tables in schema text to reader", write=True)
        with postgres_server(primary("postgres")) as standby, bowsql.connect(standby("reader"), schema="text") as copy:
            assert list(copy.sql("select pg_is_in_recovery()")) == [(True,)]
            assert all(answers(copy)) and answers(copy) == answers(corpus)
            corpus.add([{"body": "red yak", "kind": "False"}])
            deadline = time.monotonic() + 20
            while not call(copy, "bow_search", "yaks", 1) and time.monotonic() < deadline:
                time.sleep(0.02)
            assert answers(copy) == answers(corpus)


@pytest.fixture(scope="module", params=[None, "title=2.5"])
def zipfian(request, connect):
    """Rare and common words, copies that tie, and rows that SQL has deleted."""
    chance = random.Random(0)

    def words(most):
        return " ".join(chance.choices(RANKED, [1 / rank for rank in range(1, 51)], k=chance.randint(1, most)))

    texts = [(words(3), words(25)) for _ in range(150)]
    rows = [
        {"id": f"{chance.choice('aB')}{place}", "title": title, "body": body}
        for place, (title, body) in enumerate(texts + texts[:50])
    ]
    with connect() as corpus:
        corpus.build(rows, **({"weight": request.param} if request.param else {}))
        corpus.sql("delete from documents where id like '%7'", write=True)
        yield corpus


@on_engines_with_functions
@given(st.lists(st.sampled_from(RANKED), min_size=1, max_size=9), st.sampled_from([0, 1, 3, 10, 500]), st.booleans())
def test_the_best_are_the_start_of_the_whole_list(zipfian, words, n, is_filtered):
    text, filters = " ".join(words), {"where": "id < 'B5' or id like 'a%'", "without": "w9"} if is_filtered else {}
    whole = zipfian.search(text, None, **filters)
    assert not any(row.id.endswith("7") for row in whole)
    assert [row[:4] for row in map(tuple, zipfian.search(text, n, **filters))] == same(whole)[:n]
    if not is_filtered:
        for rows in (n, 2, 5, 20, 50):
            assert call(zipfian, "bow_search", text, rows) == same(whole)[:rows]


@on_engines_with_functions
def test_a_long_text_finds_the_best_too(zipfian):
    text = " ".join(RANKED)
    assert call(zipfian, "bow_search", text, 5) == same(zipfian.search(text, None))[:5]


@on_engines_with_functions
def test_a_build_replaces_a_function_whose_text_has_changed(anywhere, monkeypatch):
    anywhere.build(PETS)
    monkeypatch.setattr("bowsql.mining.functions.selects.term", lambda *_: "select 'other'")
    anywhere.build(top_k=1)
    assert anywhere.sql("select bow_term('fox')")[0][0] == "other"
