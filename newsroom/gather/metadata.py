"""What a page's markup claims about it: that it is an article, when it came out, where its feeds are."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from itertools import filterfalse, islice
from typing import Any

from lxml.etree import XPath
from lxml.html import HtmlElement

from newsroom.gather.addresses import web_address, without_fragment
from newsroom.gather.bylines import is_in_surroundings
from newsroom.gather.dates import read_date
from newsroom.gather.editors_notes import earlier
from newsroom.gather.page_lines import tells_title
from newsroom.gather.publisher_labels import label_in_byline, label_in_names, label_in_title, label_in_types
from newsroom.records import Published

_STRUCTURED = XPath('.//script[@type="application/ld+json"]/text()', smart_strings=False)
_DATED_ELEMENTS = XPath('.//@itemprop[.="datePublished"]/..|.//time[@pubdate]')
# Where it can be, JSON-LD is searched and not parsed: a good share of it is not valid JSON.
_ARTICLE_TYPE = re.compile(r'"@type"\s*:[\s\[]*(?:"\w+",\s*)*"[\w:/.]*(?:Article|BlogPosting)"')
_DATE_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_PAYWALLED = re.compile(r'"isAccessibleForFree"\s*:\s*"?(?:https?://schema.org/)?false', re.I)
_PAYWALL_MARK = XPath('boolean(.//@itemprop[.="isAccessibleForFree"]/../@content[.="false" or .="False"])')
_PROVIDER = re.compile(r'"provider"\s*:[\s\[]*\{(?:[^{}]|\{[^{}]*\})*?"name"\s*:\s*("(?:[^"\\]|\\.){2,80}")')
_REFRESH = re.compile(r"""\s*[\d.]+\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)
_NEXT = XPath('(.//link|.//a)[contains(concat(" ", @rel, " "), " next ")]/@href', smart_strings=False)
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
_FIRST_DATE_NAME = re.compile(r"(?:\w+:)*(?:first|original)[-_]?publi\w+")
_SECTION_NAMES = ("article:section", "og:article:section", "section", "parsely-section", "category", "genre")
_TRAILING_COMMA = re.compile(r",(?=\s*[\]}])")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")


@dataclass(frozen=True)
class PageMetadata:
    article: bool
    paywalled: bool
    published: Published | None
    outlet: str
    canonical: str
    feeds: tuple[str, ...]
    language: str
    """As declared, with any region."""
    provider: str
    """Whose report it is, where a portal says so."""
    refresh: str
    """The other address that it sends a browser to."""
    next: str
    title: str
    not_news: str
    """Why it may never run, if it is marked as paid for or as satire."""
    live: bool
    """It is marked as a live blog."""
    last_post: Published | None
    """The time of the newest post that a live blog's markup lists."""


def read_metadata(tree: HtmlElement, url: str) -> PageMetadata:
    scripts = _STRUCTURED(tree)
    structured = "\n".join(scripts)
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
    language = tree.get("lang") or meta.get("og:locale", "")
    dates = (read_date(text, language) for text in _stated_dates(tree, structured, meta))
    locked = meta.get("article:content_tier", "").lower() == "locked" or _PAYWALL_MARK(tree)
    title = meta.get("og:title") or tree.findtext(".//title") or ""
    own = _own_record(scripts, title)
    firsts = [
        *_texts(own, "datePublished"),
        *(meta[name] for name in meta if _FIRST_DATE_NAME.fullmatch(name)),
    ]
    posts = (read_date(text, language) for text in _texts(own, "liveBlogUpdate", "datePublished"))
    return PageMetadata(
        article=meta.get("og:type", "").lower().endswith("article") or bool(_ARTICLE_TYPE.search(structured)),
        paywalled=bool(locked or _PAYWALLED.search(structured)),
        published=reduce(
            earlier, (read_date(text, language) for text in firsts), _best(list(filter(None, dates)))
        ),
        outlet=meta.get("og:site_name", ""),
        canonical=canonical,
        feeds=tuple(dict.fromkeys(filter(None, feeds))),
        language=language,
        provider=_provider(scripts),
        refresh=_refresh(tree, url),
        next=next((web_address(link, url) for link in _NEXT(tree)), ""),
        title=title,
        not_news=_label(own, meta, title) or label_in_title(tree.findtext(".//title") or ""),
        live="LiveBlogPosting" in _texts(own, "@type"),
        last_post=max(filter(None, posts), key=lambda post: post.at, default=None),
    )


def _own_record(scripts: list[str], title: str) -> dict[str, Any]:
    """Returns the JSON-LD record of the page's own article, or {}. Others may describe what it links to."""
    records = []
    for script in filter(_ARTICLE_TYPE.search, scripts):
        try:
            data = json.loads(_TRAILING_COMMA.sub("", script), strict=False)
        except (ValueError, RecursionError):
            data = {"@type": re.findall(r'"@type"\s*:[\s\[]*"(\w+)"', script)[:1]}
        tops = [*_values(data), *_values(data, "@graph")]
        records += [one for one in (*tops, *_values(tops, "mainEntity")) if _is_an_article(one)]
    titled = [one for one in records if all(tells_title(text, title) for text in _texts(one, "headline"))]
    # A lone record is the page's own, even if the editors have changed its headline since.
    return next(iter(titled or records[: len(records) == 1]), {})


def _is_an_article(record: object) -> bool:
    return any(name.endswith(("Article", "BlogPosting")) for name in _texts(record, "@type"))


def _values(data: object, *path: str) -> list[Any]:
    """Returns what is found under these keys in turn, where any value may be one thing or a list of them."""
    found = data if isinstance(data, list) else [data]
    if not path:
        return found
    return [value for one in found if isinstance(one, dict) for value in _values(one.get(path[0]), *path[1:])]


def _texts(data: object, *path: str) -> list[str]:
    return [value for value in _values(data, *path) if isinstance(value, str)]


def _label(own: dict[str, Any], meta: dict[str, str], title: str) -> str:
    sections = [*_texts(own, "articleSection"), *(meta.get(name, "") for name in _SECTION_NAMES)]
    authors = [*_texts(own, "author"), *_texts(own, "author", "name"), meta.get("author", "")]
    return (
        label_in_types([*_texts(own, "@type"), *_texts(own, "additionalType")])
        or label_in_names(_texts(own, "genre"))
        or label_in_names(sections, title)
        or next(filter(None, map(label_in_byline, authors)), "")
    )


def _provider(scripts: list[str]) -> str:
    """The article's own: a video that is described apart from it may have one too."""
    for script in scripts:
        if _ARTICLE_TYPE.search(script) and (named := _PROVIDER.search(script)):
            with suppress(ValueError):
                return str(json.loads(named[1]))
    return ""


def _refresh(tree: HtmlElement, url: str) -> str:
    orders = (
        one.get("content", "") for one in tree.iter("meta") if one.get("http-equiv", "").lower() == "refresh"
    )
    order = next(filter(None, map(_REFRESH.match, orders)), None)
    target = without_fragment(web_address(order[1], url)) if order else ""
    return "" if target == url else target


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
    for element in islice(filterfalse(is_in_surroundings, _DATED_ELEMENTS(tree)), 1):
        yield element.get("content") or element.get("datetime", "")


def _best(dates: list[Published]) -> Published | None:
    """The first, or a later one that adds the time to its day."""
    return next(
        (date for date in dates if date.exact and date.day == dates[0].day), dates[0] if dates else None
    )
