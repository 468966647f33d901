"""Applies a briefing's memory to one run, and works out what to add to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from newsroom.agents.outcome import Outcome
from newsroom.records import Article, Dossier, Earlier, Told
from newsroom.stories.novelty import remember, unseen


class BriefingMemory:
    def __init__(self, told: Mapping[int, Told], now: datetime) -> None:
        # A story told while the clock was ahead would make every later report of it look stale.
        self._told = {
            number: replace(story, earlier=replace(story.earlier, at=now - timedelta(days=1)))
            if story.earlier.at > now + timedelta(days=1)
            else story
            for number, story in told.items()
        }
        self._urls: set[str] = set()

    @property
    def told(self) -> list[Told]:
        return list(self._told.values())

    def only_new(self, dossiers: Sequence[Dossier]) -> list[Dossier]:
        self._urls.update(*(each.urls for each in dossiers))
        return unseen(dossiers, self.told)

    @property
    def seen_again(self) -> list[int]:
        return [number for number, told in self._told.items() if not self._urls.isdisjoint(told.urls)]


def to_remember(outcome: Outcome) -> list[Told]:
    edition = outcome.edition
    stories = [*outcome.told, *((dossier, None) for dossier in outcome.passed_over)]
    told = [
        remember(dossier, story, Earlier(edition.id, edition.window.end, (story or dossier).headline))
        for dossier, story in stories
    ]
    return [*only_seen(outcome.seen, edition.window.end, edition.id), *told]


def only_seen(seen: Sequence[Article], at: datetime, edition: str = "") -> list[Told]:
    """Returns what to keep of the results that a model passed over. Of unread ones, that is the address."""
    earlier = Earlier(edition, at, "")
    unread = tuple(article.source.url for article in seen if not article.source.read)
    pages = [remember(Dossier((article,)), None, earlier) for article in seen if article.source.read]
    return [Told(earlier, unread, (), (), ran=False), *pages] if unread else pages
