"""Finds the dates, months and weekdays in a sentence, and checks them against its passages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from newsroom.evidence.figures import any_of
from newsroom.evidence.numerals import spellings
from newsroom.evidence.sentences import outside_quotations
from newsroom.records import Passage

_ENGLISH_MONTHS = spellings("""
    1: january jan; 2: february feb; 3: march mar; 4: april apr; 5: may; 6: june jun; 7: july jul;
    8: august aug; 9: september sep sept; 10: october oct; 11: november nov; 12: december dec
""")
_MONTHS = _ENGLISH_MONTHS | spellings("""
    1: januar jänner janvier enero gennaio janeiro; 2: februar février febrero febbraio fevereiro;
    3: märz mars marzo março; 4: avril abril aprile; 5: mai mayo maggio maio; 6: juni juin junio giugno junho;
    7: juli juillet julio luglio julho; 8: août agosto; 9: septembre septiembre settembre setembro;
    10: oktober octobre octubre ottobre outubro; 11: novembre noviembre novembro;
    12: dezember décembre diciembre dicembre dezembro
""")
_WEEKDAYS = spellings("""
    0: monday montag lundi lunes lunedì segunda-feira 星期一 周一 月曜;
    1: tuesday dienstag mardi martes martedì terça-feira 星期二 周二 火曜;
    2: wednesday mittwoch mercredi miércoles mercoledì quarta-feira 星期三 周三 水曜;
    3: thursday donnerstag jeudi jueves giovedì quinta-feira 星期四 周四 木曜;
    4: friday freitag vendredi viernes venerdì sexta-feira 星期五 周五 金曜;
    5: saturday samstag samedi sábado sabato 星期六 周六 土曜;
    6: sunday sonntag dimanche domenica 星期日 周日 日曜
""")
_DAYS_AWAY = spellings("""
    0: today tonight this_morning this_afternoon this_evening heute aujourd'hui aujourd’hui hoy oggi hoje
       今天 今日;
    -1: yesterday last_night gestern ayer ieri ontem 昨天 昨日; 1: tomorrow demain domani amanhã 明天 明日
""")

_MONTH = rf"(?:{any_of(_MONTHS)})(?![^\W\d])"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_DATE = re.compile(
    rf"""(?<![\d.,])(?P<y1>[12]\d{{3}})-(?P<m1>0[1-9]|1[0-2])-(?P<d1>{_DAY})(?!\d)
      |(?<!\d)(?:(?P<y2>[12]\d{{3}})[年년]\ ?)?(?P<m2>1[0-2]|0?[1-9])[月월](?:\ ?(?P<d2>{_DAY})[日일号])?
      |(?<![\w.,$])(?P<d3>{_DAY})(?:[-–](?P<till>{_DAY}))?(?:st|nd|rd|th|er|\.)?
         \ (?:of\ |de\ )?(?P<m3>{_MONTH})
         (?:\.?,?\ (?:de\ )?(?P<y3>[12]\d{{3}})\b)?
      |\b(?P<m4>{_MONTH})(?:\.?\ (?P<d4>{_DAY})(?:st|nd|rd|th)?(?:[-–](?P<to>{_DAY}))?\b(?![.,:]\d|%))?
         (?:\.?,?\ (?:of\ |de\ )?(?P<y4>[12]\d{{3}})\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
_WEEKDAY = re.compile(rf"(?<![a-z])({any_of(_WEEKDAYS)})s?(?![a-z])", re.IGNORECASE)
# Not in "USA Today" or "the Today programme".
_RELATIVE = re.compile(
    rf"(?<![a-z])(?:(?<![\w,] )(?i:{any_of(_DAYS_AWAY)})|{any_of(_DAYS_AWAY)})(?![a-z])",
)
_LEADS_TO_A_MONTH = re.compile(
    r"\b(?:in|since|until|by|of|next|this|early|late|mid|"
    r"from|to|through|and|for|before|after|an?|its|last)[ -]$",
    re.I,
)
_FUTURE = re.compile(
    r"\b(?:will|next|due|scheduled|expected|plans?|planned|set to|upcoming|until|by)\b", re.I
)
_YEARS_AWAY = {"last year": -1, "a year ago": -1, "a year earlier": -1, "next year": 1}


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
    letters = list(text)
    spans = [(found.start, found.end) for found in dates(text)]
    for start, end in spans + [match.span() for match in _WEEKDAY.finditer(text)]:
        letters[start:end] = "~" * (end - start)
    return "".join(letters)


def date_fault(text: str, passages: Sequence[Passage]) -> str:
    claimed, weekdays = list(dates(text)), list(_WEEKDAY.finditer(text))
    if not claimed and not weekdays:
        return ""
    days = [day for passage in passages for day in _days_meant(passage)]
    given = [found for passage in passages for found in dates(passage.text)]
    given += [Dated(day.month, day.day, day.year) for day in days]
    for found in claimed:
        if not any(_agree(found, other, passages) for other in given):
            return f"The passages do not give the date {text[found.start : found.end]}."
    named = {_weekday(match) for passage in passages for match in _WEEKDAY.finditer(passage.text)}
    for match in weekdays:
        if _weekday(match) not in named | {day.weekday() for day in days}:
            return f"The passages do not say {match[1]}."
    return ""


def implied_years(passages: Sequence[Passage]) -> set[int]:
    """Each source's own year, and what it means by "last year"."""
    return {
        passage.source.published.day.year + away
        for passage in passages
        if passage.source.published
        for away in (0, *(away for words, away in _YEARS_AWAY.items() if words in passage.text.lower()))
    }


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


def _weekday(match: re.Match[str]) -> int:
    return int(_WEEKDAYS.get(match[1].lower(), -1))


def _days_meant(passage: Passage) -> Iterator[date]:
    """The source's own day, and the days that its words point to from there."""
    if passage.source.published is None:
        return
    today = passage.source.published.day
    yield today
    for match in _RELATIVE.finditer(passage.text):
        yield today + timedelta(days=int(_DAYS_AWAY.get(match[0].lower(), 0)))
    for match in _WEEKDAY.finditer(passage.text):
        yield today - timedelta(days=(today.weekday() - _weekday(match)) % 7)
        if _FUTURE.search(passage.text):
            yield today + timedelta(days=(_weekday(match) - today.weekday()) % 7 or 7)
    for found in dates(passage.text):
        if found.day and (found.year or abs(found.month - today.month) < 6):
            yield date(found.year or today.year, found.month, 1) + timedelta(days=found.day - 1)


def _agree(claimed: Dated, given: Dated, passages: Sequence[Passage]) -> bool:
    if claimed.month != given.month or claimed.day not in (None, given.day):
        return False
    if claimed.year is None or given.year is not None:
        return claimed.year in (None, given.year)
    return claimed.year in implied_years(passages) or any(str(claimed.year) in p.text for p in passages)
