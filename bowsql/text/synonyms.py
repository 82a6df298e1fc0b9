"""Synonym rules, from a file or from WordNet."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from bowsql.errors import SourceError
from bowsql.text.word_files import numbered_lines, read_text

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

Rule = tuple[str, str]
"""A word or phrase and what it stands for, as written. Where two rules share a stem, the earlier wins."""

_WORDNET_FOLDERS = ("/usr/share/wordnet", "/usr/local/WordNet-3.0/dict")
_PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")


def read_synonyms(source: str | None) -> tuple[Rule, ...]:
    """The rules that `--synonyms` names."""
    if source is None:
        return ()
    if source == "wordnet":
        nltk = [*filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep)), "~/nltk_data"]
        in_nltk = [f"{folder}/corpora/{name}" for folder in nltk for name in ("wordnet", "wordnet.zip")]
        return _wordnet_rules([os.environ.get("WNSEARCHDIR", _WORDNET_FOLDERS[0]), *_WORDNET_FOLDERS, *in_nltk])
    if (path := Path(source).expanduser()).is_dir() or path.suffix == ".zip":
        return _wordnet_rules([source, f"{source}/dict"])
    return _file_rules(source)


def _file_rules(path: str) -> tuple[Rule, ...]:
    targets: dict[str, str] = {}
    for number, line in numbered_lines(path, "--synonyms"):
        left, arrow, right = line.partition("=>")
        phrases = [phrase.strip() for phrase in left.split(",") if phrase.strip()]
        target = right.strip() if arrow else phrases[0] if len(phrases) > 1 else ""
        if not phrases or not target or "," in target or "=>" in target:
            raise SourceError(f"{path}, line {number}: write a rule as `automobile, car => vehicle`, with one target.")
        for phrase in phrases:
            if targets.setdefault(phrase, target) != target:
                raise SourceError(
                    f"{path}, line {number}: {phrase!r} already stands for {targets[phrase]!r}. Keep one of the rules."
                )
    return tuple(targets.items())


def _wordnet_rules(folders: list[str]) -> tuple[Rule, ...]:
    """Each word stands for the leading word of its first sense; other senses are too mixed (car: gondola).

    Words that lead their own sense get a rule too, and common words come first, so that a rare word cannot take over
    the stem of a common one.
    """
    import zipfile

    paths = (Path(folder).expanduser() for folder in folders)
    candidates = (zipfile.Path(path, "wordnet/") if zipfile.is_zipfile(path) else path for path in paths)
    folder = next((folder for folder in candidates if (folder / "index.noun").is_file()), None)
    if folder is None:
        raise SourceError(
            f"There is no WordNet in {folders[0]}. Install it (Debian: apt-get install wordnet-base), "
            "or give the folder that holds index.noun, or NLTK's wordnet.zip: --synonyms PATH."
        )
    first_senses: dict[str, tuple[int, str, str]] = {}
    members: dict[tuple[str, str], list[str]] = {}
    for part in _PARTS_OF_SPEECH:
        for word, _, senses, *rest in _records(folder / f"index.{part}"):
            tagged, first = rest[-int(senses) - 1 :][:2]
            if word.isalpha() and int(tagged) > first_senses.get(word, (-1,))[0]:
                first_senses[word] = (int(tagged), part, first)
        for offset, _, _, count, *rest in _records(folder / f"data.{part}"):
            members[part, offset] = [word.partition("(")[0].lower() for word in rest[: 2 * int(count, 16) : 2]]

    def leader(word: str) -> str:
        sense = first_senses[word][1:]
        # One or two letters are symbols and abbreviations (`in`: inch), rarely meant that way.
        alike = (other for other in members[sense] if len(other) > 2 and first_senses.get(other, ())[1:] == sense)
        return next(alike, word) if len(word) > 2 else word

    return tuple((word, leader(word)) for word in sorted(first_senses, key=lambda w: (-first_senses[w][0], len(w), w)))


def _records(path: "Traversable") -> list[list[str]]:
    """The lines of the licence, at the top, start with a space."""
    return [line.split() for line in read_text(path, "--synonyms").splitlines() if not line.startswith(" ")]
