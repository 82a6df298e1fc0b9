"""Stop lists: the recipe's for English, packaged ones for other languages, or the user's file."""

import re

from bowsql.settings import LANGUAGES, Analysis
from bowsql.text.word_files import numbered_lines

# The 119 words of the T-SQL recipe. Packaged English lists also drop words such as `problem` and `system`.
ENGLISH = """
    a able about across after all almost also am among an and any are as at be because been but by can cannot could
    dear did do does either else ever every for from get got had has have he her hers him his how however i if in into
    is it its just least let like likely may me might most must my neither no nor not of off often on only or other our
    own rather said say says she should since so some than that the their them then there these they this tis to too
    twas us wants was we were what when where which while who whom why will with would yet you your
"""
# The languages that take Snowball's short lists of function words, each with the ones that its list lacks.
_SNOWBALL_LACKS = {
    "danish": "både dine dit ej fordi før hvem hver hvilke hvilken hvilket mellem uden",
    "dutch": "",
    # An apostrophe ends a word, so `jusqu'à` leaves `jusqu` and `quest'anno` leaves `quest`.
    "french": "ils les jusqu lorsqu presqu puisqu quelqu quoiqu",
    "german": "dass unsere unserem unseren unseres",
    "italian": "anch ch coll com cos d gl m n nessun qual quand quant quell quest s senz t tutt v",
    "norwegian": "",
    "portuguese": "estar haver ser é",
    "russian": "",
    "spanish": "vosotras vosotros",
    "swedish": "",
}


def read_stop_words(analysis: Analysis) -> tuple[str, ...]:
    """The list that `--stop-words` names, as written."""
    if analysis.stop_words is None:
        return ()
    if analysis.stop_words != "default":
        lines = numbered_lines(analysis.stop_words, "--stop-words")
        return tuple(word for _, line in lines for word in re.findall(r"[^\s,;]+", line))
    if analysis.word_language == "english":
        return tuple(ENGLISH.split())
    return tuple(sorted(_packaged_list(analysis.language)))


def _packaged_list(language: str) -> set[str]:
    if language in _SNOWBALL_LACKS:
        from whoosh.lang import stopwords_for_language  # type: ignore[import-untyped]

        return {*stopwords_for_language(LANGUAGES[language]), *_SNOWBALL_LACKS[language].split()}
    import stopwordsiso

    return set(stopwordsiso.stopwords(LANGUAGES[language]))
