"""Checks a sentence's dates, months and weekdays against its passages."""

from collections.abc import Iterator, Sequence

from newsroom.language.dates import WEEKDAY, Dated, dates, days_meant, weekday_of, with_days_in_digits
from newsroom.records import Finding, Passage

_YEARS_AWAY = {"last year": -1, "a year ago": -1, "a year earlier": -1, "next year": 1}


def date_findings(text: str, passages: Sequence[Passage]) -> Iterator[Finding]:
    plain = with_days_in_digits(text)
    claimed, weekdays = list(dates(plain)), list(WEEKDAY.finditer(text))
    if not claimed and not weekdays:
        return
    days = [day for passage in passages for day in days_meant(passage)]
    given = [found for passage in passages for found in dates(with_days_in_digits(passage.text))]
    nearby = [found for passage in passages for line in passage.context for found in dates(line)]
    meant = [Dated(day.month, day.day, day.year) for day in days]
    for found in claimed:
        if any(_agree(found, other, passages) for other in (*given, *meant)):
            continue
        written = plain[found.start : found.end]
        reason = f"The passages do not give the date {written}."
        if any(_agree(found, other, passages) for other in nearby):
            yield Finding("detail", reason)
        elif written in text and any(map(str.isdigit, written)):
            yield Finding("wrong", reason)
        else:
            yield Finding("conflict" if given else "detail", reason)
    named = {weekday_of(match) for passage in passages for match in WEEKDAY.finditer(passage.text)}
    for match in weekdays:
        if weekday_of(match) not in named | {day.weekday() for day in days}:
            yield Finding("conflict" if named else "detail", f"The passages do not say {match[1]}.")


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
