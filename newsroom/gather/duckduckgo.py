"""DuckDuckGo and Yahoo, each through its own engine of `ddgs`.

An engine builds, sends and reads its own requests, so that a newer `ddgs` can mend them. `DDGS.news` and
`DDGS.text` would hide a refusal, percent-decode addresses, and drop results with no picture.
"""

import re
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count
from types import SimpleNamespace
from typing import Any

from newsroom.errors import SearchError
from newsroom.extras import update_command
from newsroom.gather.politeness import Pace
from newsroom.gather.queries import CONTROL_QUERY, as_leads, period, read_region
from newsroom.gather.transport import status_line
from newsroom.language.wordlists import word_groups
from newsroom.records import Lead, Query
from newsroom.text import shorten

REQUEST_SECONDS = 5
HINT = "Try again later, or use --search tavily, which needs no key."
_UNREACHABLE = "cannot be reached, or is blocking searches"
# The engine knows Yahoo's news by the link on its picture, which some lack.
_YAHOO_NEWS = "//div[@id='web']//li[.//h4/a and not(.//li//h4)]"
# What Python raises when a library's insides are not as they were.
_MISFITS = (AttributeError, ImportError, LookupError, NameError, TypeError)
_ADVERT = re.compile(r"bing\.com/aclick|duckduckgo\.com/y\.js")
# A country's first is its default.
(_REGIONS,) = word_groups("duckduckgo_regions")
_COUNTRIES = {"gb": "uk", "si": "sl", "sa": "xa", "ae": "xa", "eg": "xa"}

# They block an address that asks much at once, whichever run is asking.
_paces: defaultdict[str, Pace] = defaultdict(Pace)


@dataclass(frozen=True)
class SearchSite:
    name: str
    gap: float
    """The seconds between two requests that it is known to bear."""
    pages: int
    """As many as it can be asked for in two seconds."""
    full_page: int
    """A page with fewer results is the last."""


DUCKDUCKGO = SearchSite("DuckDuckGo", gap=2.0, pages=2, full_page=10)
YAHOO = SearchSite("Yahoo", gap=1.0, pages=3, full_page=7)


def region_code(text: str) -> str:
    """DuckDuckGo's own for the region, or its code for none if it has no such one."""
    if not (region := read_region(text)):
        return "us-en"
    country = _COUNTRIES.get(region.country, region.country)
    codes = [code for code in _REGIONS if code.startswith(country)]
    return next((code for code in codes if code.endswith(region.language)), codes[0] if codes else "wt-wt")


@dataclass(frozen=True)
class ResultPages:
    """One site's, read as a browser would get them."""

    site: SearchSite
    proxy: str = ""
    authorities: str = ""
    refusals: dict[str, SearchError] = field(default_factory=dict, compare=False)
    """By site, and shared with the run's other one."""

    @property
    def name(self) -> str:
        return self.site.name

    def find(self, query: Query) -> list[Lead]:
        search = _SiteSearch(self, query)
        leads = page = self._page(search, 1)
        # A challenge page, or one in a new layout, looks like one with no results.
        if not leads and not self._page(_SiteSearch(self, replace(query, text=CONTROL_QUERY)), 1):
            raise SearchError(
                f"{self.name} is blocking searches from this address, or has changed its pages.",
                hint=f"{HINT} If it lasts, run `{update_command('ddgs')}`.",
            )
        for number in count(2):
            # With the other site down, this one has to make up for it.
            spent = number > self.site.pages * (2 if self.refusals else 1)
            others_wait = _paces[self.name].wait > self.site.gap
            enough = sum(not lead.headline_only for lead in leads) >= query.limit
            if spent or others_wait or enough or len(page) < self.site.full_page:
                break
            page = []
            with suppress(SearchError):
                page = self._page(search, number)
            leads = leads + page
        return leads

    def _page(self, search: "_SiteSearch", number: int) -> list[Lead]:
        # To ask on after a refusal would only prolong it.
        if refusal := self.refusals.get(self.name):
            raise refusal
        with _paces[self.name].turn(self.site.gap, lambda: True) as start:
            time.sleep(max(0.0, start - time.monotonic()))
            try:
                return [lead for lead in as_leads(search.page(number)) if not _ADVERT.search(lead.url)]
            except _RefusedError as error:
                self.refusals[self.name] = SearchError(
                    f"{self.name} refused the search ({error}).", hint=HINT
                )
                raise self.refusals[self.name] from error
            except Exception as error:
                raise self._failure(error) from error

    def _failure(self, error: Exception) -> SearchError:
        # ddgs wraps whatever its client raises.
        if isinstance(cause := error.__cause__ or error, _MISFITS) or isinstance(error, _MISFITS):
            return SearchError(
                f"{self.name} was not searched, because the ddgs library is broken or has changed "
                f"({type(cause).__name__}: {shorten(str(cause), 100)}).",
                hint=f"Run `{update_command('ddgs')}`, or use --search tavily, which needs no key.",
            )
        # Its native client has errors of its own, for a proxy or CA file that it cannot use.
        fault = "did not answer in time" if "Timeout" in type(error).__name__ else _UNREACHABLE
        return SearchError(f"{self.name} {fault}.", hint=HINT)


class _RefusedError(Exception):
    """With the reply's status."""


class _SiteSearch:
    """One query at one site. An engine keeps a query's cookies, so it serves no other."""

    def __init__(self, pages: ResultPages, query: Query) -> None:
        self._pages, self._query = pages, query
        self._engine: Any = None

    def page(self, number: int) -> list[dict[str, Any]]:
        self._engine = self._engine or self._new_engine()
        query, span = self._query, period(self._query.window)
        # News has no filter for a year.
        limit = "" if query.news and span == "year" else span[:1]
        found = self._engine.search(
            query=query.text, region=region_code(query.region), timelimit=limit, page=number
        )
        return list(map(vars, found or ()))

    def _new_engine(self) -> Any:
        from ddgs.engines import ENGINES

        pages, news = self._pages, self._query.news
        theirs = ENGINES["news" if news else "text"][pages.name.lower()]
        # Its own results, and its last step, percent-decode addresses.
        own = {"result_type": SimpleNamespace, "post_extract_results": staticmethod(list)}
        engine = type(theirs.__name__, (theirs,), own)(
            proxy=pages.proxy or None, timeout=REQUEST_SECONDS, verify=pages.authorities or True
        )
        engine.http_client.request = partial(_answered, engine.http_client.request)
        if news and pages.site.name == YAHOO.name:
            engine.items_xpath += f" | {_YAHOO_NEWS}"
        elif news:
            engine.extract_results = partial(_with_addresses_intact, engine.extract_results)
            # A token costs a request, and serves every page.
            if hasattr(engine, "_get_vqd"):
                engine._get_vqd = cache(engine._get_vqd)
        return engine


def _answered(request: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Returns the reply, or raises if it is a refusal, which the engine would take for no results."""
    reply = request(*args, **kwargs)
    if reply.status_code != 200:
        raise _RefusedError(status_line(reply.status_code))
    return reply


def _with_addresses_intact(extract: Callable[[str], list[Any]], text: str) -> list[SimpleNamespace]:
    """Reads DuckDuckGo's news with each % escaped, since its results always decode their address."""
    return [
        SimpleNamespace(
            **{name: str(value or "").replace("%25", "%") for name, value in vars(result).items()}
            | {"url": result.url}
        )
        for result in extract(text.replace("%", "%25"))
    ]
