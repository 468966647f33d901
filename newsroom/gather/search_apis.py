"""The search services that answer in JSON: Tavily, SearXNG and Hacker News."""

import json
import re
import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from functools import partial
from math import ceil
from typing import Any, NamedTuple
from urllib.parse import urlencode

from newsroom.background import start_each
from newsroom.errors import SearchError
from newsroom.gather.addresses import site_of
from newsroom.gather.markup import first_text, plain_line
from newsroom.gather.queries import CONTROL_QUERY, DAY, as_leads, days_of, is_usable, period, read_region
from newsroom.gather.transport import FetchError, HttpReply, Transport
from newsroom.records import Lead, Query
from newsroom.text import redact

SEARCH_SECONDS = 12.0
RETRY_PAUSES = (0.4, 1.2)
LONGEST_PAUSE = 5.0
PASSING_FAULTS = (429, 500, 502, 503, 504)
RESULTS_PER_PAGE = 20
MAX_PAGES = 5
# One of SearXNG's engines gives this many, so a page with fewer is the last.
FULL_PAGE = 10
LATER_PAGES_SECONDS = 3.0
TAVILY_QUERY_CHARACTERS = 400
# Most stories that are sent in get no vote but the sender's.
LEAST_POINTS = 3
HITS_TO_A_RESULT = 3
MOST_HITS = 1_000
REQUIRED_WORDS = 2
_OLD_STORY = re.compile(r"\((?:19|20)\d\d\)(?: \[\w+\])?$")

_turns = threading.Semaphore(16)


@dataclass(frozen=True)
class Endpoint:
    """The user configured it, so it may be a private address. Redirects are not followed with a key."""

    name: str
    url: str
    transport: Transport = field(compare=False)
    hint: str = field(compare=False)
    hints: Mapping[int, str] = field(compare=False)
    results: str = "results"
    """The field of its replies that holds them."""

    def ask(
        self,
        *,
        params: str = "",
        body: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Mapping[str, Any]:
        """A reply that has a list of results."""
        reply = self._send(params, body, {"Accept": "application/json", **(headers or {})})
        data = _json_object(reply)
        if reply.status != 200:
            # A service may quote the key that it rejects.
            detail = redact(_complaint(data), (headers or {}).get("Authorization", "").split())
            raise self.error(f"answered {reply.status_line}{detail and f' ({detail})'}", reply.status)
        if not isinstance(data.get(self.results), list):
            sent = "JSON with no results list" if data else "something other than JSON"
            raise self.error(f"sent {sent if reply.body.strip() else 'an empty reply'}")
        return data

    def leads(self, reply: Mapping[str, Any]) -> list[Lead]:
        if not (leads := as_leads(reply[self.results])) and reply[self.results]:
            raise self.error("sent results with no web addresses")
        return leads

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
            if reply.status not in PASSING_FAULTS or pause is None or _retry_after(reply) > LONGEST_PAUSE:
                return reply
            time.sleep(max(pause, _retry_after(reply)))


def _retry_after(reply: HttpReply) -> float:
    """Tavily without a key gives it in the body."""
    error = _json_object(reply).get("error")
    seconds = error.get("retry_after_seconds") if isinstance(error, dict) else None
    return seconds if isinstance(seconds, int | float) else reply.retry_after


def _json_object(reply: HttpReply) -> Mapping[str, Any]:
    try:
        data = json.loads(reply.body)
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def _complaint(data: Mapping[str, Any]) -> str:
    said = data.get("detail") or data.get("error") or data.get("message")
    return plain_line(
        first_text(said, "error", "message", "code") if isinstance(said, dict) else said
    ).rstrip(".")


class _Listing(NamedTuple):
    lead: Lead
    engine: str


def _answered(pages: Iterable[Future[list[_Listing]]]) -> list[_Listing]:
    done = (page for page in pages if page.done() and not isinstance(page.exception(), SearchError))
    return [result for page in done for result in page.result()]


def _in_order(
    query: Query, first: list[_Listing], unfiltered: list[_Listing], later: list[_Listing]
) -> list[Lead]:
    """Returns SearXNG's results, with those of the unfiltered page that may be of the period."""
    filtered = [*first, *later]
    # An engine that took the range and knows its dates has given all that it has of the period.
    dating = {one.engine for one in filtered if one.lead.published and len(filtered) >= RESULTS_PER_PAGE}
    more = [
        one
        for one in unfiltered
        if (not query.window.too_old(one.lead.published) if one.lead.published else one.engine not in dating)
    ]
    return [one.lead for one in (*first, *more, *later)]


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
        reply = self.endpoint.ask(body={name: value for name, value in body.items() if value}, headers=access)
        return self.endpoint.leads(reply)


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
        """Asks for later pages only while results are lacking. Only the first has to answer."""
        time_range = period(query.window)
        # A time range leaves out the engines that lack one, which are most, and Bing shortens it.
        unfiltered = start_each(partial(self._page, query, ""), [1] if time_range else [])
        try:
            first = self._page(query, time_range, 1)
        except SearchError:
            if not (unfiltered and unfiltered[0].exception() is None and unfiltered[0].result()):
                raise
            first = []
        end = time.monotonic() + LATER_PAGES_SECONDS
        wait(unfiltered, LATER_PAGES_SECONDS if first else None)
        later: list[Future[list[_Listing]]] = []
        last = first
        while True:
            leads = _in_order(query, first, _answered(unfiltered), _answered(later))
            lacking = query.limit - len({lead.url for lead in leads if is_usable(lead, query)})
            left = end - time.monotonic()
            if lacking <= 0 or len(last) < FULL_PAGE or len(later) + 1 == MAX_PAGES or left <= 0:
                return leads
            # A long page promises more, so all that the rest will take are asked for in one round.
            pages = ceil(lacking / len(last)) if len(last) >= RESULTS_PER_PAGE else 1
            numbers = range(len(later) + 2, MAX_PAGES + 1)[:pages]
            later += start_each(partial(self._page, query, time_range), numbers)
            wait(later, left)
            last = _answered(later[-1:])

    def _page(self, query: Query, time_range: str, page: int) -> list[_Listing]:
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
        reply = self.endpoint.ask(params=urlencode(params))
        # Most servers always have some engine down, so that alone does not make an empty reply a failure.
        doubtful = page == 1 and not self.endpoint.leads(reply) and reply.get("unresponsive_engines")
        if doubtful and not self.endpoint.ask(params=urlencode(params | {"q": CONTROL_QUERY}))["results"]:
            raise self.endpoint.error("got no answer from its engines")
        return [
            _Listing(lead, first_text(result, "engine"))
            for result in reply["results"]
            for lead in as_leads([result])
        ]


@dataclass(frozen=True)
class HackerNews:
    endpoint: Endpoint

    @classmethod
    def at(cls, url: str, transport: Transport) -> "HackerNews":
        return cls(
            Endpoint("Hacker News", url, transport, "Try again later, or another --search.", {}, "hits")
        )

    def find(self, query: Query) -> list[Lead]:
        """The articles that its stories link to. One with no link is only a discussion."""
        # Stemmers take an import that the other services should not wait for.
        from newsroom.language.words import terms

        params = {
            "query": query.text,
            "tags": "story",
            # It refuses a filter on points, so those with too few are dropped here.
            "hitsPerPage": min(query.limit * HITS_TO_A_RESULT, MOST_HITS),
        }
        if query.window.start:
            start = query.window.end - days_of(query.window) * DAY
            params["numericFilters"] = f"created_at_i>{start.timestamp():.0f}"
        # It wants every word unless told otherwise, and few titles have all of a long query's.
        words = set(terms(query.text))
        if loose := len(words) > REQUIRED_WORDS:
            params["optionalWords"] = query.text
        hits = filter(_has_points, self.endpoint.ask(params=urlencode(params))["hits"])
        # Its date is the day that a link was sent in. An old article has its year after the title.
        return [
            replace(lead, published=None) if _OLD_STORY.search(lead.title) else lead
            for lead in as_leads(hits)
            if not loose or len(words.intersection(terms(f"{lead.title} {lead.url}"))) >= REQUIRED_WORDS
        ]


def _has_points(hit: object) -> bool:
    points = hit.get("points") if isinstance(hit, dict) else None
    return isinstance(points, int) and points >= LEAST_POINTS
