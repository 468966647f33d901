"""What every search service needs: a query's window and region in its terms, and its results as leads."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from math import ceil, inf

from newsroom.errors import UsageError
from newsroom.gather.addresses import web_address
from newsroom.gather.dates import read_date
from newsroom.gather.markup import MAX_SNIPPET_CHARACTERS, first_text, plain_line
from newsroom.gather.portals import headline_only, outlet_and_portal, without_redirector
from newsroom.records import Lead, Query, Window

CONTROL_QUERY = "news"
"""Any working service has results for this, which tells being blocked from there being no news."""
DAY = timedelta(days=1)
_PERIODS = {"day": 1, "week": 7, "month": 31, "year": 366}
_REGION = re.compile(r"([a-z]{2})(?:[-_]([a-z]{2,3}))?", re.I)
# The main language of each country whose code is not also that language's.
_COUNTRIES_BY_LANGUAGE = {
    "en": "us gb au ca ie in nz ph pk sg za ng ke my",
    "es": "ar cl co mx pe ve",
    "de": "at ch",
    "ar": "ae eg sa",
    "zh": "cn hk tw",
    "fr": "be",
    "pt": "br",
    "cs": "cz",
    "da": "dk",
    "et": "ee",
    "el": "gr",
    "he": "il",
    "ja": "jp",
    "ko": "kr",
    "sv": "se",
    "sl": "si",
    "uk": "ua",
    "vi": "vn",
}
_LANGUAGES = {
    country: code for code, countries in _COUNTRIES_BY_LANGUAGE.items() for country in countries.split()
}
# As DuckDuckGo writes them.
_OTHER_CODES = {"uk": "gb", "sl": "si", "xa": "sa"}


@dataclass(frozen=True)
class Region:
    country: str
    language: str


def read_region(text: str) -> Region | None:
    """A country ("de"), a locale ("en-GB") or DuckDuckGo's country and language ("uk-en")."""
    if (text := text.strip()).lower() in ("", "wt-wt"):
        return None
    if not (match := _REGION.fullmatch(text)):
        raise UsageError(
            f"Cannot read {text!r} as a region.", hint="Give a country code, like us, gb or ca-fr."
        )
    country, language = match[1].lower(), (match[2] or "").lower()
    capitals_last = match[1].islower() and (match[2] or "").isupper()
    if language and (capitals_last or country == "en" or _LANGUAGES.get(language) == country):
        country, language = language, country
    if (country, language) == ("en", ""):
        country = "us"
    country = _OTHER_CODES.get(country, country)
    language = "" if language in ("jp", "kr", "tzh") else language
    return Region(country, language or _LANGUAGES.get(country, country))


def days_of(window: Window) -> float:
    """The whole days that cover it. A minute over is the time that the run took to start."""
    return max(1, ceil((window.end - window.start - timedelta(minutes=1)) / DAY)) if window.start else inf


def period(window: Window) -> str:
    """The shortest of day, week, month and year that covers the window, or "" if none does."""
    return next((name for name, days in _PERIODS.items() if days_of(window) <= days), "")


def is_usable(lead: Lead, query: Query) -> bool:
    """Says whether the result can be read, and may be of the query's period."""
    return not (lead.headline_only or (lead.published and query.window.too_old(lead.published)))


def as_leads(results: Iterable[object]) -> list[Lead]:
    """The services' results differ only in their field names. Any field may be missing or of any type."""
    leads: list[Lead] = []
    for result in results:
        if isinstance(result, dict) and (
            url := web_address(without_redirector(first_text(result, "url", "href")))
        ):
            outlet, portal = outlet_and_portal(plain_line(result.get("source")))
            written = first_text(result, "publishedDate", "published_date", "created_at") or result.get(
                "date"
            )
            leads.append(
                Lead(
                    url,
                    title=plain_line(result.get("title")),
                    snippet=plain_line(
                        first_text(result, "content", "body", "excerpt"), MAX_SNIPPET_CHARACTERS
                    ),
                    outlet=outlet,
                    published=read_date(written, relative=True),
                    portal=portal,
                    headline_only=headline_only(url, portal),
                )
            )
    return leads
