"""RSS, Atom, JSON Feed and OPML, as they are found: often malformed."""

import io
import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from html import unescape
from typing import Any

from newsroom.gather.addresses import host_name, web_address, without_fragment
from newsroom.gather.dates import day_of, read_date
from newsroom.gather.documents import Feed, FeedList, Unreadable
from newsroom.gather.markup import MAX_SNIPPET_CHARACTERS, first_text, plain_line, plain_text, tidy_lines
from newsroom.records import Lead, Published
from newsroom.text import shorten

MAX_FEEDS = 2_000
MAX_ENTRIES = 5_000
WHOLE_SUMMARY_CHARACTERS = 600
"""Many feeds put the whole post where the summary belongs. Anything shorter is taken for a teaser."""
_TEASER_ENDING = re.compile(r"(?:…|\.\.\.|read more|continue reading)\W{0,5}$|\[(?:…|\.\.\.)\]", re.I)
_OUTLINE = re.compile(r"<outline\b", re.I)
_ATTRIBUTE = re.compile(r"""\s(xmlurl|title|text)\s*=\s*("[^"]*"|'[^']*')""", re.I)
_ENTITY = re.compile(r"&#?\w+;")


def read_feed(text: str, url: str) -> Feed | Unreadable:
    import feedparser

    # A stream, because it would open a string or bytes as a path or an address.
    parsed = feedparser.parse(
        io.BytesIO(text.encode(errors="replace")),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if parsed.bozo and not parsed.entries:
        return Unreadable("a feed that is cut off or malformed before its first entry")
    base = web_address(url) or web_address(parsed.feed.get("link", ""))
    outlet = plain_line(parsed.feed.get("title"))
    return _feed(
        parsed.feed.get("link", ""),
        [
            _entry(
                feed=url,
                link=web_address(link, base) if (link := _link(entry)) else "",
                title=entry.get("title"),
                summary=plain_text(entry.get("summary", "")),
                content=max(
                    (plain_text(part.value) for part in entry.get("content", ())), key=len, default=""
                ),
                outlet=plain_line(entry.get("source", {}).get("title")) or outlet,
                published=_entry_date(dict(entry)),
            )
            for entry in parsed.entries[:MAX_ENTRIES]
        ],
    )


def _link(entry: Mapping[str, Any]) -> str:
    """An id stands in for a missing link only if it is a whole address."""
    link: str = entry.get("feedburner_origlink") or entry.get("link") or ""
    return web_address(link) if link == entry.get("id") and not entry.get("links") else link


def _entry_date(entry: Mapping[str, Any]) -> Published | None:
    for name in ("published", "updated"):
        if published := read_date(entry.get(name)):
            return published
        # feedparser knows many odd forms, but gives no sign of whether one had a time.
        if (fields := entry.get(f"{name}_parsed")) and fields.tm_year > 1970:
            return day_of(datetime.fromisoformat("{:04}-{:02}-{:02}".format(*fields)))
    return None


def read_json_feed(text: str, url: str) -> Feed | Unreadable:
    try:
        feed = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        fault = "malformed" if text.endswith("}") and error.pos < len(text) else "cut off"
        return Unreadable(f"JSON that is {fault} at line {error.lineno}")
    except (RecursionError, ValueError):
        return Unreadable("JSON that is malformed")
    if not isinstance(feed, dict):
        return Unreadable("JSON, but not a JSON Feed")
    if isinstance(rss := feed.get("rss"), dict) and isinstance(channel := rss.get("channel"), dict):
        feed = channel | {"items": channel.get("item")}
    if not isinstance(items := feed.get("items"), list):
        return Unreadable("JSON, but not a JSON Feed")
    base = web_address(url) or web_address(first_text(feed, "home_page_url", "link"))
    return _feed(
        first_text(feed, "home_page_url", "link"),
        [
            _entry(
                feed=url,
                link=web_address(link, base)
                if (link := first_text(item, "url", "external_url", "link"))
                else web_address(first_text(item, "id")),
                title=item.get("title"),
                summary=plain_text(first_text(item, "summary", "description")),
                content=plain_text(first_text(item, "content_html"))
                or tidy_lines(first_text(item, "content_text")),
                outlet=plain_line(feed.get("title")),
                published=read_date(first_text(item, "date_published", "date_modified", "pubDate")),
            )
            for item in items[:MAX_ENTRIES]
            if isinstance(item, dict)
        ],
    )


def _entry(
    *,
    feed: str,
    link: str,
    title: object,
    summary: str,
    content: str,
    outlet: str,
    published: Published | None,
) -> tuple[Lead, str]:
    """The entry, and all the text that the feed has for it."""
    own_text = content or summary
    whole = content or not link or len(summary) >= WHOLE_SUMMARY_CHARACTERS
    headline = plain_line(title) or shorten(own_text[:400], 90)
    lead = Lead(
        url=link or f"{feed}#{_digest(headline + own_text)}",
        title=headline,
        snippet=shorten((summary or content)[: 2 * MAX_SNIPPET_CHARACTERS], MAX_SNIPPET_CHARACTERS),
        outlet=outlet or host_name(link),
        published=published,
        content=own_text if whole and not _TEASER_ENDING.search(own_text[-200:]) else "",
        shares_page=not link,
    )
    return lead, own_text


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def _feed(site: str, entries: list[tuple[Lead, str]]) -> Feed:
    """Entries that lead to one page, or to the site's own, each get an address and keep their text."""
    distinct = {
        (lead.url, lead.title, text): lead for lead, text in entries if lead.title or not lead.shares_page
    }
    addresses = Counter(lead.url for lead in distinct.values())
    pages = Counter(without_fragment(lead.url) for lead in distinct.values())
    leads = []
    for (url, title, text), lead in distinct.items():
        page = without_fragment(url)
        is_home = page.rstrip("/") == site.rstrip("/")
        if not lead.shares_page and (pages[page] > 1 or is_home):
            has_anchor = url != page and addresses[url] == 1
            url = url if has_anchor else f"{page}#{_digest(title + text)}"
            lead = replace(lead, url=url, content=text, shares_page=True)
        leads.append(lead)
    return Feed(tuple(leads))


def read_opml(text: str, url: str) -> FeedList | Unreadable:
    """Scanned rather than parsed: exports leave ampersands, quotes and whole tags unescaped in attributes."""
    feeds: dict[str, Lead] = {}
    for outline in _OUTLINE.split(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text))[1:]:
        attributes = {
            # Whole entities only: "&region=" in an address is no "®ion=".
            name.lower(): _ENTITY.sub(lambda entity: unescape(entity[0]), value[1:-1]).strip()
            for name, value in reversed(_ATTRIBUTE.findall(outline))
        }
        link = re.sub(r"^feed:(?://)?(?=https?:)", "", attributes.get("xmlurl", ""))
        if link and (address := web_address(re.sub("^feed:", "https:", link), url)):
            title = plain_line(attributes.get("title") or attributes.get("text")) or host_name(address)
            feeds.setdefault(address, Lead(address, title, outlet=host_name(address)))
    if len(feeds) > MAX_FEEDS:
        return Unreadable(f"an OPML list of more than {MAX_FEEDS:,} feeds")
    if feeds:
        return FeedList(tuple(feeds.values()))
    whole = "</opml" in text[-200:].lower()
    return Unreadable("an OPML list with no feeds" if whole else "an OPML list cut off before its first feed")
