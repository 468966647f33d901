"""The pages that a conversation has read. A thread stores none of them: they are read again on demand."""

from collections.abc import Iterable
from dataclasses import replace

from newsroom.agents.context import RunContext
from newsroom.records import Article, Edition, Gathered, Lead, Source
from newsroom.research.questions import open_sources
from newsroom.research.service import distinct

MOST_FOUND = 80
MOST_REREAD = 24


class Library:
    def __init__(self) -> None:
        self._given: dict[tuple[str, ...], Gathered] = {}
        self._found: dict[tuple[str, ...], list[Article]] = {}
        self._reread: dict[str, Article | None] = {}

    def shelf(self, context: RunContext, *editions: Edition | None) -> Gathered:
        """The order's sources, what desks with the same sources have found, and the editions' pages."""
        key = context.order.sources
        if key not in self._given:
            given = open_sources(context)
            # Sources that a deadline cut short are opened again for the next message.
            context.budget.check()
            self._given[key] = given
            for skip in given.skipped:
                context.say("warning", "correspondent", f"Could not read {skip.url} ({skip.reason}).")
        given = self._given[key]
        held = [*self._found.get(key, ()), *given.articles]
        for edition in filter(None, editions):
            held = [*self._behind(context, edition, {article.source.url for article in held}), *held]
        articles = tuple(distinct(held))
        context.gatherer.allow(url for article in articles for url in (article.source.url, *article.links))
        return replace(given, articles=articles)

    def keep(self, context: RunContext, articles: Iterable[Article]) -> None:
        key = context.order.sources
        self._found[key] = distinct([*articles, *self._found.get(key, ())])[:MOST_FOUND]

    def _behind(self, context: RunContext, edition: Edition, held: set[str]) -> list[Article]:
        """An edition's pages. For one that has gone, the passages that were cited from it stand in."""
        cited: dict[Source, dict[str, None]] = {}
        for story in edition.stories:
            for passage in (passage for sentence in story.sentences for passage in sentence.citations):
                cited.setdefault(passage.source, {})[passage.text] = None
        wanted = [source for source in dict.fromkeys([*cited, *edition.sources]) if source.url not in held]
        leads = [
            Lead(source.url, source.title, outlet=source.outlet, published=source.published)
            for source in wanted[:MOST_REREAD]
            if source.url.startswith("http") and source.url not in self._reread
        ]
        if leads:
            context.say("work", "correspondent", "Reading the sources again")
            pages = context.gatherer.read(leads, want=len(leads)).articles
            context.budget.check()
            self._reread |= dict.fromkeys(lead.url for lead in leads)
            self._reread |= {page.source.url: page for page in pages}
        return [
            self._reread.get(source.url) or Article(source, "\n".join(cited[source]))
            for source in wanted
            if self._reread.get(source.url) or source in cited
        ]
