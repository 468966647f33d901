"""The search services that the user listed, tried in order. A query goes to no other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from newsroom.errors import SearchError, UsageError
from newsroom.events import Emit, Event, ignore
from newsroom.gather.duckduckgo import DuckDuckGo
from newsroom.gather.once import Once
from newsroom.gather.queries import period, read_region
from newsroom.gather.search_apis import SearXNG, Tavily
from newsroom.gather.transport import Transport
from newsroom.ports import NewsSearch
from newsroom.records import Lead, Query
from newsroom.settings import Settings, search_services

Service: TypeAlias = DuckDuckGo | Tavily | SearXNG

TAVILY_URL = "https://api.tavily.com"

# Runs side by side each have a service of their own; the same query still goes out once.
_under_way: Once[Sequence[Lead]] = Once()


def search_service(names: Sequence[str], settings: Settings, emit: Emit = ignore) -> NewsSearch:
    return _InOrder(tuple(_service(name, settings) for name in search_services(",".join(names))), emit)


def _service(name: str, settings: Settings) -> Service:
    transport = Transport(settings)
    if name == "tavily":
        url = settings.address("NEWSROOM_TAVILY_URL", TAVILY_URL)
        key = settings.key_for(
            "TAVILY_API_KEY", "NEWSROOM_TAVILY_URL", *transport.overhearing(url), default_address=TAVILY_URL
        )
        return Tavily.at(url, key, transport)
    if name == "searxng":
        if not (url := settings.address("NEWSROOM_SEARXNG_URL")):
            raise UsageError("SearXNG has no address.", hint="Set NEWSROOM_SEARXNG_URL to your server's.")
        return SearXNG.at(url, transport)
    proxy = settings.get("DDGS_PROXY") or transport.proxy("https://duckduckgo.com")
    return DuckDuckGo(proxy, transport.authorities)


@dataclass(frozen=True)
class _InOrder:
    services: tuple[Service, ...]
    emit: Emit

    def find(self, query: Query) -> Sequence[Lead]:
        if not query.text.strip():
            raise UsageError("There is nothing to search for.")
        asked = (
            query.text.casefold(),
            period(query.window),
            read_region(query.region),
            query.limit,
            query.news,
        )
        failures: list[SearchError] = []
        for service in self.services:
            if failures:
                self.emit(
                    Event("warning", "correspondent", f"{failures[-1].message} Trying the next service.")
                )
            try:
                found = _under_way.get((service, asked), partial(service.find, query))
            except SearchError as error:
                failures.append(error)
                continue
            by_address: dict[str, Lead] = {}
            for lead in found:
                by_address.setdefault(lead.url, lead)
            return list(by_address.values())[: query.limit]
        raise SearchError(" ".join(error.message for error in failures), hint=failures[-1].hint)
