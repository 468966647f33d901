"""A page as a reader scans it: lines of text in order, one of which is the headline."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from lxml.etree import XPath, iterwalk
from lxml.html import HtmlElement

from newsroom.language.words import word_count, words

LEAST_PROSE_WORDS = 8
LINK_SHARE = 0.7
"""A line that is this much link points to another page."""
HEADLINE_SHARE = 0.5
"""A heading that shares this much of its words with the page's title is its headline."""
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

HOLDS_A_TEASER = XPath(
    'boolean(.//a[not(contains(@href, "#") or ../text()[normalize-space()])]'
    '[parent::h2 or parent::h3 or parent::h4 or contains(substring-after(normalize-space(), " "), " ")])'
)
"""Tells whether an element has a headline that links to another page."""

_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "cite", "code", "em", "font", "i", "img", "mark", "q", "ruby", "small", "span"}
    | {"strong", "time", "u", "var", "wbr"}
)
_UNREAD = frozenset({"head", "script", "style", "noscript", "button", "select", "textarea"})
_SENTENCE_END = re.compile(r"[.!?。！？؟।…][\"”“’»」)\]]*$")


@dataclass(eq=False)
class SeenLine:
    element: HtmlElement
    """The innermost block that holds it."""
    pieces: list[str]
    """Its text, in the runs that inline tags part it into."""
    linked: int = 0
    """How many of its characters are in links."""

    @cached_property
    def text(self) -> str:
        return " ".join("".join(self.pieces).split())

    @cached_property
    def ancestors(self) -> list[HtmlElement]:
        """Its element and all that hold it, innermost first. Taken once, so later pruning does not count."""
        return [self.element, *self.element.iterancestors()]

    @property
    def is_link(self) -> bool:
        return self.linked > LINK_SHARE * len(self.text)

    @cached_property
    def is_prose(self) -> bool:
        """Whether it reads as a paragraph, and not as a heading, label or link."""
        if not _SENTENCE_END.search(self.text[-5:]) or self.is_link or self.element.tag in HEADINGS:
            return False
        return (
            self.text.count(" ") > 2 * LEAST_PROSE_WORDS or word_count(self.text[:200]) >= LEAST_PROSE_WORDS
        )

    def is_in(self, element: HtmlElement | None) -> bool:
        return element in self.ancestors


def seen_lines(tree: HtmlElement) -> list[SeenLine]:
    """Returns the text of the tree, parted wherever a browser would start a new line."""
    lines = [SeenLine(tree, [])]
    blocks, links = [tree], 0
    walk = iterwalk(tree, events=("start", "end"))
    for event, element in walk:
        opens = event == "start"
        if element.tag == "a":
            links += 1 if opens else -1
        elif element.tag not in _INLINE:
            if opens:
                blocks.append(element)
            else:
                blocks.pop()
            if lines[-1].pieces:
                lines.append(SeenLine(blocks[-1], []))
            lines[-1].element = blocks[-1]
        if opens and element.tag in _UNREAD:
            walk.skip_subtree()
        elif (text := element.text if opens else element.tail) and (lines[-1].pieces or text.strip()):
            lines[-1].pieces.append(text)
            lines[-1].linked += len(text.strip()) if links else 0
    return [line for line in lines if line.pieces]


def headline_among(lines: Sequence[SeenLine], title: str) -> SeenLine | None:
    """Returns the heading that tells the page's title, or else its first `h1` that is more than a name."""
    headings = [line for line in lines if line.element.tag in ("h1", "h2")]
    titled = [line for line in headings if tells_title(line.text, title) and word_count(line.text) > 2]
    named = [line for line in headings if line.element.tag == "h1" and not line.is_link]
    best = [
        *(line for line in titled if line.element.tag == "h1"),
        *titled,
        *(line for line in named if word_count(line.text) > 2),
        *named,
    ]
    return best[0] if best else None


def tells_title(heading: str, title: str) -> bool:
    own, titled = set(words(heading)), set(words(title))
    return len(own & titled) > HEADLINE_SHARE * len(own)


def lines_in(element: HtmlElement, lines: Iterable[SeenLine]) -> list[SeenLine]:
    return [line for line in lines if line.is_in(element)]


def names_of(element: HtmlElement) -> str:
    """Returns the classes and id that its page gives an element."""
    return f"{element.get('class', '')} {element.get('id', '')}"
