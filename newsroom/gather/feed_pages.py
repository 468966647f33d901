"""Follows a feed's next pages back over a period, and says where a feed that falls short of it ends."""

from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import islice

from newsroom.gather.documents import Document, Feed, Unreadable
from newsroom.records import Lead

MAX_FEED_PAGES = 10
FULL_FEED = 10
"""A feed with fewer entries has hardly begun to drop any."""
MISSED_ENTRIES = 5
"""A feed falls short if, at its own pace, the part of the period that it lacks would hold this many."""


def older_entries(
    url: str, feed: Feed, start: datetime, fetch: Callable[[str], Document]
) -> tuple[list[Lead], str]:
    """Returns the entries of the feed's further pages back to `start`, and why it stopped early, or ""."""
    entries: list[Lead] = []
    asked = {url}
    while not _reaches(feed.entries, start):
        if not feed.older or feed.older in asked:
            return entries, feed.cut
        if len(asked) == MAX_FEED_PAGES:
            return entries, f"only its first {MAX_FEED_PAGES} pages are read"
        asked.add(feed.older)
        if not isinstance(page := fetch(feed.older), Feed):
            return entries, f"its next page: {page.reason if isinstance(page, Unreadable) else 'not a feed'}"
        feed = page
        entries += feed.entries
    return entries, ""


def shortfall(entries: Sequence[Lead], stopped: str, start: datetime, now: datetime) -> str:
    """Returns where a feed ends and why, if entries since `start` are plainly missing from it, or ""."""
    dates = [entry.published for entry in entries if entry.published and not entry.not_news]
    if not dates:
        return stopped
    oldest = min(dates, key=lambda date: date.at)
    busy = len(dates) >= FULL_FEED and (oldest.at - start) * len(dates) >= (now - oldest.at) * MISSED_ENTRIES
    if oldest.at <= start or not (stopped or busy):
        return "" if _reaches(entries, start) else stopped
    when = f"{oldest.at.astimezone(now.tzinfo):%Y-%m-%d %H:%M %Z}" if oldest.exact else oldest.day
    return f"its oldest entry read is of {when}, and {stopped or 'it has no next page'}"


def _reaches(entries: Sequence[Lead], start: datetime) -> bool:
    """Tells whether the last dated entry is older than `start`. An old one at the top may be pinned."""
    dates = (entry.updated or entry.published for entry in reversed(entries))
    return any(date.at <= start for date in islice(filter(None, dates), 1))
