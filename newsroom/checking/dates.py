"""Checks a sentence's dates, months and weekdays against its passages."""

from collections.abc import Sequence

from newsroom.language.dates import WEEKDAY, Dated, dates, days_meant, weekday_of
from newsroom.records import Passage

_YEARS_AWAY = {"last year": -1, "a year ago": -1, "a year earlier": -1, "next year": 1}


def date_fault(text: str, passages: Sequence[Passage]) -> str:
    claimed, weekdays = list(dates(text)), list(WEEKDAY.finditer(text))
    if not claimed and not weekdays:
        return ""
    days = [day for passage in passages for day in days_meant(passage)]
    given = [found for passage in passages for found in dates(passage.text)]
    given += [Dated(day.month, day.day, day.year) for day in days]
    for found in claimed:
        if not any(_agree(found, other, passages) for other in given):
            return f"The passages do not give the date {text[found.start : found.end]}."
    named = {weekday_of(match) for passage in passages for match in WEEKDAY.finditer(passage.text)}
    for match in weekdays:
        if weekday_of(match) not in named | {day.weekday() for day in days}:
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


def _agree(claimed: Dated, given: Dated, passages: Sequence[Passage]) -> bool:
    if claimed.month != given.month or claimed.day not in (None, given.day):
        return False
    if claimed.year is None or given.year is not None:
        return claimed.year in (None, given.year)
    return claimed.year in implied_years(passages) or any(str(claimed.year) in p.text for p in passages)
