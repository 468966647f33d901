"""Plain text from the scraps of HTML in titles, snippets and feed entries."""

import re
from collections.abc import Mapping
from html import unescape

from newsroom.text import one_line, shorten

MAX_TITLE_CHARACTERS = 300
MAX_SNIPPET_CHARACTERS = 600
_HIDDEN = re.compile(r"<(script|style|figcaption)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
_BLOCK = re.compile(r"</?(?:p|div|br|hr|li|tr|h[1-6]|blockquote|pre|section|article)\b[^<>]*>", re.I)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.splitlines())))


def plain_text(html: str) -> str:
    """A paragraph to a line."""
    flowing = " ".join(_HIDDEN.sub("", html).split())
    return tidy_lines(unescape(_TAG.sub("", _BLOCK.sub("\n", flowing))))


def plain_line(html: object, limit: int = MAX_TITLE_CHARACTERS) -> str:
    """Titles are often escaped twice, so entities are resolved before the tags go."""
    return shorten(plain_text(unescape(html[: limit * 20])), limit) if isinstance(html, str) else ""


def first_text(record: Mapping[str, object], *names: str) -> str:
    """The first of these fields that holds text, in JSON that anyone may have written."""
    return next((value for name in names if isinstance(value := record.get(name), str) and value), "")
