"""Reads one number or date as people spell it. Each function raises ValueError for text that does not fit."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache

DECIMAL_MARKS = (".", ",")
DAY_ORDERS = ("dmy", "mdy")
EXCEL_DAY_ZERO = datetime(1899, 12, 30)

CURRENCY = re.compile(r"^(-?)(?:[A-Z]{0,2}[$€£¥₹₩₽]|CHF|EUR|GBP|USD) ?| ?(?:[$€£¥₹₩₽]|CHF|EUR|GBP|USD)$")
# Digits may be grouped in threes, or in twos above the thousands as in India.
NUMBERS = {
    mark: re.compile(
        rf"[+-]?(?:\d*|[1-9]\d{{0,2}}(?:[{other} '’]\d{{2,3}})*[{other} '’]\d{{3}})(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, other in (DECIMAL_MARKS, DECIMAL_MARKS[::-1])
}
AS_PYTHON = {mark: str.maketrans(mark, ".", f"{other} '’") for mark, other in (DECIMAL_MARKS, DECIMAL_MARKS[::-1])}
ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]|$)|\d{8}(?:T|$)")
CLOCK = re.compile(
    r"(?:T|,? (?:at )?)(\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?) ?([AP]M)? ?(?:Z|UTC|GMT)?(?:([+-]\d\d?)(:?\d\d)?)?$", re.I
)
WEEKDAY = re.compile(r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? ")
NAMED_MONTHS = [f"{day} {year}" for year in ("%Y", "%y") for day in ("%d %b", "%d %B", "%b %d", "%B %d")]
DAY_FORMATS = {"dmy": ["%d %m %Y", "%d %m %y"], "mdy": ["%m %d %Y", "%m %d %y"]}


def number(text: str, mark: str) -> int | float:
    text = text.replace("−", "-")
    if text[0] + text[-1] == "()" or text[-1] == "-":
        text = "-" + text[:-1].removeprefix("(")
    if not NUMBERS[mark].fullmatch(text) and not NUMBERS[mark].fullmatch(text := CURRENCY.sub(r"\1", text)):
        raise ValueError(text)
    text = text.translate(AS_PYTHON[mark])
    value = int(text) if text.lstrip("+-").isdigit() else float(text)
    # A longer integer, such as a card's number, would lose digits.
    if abs(value) >= (2**63 if isinstance(value, int) else float("inf")):
        raise ValueError(text)
    return value


def moment(text: str, spelling: str) -> datetime:
    """`spelling` is one of `DAY_ORDERS`, `excel` or a pattern for `strptime`. What reads only one way fits all."""
    if spelling == "%s" and not ISO.match(text):
        return datetime.fromtimestamp(float(text), UTC)
    if spelling == "excel" and NUMBERS["."].fullmatch(text):
        return EXCEL_DAY_ZERO + timedelta(seconds=round(float(text) * 86_400))
    if "%" in spelling:
        with suppress(ValueError):
            return datetime.strptime(text, spelling)
    if ISO.match(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if clock := CLOCK.search(text):
        hour = int(clock[1]) % 12 + 12 * (clock[3].upper() == "PM") if clock[3] else int(clock[1])
        zone = clock[4].zfill(3) + (clock[5] or "") if clock[4] else ""
        return datetime.fromisoformat(f"{_day(text[: clock.start()], spelling)}T{hour:02}{clock[2]}{zone}")
    # As in e-mail and tweets: `Wed Oct 10 20:19:24 +0000 2018`.
    if ":" in text and WEEKDAY.match(text) and (dated := parsedate_to_datetime(text)).tzinfo:
        return dated
    return datetime.fromisoformat(_day(text, spelling))


@lru_cache(maxsize=1 << 16)
def _day(text: str, spelling: str) -> str:
    words = " ".join(re.sub(r"[-./,]|(?<=\d)(?:st|nd|rd|th)\b", " ", WEEKDAY.sub("", text)).split())
    tries = [(words, pattern) for pattern in [*DAY_FORMATS.get(spelling, []), "%Y %m %d", *NAMED_MONTHS]]
    for value, pattern in [(text, spelling)] * ("%" in spelling) + tries:
        with suppress(ValueError):
            return datetime.strptime(value, pattern).date().isoformat()
    raise ValueError(text)
