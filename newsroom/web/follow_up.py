"""Puts an edition in view of a question about it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from newsroom.errors import SearchError
from newsroom.gather.addresses import web_address
from newsroom.language.words import terms
from newsroom.ports import NewsSearch
from newsroom.records import Edition, Lead, Query


def web_sources(edition: Edition) -> tuple[Lead, ...]:
    """As leads, which get no more trust than a search result: no file, and no private address."""
    cited: defaultdict[str, list[str]] = defaultdict(list)
    for story in edition.stories:
        for passage in (passage for sentence in story.sentences for passage in sentence.citations):
            cited[passage.source.url].append(passage.text)
    return tuple(
        Lead(source.url, source.title, " ".join(cited[source.url]), source.outlet, source.published)
        for source in edition.sources
        if web_address(source.url)
    )


@dataclass(frozen=True)
class AroundEdition:
    """A search that offers the edition's own pages first, and keeps each query to its topic."""

    topic: str
    pages: tuple[Lead, ...]
    search: NewsSearch | None

    def find(self, query: Query) -> Sequence[Lead]:
        if self.search is None:
            return self.pages
        on_topic = set(terms(self.topic)) <= set(terms(query.text))
        try:
            found = self.search.find(query if on_topic else replace(query, text=f"{self.topic} {query.text}"))
        except SearchError:
            # A question makes two searches: one reports the failure, the other still brings the pages.
            if not query.news:
                raise
            found = ()
        return (*self.pages, *found)
