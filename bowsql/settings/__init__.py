"""A corpus's settings, each with its default and its option; the presets; and how options change them."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from typing import Annotated, Any, get_origin

from bowsql.errors import UsageError
from bowsql.settings import checks
from bowsql.settings.arguments import SettingOptions
from bowsql.settings.checks import count_or_share, name_or_path, one_of, or_none, word_list
from bowsql.settings.languages import LANGUAGES
from bowsql.settings.option import Option, choice, switch

__all__ = [
    "FORMAT_1_SETTINGS",
    "LANGUAGES",
    "OPTIONS",
    "WEIGHTINGS",
    "Analysis",
    "SettingOptions",
    "Settings",
    "parse_option",
]

WEIGHTINGS = ("binary", "tf", "idf", "tfidf", "log-tfidf", "smooth-tfidf", "bm25")


@dataclass(frozen=True)
class Analysis:
    """The settings that turn text into terms. Changing one means reading every document again."""

    # Only a preset changes this: `tsql` finds words as the T-SQL recipe does.
    words: str = "unicode"
    language: Annotated[
        str, Option(one_of(LANGUAGES), "NAME", "A Snowball language or korean, for the stemmer and stop list.")
    ] = "english"
    numbers: Annotated[bool, switch("Whether digits belong to words.")] = True
    keep_case: Annotated[bool, switch("Tell Apple from apple.")] = False
    strip_accents: Annotated[bool, switch("Read café as cafe.")] = False
    strip_html: Annotated[bool, switch("Drop tags and decode entities.")] = False
    stop_words: Annotated[
        str | None, Option(or_none(name_or_path), "FILE", "A file of stop words, default or none.")
    ] = "default"
    add_stop_words: Annotated[tuple[str, ...], Option(or_none(word_list, ()), "A,B", "More stop words.")] = ()
    keep_words: Annotated[
        tuple[str, ...], Option(or_none(word_list, ()), "A,B", "Terms to keep just as typed, such as C++,IT.")
    ] = ()
    stemmer: Annotated[str, choice("snowball|porter|lemma|none", "How a word becomes a term.")] = "snowball"
    synonyms: Annotated[
        str | None,
        Option(or_none(name_or_path), "FILE", "A file of `car, auto => vehicle` lines, wordnet, its folder, or none."),
    ] = None
    ngrams: Annotated[
        int, Option(or_none(partial(checks.whole_number, most=3), 1), "1|2|3", "Also count runs of this many terms.")
    ] = 1
    links: Annotated[str, choice("whole|drop|words", "A web or e-mail address is one term, none, or its words.")] = (
        "whole"
    )
    drop: Annotated[
        tuple[str, ...],
        Option(
            checks.each(checks.piece_pattern), "PATTERN", r"Text that gives no term, such as @\w+. Repeatable.", True
        ),
    ] = ()
    decimals: Annotated[bool, switch("Whether 3.5 and 2.4.1 are one term each.")] = True
    emoji: Annotated[bool, switch("Whether an emoji is a term.")] = True
    split_camel_case: Annotated[bool, switch("Read loadInvoice as two words.")] = False
    chars: Annotated[
        int | None,
        Option(partial(checks.optional_count, least=2, most=9), "N", "Count runs of N characters in place of words."),
    ] = None
    codes: Annotated[bool, switch("With --chars, make numbers and model codes count for more.")] = False
    weight: Annotated[
        tuple[str, ...],
        Option(checks.field_weights, "COL=W", "Analyse the title or a column too, at W times the body's weight.", True),
    ] = ()

    @property
    def fields(self) -> list[tuple[str, float]]:
        """Each column that `--weight` names, with its weight."""
        return [(name, float(weight)) for name, _, weight in (text.rpartition("=") for text in self.weight)]

    @property
    def kept_fields(self) -> list[str]:
        return [name for name, _ in self.fields if name != "title"]

    @property
    def field_freqs(self) -> list[str]:
        """The columns that hold a term's count in each of the `fields`."""
        return [f"bowsql_freq_{number}" for number in range(1, len(self.weight) + 1)]

    @property
    def word_language(self) -> str:
        """The language of the stemmer and the stop list. Hangul needs neither, so they serve the English amid it."""
        return "english" if self.language == "korean" else self.language


@dataclass(frozen=True)
class Settings(Analysis):
    """Everything that decides a corpus's tables, apart from its documents."""

    min_df: Annotated[
        str | None, Option(or_none(count_or_share), "N|SHARE", "Prune terms in fewer documents: 2, 0.01, 1% or none.")
    ] = None
    max_df: Annotated[
        str | None, Option(or_none(count_or_share), "N|SHARE", "Prune terms in more documents: 20, 50%, 2/3 or none.")
    ] = None
    max_terms: Annotated[
        int | None, Option(checks.optional_count, "N", "Keep only the N most frequent terms, or none.")
    ] = None
    weighting: Annotated[str, Option(one_of(WEIGHTINGS), "NAME", f"{', '.join(WEIGHTINGS)}.")] = "log-tfidf"
    partition_by: Annotated[
        str | None, Option(or_none(name_or_path), "COL", "Make each value of this column a corpus of its own, or none.")
    ] = None
    top_k: Annotated[int | None, Option(checks.optional_count, "K", "Keep each document's K best pairs.")] = 10
    min_similarity: Annotated[
        float | None, Option(or_none(checks.number_between), "T", "Keep the pairs that score T or more.")
    ] = None
    method: Annotated[str, choice("auto|sql|kernel", "How pairs are found; the result is the same.")] = "auto"
    reweigh_after: Annotated[
        str | None,
        Option(or_none(count_or_share), "N|SHARE", "Compute the weights afresh once so many documents have changed."),
    ] = "10%"

    @property
    def analysis(self) -> Analysis:
        return Analysis(**{field.name: getattr(self, field.name) for field in fields(Analysis)})

    @property
    def pairs_kept(self) -> str:
        best = f"each document's {self.top_k} best" if self.top_k else "all pairs"
        return f"{best} at or above {self.min_similarity:g}" if self.min_similarity else best

    def keeps_best(self, count: int) -> bool:
        """Whether so many of each document's best pairs are sure to be stored."""
        return not self.min_similarity and (self.top_k or count) >= count

    def weighs_like(self, other: "Settings") -> bool:
        """Whether the two differ at most in which pairs they keep, how those are found, and when they reweigh."""
        ignored = ("top_k", "min_similarity", "method", "reweigh_after")
        return replace(self, **{name: getattr(other, name) for name in ignored}) == other

    def changed_by(self, options: Mapping[str, Any]) -> "Settings":
        if unknown := options.keys() - OPTIONS.keys():
            raise UsageError(f"There is no setting {min(unknown)!r}. The settings are: {', '.join(OPTIONS)}.")
        given = {name: parse_option(name, value) for name, value in options.items()}
        base = self
        if preset := given.pop("preset", None):
            # A preset never merges tenants: only `--partition-by none` does.
            base = replace(PRESETS[preset], partition_by=self.partition_by)
        return replace(base, **_with_pair_rule(given, base))

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        """A setting that the text lacks takes its default."""
        stored: dict[str, Any] = json.loads(text)
        stored |= {name: tuple(value) for name, value in stored.items() if isinstance(value, list)}
        return cls(**stored)


# What a corpus of the first stored format was built under, before these were settings.
FORMAT_1_SETTINGS: dict[str, Any] = {"links": "words", "decimals": False, "emoji": False}

PRESETS = {
    "default": Settings(),
    "names": Settings(
        chars=3, codes=True, strip_accents=True, links="words", stop_words=None, stemmer="none", weighting="idf"
    ),
    "tsql": Settings(
        words="tsql", numbers=False, stemmer="porter", min_df="2", max_df="2/3", weighting="tf", top_k=None,
        **FORMAT_1_SETTINGS,
    ),
}  # fmt: skip

# Two options are not stored themselves, but set others.
OPTIONS: dict[str, Option] = {
    "preset": choice("|".join(PRESETS), "Reset the settings: names suits short names, tsql is the T-SQL recipe's."),
    **{
        field.name: field.type.__metadata__[0]._replace(default=field.default)  # type: ignore[union-attr]
        for field in fields(Settings)
        if get_origin(field.type) is Annotated
    },
    "all_pairs": switch("Keep every pair that shares a term."),
}


def parse_option(name: str, value: object) -> Any:
    """A setting's value as it is stored, from what a user typed or passed."""
    return OPTIONS[name].check(f"--{name.replace('_', '-')}", value)


def _with_pair_rule(given: dict[str, Any], stored: Settings) -> dict[str, Any]:
    """--top-k, --min-similarity and --all-pairs are one setting: giving any replaces the stored one."""
    all_pairs = given.pop("all_pairs", None)
    limited = given.get("top_k") or given.get("min_similarity")
    if all_pairs and limited:
        raise UsageError("--all-pairs keeps every pair, so it cannot go with --top-k or --min-similarity.")
    if all_pairs or "top_k" in given or given.get("min_similarity") is not None:
        return {"top_k": None, "min_similarity": None} | given
    if "min_similarity" in given or (all_pairs is False and not stored.min_similarity):
        # Undoing a threshold or --all-pairs must not turn into keeping every pair.
        return {"top_k": stored.top_k or Settings.top_k, "min_similarity": None} | given
    return given
