"""The search services that answer in JSON: Tavily and SearXNG."""

import json
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

from newsroom.background import in_background
from newsroom.errors import SearchError
from newsroom.gather.addresses import site_of
from newsroom.gather.markup import first_text, plain_line
from newsroom.gather.queries import CONTROL_QUERY, as_leads, ask_pages, period, read_region
from newsroom.gather.transport import FetchError, HttpReply, Transport
from newsroom.records import Lead, Query
from newsroom.text import redact

SEARCH_SECONDS = 12.0
RETRY_PAUSES = (0.4, 1.2)
LONGEST_PAUSE = 5.0
PASSING_FAULTS = (429, 500, 502, 503, 504)
RESULTS_PER_PAGE = 20
TAVILY_QUERY_CHARACTERS = 400

_turns = threading.Semaphore(16)


@dataclass(frozen=True)
class Endpoint:
    """The user configured it, so it may be a private address. Redirects are not followed with a key."""

    name: str
    url: str
    transport: Transport = field(compare=False)
    hint: str = field(compare=False)
    hints: Mapping[int, str] = field(compare=False)

    def ask(
        self,
        *,
        params: str = "",
        body: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> tuple[list[Lead], Mapping[str, Any]]:
        """The results, and the whole reply."""
        reply = self._send(params, body, {"Accept": "application/json", **(headers or {})})
        data = _json_object(reply)
        if reply.status != 200:
            # A service may quote the key that it rejects.
            detail = redact(_complaint(data), (headers or {}).get("Authorization", "").split())
            raise self.error(f"answered {reply.status_line}{detail and f' ({detail})'}", reply.status)
        if not isinstance(results := data.get("results"), list):
            sent = "JSON with no results list" if data else "something other than JSON"
            raise self.error(f"sent {sent if reply.body.strip() else 'an empty reply'}")
        if not (leads := as_leads(results)) and results:
            raise self.error("sent results with no web addresses")
        return leads, data

    def error(self, fault: str, status: int = 0) -> SearchError:
        return SearchError(
            f"{self.name} at {site_of(self.url)} {fault}.", hint=self.hints.get(status, self.hint)
        )

    def _send(self, params: str, body: Mapping[str, Any] | None, headers: Mapping[str, str]) -> HttpReply:
        url = f"{self.url.removesuffix('/search')}/search{params and '?'}{params}"
        pauses = iter(RETRY_PAUSES)
        while True:
            try:
                with _turns:
                    reply = self.transport.send(
                        url, seconds=SEARCH_SECONDS, private=True, headers=headers, json=body
                    )
            except FetchError as error:
                raise self.error(f"cannot be reached: {error}") from error
            pause = next(pauses, None)
            if reply.status not in PASSING_FAULTS or pause is None or reply.retry_after > LONGEST_PAUSE:
                return reply
            time.sleep(max(pause, reply.retry_after))


def _json_object(reply: HttpReply) -> Mapping[str, Any]:
    try:
        data = json.loads(reply.body)
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def _complaint(data: Mapping[str, Any]) -> str:
    said = data.get("detail") or data.get("error")
    return plain_line(first_text(said, "error", "message") if isinstance(said, dict) else said).rstrip(".")


@dataclass(frozen=True)
class Tavily:
    endpoint: Endpoint
    key: str = field(repr=False)

    @classmethod
    def at(cls, url: str, key: str, transport: Transport) -> "Tavily":
        spent = "Wait, or raise the limit of your plan." if key else "Set TAVILY_API_KEY for a higher limit."
        refused = "Check TAVILY_API_KEY." if key else "Set TAVILY_API_KEY."
        hints = {401: refused, 403: refused, 429: spent, 432: spent, 433: spent}
        return cls(Endpoint("Tavily", url, transport, "Try again later, or another --search.", hints), key)

    def find(self, query: Query) -> list[Lead]:
        """Tavily has no second page, and no region for news."""
        body = {
            "query": query.text[:TAVILY_QUERY_CHARACTERS],
            "topic": "news" if query.news else "general",
            "max_results": min(query.limit, RESULTS_PER_PAGE),
            "time_range": period(query.window),
        }
        access = {"Authorization": f"Bearer {self.key}"} if self.key else {"X-Tavily-Access-Mode": "keyless"}
        return self.endpoint.ask(body={name: value for name, value in body.items() if value}, headers=access)[
            0
        ]


@dataclass(frozen=True)
class SearXNG:
    endpoint: Endpoint

    @classmethod
    def at(cls, url: str, transport: Transport) -> "SearXNG":
        hints = {
            403: "Add json to search.formats in its settings.yml.",
            429: "Wait, or exempt this address from its limiter.",
        }
        return cls(Endpoint("SearXNG", url, transport, "Check the server and NEWSROOM_SEARXNG_URL.", hints))

    def find(self, query: Query) -> list[Lead]:
        time_range = period(query.window)
        leads = ask_pages(partial(self._page, query, time_range), query.limit, page_size=RESULTS_PER_PAGE)
        if leads or not time_range:
            return leads
        # A time range leaves out every engine that lacks one, which on some servers is all of them.
        unfiltered = in_background(partial(self._page, query, "", 1))
        if self._page(replace(query, text=CONTROL_QUERY), time_range, 1):
            return []
        return unfiltered.result()

    def _page(self, query: Query, time_range: str, page: int) -> list[Lead]:
        region = read_region(query.region)
        params = {
            # A leading ! or : would pick an engine or a language, or send the query to another site.
            "q": " ".join(word.lstrip("!:") for word in query.text.split()),
            "format": "json",
            "categories": "news" if query.news else "general",
            "time_range": time_range,
            "language": f"{region.language}-{region.country.upper()}" if region else "",
            "pageno": page,
        }
        params = {name: value for name, value in params.items() if value}
        leads, reply = self.endpoint.ask(params=urlencode(params))
        # Most servers always have some engine down, so that alone does not make an empty reply a failure.
        doubtful = page == 1 and not leads and reply.get("unresponsive_engines")
        if doubtful and not self.endpoint.ask(params=urlencode(params | {"q": CONTROL_QUERY}))[0]:
            raise self.endpoint.error("got no answer from its engines")
        return leads
