"""RSS, Atom, JSON Feed and OPML, as they are found: often malformed."""

import io
import json
import re
from collections.abc import Mapping
from html import unescape
from typing import Any

from newsroom.gather.addresses import host_name, web_address
from newsroom.gather.dates import read_date
from newsroom.gather.documents import OWN_EDITION, Feed, FeedList, Unreadable
from newsroom.gather.entries import Channel, Entry, leads_of
from newsroom.gather.markup import (
    as_html,
    first_text,
    plain_line,
)
from newsroom.gather.publisher_labels import label_in_title
from newsroom.records import Lead

MAX_FEEDS = 2_000
MAX_ENTRIES = 5_000
TOO_MANY = f"only its first {MAX_ENTRIES:,} entries are read"
_EDITION_FIELDS = {"stories", "sources", "writer", "checks"}
_FEED_END = re.compile(r"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.I)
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
    site, language = parsed.feed.get("link", ""), parsed.feed.get("language") or ""
    base = web_address(url) or web_address(site)
    entries = [_xml_entry(entry, base, language) for entry in parsed.entries[:MAX_ENTRIES]]
    title, is_ours = plain_line(parsed.feed.get("title")), parsed.feed.get("generator") == "newsroom"
    channel = Channel(url, site, title, language, OWN_EDITION if is_ours else label_in_title(title))
    links = {link.get("rel"): link.get("href") for link in parsed.feed.get("links", ())}
    older = links.get("next") or links.get("prev-archive")
    cut_off = parsed.bozo and not _FEED_END.search(text[-2_000:])
    return Feed(
        leads_of(entries, channel),
        older=web_address(older, base) if older else "",
        cut=TOO_MANY if parsed.entries[MAX_ENTRIES:] else "it is cut off" if cut_off else "",
    )


def _xml_entry(entry: Any, base: str, language: str) -> Entry:
    media = [*entry.get("enclosures", ()), *entry.get("media_content", ())]
    is_video = "yt_videoid" in entry or any("shockwave" in one.get("type", "") for one in media)
    content = max((part.value for part in entry.get("content", ())), key=len, default="")
    summary = entry.get("summary", "")
    fields = dict(entry)
    published, updated = (
        read_date(fields.get(name), language, relative=True) for name in ("published", "updated")
    )
    return Entry(
        link=web_address(link, base) if (link := _link(entry)) else "",
        title=plain_line(entry.get("title")),
        summary=as_html(unescape(summary)) if is_video else summary,
        content=content,
        published=published or updated,
        updated=updated,
        categories=tuple(tag.get("label") or tag.get("term") or "" for tag in entry.get("tags", ())),
        author=plain_line(entry.get("author")),
        source=plain_line(entry.get("source", {}).get("title")),
        comments=entry.get("comments", ""),
        recording=is_video
        or any(one.get("type", "").startswith("audio/") for one in entry.get("enclosures", ())),
    )


def _link(entry: Mapping[str, Any]) -> str:
    """An id stands in for a missing link only if it is a whole address."""
    link: str = entry.get("feedburner_origlink") or entry.get("link") or ""
    return web_address(link) if link == entry.get("id") and not entry.get("links") else link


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
    if feed.keys() >= _EDITION_FIELDS:
        return Unreadable(OWN_EDITION)
    if isinstance(rss := feed.get("rss"), dict) and isinstance(channel := rss.get("channel"), dict):
        feed = channel | {"items": channel.get("item")}
    if not isinstance(items := feed.get("items"), list):
        return Unreadable("JSON, but not a JSON Feed")
    site, language = first_text(feed, "home_page_url", "link"), first_text(feed, "language")
    base = web_address(url) or web_address(site)
    entries = [_json_entry(item, base, language) for item in items[:MAX_ENTRIES] if isinstance(item, dict)]
    title, older = plain_line(feed.get("title")), first_text(feed, "next_url")
    return Feed(
        leads_of(entries, Channel(url, site, title, language, label_in_title(title))),
        older=web_address(older, base) if older else "",
        cut=TOO_MANY if items[MAX_ENTRIES:] else "",
    )


def _json_entry(item: Mapping[str, Any], base: str, language: str) -> Entry:
    link, written = (
        first_text(item, "url", "external_url", "link"),
        ("date_published", "date_modified", "pubDate"),
    )
    tags, authors = item.get("tags"), item.get("authors")
    author = authors[0] if isinstance(authors, list) and authors else item.get("author")
    return Entry(
        link=web_address(link, base) if link else web_address(first_text(item, "id")),
        title=plain_line(item.get("title")),
        summary=first_text(item, "summary", "description"),
        content=first_text(item, "content_html") or as_html(first_text(item, "content_text")),
        published=read_date(first_text(item, *written), language, relative=True),
        updated=read_date(first_text(item, "date_modified"), language),
        categories=tuple(map(plain_line, tags)) if isinstance(tags, list) else (),
        author=plain_line(author.get("name") if isinstance(author, dict) else author),
        elsewhere=web_address(first_text(item, "external_url")) if first_text(item, "url") else "",
    )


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
