"""Dates as pages, feeds, files and search results write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from newsroom.records import Published

CLOCK_DRIFT = timedelta(minutes=10)
WIDEST_ZONE = timedelta(hours=14)
_YEARS = range(1971, 2200)
_CLOCK = re.compile(r"\d:\d\d|\dT\d{4}")


def read_date(text: object) -> Published | None:
    """ISO 8601 or RFC 2822. A time without a zone is taken as UTC."""
    if not isinstance(text, str):
        return None
    for read in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = read(text.strip().upper())
            if moment.year not in _YEARS:
                return None
            if not _CLOCK.search(text):
                return day_of(moment)
            return Published(moment.replace(tzinfo=moment.tzinfo or UTC, microsecond=0))
    return None


def day_of(moment: datetime) -> Published:
    return Published(datetime(moment.year, moment.month, moment.day, tzinfo=UTC), exact=False)


def credible(published: Published | None, now: datetime) -> Published | None:
    """Nothing is published in the future. A few hours ahead is a mislabelled zone, so the day stands."""
    if published is None or published.at <= now + CLOCK_DRIFT:
        return published
    return day_of(published.at) if published.at <= now + WIDEST_ZONE else None
