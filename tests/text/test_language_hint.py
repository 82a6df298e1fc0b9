"""Noticing another language. The sample texts are model-written."""

import pytest

from bowsql.settings import Analysis
from bowsql.text import other_language

SAMPLES = {
    "english": "The train was late and we had to wait on the platform for an hour, but it is not that bad with a book.",
    "german": "Der Zug ist heute nicht gekommen, und wir haben mit den Kindern auf dem Bahnsteig gewartet.",
    "french": "Le train est en retard et les enfants attendent sur le quai avec une valise, dans le froid.",
    "spanish": "El tren llega tarde y los niños esperan en el andén con una maleta, pero no hace frío.",
    "russian": "Поезд не пришёл, и мы стояли на платформе, но он сказал, что это только на час.",
    "korean": "기차가 오지 않아서 우리는 승강장에서 한 시간을 기다렸습니다.",
}


@pytest.mark.parametrize("present", SAMPLES)
@pytest.mark.parametrize("language", SAMPLES)
def test_a_plain_language_is_named_unless_it_is_the_present_one(language, present):
    is_served = language == present or (language, present) == ("english", "korean")
    for sample in ([SAMPLES[language]], SAMPLES[language].split()):
        assert other_language(sample, Analysis(language=present)) == (None if is_served else language)


@pytest.mark.parametrize(
    "sample", [[], [""], ["Banco de la Nación", "Café de la Paix"] * 50, [SAMPLES["english"], SAMPLES["german"]]]
)
def test_names_and_mixtures_are_in_no_plain_language(sample):
    assert other_language(sample, Analysis()) is None


def test_the_summary_of_a_build_names_the_option(corpus):
    assert "--language german" in " ".join(corpus.build([SAMPLES["german"]]).notes)


def test_a_corpus_is_not_judged_by_its_first_documents(corpus):
    assert "--language" not in " ".join(corpus.build([SAMPLES["german"]] * 200 + [SAMPLES["english"]] * 600).notes)
