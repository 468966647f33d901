"""The search services that the user listed, asked in order until there is enough. No other is asked."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import TypeAlias, cast

from newsroom.background import Once, start_each
from newsroom.errors import SearchError, UsageError
from newsroom.events import Emit, Event, Kind, ignore
from newsroom.gather.duckduckgo import DUCKDUCKGO, YAHOO, ResultPages
from newsroom.gather.outlets import page_key
from newsroom.gather.queries import days_of, is_usable, read_region
from newsroom.gather.search_apis import HackerNews, SearXNG, Tavily
from newsroom.gather.transport import Transport
from newsroom.interleave import in_turn
from newsroom.options import Order
from newsroom.ports import NewsSearch
from newsroom.records import Lead, Query
from newsroom.settings import Settings
from newsroom.text import counted, likely

Engines: TypeAlias = Mapping[str, NewsSearch]
"""A service's, by name. They are asked side by side. Each is hashable, so that runs can share a query."""

TAVILY_URL = "https://api.tavily.com"
HACKERNEWS_URL = "https://hn.algolia.com/api/v1"
THIN = 20
"""With fewer results that can be read, the next service is asked too."""

# Runs side by side each have a service of their own; the same query still goes out once.
_under_way: Once[Sequence[Lead]] = Once()


def _duckduckgo(settings: Settings, transport: Transport) -> Engines:
    proxy = settings.get("DDGS_PROXY") or transport.proxy("https://duckduckgo.com")
    refusals: dict[str, SearchError] = {}
    return {
        site.name: ResultPages(site, proxy, transport.authorities, refusals) for site in (DUCKDUCKGO, YAHOO)
    }


def _tavily(settings: Settings, transport: Transport) -> Engines:
    url = settings.address("NEWSROOM_TAVILY_URL", TAVILY_URL)
    addresses = ("NEWSROOM_TAVILY_URL", *transport.overhearing(url))
    key = settings.key_for("TAVILY_API_KEY", *addresses, default_address=TAVILY_URL)
    return {"Tavily": Tavily.at(url, key, transport)}


def _searxng(settings: Settings, transport: Transport) -> Engines:
    if not (url := settings.address("NEWSROOM_SEARXNG_URL")):
        raise UsageError("SearXNG has no address.", hint="Set NEWSROOM_SEARXNG_URL to your server's.")
    return {"SearXNG": SearXNG.at(url, transport)}


def _hackernews(settings: Settings, transport: Transport) -> Engines:
    return {
        "Hacker News": HackerNews.at(settings.address("NEWSROOM_HACKERNEWS_URL", HACKERNEWS_URL), transport)
    }


SERVICES = {"duckduckgo": _duckduckgo, "tavily": _tavily, "searxng": _searxng, "hackernews": _hackernews}
DEFAULT_SERVICES = ("duckduckgo", "tavily")


def search_services(text: str) -> tuple[str, ...]:
    """The names in a list such as "duckduckgo,tavily", or the default. "none" gives none."""
    names = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
    if names == ("none",):
        return ()
    for name in names:
        if name not in SERVICES:
            raise UsageError(f"There is no search service called {name}.", hint=likely(name, tuple(SERVICES)))
    return names or DEFAULT_SERVICES


def services_of(order: Order, settings: Settings) -> tuple[str, ...]:
    return search_services(order.search or settings.get("NEWSROOM_SEARCH")) if order.searches else ()


def search_service(names: Sequence[str], settings: Settings, emit: Emit = ignore) -> NewsSearch:
    return _InOrder(
        tuple(SERVICES[name](settings, Transport(settings)) for name in search_services(",".join(names))),
        emit,
    )


@dataclass(frozen=True)
class _InOrder:
    services: tuple[Engines, ...]
    emit: Emit

    def find(self, query: Query) -> Sequence[Lead]:
        if not query.text.strip():
            raise UsageError("There is nothing to search for.")
        answers: list[Sequence[Lead]] = []
        failures: list[SearchError] = []
        for engines, following in zip_longest(self.services, self.services[1:]):
            failed = []
            searches = start_each(partial(_ask, query), engines.values())
            for name, search in zip(engines, searches, strict=True):
                try:
                    answers.append(search.result())
                except SearchError as error:
                    failed.append(error)
                else:
                    self._say_answered(name, answers[-1])
            failures += failed
            usable = sum(is_usable(lead, query) for lead in _merged(answers, query.limit))
            goes_on = following and usable < (query.limit if failed else min(query.limit, THIN))
            then = f" Asking {' and '.join(following)}." if goes_on else ""
            if failed and (answers or goes_on):
                self._say("warning", " ".join(error.message for error in failed) + then)
            elif goes_on:
                self._say("search", f"Only {counted(usable, 'result')} worth reading so far.{then}")
            if not goes_on:
                break
        if not answers:
            raise SearchError(" ".join(error.message for error in failures), hint=failures[-1].hint)
        return _merged(answers, query.limit)

    def _say_answered(self, name: str, leads: Sequence[Lead]) -> None:
        if sum(map(len, self.services)) > 1:
            self._say("search", f"{name} gave {counted(len(leads), 'result')}")

    def _say(self, kind: Kind, text: str) -> None:
        self.emit(Event(kind, "correspondent", text))


def _ask(query: Query, engine: NewsSearch) -> Sequence[Lead]:
    asked = (query.text.casefold(), days_of(query.window), read_region(query.region), query.limit, query.news)
    return _under_way.get((cast(Hashable, engine), asked), partial(engine.find, query))


def _merged(answers: Sequence[Sequence[Lead]], limit: int) -> list[Lead]:
    """Each page once, down to the last of `limit` that can be read."""
    by_page: dict[str, Lead] = {}
    for lead in in_turn(answers):
        if limit > 0 and by_page.setdefault(page_key(lead.url), lead) is lead:
            limit -= not lead.headline_only
    return list(by_page.values())
