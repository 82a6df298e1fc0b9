"""What words become."""

import time
import unicodedata
import zipfile
from itertools import groupby
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bowsql
from bowsql.settings import LANGUAGES, Analysis
from bowsql.text import Analyzer, read_stop_words
from bowsql.text.characters import normalised
from bowsql.text.stop_words import ENGLISH

PLAIN = {"stemmer": None, "stop_words": None}


@pytest.fixture
def terms(corpus):
    return lambda text, **settings: [row.term for row in corpus.analyze(text, **settings) if row.term]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("किताब पानी", {}, "किताब पानी"),
        ("r\u00e9sum\u00e9 re\u0301sume\u0301", PLAIN, "résumé résumé"),
        ("Zork™ ﬁsh Ｆｏｘ CO₂ ❤️ co\u00adoperate", PLAIN | {"emoji": False}, "zork fish fox co2 cooperate"),
        ("STRASSE Straße İstanbul", PLAIN, "strasse strasse istanbul"),
        ("IŞIK", PLAIN | {"language": "turkish"}, "ışık"),
        ("我爱北京 猫 iPhone手机", {}, "我爱 爱北 北京 猫 iphon 手机"),
        ("コーヒー ภาษา", {}, "コー ーヒ ヒー ภา าษ ษา"),
        ("We’re sure they don't, won’t and shouldn't've", {}, "sure"),
        ("she'll buy a shell", {}, "buy shell"),
        ("cat's dogs' 'tis O'Neil rock-and-roll", {"stemmer": "porter"}, "cat dog o neil rock roll"),
        ("don't", PLAIN, "don't"),
        ("l'homme n’est", PLAIN | {"language": "french"}, "l homme n est"),
        ("Jusqu’à lundi, lorsqu'ils l'ouvrent", {"language": "french", "stemmer": None}, "lundi ouvrent"),
        ("quest'anno d'oro, anch'io dell'arte", {"language": "italian", "stemmer": None}, "anno oro arte"),
        ("this was because foxes", {"stemmer": "porter"}, "fox"),
        ("s as ss", {"stemmer": "porter", "stop_words": None}, "s as ss"),
        ("red\0fox\thog\r\nowl\u00a0elk_yak", {}, "red fox hog owl elk yak"),
        ("b2b 42", {}, "b2b 42"),
        ("b2b 42", {"numbers": False}, "b b"),
        ("The Apples APPLES apples", {"keep_case": True}, "Appl APPL appl"),
        ("café Łódź йод किताब", PLAIN | {"strip_accents": True}, "cafe lodz йод किताब"),
        (
            "<p class='x y'>r<b>e</b>d</p><script>var x</script><!-- a > b -->fox&amp;caf&eacute; 1 < 2<br />owl",
            {"strip_html": True},
            "red fox café 1 2 owl",
        ),
        ("C++, c++ C# C IT's it News news", {"keep_words": "C++,C#,IT,news"}, "C++ C++ C# c IT news news"),
        ("red foxes", {"add_stop_words": "Red,well-being"}, "fox"),
        ("argue argued argues arguing mice", {"stemmer": "lemma"}, "argue argue argue argue mouse"),
        ("Die Häuser und das Haus", {"language": "german"}, "haus haus"),
        ("Кошки и кошка", {"language": "russian"}, "кошк кошк"),
        ("(HTTPS://A.example/Cats?x=1/). <Desk@shop.es>,", {}, "https://a.example/cats?x=1 desk@shop.es"),
        ("[fox](http://a.example/Fox_(red)) 'www.b.example'", {}, "fox http://a.example/fox_(red) www.b.example"),
        ("访问https://a.cn/x获取", {}, "访问 https://a.cn/x 获取"),
        (
            "http://a.example/?to=b@c.example x.y+z@www.d.example",
            {},
            "http://a.example/?to=b@c.example x.y+z@www.d.example",
        ),
        ("(https://a.example/browse/SHOP-412), fox", {}, "https://a.example/browse/shop-412 shop 412 fox"),
        ("www.a.example/AB-12?id=CVE-2020-88&x=1", {}, "www.a.example/ab-12?id=cve-2020-88&x=1 cve 2020 88"),
        ("http://a.example/AB-12x/top-10?ie=UTF-8", {}, "http://a.example/ab-12x/top-10?ie=utf-8"),
        ("red https://a.example/browse/SHOP-412 owl", {"links": "drop"}, "red owl"),
        ("awww.nice @bob fox@home log@1.2 http://", {}, "awww nice bob fox home log 1.2 http"),
        ("red https://a.example/b,fox b@c.example owl", {"links": "drop"}, "red owl"),
        ("https://b.example/cats c@d.example", {"links": "words"}, "https b exampl cat c d exampl"),
        ("(@bob), desk@shop.example 你好@bob", {"drop": r"@\w+"}, "desk@shop.example 你好"),
        ("RT rt art inv-12\tinv-1x", {"drop": ["(?i)rt", r"^inv-\d+$"]}, "art inv 1x"),
        ("red\tfox\nowl elk", {"drop": r"r[^z]*|x*"}, "fox owl elk"),
        ("v2.4.1, 3.5mm 1.2. 7..8 b.9", {}, "v2.4.1 3.5mm 1.2 7 8 b 9"),
        ("2.4.1", {"decimals": False}, "2 4 1"),
        ("b2.4c", {"numbers": False}, "b c"),
        ("red\x01fox 1\x022 👍", {}, "red fox 1 2 👍"),
        ("good👍🏽👍 ❤️❤ 🇫🇷🇩🇪 👩‍💻 ™️ © → ✓ ❖", {}, "good 👍 👍 ❤ ❤ 🇫🇷 🇩🇪 👩‍💻"),
        ("👍 C++ b@c.example 🎉 www.c.example/C++", {"keep_words": "C++"}, "👍 C++ b@c.example 🎉 www.c.example/c++"),
        (
            "loadHTTPServer userIDs utf8Decoder étéÉté",
            PLAIN | {"split_camel_case": True},
            "load http server user ids utf8 decoder été été",
        ),
        ("도서관에서 책 the iPhones를", {"language": "korean"}, "도서 서관 관에 에서 책 iphon 를"),
        ("도서관에서", {}, "도서관에서"),
        ("The O'Neil-X\tb 3.5 &", {"chars": 3}, "_th the he_ _on one nei eil ilx lx_ _b_ _35 35_"),
        ("Cats b 北京市", {"chars": 4}, "_cat cats ats_ _b_ _北京市 北京市_"),
        ("Ltd. ltda", {"chars": 3, "add_stop_words": "ltd"}, "_lt ltd tda da_"),
        ("Zoë 12 K-X5", {"preset": "names"}, "_zo zoe oe_ _12 12_ #12 _kx kx5 x5_ _kx5_"),
        ("3.5 👍 b@c.example", {"preset": "tsql"}, "b c exampl"),
        ("Don’t café's b2b " + "z" * 30, {"preset": "tsql"}, "dont caf s b b " + "z" * 24),
    ],
)
def test_words(terms, text, options, expected):
    assert terms(text, **options) == expected.split()


@pytest.mark.parametrize("options", [{"drop": "("}, {"drop": "a b"}, {"drop": 3}, {"chars": 1}, {"links": "none"}])
def test_a_bad_setting_names_its_option(terms, options):
    with pytest.raises(bowsql.UsageError, match=f"--{next(iter(options))} takes"):
        terms("fox", **options)


@settings(max_examples=200)
@given(
    st.lists(st.lists(st.sampled_from([*"aB1.@:/é'👍🇫\u200d\t猫", "http://", "www.", ".com", "C++"])).map("".join)),
    st.sampled_from([{}, {"chars": 3}, {"keep_words": ("C++",), "drop": ("[^B]1",), "split_camel_case": True}]),
)
def test_a_piece_gives_the_same_words_in_any_batch(pieces, options):
    words = Analyzer(Analysis(**options), (), mark_sentences=True).words
    assert [found.split() for found in words(pieces)] == [words([piece])[0].split() for piece in pieces]


@pytest.mark.parametrize("unit", ["a@", "a.", "@a.", "www.", "http://", "http://a(", "1.", "👩\u200d", "aB"])
def test_repeated_signs_take_linear_time(unit):
    started = time.process_time()
    Analyzer(Analysis(split_camel_case=True), ()).words([unit * 100_000])
    assert time.process_time() - started < 3


def test_the_parts_in_which_two_names_agree_are_marked():
    analyzer = Analyzer(Analysis(chars=3), ())
    names = ["Harbourview Plumbing\nLtd.", "Harborview Plumbng"]
    one, other = (set(" ".join(analyzer.words(name.split())).split()) for name in names)
    marked = [analyzer.agreement(name, one & other) for name in names]
    assert marked == ["[harbo]u[rview] [plumb]i[ng] ltd", "[harborview] [plumbng]"]


def test_long_runs_become_a_prefix_and_a_hash(terms):
    exact, one, two = terms(f"{'z' * 64} {'z' * 7000}1 {'z' * 7000}2")
    assert exact == "z" * 64
    assert one != two
    assert one[:40] == "z" * 40
    assert len(one) <= 64


@settings(max_examples=300)
@given(st.lists(st.text(st.sampled_from("aZ9 ßéñЖ٣\u0301\u093e.-_™€\t"), max_size=12), max_size=6))
def test_words_are_runs_of_letters_marks_and_digits(pieces):
    def expected(piece):
        runs = groupby(piece, lambda character: unicodedata.category(character)[0] in "LMN")
        words = (unicodedata.normalize("NFKC", "".join(run)).casefold() for is_word, run in runs if is_word)
        return list(filter(None, (unicodedata.normalize("NFC", word).lstrip("\u0301") for word in words)))

    finder = Analyzer(Analysis(decimals=False), ()).words
    assert [words.split() for words in finder(pieces)] == list(map(expected, pieces))


@settings(max_examples=200)
@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\n"), max_size=80), st.booleans())
def test_no_term_is_empty_or_holds_a_space(piece, keep_case):
    analyzer = Analyzer(Analysis(keep_case=keep_case, stemmer="porter"), ())
    (words,) = analyzer.words([piece])
    assert all(stem and " " not in stem for stem in analyzer.stems(list(filter(None, words.split(" ")))))


def test_a_long_run_without_spaces_takes_linear_memory():
    text = "".join(chr(0x4E00 + number * 7919 % 20_000) for number in range(100_000))
    with bowsql.connect(":memory:", memory_limit="400MB") as corpus:
        corpus.build([text, text[:-1]])
        assert corpus.sql("select sum(freq) from documents_terms where id = 1")[0][0] == 99_999


@pytest.mark.parametrize("options", [{}, {"strip_accents": True}, {"words": "tsql", "strip_accents": True}])
@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0f73\u0f71", "\u0301\uff9e"])
def test_a_long_run_of_marks_takes_linear_time(options, marks):
    started = time.process_time()
    Analyzer(Analysis(**options), ()).words(["a" + marks * 120_000])
    assert time.process_time() - started < 3


@given(st.text("aé한ﬁ \u0301\u0316\u0345\u0f73\uff9e", min_size=1, max_size=9), st.sampled_from(["NFKC", "NFD"]))
def test_sorting_marks_first_changes_nothing(text, form):
    assert normalised(form, text * 600) == unicodedata.normalize(form, text * 600)


def test_the_english_stop_list_is_the_recipes_size():
    assert len(set(ENGLISH.split())) == 119


def test_every_language_stems_and_nearly_all_have_stop_words():
    analyses = [Analysis(language=language) for language in LANGUAGES]
    assert all(Analyzer(analysis, ()).stems(["words"]) for analysis in analyses)
    without = {analysis.language for analysis in analyses if not read_stop_words(analysis)}
    assert without == {"nepali", "serbian", "tamil", "yiddish"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_corpus_builds_in_every_language(corpus, language):
    corpus.build(["zorblat quenk", "Quenk, zorblat!"], language=language)
    assert corpus.sql("select similarity from similarity")[0][0] == 1


@pytest.mark.parametrize(
    ("text", "size", "runs"),
    [
        ("Red foxes. Blue owl", 2, ["blue owl", "red fox"]),
        ('red fox!" blue of owl, elk', 2, ["owl elk", "red fox"]),
        ("version 3.5 ships", 2, ["3.5 ship", "version 3.5"]),
        ("see www.a.example. Red a.b fox", 2, ["b fox", "see www.a.example"]),
        ("big red-fox", 3, ["big red", "big red fox", "red fox"]),
        ("北京。上海", 2, []),
    ],
)
def test_ngrams_stop_at_stop_words_and_sentence_ends(corpus, text, size, runs):
    corpus.build([text], ngrams=size)
    assert sorted(row.term for row in corpus.vocabulary() if " " in row.term) == runs


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        ("automobile, car => vehicle", "Automobiles, a car and vehicles", ["vehicl"] * 3),
        ("car, auto  # the first leads", "autos", ["car"]),
        ("auto => car\ncar => vehicle", "auto car", ["vehicl"] * 2),
        ("auto => car\ncar => auto", "auto car", ["auto"] * 2),
        ("intelligent systems => ai", "Intelligent-system, intelligent. Systems", ["ai", "intellig", "system"]),
        ("state of the art => new\nstate of => old", "states of the art state of fox", ["new", "old", "fox"]),
        ("new york => nyc\nyork times => yt", "New York Times, York Times", ["nyc", "time", "yt"]),
        ("ny => new york", "NY, New York", ["new york"] * 2),
    ],
)
def test_synonyms(terms, tmp_path, rules, text, expected):
    (path := tmp_path / "rules.txt").write_text(rules)
    assert terms(text, synonyms=path) == expected


@pytest.mark.parametrize("rules", ["a => b\nlonely", "a => b\nx => y, z", "a => b\na => c", "a => b\n=> c"])
def test_a_bad_synonym_rule_names_its_line(terms, tmp_path, rules):
    (path := tmp_path / "rules.txt").write_text(rules)
    with pytest.raises(bowsql.SourceError, match=r"rules\.txt, line 2"):
        terms("fox", synonyms=path)


def test_word_lists_are_stored_with_the_corpus(corpus, tmp_path):
    (stop := tmp_path / "stop.txt").write_text("\ufeff# colours\r\nRED, blue\r\n", encoding="utf-8")
    (same := tmp_path / "same.txt").write_text("car => vehicle")
    corpus.build(["the red car", "blue vehicles"], stop_words=stop, synonyms=same)
    stop.unlink()
    same.unlink()
    corpus.add(["red cars"])
    corpus.build(stemmer="porter")
    assert [(row.word, row.doc_freq) for row in corpus.vocabulary()] == [("vehicle", 3), ("the", 1)]
    assert len(corpus.search("Cars")) == 3


@pytest.mark.skipif(not Path("/usr/share/wordnet/index.noun").exists(), reason="needs Debian's wordnet-base")
def test_wordnet_uses_first_senses(terms):
    assert terms("automobiles car gondola university", synonyms="wordnet") == ["car", "car", "gondola", "universiti"]


def test_wordnet_is_read_from_nltks_zip(terms, tmp_path, monkeypatch):
    noun = {
        "index.noun": "  licence\nauto n 1 0 1 1 07\ncar n 1 0 1 1 07\n",
        "data.noun": "07 06 n 02 car 0 auto 0 000 | a vehicle\n",
    }
    (path := tmp_path / "corpora" / "wordnet.zip").parent.mkdir()
    with zipfile.ZipFile(path, "w") as archive:
        for name in (f"{kind}.{part}" for kind in ("index", "data") for part in ("noun", "verb", "adj", "adv")):
            archive.writestr(f"wordnet/{name}", noun.get(name, ""))
    assert terms("autos", synonyms=path) == ["car"]
    monkeypatch.setattr("bowsql.text.synonyms._WORDNET_FOLDERS", [str(tmp_path)])
    monkeypatch.delenv("WNSEARCHDIR", raising=False)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    assert terms("autos automobile", synonyms="wordnet") == ["car", "automobil"]


def test_a_missing_wordnet_says_how_to_get_one(terms, tmp_path):
    with pytest.raises(bowsql.SourceError, match="wordnet-base"):
        terms("fox", synonyms=tmp_path)


def test_a_stemmer_must_know_the_language(terms):
    for stemmer in ("porter", "lemma"):
        with pytest.raises(bowsql.UsageError, match="--stemmer snowball"):
            terms("fox", language="tamil", stemmer=stemmer)


def test_names_take_synonyms_and_stop_words_of_whole_pieces(corpus, tmp_path):
    (path := tmp_path / "rules.txt").write_text("street => st")
    names = ["Elm Street 12 Ltd", "elm St. 12", "Elm Streets 12"]
    corpus.build(names, preset="names", synonyms=path, add_stop_words="ltd", min_similarity=0.99)
    assert [(row.aid, row.bid) for row in corpus.pairs()] == [(2, 1)]
