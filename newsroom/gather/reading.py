"""Reading the best few of many leads: who stands in for a failure, and when a page is overdue."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass, replace
from math import ceil
from statistics import median

from newsroom.budget import Budget
from newsroom.gather.addresses import web_address
from newsroom.gather.documents import Document, Unreadable
from newsroom.gather.web import Fetch
from newsroom.records import Article, Gathered, Lead, Skipped

SPARE_SHARE = 1 / 3
"""Reserves that are fetched from the start, as one sent for after a failure arrives a whole round late."""
READ_SECONDS = 60.0
PARSING_SECONDS = 10.0


@dataclass(frozen=True)
class Patience:
    late: float
    """Seconds after which a reserve stands in for a page."""
    lost: float
    """Seconds after which we do without it, though there is no reserve."""

    @classmethod
    def given(cls, seconds: Sequence[float], *, still_out: int) -> "Patience":
        """Multiples of the time that the usual page took, with a floor for when the others were instant."""
        usual = median(seconds) if seconds else 0.0
        # While most are still out, the few that came say little about the usual page.
        doubt = 2 if still_out > len(seconds) else 1
        return cls(late=doubt * max(2 * usual, 1.5), lost=doubt * max(3 * usual, 2.5))


@dataclass
class _PageAttempt:
    lead: Lead
    fetch: Fetch | None
    asked: float
    outcome: Article | Skipped | None = None

    @property
    def is_unread(self) -> bool:
        return isinstance(self.outcome, Skipped) and self.outcome.kind == "unreadable"

    def is_late(self, patience: Patience) -> bool:
        """Time in our own queue is not the site's slowness, and counts for much less."""
        if self.fetch and self.fetch.stage == "sent":
            return abs(time.monotonic() - self.fetch.since) > patience.late
        queued = self.fetch is not None and self.fetch.stage == "queued"
        return queued and time.monotonic() - self.asked > 2 * patience.lost


class PageRound:
    """Leads come best first. `fetch` starts one's page, and `judge` makes what came an article or a skip."""

    def __init__(
        self,
        leads: Iterable[Lead],
        *,
        want: int,
        fetch: Callable[[Lead], Fetch],
        judge: Callable[[Lead, Document], Article | Skipped],
    ) -> None:
        self._reserves = iter({lead.url: lead for lead in leads}.values())
        self._want = want
        self._fetch = fetch
        self._judge = judge
        self._attempts: list[_PageAttempt] = []
        self._articles = 0

    @property
    def fetches(self) -> list[Fetch]:
        return [attempt.fetch for attempt in self._attempts if attempt.fetch]

    def run(self, budget: Budget) -> None:
        """Until the best are in or overdue."""
        began = time.monotonic()
        while (elapsed := time.monotonic() - began) < READ_SECONDS:
            self._take_arrivals()
            budget.check()
            patience = self._patience()
            self._send_for_reserves(patience)
            awaited = [a.fetch.document for a in self._best() if a.fetch and self._worth_waiting(a, patience)]
            if not awaited:
                return
            # Hundreds of runs looking often would starve the parsers that they are waiting for.
            wait(awaited, min(max(elapsed / 20, 0.05), 0.5, max(budget.seconds_left, 0)), FIRST_COMPLETED)

    def gathered(self, *, unfinished: str) -> Gathered:
        """`unfinished` is the reason to give for pages that are still out."""
        self._take_arrivals()
        outcomes: list[Article | Skipped] = []
        for attempt in self._best():
            attempt.outcome = attempt.outcome or self._judge(attempt.lead, Unreadable(unfinished))
            outcomes.append(attempt.outcome)
        return Gathered(
            tuple(outcome for outcome in outcomes if isinstance(outcome, Article)),
            tuple(outcome for outcome in outcomes if isinstance(outcome, Skipped)),
            unread=tuple(attempt.lead for attempt in self._attempts if attempt.is_unread),
        )

    def _best(self) -> Iterator[_PageAttempt]:
        """Every attempt down to the last article that has a place."""
        places = self._want
        for attempt in self._attempts:
            if places <= 0:
                return
            yield attempt
            places -= isinstance(attempt.outcome, Article)

    def _patience(self) -> Patience:
        seconds = [fetch.seconds for fetch in self.fetches if fetch.seconds is not None]
        still_out = sum(fetch.stage == "sent" and not fetch.document.done() for fetch in self.fetches)
        return Patience.given(seconds, still_out=still_out)

    def _settle(self, attempt: _PageAttempt, document: Document) -> None:
        attempt.outcome = self._judge(attempt.lead, document)
        if isinstance(document, Unreadable) and document.shell:
            attempt.lead = replace(attempt.lead, headline_only=document.reason)
        self._articles += isinstance(attempt.outcome, Article)

    def _take_arrivals(self) -> None:
        for attempt in self._attempts:
            if not attempt.outcome and attempt.fetch and attempt.fetch.document.done():
                self._settle(attempt, attempt.fetch.document.result())

    def _send_for_reserves(self, patience: Patience) -> None:
        coming = sum(not attempt.outcome and not attempt.is_late(patience) for attempt in self._attempts)
        target = self._want + ceil(self._want * SPARE_SHARE)
        while self._articles < self._want and self._articles + coming < target:
            if not (lead := next(self._reserves, None)):
                return
            url = "" if lead.is_post else web_address(lead.url)
            self._attempts.append(_PageAttempt(lead, self._fetch(lead) if url else None, time.monotonic()))
            if url:
                coming += 1
            else:
                reason = "a post with no text" if lead.is_post else "not a web address"
                self._settle(self._attempts[-1], Unreadable(reason))

    def _worth_waiting(self, attempt: _PageAttempt, patience: Patience) -> bool:
        if attempt.outcome or not (fetch := attempt.fetch):
            return False
        waited = time.monotonic() - fetch.since
        if not self._articles:
            return True
        if fetch.stage in ("arrived", "parsing"):
            return fetch.stage == "arrived" or waited < PARSING_SECONDS
        if self._articles >= self._want:
            return not attempt.is_late(patience)
        # A long crawl delay is sat out only in need.
        in_need = self._articles * 2 < min(self._want, len(self._attempts))
        return fetch.stage == "queued" or (waited < 0 and in_need) or abs(waited) < patience.lost
