"""An Atom feed with one entry for each edition."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from newsroom.publish.as_html import to_fragment
from newsroom.publish.citing import prose
from newsroom.publish.layout import SEPARATOR, lay_out
from newsroom.publish.recipients import for_recipients
from newsroom.records import Edition
from newsroom.text import one_line

_IRI = re.compile(r"[a-z][a-z0-9+.-]*:[^\s<>\"{}|\\^`]+", re.IGNORECASE)


def _urn(name: str) -> str:
    return uuid5(NAMESPACE_URL, f"newsroom:{one_line(name)}").urn


def _add(parent: Element, **children: str) -> None:
    for name, text in children.items():
        SubElement(parent, name).text = text


def _timestamp(at: datetime) -> str:
    return at.astimezone(UTC).isoformat(timespec="seconds")


def _entry(edition: Edition) -> Element:
    document = lay_out(for_recipients(edition))
    entry = Element("entry", {"xml:lang": document.labels.language})
    when = _timestamp(edition.window.end)
    headlines = list(filter(None, map(prose, edition.headlines)))
    # Unlike the heading on its page, which every edition of a briefing shares, this is its top headline.
    _add(entry, id=_urn(edition.id), title=document.title, published=when, updated=when)
    if headlines:
        _add(entry, summary=SEPARATOR.join(headlines))
    SubElement(entry, "content", type="html").text = to_fragment(document, passages="tooltips")
    return entry


def atom_feed(editions: Sequence[Edition], *, title: str, feed_id: str) -> str:
    """Newest first. A `feed_id` that is not an IRI, such as a briefing's name, is made into one."""
    newest_first = sorted(editions, key=lambda edition: edition.window.end, reverse=True)
    updated = newest_first[0].window.end if newest_first else datetime.now(UTC)
    feed_id = one_line(feed_id)
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, id=feed_id if _IRI.fullmatch(feed_id) else _urn(feed_id), title=one_line(title))
    _add(feed, updated=_timestamp(updated), generator="newsroom")
    _add(SubElement(feed, "author"), name="newsroom")
    feed.extend([_entry(edition) for edition in newest_first])
    indent(feed)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(feed, encoding="unicode")}\n'
