"""When a page is overdue, judged by how the others are arriving."""

from collections.abc import Sequence
from statistics import median

from newsroom.gather.web import Fetch

# Multiples of the usual page's time, and the least wait however quick the others were.
LATE = (2.0, 1.5)
LOST = (3.0, 2.5)
PARSING_SECONDS = 10.0


class Patience:
    """A verdict on one moment of a `read`."""

    def __init__(self, fetches: Sequence[Fetch], *, now: float, articles: int, want: int) -> None:
        self._now = now
        self._enough = articles >= want
        self._scarce = articles * 2 < min(want, len(fetches))
        times = [fetch.seconds for fetch in fetches if fetch.seconds is not None]
        out = sum(fetch.stage == "sent" and not fetch.document.done() for fetch in fetches)
        # While most are still out, the few that came say little about the usual page.
        self._doubt = 2 if out > len(times) else 1
        self._usual = median(times) if times else 0.0
        self._nothing_read = not articles

    def late(self, fetch: Fetch, asked: float) -> bool:
        """Slow enough to send for a reserve."""
        return fetch.stage != "arrived" and self._now - asked > self._limit(*LATE)

    def overdue(self, fetch: Fetch, asked: float) -> bool:
        """Not worth waiting for any longer. That comes sooner when a reserve is ready to stand in."""
        if self._nothing_read:
            return False
        if fetch.stage == "arrived":
            return self._now - fetch.since > PARSING_SECONDS
        if self._enough:
            return self.late(fetch, asked)
        if fetch.stage == "queued":
            return False
        if fetch.since > self._now:
            return not self._scarce and fetch.since - self._now > self._limit(*LOST)
        return self._now - fetch.since > self._limit(*LOST)

    def _limit(self, multiple: float, least: float) -> float:
        return max(least, multiple * self._usual) * self._doubt
