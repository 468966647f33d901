"""The pages at hand for questions. A thread stores none of them: they are read again on demand."""

from collections.abc import Iterable
from dataclasses import replace

from newsroom.events import Event
from newsroom.records import Article, Edition, Gathered, Source
from newsroom.research.service import Research, distinct
from newsroom.stories.relevance import sift

MOST_FOUND = 80
MOST_REREAD = 24


class Library:
    def __init__(self) -> None:
        self._given: dict[tuple[str, ...], Gathered] = {}
        self._found: dict[tuple[str, ...], list[Article]] = {}
        self._reread: dict[str, Article | None] = {}

    def shelf(self, research: Research, *editions: Edition | None) -> Gathered:
        """The order's sources, what desks with the same sources have found, and the editions' pages."""
        key = research.order.sources
        if (given := self._given.get(key)) is None:
            given = research.open_sources(research.order.window(research.now))
            given = replace(
                given,
                articles=sift(
                    given.articles, research.order.focus(""), research.order.window(research.now)
                ).articles,
            )
            # Sources that a deadline cut short are opened again for the next message.
            if not research.budget.overrun:
                self._given[key] = given
        held = [*self._found.get(key, ()), *given.articles]
        for edition in filter(None, editions):
            held = [*self._behind(research, edition, {article.source.url for article in held}), *held]
        articles = tuple(distinct(held))
        research.gatherer.allow(url for article in articles for url in (article.source.url, *article.links))
        return replace(given, articles=articles)

    def keep(self, research: Research, articles: Iterable[Article]) -> None:
        key = research.order.sources
        self._found[key] = distinct([*articles, *self._found.get(key, ())])[:MOST_FOUND]

    def _behind(self, research: Research, edition: Edition, held: set[str]) -> list[Article]:
        """An edition's pages. For one that has gone, the passages that were cited from it stand in."""
        cited: dict[Source, dict[str, None]] = {}
        for story in edition.contents:
            for passage in story.cited:
                cited.setdefault(passage.source, {})[passage.text] = None
        wanted = [source for source in dict.fromkeys([*cited, *edition.sources]) if source.url not in held]
        leads = [
            source.as_lead()
            for source in wanted[:MOST_REREAD]
            if source.url.startswith("http") and source.url not in self._reread
        ]
        if leads:
            research.emit(Event("work", "correspondent", "Reading the sources again"))
            pages = research.gatherer.read(leads, want=len(leads)).articles
            if not research.budget.overrun:
                self._reread |= dict.fromkeys(lead.url for lead in leads)
            self._reread |= {page.source.url: page for page in pages}
        return [
            self._reread.get(source.url) or Article(source, "\n".join(cited[source]))
            for source in wanted
            if self._reread.get(source.url) or source in cited
        ]
