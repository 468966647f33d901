"""An article's own paragraphs: trafilatura's choice, less the furniture that it lets through."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement
from trafilatura import bare_extraction
from trafilatura.settings import Extractor

from newsroom.gather.addresses import web_address, without_fragment
from newsroom.gather.html_tables import write_out_tables
from newsroom.gather.markup import tidy_lines
from newsroom.text import one_line

MAX_LINKS = 50
TEASER_SHARE = 0.7
"""A line that is this much one link points to another story."""
STANDFIRST_CHARACTERS = range(60, 700)
LONGEST_FURNITURE = 1_000

_OPTIONS = Extractor(output_format="python", comments=False)
_CLASSES = XPath(".//body//@class")
FURNITURE = re.compile(
    r"breadcrumb|byline|author[-_]{0,2}(?:bio|box|info|desc)|caption|disclaimer|sr-only|visually-?hidden"
    r"|screen-reader|cookie-(?:banner|notice|consent)",
    re.I,
)
# A status page puts this under each update.
_POSTED = re.compile(r"Posted .{0,50}\d:\d\d(?: ?[A-Za-z]{2,4}){0,2}")
_WORD = re.compile(r"\w+")


def _text(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def letters(text: str) -> str:
    """Returns only its letters and digits, for comparing texts that differ in spacing or punctuation."""
    return "".join(_WORD.findall(text.lower().replace("\xad", "")))


def read_body(tree: HtmlElement, *, title: str, description: str) -> str:
    """One paragraph to a line, without the headline. Prunes the tree."""
    write_out_tables(tree)
    _prune_furniture(tree)
    lines = tidy_lines(getattr(bare_extraction(tree, options=_OPTIONS), "text", None) or "").splitlines()
    headlines = {letters(title), *(letters(_text(heading)) for heading in tree.iter("h1"))}
    labels = {label[-30:]: len(label) for anchor in tree.iter("a") if (label := _text(anchor))}
    kept = [
        line
        for line in dict.fromkeys(line.removeprefix("- ") for line in lines)
        if labels.get(line[-30:], 0) < TEASER_SHARE * len(line)
        and not (len(line) < 400 and letters(line) in headlines)
        and not _POSTED.fullmatch(line)
    ]
    if kept and (standfirst := _standfirst(tree, description, kept, headlines)):
        kept.insert(0, standfirst)
    return "\n".join(kept)


def body_links(tree: HtmlElement, base: str, body: str) -> tuple[str, ...]:
    """Those in the article's own paragraphs, not in the menus around it."""
    anchors = tree.findall(".//p//a[@href]")[: 10 * MAX_LINKS]
    links = (web_address(a.get("href"), base) for a in anchors if (label := _text(a)) and label in body)
    return tuple(link for link in dict.fromkeys(map(without_fragment, links)) if link not in ("", base))[
        :MAX_LINKS
    ]


def _prune_furniture(tree: HtmlElement) -> None:
    for element in [classes.getparent() for classes in _CLASSES(tree) if FURNITURE.search(classes)]:
        # Themes put such names on the article itself too: "post has-byline".
        if len(element.text_content()) < LONGEST_FURNITURE and next(element.iter("h1"), None) is None:
            element.drop_tree()


def _standfirst(tree: HtmlElement, description: str, body: list[str], headlines: set[str]) -> str:
    """The summary under the headline, which often holds the news but sits outside the body's container.

    The page's description points to it. Only words that a reader sees count.
    """
    opening = letters(description)[:40]
    if len(opening) < 40 or opening in letters(" ".join(body[:20])):
        return ""
    start = " ".join(description.split())[:12]
    for element in tree.iter("p", "h2", "div", "span", "strong", "b"):
        if start in (element.text or "") or (element.tag == "p" and start in element.text_content()):
            text = one_line(element.text_content())
            if len(text) in STANDFIRST_CHARACTERS and opening in letters(text):
                return "" if letters(text) in headlines else text
    return ""
