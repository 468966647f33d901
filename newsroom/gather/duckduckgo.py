"""DuckDuckGo, through `ddgs`."""

import threading
from dataclasses import dataclass
from functools import cache, partial

from newsroom.errors import SearchError
from newsroom.gather.queries import CONTROL_QUERY, Region, as_leads, ask_pages, period, read_region
from newsroom.records import Lead, Query

# Not "auto": its Bing backend reads "3 hours ago" as three days, and its encyclopedias ignore the window.
BACKENDS = "duckduckgo,yahoo"
NEWS_PER_PAGE = 40
TEXT_PER_PAGE = 20
REQUEST_SECONDS = 5
HINT = "Try again later, or use --search tavily, which needs no key."

# It blocks an address that asks much at once, whichever run is asking.
_turns = threading.Semaphore(3)


@dataclass(frozen=True)
class DuckDuckGo:
    proxy: str = ""
    authorities: str = ""

    def find(self, query: Query) -> list[Lead]:
        # News has no filter for a year.
        limit = "" if query.news and period(query.window) == "year" else period(query.window)[:1]
        ask = partial(self._ask, query, query.text, limit)
        leads = ask_pages(ask, query.limit, page_size=NEWS_PER_PAGE if query.news else TEXT_PER_PAGE)
        # ddgs reports being blocked as having no results.
        if not leads and not self._ask(query, CONTROL_QUERY, "", 1):
            raise SearchError("DuckDuckGo is blocking searches from this address.", hint=HINT)
        return leads

    def _ask(self, query: Query, text: str, time_limit: str, page: int) -> list[Lead]:
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException, TimeoutException

        _mend_results()
        region = read_region(query.region) or Region("us", "en")
        country = "uk" if region.country == "gb" else region.country
        # Its engines keep the state of a query, so a client serves one.
        client = DDGS(proxy=self.proxy or None, timeout=REQUEST_SECONDS, verify=self.authorities or True)
        try:
            with _turns:
                results = (client.news if query.news else client.text)(
                    text,
                    region=f"{country}-{region.language}",
                    timelimit=time_limit or None,
                    max_results=None,
                    page=page,
                    backend=BACKENDS,
                )
        except TimeoutException as error:
            raise SearchError("DuckDuckGo did not answer in time.", hint=HINT) from error
        except DDGSException as error:
            if "No results found" in str(error):
                return []
            raise SearchError("DuckDuckGo cannot be reached, or is blocking searches.", hint=HINT) from error
        except Exception as error:
            # Its native client has errors of its own, for a proxy or CA file that it cannot use.
            raise SearchError(f"The DuckDuckGo client failed ({type(error).__name__}).", hint=HINT) from error
        return as_leads(results)


@cache
def _mend_results() -> None:
    """ddgs has two faults and no switch for either.

    It percent-decodes addresses, which breaks those with %20 or %26, and one null excerpt fails the search.
    """
    from ddgs.results import BaseResult

    normalize = BaseResult.__setattr__

    def set_field(result: BaseResult, name: str, value: str) -> None:
        (object.__setattr__ if name in ("url", "href") else normalize)(result, name, value or "")

    BaseResult.__setattr__ = set_field  # type: ignore[method-assign,assignment]
