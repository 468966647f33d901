"""Dates as pages, feeds, files and search results write them."""

import re
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime
from functools import lru_cache

from newsroom.language.wordlists import word_groups
from newsroom.records import Published

CLOCK_DRIFT = timedelta(minutes=10)
WIDEST_ZONE = timedelta(hours=14)
LONGEST_DATE = 80
_YEARS = range(1971, 2200)
_CLOCK = re.compile(r"\d:\d\d|\dT\d{4}")
# The standard library reads this much of RFC 2822 rightly, and takes any other zone for UTC.
_MAIL_DATE = re.compile(
    r"(?:\w{3}, )?\d\d? (?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC) \d{4} \d\d?:\d\d(?::\d\d)?"
    r" (?:[+-]\d{4}|GMT|UTC?|Z|[EMP][SD]T|CDT)"
)
_ENGLISH_DAYS = ("%B %d, %Y", "%d %B %Y")
_DAY_AND_MONTH = re.compile(r"(?<![\d/-])(0?[1-9]|1[0-2])[/-](0?[1-9]|1[0-2])[/-]\d\d")
_SECONDS = re.compile(r"1\d{9}(?:\d{3})?")
_NO_YEAR = re.compile(r"(?<![\d:.+-])-?000[01](?=[ -]\d)")
_RUN_TOGETHER = re.compile(r"^(\d{8})(\d{6})$")
_ZONE_NAME = re.compile(r"(?<=[\dZ])\[[\w/+-]+\]$")
_YEAR_LAST = re.compile(r"(?<![\d./-])\d\d?\. ?\d\d?\. ?\d\d")
_DAY, _WORD, YEAR = r"\d\d?(?:st|nd|rd|th|er|\.|º)?", r"[^\W\d]{3,12}\.?", r"(?:19|20|٢٠|۲۰|२०)\d\d"
WRITTEN_DATE = re.compile(
    rf"(?<!\w)(?:{_DAY} (?:de )?{_WORD},? (?:de )?{YEAR}|{_WORD} {_DAY},? {YEAR}"
    rf"|\d\d?[./-](?:\d\d?|{_WORD})[./-]{YEAR}|\d\d?/\d\d?/\d\d"
    rf"|{YEAR}[./年년-] ?\d\d?[./月월-] ?\d\d?[日일]?)(?!\d)"
)
REVISED = re.compile(r"updat|modifi|aktualis|actualiz|atualiz|aggiorn|mis à jour|обновл|更新", re.I)
# To try all 200 that the library knows takes a second, so any other must be declared by its source.
(_LANGUAGES,) = word_groups("dates_languages")
_parser_lock = threading.Lock()


def read_date(written: object, language: str = "", *, relative: bool = False) -> Published | None:
    """Any spelling that can mean only one day, or seconds since 1970. A time with no zone is taken as UTC.

    The source's `language`, such as "en-GB", settles "02/03/2026". `relative` admits "2 hours ago".
    """
    published = None
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(written, int):
            published = Published(datetime.fromtimestamp(written, UTC))
        elif isinstance(written, str) and 0 < len(text := written.strip(" \t\r\n·•|")) <= LONGEST_DATE:
            text = _in_a_standard_form(text)
            published = _standard(text) or _spelt_out(text, language.lower().replace("_", "-"))
            published = published or (_ago(text, language) if relative else None)
    return published if published and published.at.year in _YEARS else None


def _in_a_standard_form(text: str) -> str:
    """Rewrites what programs print for a date. "" for the year 1 or 0, which is how they say "none"."""
    if _SECONDS.fullmatch(text):
        return datetime.fromtimestamp(int(text[:10]), UTC).isoformat()
    if _NO_YEAR.search(text):
        return ""
    return _ZONE_NAME.sub("", _RUN_TOGETHER.sub(r"\1T\2", text))


def _standard(text: str) -> Published | None:
    """The few spellings that nearly all sources use. To load dateparser takes 0.1 s and 9 MB."""
    for spelling in _ENGLISH_DAYS if text[-4:].isdigit() else ():
        with suppress(ValueError):
            return day_of(datetime.strptime(text, spelling).replace(tzinfo=UTC))
    read = parsedate_to_datetime if _MAIL_DATE.fullmatch(text.upper()) else datetime.fromisoformat
    try:
        moment = read(text.upper())
    except ValueError:
        return None
    return _at(moment) if _CLOCK.search(text) else day_of(moment)


@lru_cache(maxsize=1_024)
def _spelt_out(text: str, language: str) -> Published | None:
    if len(re.findall(r"\d", text)) < 3:
        return None
    # India's, though the library takes it for Israel's; and China's where it is not America's.
    text = re.sub(r"\bIST$", "+0530", re.sub(r"\bCST$", "+0800", text) if language[:2] == "zh" else text)
    orders = ["DMY"] if _YEAR_LAST.search(text) else ["YMD"] if text[:4].isdigit() else [""]
    if (numbers := _DAY_AND_MONTH.search(text)) and int(numbers[1]) != int(numbers[2]):
        orders = ["MDY"] if language == "en-us" else ["DMY", "MDY"] if language in ("", "en") else ["DMY"]
    readings = [reading for order in orders if (reading := _parsed(text, language, order))]
    if len(readings) > 1:
        readings = [reading for reading in readings if text.startswith(f"{reading.at:%a}")]
    rest, _, zone = text.rpartition(" ")
    if (
        not readings
        and _CLOCK.search(rest)
        and not zone[-1].isdigit()
        and (local := _spelt_out(rest, language))
    ):
        # In a zone that we do not know, only the day is certain.
        return day_of(local.at)
    return readings[0] if len(readings) == 1 else None


def _parsed(text: str, language: str, order: str) -> Published | None:
    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "RETURN_TIME_AS_PERIOD": True}
    moment, exact = _ask_the_library(text, language, settings | ({"DATE_ORDER": order} if order else {}))
    return (_at if exact else day_of)(moment) if moment else None


def _ago(text: str, language: str) -> Published | None:
    now = datetime.now(UTC).replace(microsecond=0)
    settings = {"PARSERS": ["relative-time"], "RELATIVE_BASE": now.replace(tzinfo=None), "TIMEZONE": "UTC"}
    if not (moment := _ask_the_library(text, language, settings)[0]):
        return None
    # "Yesterday" and "3 days ago" say nothing of the hour.
    return _at(moment) if (now - _at(moment).at) % timedelta(days=1) else day_of(moment)


def _ask_the_library(text: str, language: str, settings: dict[str, object]) -> tuple[datetime | None, bool]:
    """The moment, and whether the text gave its time."""
    from dateparser.data import language_order
    from dateparser.date import DateDataParser

    own = [code for code in language.lower().split("-")[:1] if code in language_order]
    with _parser_lock:
        parser = DateDataParser([*dict.fromkeys(own + _LANGUAGES)], use_given_order=True, settings=settings)
        found = parser.get_date_data(text)
    return found.date_obj, found.period == "time"


def _at(moment: datetime) -> Published:
    """With a plain offset, since the library's own zones cannot be stored."""
    return Published(moment.replace(tzinfo=timezone(moment.utcoffset() or timedelta()), microsecond=0))


def day_of(moment: datetime) -> Published:
    return Published(datetime(moment.year, moment.month, moment.day, tzinfo=UTC), exact=False)


def credible(published: Published | None, now: datetime) -> Published | None:
    """Nothing is published in the future. A few hours ahead is a mislabelled zone, so the day stands."""
    if published is None or published.at <= now + CLOCK_DRIFT:
        return published
    return day_of(published.at) if published.at <= now + WIDEST_ZONE else None
