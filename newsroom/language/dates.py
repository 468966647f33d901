"""Finds the dates, months and weekdays in a text, and the days that they mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from newsroom.language.cache import TextCache
from newsroom.language.figures import Figure, figures
from newsroom.language.numerals import ORDINALS
from newsroom.language.sentences import outside_quotations
from newsroom.language.spans import blanked
from newsroom.language.wordlists import any_of, spellings
from newsroom.records import Passage

_ENGLISH_MONTHS = spellings("english_months")
_MONTHS = _ENGLISH_MONTHS | spellings("months")
_WEEKDAYS = spellings("weekdays")
_DAYS_AWAY = spellings("days_away")

_MONTH = rf"(?:{any_of(_MONTHS)})(?![^\W\d])"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_DATE = re.compile(
    rf"""(?<![\d.,])(?P<y1>[12]\d{{3}})-(?P<m1>0[1-9]|1[0-2])-(?P<d1>{_DAY})(?!\d)
      |(?<!\d)(?:(?P<y2>[12]\d{{3}})[年년]\ ?)?(?P<m2>1[0-2]|0?[1-9])[月월](?:\ ?(?P<d2>{_DAY})[日일号])?
      |(?<![\w.,$])(?P<d3>{_DAY})(?:[-–](?P<till>{_DAY}))?(?:st|nd|rd|th|er|\.)?
         \ (?:of\ |de\ )?(?P<m3>{_MONTH})
         (?:\.?,?\ (?:de\ )?(?P<y3>[12]\d{{3}})\b)?
      |\b(?P<m4>{_MONTH})(?:(?:\.?\ |\.)(?P<d4>{_DAY})(?:st|nd|rd|th)?(?:[-–](?P<to>{_DAY}))?\b(?![.,:]\d|%))?
         (?:\.?,?\ (?:of\ |de\ )?(?P<y4>[12]\d{{3}})\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
_NTH = rf"(?i:(?:twenty[ -]|thirty[ -])?(?:{any_of(ORDINALS)}))"
_CAPITAL_MONTH = any_of(month.title() for month in _ENGLISH_MONTHS)
_SPELLED_DAY = re.compile(
    rf"\b(?:[Tt]he )?(?P<before>{_NTH})(?: day)? of (?P<of>{_CAPITAL_MONTH})\b"
    rf"|\b(?P<month>{_CAPITAL_MONTH}) (?:the )?(?P<after>{_NTH})\b(?![ -](?:quarter|half|time|round))"
)
WEEKDAY = re.compile(rf"(?<![a-z])({any_of(_WEEKDAYS)})s?(?![a-z])", re.IGNORECASE)
WHEN = re.compile(r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun|[Tt]o|[Yy]ester)day|overnight)\b")
# Not in "USA Today" or "the Today programme".
_RELATIVE = re.compile(
    rf"(?<![A-Za-z])(?:(?<![\w,] )(?i:{any_of(_DAYS_AWAY)})|{any_of(_DAYS_AWAY)})(?![a-z])",
)
_LEADS_TO_A_MONTH = re.compile(
    r"\b(?:in|since|until|by|of|next|this|early|late|mid|"
    r"from|to|through|and|for|before|after|an?|its|last)[ -]$",
    re.I,
)
_FUTURE = re.compile(
    r"\b(?:will|next|due|scheduled|expected|plans?|planned|set to|upcoming|until|by)\b", re.I
)


@dataclass(frozen=True, slots=True)
class Dated:
    month: int
    day: int | None = None
    year: int | None = None
    start: int = 0
    end: int = 0


def dates(text: str) -> Iterator[Dated]:
    for match in _DATE.finditer(text):
        parts = {name[0]: value for name, value in match.groupdict().items() if value}
        month, day, year = parts["m"], parts.get("d"), parts.get("y")
        if month.isdecimal() or _is_a_month(month, match, alone=not day and not year):
            number = int(_MONTHS.get(month.lower(), month))
            for one in (day, parts["t"]) if "t" in parts else (day,):
                yield Dated(number, int(one) if one else None, int(year) if year else None, *match.span())


def without_dates(text: str) -> str:
    """The text at the same length, with a filler where its dates and weekdays were."""
    spans = [(found.start, found.end) for found in dates(text)]
    return blanked(text, spans + [match.span() for match in WEEKDAY.finditer(text)])


def with_days_in_digits(text: str) -> str:
    """With "3 March" for "the third of March" and "March third"."""

    def in_digits(match: re.Match[str]) -> str:
        day = sum(figure.value for figure in figures(match["before"] or match["after"]))
        return f"{day:.0f} {match['of'] or match['month']}"

    return _SPELLED_DAY.sub(in_digits, text)


def with_days_named(text: str, today: date) -> str:
    """With the day that it means after each "today" or "yesterday"."""

    def named(match: re.Match[str]) -> str:
        day = today + timedelta(days=int(_DAYS_AWAY.get(match[0].lower(), 0)))
        return f"{match[0]} ({day:%A}, {day:%B} {day.day})"

    return _RELATIVE.sub(named, text)


def relative_day(text: str) -> str:
    """The first "today", "yesterday" or the like that is not inside quotation marks."""
    match = _RELATIVE.search(outside_quotations(text))
    return match[0] if match else ""


def _is_a_month(word: str, match: re.Match[str], *, alone: bool) -> bool:
    """Rather than a verb ("may", "march"), a person (Theresa May, Jan) or a planet."""
    if word.lower() not in _MONTHS:
        return False
    if word.lower() not in _ENGLISH_MONTHS:
        return not alone
    if not word[0].isupper():
        return not alone and word not in ("may", "march", "mar")
    if not alone or (len(word) > 3 and word.lower() not in ("march", "april", "june", "august", "sept")):
        return True
    is_whole = len(word) > 3 or word == "May"
    return is_whole and bool(_LEADS_TO_A_MONTH.search(match.string, max(0, match.start() - 9), match.start()))


def weekday_of(match: re.Match[str]) -> int:
    return int(_WEEKDAYS.get(match[1].lower(), -1))


def days_meant(passage: Passage) -> Iterator[date]:
    """The source's own day, and the days that its words point to from there."""
    if passage.source.published is None:
        return
    today = passage.source.published.day
    yield today
    for match in _RELATIVE.finditer(passage.text):
        yield today + timedelta(days=int(_DAYS_AWAY.get(match[0].lower(), 0)))
    for match in WEEKDAY.finditer(passage.text):
        yield today - timedelta(days=(today.weekday() - weekday_of(match)) % 7)
        if _FUTURE.search(passage.text):
            yield today + timedelta(days=(weekday_of(match) - today.weekday()) % 7 or 7)
    for found in dates(passage.text):
        if found.day and (found.year or abs(found.month - today.month) < 6):
            yield date(found.year or today.year, found.month, 1) + timedelta(days=found.day - 1)


@TextCache
def amounts(text: str) -> tuple[Figure, ...]:
    """The figures that count or measure something: no dates, years, times of day or ranks."""
    return tuple(figure for figure in figures(without_dates(text)) if figure.is_amount)
