"""The search services that the user listed, tried in order. A query goes to no other."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast

from newsroom.background import Once
from newsroom.errors import SearchError, UsageError
from newsroom.events import Emit, Event, ignore
from newsroom.gather.duckduckgo import DuckDuckGo
from newsroom.gather.queries import period, read_region
from newsroom.gather.search_apis import SearXNG, Tavily
from newsroom.gather.transport import Transport
from newsroom.options import Order
from newsroom.ports import NewsSearch
from newsroom.records import Lead, Query
from newsroom.settings import Settings, likely

TAVILY_URL = "https://api.tavily.com"

# Runs side by side each have a service of their own; the same query still goes out once.
_under_way: Once[Sequence[Lead]] = Once()


def _duckduckgo(settings: Settings, transport: Transport) -> NewsSearch:
    proxy = settings.get("DDGS_PROXY") or transport.proxy("https://duckduckgo.com")
    return DuckDuckGo(proxy, transport.authorities)


def _tavily(settings: Settings, transport: Transport) -> NewsSearch:
    url = settings.address("NEWSROOM_TAVILY_URL", TAVILY_URL)
    addresses = ("NEWSROOM_TAVILY_URL", *transport.overhearing(url))
    return Tavily.at(
        url, settings.key_for("TAVILY_API_KEY", *addresses, default_address=TAVILY_URL), transport
    )


def _searxng(settings: Settings, transport: Transport) -> NewsSearch:
    if not (url := settings.address("NEWSROOM_SEARXNG_URL")):
        raise UsageError("SearXNG has no address.", hint="Set NEWSROOM_SEARXNG_URL to your server's.")
    return SearXNG.at(url, transport)


# Each makes a hashable service, so that runs side by side can share a query.
SERVICES = {"duckduckgo": _duckduckgo, "tavily": _tavily, "searxng": _searxng}
DEFAULT_SERVICES = ("duckduckgo",)


def search_services(text: str) -> tuple[str, ...]:
    """The names in a list such as "duckduckgo,tavily", or the default."""
    names = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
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
    services: tuple[NewsSearch, ...]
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
                found = _under_way.get((cast(Hashable, service), asked), partial(service.find, query))
            except SearchError as error:
                failures.append(error)
                continue
            by_address: dict[str, Lead] = {}
            for lead in found:
                by_address.setdefault(lead.url, lead)
            return list(by_address.values())[: query.limit]
        raise SearchError(" ".join(error.message for error in failures), hint=failures[-1].hint)
