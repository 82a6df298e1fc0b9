"""When two short names are one name, spelled in two ways.

No cosine can tell: a typo in each word costs half the score, and another year or another numeral costs a tenth.
"""

import re
from os.path import commonprefix

from bowsql.mining.duplicates.wording import Words

# A letter more or less makes another word of a short one too often.
FEWEST_LETTERS = 5


def agree(a: Words, b: Words) -> bool:
    """Whether they differ only in their spaces, or only by slips inside their longer words."""
    return run_together(a) == run_together(b) or (outline(a) == outline(b) and all(map(_is_slip, a, b)))


def run_together(words: Words) -> str:
    """Without spaces, but for those between digits: `1-23` is not `123`."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def outline(words: Words) -> str:
    """What no slip changes: short words, numbers, codes, and the two ends of the other words."""
    return " ".join(f"{word[0]}…{word[-1]}" if _may_slip(word) else word for word in words)


def _may_slip(word: str) -> bool:
    # Not in a script without case, where a character may be a whole syllable, nor in a Roman numeral.
    return len(word) >= FEWEST_LETTERS and word.isalpha() and word.islower() and bool(word.strip("ivxlc"))


def _is_slip(a: str, b: str) -> bool:
    """At most one letter left out, or two neighbours swapped. Another letter is another word: Ireland, Iceland."""
    same = len(commonprefix([a, b]))  # noqa: RUF071
    a, b = a[same:], b[same:]
    return a[1:] == b or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
