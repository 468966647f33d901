"""Plain text from the scraps of HTML in titles, snippets, notes and feed entries."""

import re
from collections.abc import Mapping
from html import escape, unescape
from typing import TYPE_CHECKING

from newsroom.text import one_line, printable, shorten

if TYPE_CHECKING:
    from lxml.html import HtmlElement

MAX_TITLE_CHARACTERS = 300
MAX_SNIPPET_CHARACTERS = 600

_BLOCKS = ("p", "div", "br", "hr", "li", "dt", "dd", "tr", "blockquote", "pre")
_SECTIONS = ("section", "article", "aside", "header", "footer")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BREAK = "\ue000"
# The parser turns these into characters that lxml then refuses to hold.
_CONTROL_ENTITY = re.compile(
    r"&#0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d);?|&#x0*(?:[0-8bcef]|1[\da-f]|fff[ef])(?![\da-f]);?",
    re.I,
)
_TAG = re.compile(r"<[a-zA-Z/!]")


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.splitlines())))


def plain_text(html: str) -> str:
    """What a reader sees of it, a paragraph to a line."""
    return seen_text(fragment(html)) if _TAG.search(html) else one_line(unescape(html))


def fragment(html: str) -> "HtmlElement":
    """A scrap of HTML as a tree, with only what a reader sees."""
    from lxml.html import document_fromstring

    from newsroom.gather.html_tables import write_out_tables
    from newsroom.gather.visible import keep_visible

    tree = document_fromstring(f"<html><body>{_CONTROL_ENTITY.sub('', printable(html))}")
    keep_visible(tree)
    for element in list(tree.iter("script", "style", "figcaption", "title")):
        element.drop_tree()
    write_out_tables(tree)
    return tree


def seen_text(tree: "HtmlElement") -> str:
    """A paragraph to a line. Marks the breaks in the tree."""
    for element in tree.iter(*_BLOCKS, *_SECTIONS, *_HEADINGS, "td", "th"):
        gap = " " if element.tag in ("td", "th") else _BREAK
        element.text, element.tail = gap + (element.text or ""), gap + (element.tail or "")
    return "\n".join(filter(None, map(one_line, tree.text_content().split(_BREAK))))


def as_html(text: str) -> str:
    """Plain text with its lines kept."""
    return "<br>".join(map(escape, text.splitlines()))


def plain_line(html: object, limit: int = MAX_TITLE_CHARACTERS) -> str:
    """Titles are often escaped twice, so entities are resolved before the tags go."""
    return shorten(plain_text(unescape(html[: limit * 20])), limit) if isinstance(html, str) else ""


def first_text(record: Mapping[str, object], *names: str) -> str:
    """The first of these fields that holds text, in JSON that anyone may have written."""
    return next((value for name in names if isinstance(value := record.get(name), str) and value), "")
