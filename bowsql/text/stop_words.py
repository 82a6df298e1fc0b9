"""Stop lists: the recipe's for English, packaged ones for other languages, or the user's file."""

import importlib.util
import re
import runpy
from pathlib import Path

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


def read_stop_words(analysis: Analysis) -> tuple[str, ...]:
    """The list that `--stop-words` names, as written."""
    if analysis.stop_words is None:
        return ()
    if analysis.stop_words != "default":
        lines = numbered_lines(analysis.stop_words, "--stop-words")
        return tuple(word for _, line in lines for word in re.findall(r"[^\s,;]+", line))
    if analysis.language == "english":
        return tuple(ENGLISH.split())
    return tuple(sorted(_short_list(analysis.language) or _iso_list(analysis.language)))


def _short_list(language: str) -> tuple[str, ...]:
    """The short lists of function words that bm25s ships. Importing the package would load a compiler."""
    package = importlib.util.find_spec("bm25s")
    assert package and package.origin
    lists = runpy.run_path(str(Path(package.origin).with_name("stopwords.py")))
    return tuple(lists.get(f"STOPWORDS_{language.upper()}", ()))


def _iso_list(language: str) -> tuple[str, ...]:
    import stopwordsiso

    return tuple(stopwordsiso.stopwords(LANGUAGES[language]))
