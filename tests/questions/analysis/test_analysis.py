"""`keywords`, `trends`, `context` and `phrases` beside SciPy and short references."""

import re
from collections import Counter
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, spearmanr

import bowsql

# Each word is its own stem, but for the plurals, whose stems the references get by dropping the `s`.
WORDS = ["fox", "hen", "hens", "owl", "cat", "red", "big", "the", "Fox,", "(owl)", "red fox", "red  fox", "big\nhen."]


def made_up(count):
    """Two tenants. Some kinds and days are null, March is empty, `owl` rises and `cat` falls."""
    random = np.random.default_rng(0)
    rows = []
    for id in range(count):
        day = date(2025, 1, 1) + timedelta(days=int(random.choice([*range(59), *range(90, 200)])))
        words = [*random.choice(WORDS, 4), "owl" if day.month > 4 else "cat", ["elk", "the", "yak"][id % 3]]
        rows.append(
            {
                "id": id,
                "title": f"Title {id}",
                "body": " ".join(words),
                "kind": ["a", "b", None][id % 3],
                "day": day if id % 10 else None,
                "iso": f"{day}T09:30:00" if id % 10 else None,
                "tenant": "theirs" if id % 4 == 1 else "ours",
            }
        )
    return rows


ROWS = made_up(80)
OURS = [row for row in ROWS if row["tenant"] == "ours"]


@pytest.fixture(scope="module")
def tenants(connect):
    with connect() as corpus:
        corpus.build(ROWS, keep=["kind", "day", "iso"], partition_by="tenant")
        yield corpus


def stem(word):
    return word.lower().removesuffix("s")


def terms_of(row):
    return set(map(stem, re.findall(r"\w+", row["body"]))) - {"the"}


def g_squared(hits, size, all_hits, population):
    table = [[hits, size - hits], [all_hits - hits, population - size - all_hits + hits]]
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


def expected_keywords(rows, group_of):
    everywhere, found = Counter(term for row in rows for term in terms_of(row)), {}
    for group, size in Counter(map(group_of, rows)).items():
        for term, hits in Counter(term for row in rows if group_of(row) == group for term in terms_of(row)).items():
            if hits * len(rows) > size * everywhere[term]:
                elsewhere = (everywhere[term] - hits) / (len(rows) - size)
                score = g_squared(hits, size, everywhere[term], len(rows))
                found[group, term] = pytest.approx((score, hits, hits / size, elsewhere))
    return found


def keywords_in(result):
    return {(row.group, row.term): (row.score, row.documents, row.share, row.share_elsewhere) for row in result}


def test_keywords_are_scipys_with_a_null_group_in_a_partition(tenants):
    result = tenants.keywords("KIND", partition="ours", n=None)
    assert result.columns == ["group", "rank", "word", "term", "score", "documents", "share", "share_elsewhere"]
    assert keywords_in(result) == expected_keywords(OURS, lambda row: row["kind"])
    assert list(dict.fromkeys(row.group for row in result)) == ["a", "b", None]
    of_a = [row for row in result if row.group == "a"]
    assert [row.rank for row in sorted(of_a, key=lambda row: -row.score)] == list(range(1, len(of_a) + 1))
    assert [(row.group, row.word) for row in result if row.rank == 1][::2] == [("a", "elk"), (None, "yak")]


def test_a_condition_is_the_group_or_else_narrows_the_groups(tenants):
    alone = expected_keywords(OURS, lambda row: row["kind"] == "a" and "kind = 'a'")
    found = keywords_in(tenants.keywords(where="kind = 'a'", partition="ours", n=None))
    assert found == {key: value for key, value in alone.items() if key[0]}
    narrowed = tenants.keywords("kind", where="id < 40", partition="ours", n=None)
    assert keywords_in(narrowed) == expected_keywords([row for row in OURS if row["id"] < 40], lambda row: row["kind"])


@settings(max_examples=15)
@given(st.lists(st.tuples(st.lists(st.sampled_from(WORDS), max_size=4), st.sampled_from([1, 2, None])), max_size=9))
def test_keywords_and_phrases_of_any_small_corpus(documents):
    rows = [{"body": " ".join(words), "stars": stars} for words, stars in [(["fox"], 1), *documents]]
    with bowsql.connect(":memory:") as corpus:
        corpus.build(rows, keep="stars")
        assert keywords_in(corpus.keywords("stars", n=None)) == expected_keywords(rows, lambda row: row["stars"])
        assert phrases_in(corpus.phrases()) == expected_phrases(rows)


def expected_series(rows, periods, period_of, holds):
    inside = [[row for row in rows if row["day"] and period_of(row["day"]) == period] for period in periods]
    counts = [sum(map(holds, each)) for each in inside]
    return [(p, n, n / len(each) if each else None) for p, n, each in zip(periods, counts, inside, strict=True)]


def series_in(result, word):
    return [(row.period, row.documents, row.share) for row in result if row.word == word]


MONTHS = [date(2025, month, 1) for month in range(1, 8)]


@pytest.mark.parametrize("column", ["day", "iso"])
def test_trends_count_words_in_every_period_of_a_partition(tenants, column):
    result = tenants.trends("Hens", "red owl", "emu", by=column, partition="ours")
    assert result.columns == ["period", "word", "documents", "share"]
    for word, terms in {"Hens": {"hen"}, "red owl": {"red", "owl"}, "emu": {"emu"}}.items():
        expected = expected_series(OURS, MONTHS, lambda day: day.replace(day=1), lambda r, t=terms: t <= terms_of(r))
        assert series_in(result, word) == expected
    assert series_in(result, "Hens")[2] == (date(2025, 3, 1), 0, None)
    assert result.notes == [f"Left out: 8 documents with no {column}.", "No document holds 'emu'."]


def test_trends_choose_the_words_that_spearman_does(tenants):
    dated = [row for row in OURS if row["day"] and row["id"] > 3]
    months = [row["day"].month for row in dated]
    terms = {term for row in dated for term in terms_of(row)}
    drift = {term: spearmanr(months, [term in terms_of(row) for row in dated]).statistic for term in terms}
    ranked = sorted(terms, key=drift.get)
    result = tenants.trends(by="day", where="id > 3", partition="ours", n=2)
    assert list(dict.fromkeys(stem(row.word) for row in result)) == [*ranked[:-3:-1], *ranked[:2]]
    expected = expected_series(dated, MONTHS, lambda day: day.replace(day=1), lambda row: "owl" in terms_of(row))
    assert series_in(result, "owl") == expected
    assert re.search(r"^rose +owl +\d+ +[▁-█]{2}·[▁-█]{4} +2025-05 +1\.0000$", repr(result), re.MULTILINE)
    assert re.search("^fell +cat", repr(result), re.MULTILINE)


@pytest.mark.parametrize(
    ("per", "first_day", "periods"),
    [
        ("day", lambda day: day, 400),
        ("week", lambda day: day - timedelta(days=day.weekday()), 58),
        ("quarter", lambda day: date(day.year, [1, 4, 7, 10][(day.month - 1) // 3], 1), 6),
        ("year", lambda day: date(day.year, 1, 1), 3),
    ],
)
def test_each_length_of_period(corpus, per, first_day, periods):
    days = [date(2023, 12, 31) + timedelta(days=ahead) for ahead in (0, 1, 60, 91, 92, 399)]
    corpus.build([{"body": "fox", "at": datetime(*day.timetuple()[:3], 23, 59)} for day in days], keep="at")
    result = corpus.trends("fox", by="at", per=per)
    assert {row.period: row.documents for row in result if row.documents} == Counter(map(first_day, days))
    assert len(result) == periods


@pytest.mark.parametrize("years", [[9, 10, 10, 2020], ["9", "10", "10.0", "2020"]])
def test_each_number_is_a_period(corpus, years):
    corpus.build([{"body": "fox", "year": year} for year in years], keep="year")
    assert series_in(corpus.trends("fox", by="year"), "fox") == [(9, 1, 1), (10, 2, 1), (2020, 1, 1)]


def test_clusters_and_topics_are_groups(corpus):
    corpus.build(OURS, keep="day")
    with pytest.raises(bowsql.NotFoundError, match="bowsql cluster"):
        corpus.keywords("cluster")
    corpus.cluster(k=3)
    corpus.topics(k=2)
    for kind, select in {
        "cluster": "select id, cluster from clusters",
        "topic": "select id, arg_max(topic, weight) from document_topics group by id",
    }.items():
        group = dict(map(tuple, corpus.sql(select)))
        assert keywords_in(corpus.keywords(kind, n=None)) == expected_keywords(OURS, lambda r, g=group: g.get(r["id"]))
        result = corpus.trends(by="day", of=f"{kind}s")
        label = f"2 · {', '.join(row.word for row in corpus.keywords(kind, n=3) if row.group == 2)}"
        expected = expected_series(OURS, MONTHS, lambda day: day.replace(day=1), lambda r, g=group: g.get(r["id"]) == 2)
        assert series_in(result, label) == expected
        assert {getattr(row, kind) for row in result} == set(group.values())


def expected_context(rows, pattern, width):
    found = []
    for row in rows:
        text = " ".join(row["body"].split())
        for hit in re.finditer(pattern, text, re.IGNORECASE):
            before, after = text[: hit.start()].rstrip()[-width:], text[hit.end() :].lstrip()[:width]
            found.append((row["id"], row["title"], before.lstrip(), hit[0], after.rstrip()))
    return found


def test_context_finds_every_inflection_in_a_partition(tenants):
    result = tenants.context("HENS", width=9, partition="ours")
    assert result.columns == ["id", "title", "before", "hit", "after"]
    assert list(map(tuple, result)) == expected_context(OURS, r"\bhens?\b", 9)


def test_context_finds_the_first_of_a_phrase(tenants):
    expected = expected_context([row for row in OURS if row["id"] > 9], r"\bfox\W+owl\b", 40)
    assert len(expected) > 2
    assert list(map(tuple, tenants.context("fox owls", where="id > 9", partition="ours", n=2))) == expected[:2]


@pytest.mark.parametrize(
    ("body", "options", "word", "expected"),
    [
        ("电池很好，电池耐用", {}, "电池", [("", "电池", "很好，电池耐用"), ("电池很好，", "电池", "耐用")]),
        ("这家酒店的房间很干净", {}, "很干净", [("这家酒店的房间", "很干净", "")]),
        ("a fox/Fox-trot", {}, "fox", [("a", "fox", "/Fox-trot"), ("a fox/", "Fox", "-trot")]),
        (
            "the Bank of Wales. Bank in Wales",
            {"ngrams": 2},
            "banks of wales",
            [("the", "Bank of Wales", ". Bank in Wales")],
        ),
        ("<p>red <b>foxes</b></p>run", {"strip_html": True}, "fox", [("red", "foxes", "run")]),
        ("Acme Corp, Acme Corporation", {"chars": 3}, "corp", [("Acme", "Corp,", "Acme Corporation")]),
        ("die Straße hier", {}, "strasse", [("die", "Straße", "hier")]),
    ],
)
def test_context_inside_a_piece_of_text(corpus, body, options, word, expected):
    corpus.build([body], **options)
    assert [(row.before, row.hit, row.after) for row in corpus.context(word)] == expected


def test_context_and_trends_follow_synonyms(corpus, tmp_path):
    (tmp_path / "synonyms.txt").write_text("new york => nyc\n")
    rows = [{"body": body, "year": 2020} for body in ("in New York, today", "NYC again", "new hens of York")]
    corpus.build(rows, keep="year", synonyms=tmp_path / "synonyms.txt")
    assert [tuple(row)[2:] for row in corpus.context("nyc")] == [("in", "New York", ", today"), ("", "NYC", "again")]
    assert corpus.trends("new york", by="year")[0].documents == 2


def expected_phrases(rows):
    pairs = Counter()
    for row in rows:
        adjacent = {(stem(a), stem(b)) for a, b in re.findall(r"\b(?=(\w+)\s+(\w+))", row["body"])}
        pairs.update(pair for pair in adjacent if "the" not in pair)
    found = {}
    for (a, b), hits in pairs.items():
        first, second = (sum(n for pair, n in pairs.items() if pair[side] == (a, b)[side]) for side in (0, 1))
        if hits > 1 and hits * pairs.total() > first * second:
            found[a, b] = pytest.approx((hits, g_squared(hits, first, second, pairs.total())))
    return found


def phrases_in(result):
    return {tuple(map(stem, row.phrase.split())): (row.documents, row.score) for row in result}


def test_phrases_are_scipys_in_a_partition(tenants):
    result = tenants.phrases(where="id > 3", partition="ours")
    assert result.columns == ["phrase", "documents", "score"]
    assert phrases_in(result) == expected_phrases([row for row in OURS if row["id"] > 3])
    assert result[0].phrase == "red fox"
    assert [row.score for row in result] == pytest.approx(sorted((row.score for row in result), reverse=True))


@pytest.mark.parametrize("options", [{}, {"ngrams": 3}, {"chars": 3}])
def test_a_phrase_is_shown_as_it_is_mostly_written(corpus, options):
    corpus.build(
        ["United States", "united states.", "unit state", "units state red", "state. Red", "old hen"], **options
    )
    assert [(row.phrase, row.documents) for row in corpus.phrases()] == [("united states", 4)]


def test_a_document_that_sql_deleted_is_not_counted_or_shown(corpus):
    corpus.build(OURS, keep=["kind", "day"])
    corpus.sql("delete from documents where id < 30", write=True)
    left = [row for row in OURS if row["id"] >= 30]
    assert keywords_in(corpus.keywords("kind", n=None)) == expected_keywords(left, lambda row: row["kind"])
    assert list(map(tuple, corpus.context("elk"))) == expected_context(left, "elk", 40)


def test_rows_go_into_a_table(tenants):
    result = tenants.trends("fox", by="day", partition="ours", into="fox_trend")
    assert list(tenants.sql("select * from fox_trend order by period")) == list(result)


def test_the_commands_draw_for_a_screen_and_store_or_export_every_row(cli):
    with bowsql.connect("corpus.duckdb") as corpus:
        corpus.build(ROWS, keep=["kind", "day"])
    assert re.search(r"^a +1 +elk .*█$", cli("keywords", "--by", "kind").out, re.MULTILINE)
    assert "2025-01 to 2025-07" in cli("trends", "--by", "day", "fox").out
    assert cli("trends", "--by", "day", "fox", "--format", "csv").out.splitlines()[3] == "2025-03-01,fox,0,"
    assert len(cli("context", "fox").out.splitlines()) == 2 + 30
    for arguments in (["keywords", "--by", "kind"], ["trends", "--by", "day"], ["context", "fox"], ["phrases"]):
        exported = cli(*arguments, "--format", "csv").out.splitlines()
        assert cli(*arguments, "--into", arguments[0]).code == 0
        assert sorted(cli("sql", f"select * from {arguments[0]}", "--format", "csv").out.splitlines()) == sorted(
            exported
        )
        assert len(exported) > 5


def test_mistakes_get_a_remedy(cli):
    rows = [{"body": "fox", "us": "03/04/2025", "far": far, "stars": 5} for far in ("2025-01-01", "9999-12-31")]
    with bowsql.connect("corpus.duckdb") as corpus:
        corpus.build(rows, keep=["us", "far", "stars"])
    for arguments, message in [
        (["keywords"], "--by COL or --where SQL"),
        (["keywords", "--by", "colour"], "The choices are"),
        (["keywords", "--where", "colour = 1"], "colour"),
        (["trends", "--by", "us"], "'03/04/2025', which is not a date"),
        (["trends", "--by", "far"], "over 10,000 periods"),
        (["trends", "--by", "stars", "--per", "day"], "holds numbers"),
        (["trends", "--by", "far", "--per", "decade"], "one of day, week"),
        (["trends", "--by", "stars", "--of", "topics", "fox"], "takes no words"),
        (["context", "电"], "two or more characters"),
        (["context", "the"], "stop word"),
        (["context", "fox", "--width", "-1"], "--width takes"),
        (["phrases", "--into", "documents"], "documents"),
    ]:
        done = cli(*arguments)
        assert done.code and message in done.err, arguments


def test_a_question_about_no_documents_has_no_rows(corpus):
    corpus.build(OURS, keep=["kind", "day"])
    nobody = {"where": "id < 0"}
    results = [corpus.keywords("kind", **nobody), corpus.context("fox", **nobody), corpus.phrases(**nobody)]
    results += [corpus.trends(by="day", **nobody), corpus.trends("fox", by="day", per="week", **nobody)]
    assert [(len(result), len(result.notes)) for result in results] == [(0, 1)] * 5


def test_a_partitioned_corpus_needs_a_partition(tenants):
    with pytest.raises(bowsql.UsageError, match="--partition"):
        tenants.keywords("tenant")
