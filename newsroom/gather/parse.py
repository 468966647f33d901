"""Tells what some bytes are, and has the right reader read them. Slow to import."""

import re
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from newsroom.gather.documents import Document, Unreadable
from newsroom.gather.feeds import read_feed, read_json_feed, read_opml
from newsroom.gather.markup import decoded, not_text
from newsroom.gather.notes import read_note
from newsroom.gather.pages import read_page

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_FIRST_TAG = re.compile(r"<(?:\w+:)?([a-z][a-z0-9]*)[\s>/]", re.I)
_NOTE_SUFFIXES = (".txt", ".text", ".md", ".markdown")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")


def parse(body: bytes, url: str, *, media_type: str = "", charset: str = "") -> Document:
    try:
        return _parse(body, url, media_type, charset)
    except Exception as error:
        # Anyone can write a page, and one that trips a parser must not end the run.
        return Unreadable(f"could not be parsed ({type(error).__name__})")


def _parse(body: bytes, url: str, media_type: str, charset: str) -> Document:
    """The content decides: servers and file names mislabel feeds as often as not."""
    if reason := not_text(body, media_type):
        return Unreadable(reason)
    suffix = PurePosixPath(urlsplit(url).path).suffix.lower()
    html = "html" in media_type or suffix in _HTML_SUFFIXES
    if not (text := decoded(body, charset=charset, html=html).strip()):
        return Unreadable("empty")
    tag = _FIRST_TAG.search(_COMMENT.sub("", text[:20_000])) if text.startswith("<") else None
    root = tag[1].lower() if tag else ""
    if root in ("rss", "feed", "rdf"):
        return read_feed(text, url)
    if root == "opml":
        return read_opml(text, url)
    if "json" in media_type or suffix == ".json" or (text.startswith("{") and "jsonfeed.org" in text):
        return read_json_feed(text, url)
    if root == "html" or html or (root and suffix not in _NOTE_SUFFIXES and not text.startswith("<?xml")):
        return read_page(text, url)
    if text.startswith("<?xml"):
        return Unreadable("XML, but not a feed or an OPML list")
    return read_note(text, url)
