"""The date that a page shows with its headline, as against those of its masthead, sidebars and comments."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from lxml.etree import XPath
from lxml.html import HtmlElement

from newsroom.gather.dates import REVISED, WRITTEN_DATE, read_date
from newsroom.records import Published

LONGEST_BYLINE = 160
ELEMENTS_SEEN = 150
PARAGRAPHS_SEEN = 2

SURROUNDING_NAME = re.compile(
    r"(?:^|[\s_-])(?:sidebar|side-bar|masthead|comments?|related|widget|trending|latest|popular|recommended"
    r"|teaser)(?:$|[\s_-])",
    re.I,
)
_DATES = XPath('.//time|.//@class[contains(., "date")]/..')
_AFTER = XPath(f"following::*[position() <= {ELEMENTS_SEEN}]")
_TIME_AGO = re.compile(
    r"\b(?:\d\d? ?[^\W\d]{1,8} (?:ago|fa|geleden|temu|назад|önce)"
    r"|(?:vor|hace|há|il y a) \d\d? [^\W\d]{1,8})\b"
    r"|\d\d? ?(?:分钟?|時間|小时|日|天)前",
    re.I,
)
_APART = re.compile(r"[|·•,–—]")
_ENDS = re.compile(rf"$| ?{_APART.pattern}")
_SENTENCE = re.compile(r"(?:\S+ ){7}.*(?<![ap]\.m)[.!?][\"”]?$")


def is_in_surroundings(element: HtmlElement) -> bool:
    """Whether it is in a part of the page that is not about the article."""
    for part in (element, *element.iterancestors()):
        if part.tag in ("body", "main") or part.find(".//h1") is not None:
            return False
        banner = (
            part.tag in ("header", "footer") and next(part.iterancestors("article", "main"), None) is None
        )
        named = SURROUNDING_NAME.search(f"{part.get('class', '')} {part.get('id', '')}")
        if banner or named or part.tag in ("aside", "nav", "figcaption"):
            return True
    return False


def drop_other_dates(tree: HtmlElement) -> None:
    for element in [element for element in _DATES(tree) if is_in_surroundings(element)]:
        if len(element.text_content()) < LONGEST_BYLINE:
            element.drop_tree()


def byline_date(tree: HtmlElement, language: str, *, live: bool) -> Published | None:
    """The first that is not called an update, or else the first. "2 hours ago" dates only a `live` page."""
    dates = sorted(islice(_dates_by_the_headline(tree, language, live), 3), key=lambda found: found[1])
    return dates[0][0] if dates else None


def _dates_by_the_headline(tree: HtmlElement, language: str, live: bool) -> Iterator[tuple[Published, bool]]:
    # The first may be the site's own name.
    headline = max(tree.iter("h1"), key=lambda heading: len(heading.text_content().strip()), default=None)
    captions = {" ".join(text.split()) for text in tree.xpath(".//img/@alt")}
    for element in _near(headline) if headline is not None else ():
        own = " ".join(" ".join(element.xpath("text()")).split())
        if len(own) > LONGEST_BYLINE or _SENTENCE.match(own) or (own and own in captions):
            continue
        written = [(element.get("datetime"), own)] if element.tag == "time" else []
        written += [(date[0], own[: date.start()][-30:]) for date in WRITTEN_DATE.finditer(own)]
        # Beside more words it is the headline's or the text's: "The mine closed 20 years ago".
        ago = _TIME_AGO.search(own) if live else None
        if ago and len(_APART.split(own[: ago.start()])[-1].split()) < 2 and _ENDS.match(own, ago.end()):
            written.append((ago[0], own[: ago.start()][-30:]))
        for text, label in written:
            relative = ago is not None and text == ago[0]
            if not is_in_surroundings(element) and (
                published := read_date(text, language, relative=relative)
            ):
                yield published, bool(REVISED.search(f"{label} {element.get('class', '')}"))


def _near(headline: HtmlElement) -> Iterator[HtmlElement]:
    """What stands over the headline within its article, then what follows it down to the text."""
    for article in islice(headline.iterancestors("article"), 1):
        yield from islice(takewhile(lambda one: one is not headline, article.iter("*")), ELEMENTS_SEEN)
    paragraphs = 0
    for element in _AFTER(headline):
        text = " ".join(element.text_content().split()) if element.tag == "p" else ""
        if (paragraphs := paragraphs + bool(_SENTENCE.match(text))) >= PARAGRAPHS_SEEN:
            return
        yield element
