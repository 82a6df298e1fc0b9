"""What a type checker lets a caller pass for each setting. It reads only a class that is written out."""

import os
from collections.abc import Iterable, Mapping
from typing import TypedDict


class SettingOptions(TypedDict, total=False):
    """The settings as keyword arguments. One left out stays as stored; `None` is the command line's `none`."""

    preset: str
    language: str
    numbers: bool
    keep_case: bool
    strip_accents: bool
    strip_html: bool
    stop_words: str | os.PathLike[str] | None
    add_stop_words: str | Iterable[str] | None
    keep_words: str | Iterable[str] | None
    stemmer: str | None
    synonyms: str | os.PathLike[str] | None
    ngrams: int
    links: str
    drop: str | Iterable[str] | None
    decimals: bool
    emoji: bool
    split_camel_case: bool
    chars: int | str | None
    codes: bool
    weight: Mapping[str, float] | str | Iterable[str] | None
    min_df: int | float | str | None
    max_df: int | float | str | None
    max_terms: int | str | None
    weighting: str
    top_k: int | str | None
    min_similarity: float | str | None
    all_pairs: bool
    method: str
    partition_by: str | None
    reweigh_after: int | float | str | None
