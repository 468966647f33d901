"""What every search service needs: a query's window and region in its terms, and its results as leads."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import wait
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain
from math import ceil
from typing import TypeVar

from newsroom.background import start_each
from newsroom.errors import SearchError, UsageError
from newsroom.gather.addresses import web_address
from newsroom.gather.dates import read_date
from newsroom.gather.markup import MAX_SNIPPET_CHARACTERS, first_text, plain_line
from newsroom.records import Lead, Window

T = TypeVar("T")

CONTROL_QUERY = "news"
"""Any working service has results for this, which tells being blocked from there being no news."""
MAX_PAGES = 5
LATER_PAGES_SECONDS = 2.0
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
    country = "gb" if country == "uk" else country
    return Region(country, language or _LANGUAGES.get(country, country))


def period(window: Window) -> str:
    """The shortest of day, week, month and year that covers the window, or "" if none does."""
    span = window.end - window.start if window.start else timedelta.max
    return next((name for name, days in _PERIODS.items() if span <= timedelta(days, minutes=1)), "")


def ask_pages(ask: Callable[[int], list[T]], limit: int, *, page_size: int) -> list[T]:
    """Ask for every page at once. Only the first has to answer."""
    later = start_each(ask, range(2, min(ceil(limit / page_size), MAX_PAGES) + 1))
    if not (first := ask(1)):
        return []
    done = wait(later, LATER_PAGES_SECONDS).done
    answered = (page for page in later if page in done and not isinstance(page.exception(), SearchError))
    return [*first, *chain.from_iterable(page.result() for page in answered)]


def as_leads(results: Iterable[object]) -> list[Lead]:
    """The services' results differ only in their field names. Any field may be missing or of any type."""
    leads: list[Lead] = []
    for result in results:
        if isinstance(result, dict) and (url := web_address(first_text(result, "url", "href"))):
            leads.append(
                Lead(
                    url,
                    title=plain_line(result.get("title")),
                    snippet=plain_line(first_text(result, "content", "body"), MAX_SNIPPET_CHARACTERS),
                    outlet=plain_line(result.get("source")),
                    published=read_date(first_text(result, "publishedDate", "published_date", "date")),
                )
            )
    return leads
