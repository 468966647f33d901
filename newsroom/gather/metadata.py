"""What a page's markup claims about it: that it is an article, when it came out, where its feeds are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml.etree import XPath
from lxml.html import HtmlElement

from newsroom.gather.addresses import web_address
from newsroom.gather.dates import read_date
from newsroom.records import Published

_STRUCTURED = XPath('.//script[@type="application/ld+json"]/text()', smart_strings=False)
_DATED_ELEMENTS = XPath('.//@itemprop[.="datePublished"]/..|.//time[@pubdate]')
# JSON-LD is searched, not parsed: a good share of it is not valid JSON.
_ARTICLE_TYPE = re.compile(r'"@type"\s*:[\s\[]*"\w*(?:Article|BlogPosting)"')
_DATE_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_PAYWALLED = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.I)
_DATE_NAMES = (
    "article:published_time",
    "og:article:published_time",
    "og:published_time",
    "parsely-pub-date",
    "dcterms.issued",
    "dc.date.issued",
    "pubdate",
    "publishdate",
)
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")


@dataclass(frozen=True)
class PageMetadata:
    article: bool
    paywalled: bool
    published: Published | None
    outlet: str
    canonical: str
    feeds: tuple[str, ...]


def read_metadata(tree: HtmlElement, url: str) -> PageMetadata:
    structured = "\n".join(_STRUCTURED(tree))
    meta: dict[str, str] = {}
    for element in tree.iter("meta"):
        meta.setdefault(
            (element.get("property") or element.get("name", "")).lower(), element.get("content", "")
        )
    links = [link for link in tree.iter("link") if link.get("href")]
    stated = (link.get("href") for link in links if link.get("rel", "").lower() == "canonical")
    canonical = web_address(address, url) if (address := next(stated, meta.get("og:url"))) else ""
    # A saved page has no address of its own to resolve links against.
    feeds = (web_address(link.get("href"), web_address(url) or canonical) for link in links if _is_feed(link))
    return PageMetadata(
        article=meta.get("og:type", "").lower().endswith("article") or bool(_ARTICLE_TYPE.search(structured)),
        paywalled=bool(_PAYWALLED.search(structured)),
        published=_best(list(filter(None, map(read_date, _stated_dates(tree, structured, meta))))),
        outlet=meta.get("og:site_name", ""),
        canonical=canonical,
        feeds=tuple(dict.fromkeys(filter(None, feeds))),
    )


def _is_feed(link: HtmlElement) -> bool:
    kind, label = link.get("type", "").strip().lower(), f"{link.get('title', '')} {link.get('href')}".lower()
    feed = kind in _FEED_TYPES or (kind == "application/json" and "feed" in label)
    return feed and "alternate" in link.get("rel", "").lower() and "comments" not in label


def _stated_dates(tree: HtmlElement, structured: str, meta: dict[str, str]) -> Iterator[str]:
    yield from (meta[name] for name in _DATE_NAMES if name in meta)
    dates = list(_DATE_PUBLISHED.finditer(structured))
    # Videos, related stories and works under review carry dates too. The article's own follows its type;
    # failing that, a work that is only referred to seldom has a time of day.
    article = _ARTICLE_TYPE.search(structured)
    dates.sort(key=lambda date: date.start() < article.start() if article else ":" not in date[1])
    yield from (date[1] for date in dates[:2])
    for element in _DATED_ELEMENTS(tree)[:1]:
        yield element.get("content") or element.get("datetime", "")


def _best(dates: list[Published]) -> Published | None:
    """The first, or a later one that adds the time to its day."""
    return next(
        (date for date in dates if date.exact and date.day == dates[0].day), dates[0] if dates else None
    )
