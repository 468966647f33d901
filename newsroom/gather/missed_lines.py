"""Puts back into an article's text the parts that trafilatura took for furniture, going by their names."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile

from lxml.etree import XPath
from lxml.html import HtmlElement

from newsroom.gather.bodies import FURNITURE, LONGEST_FURNITURE, letters
from newsroom.gather.dates import WRITTEN_DATE
from newsroom.gather.page_lines import HOLDS_A_TEASER, LEAST_PROSE_WORDS, SeenLine, names_of, tells_title
from newsroom.language.words import word_count
from newsroom.text import one_line

LINES_TO_THE_TEXT = 60
OPENING = 40
"""Two paragraphs that start or end with this many letters in common are one."""

_BOXES = ("figure", "footer", "form", "dialog", "label", "blockquote", "table")
_NOT_TEXT = re.compile(
    r"(?<![a-z])(?:ads?|comments?)(?![a-z])|related|promo|sidebar|sponsor|subscri|newsletter|paywall|consent"
    r"|credit|video|player|author|notice|warning|disclosure",
    re.I,
)
_LEAD_NAME = re.compile(
    r"(?:standfirst|lead|lede|intro|summary|teaser|excerpt|dek|chapo|vorspann)(?![-_]*(?:im|media|art|video))",
    re.I,
)
_HAS_MORE_THAN_TEXT = XPath("boolean(.//img|.//video|.//iframe|.//button|.//input)")


def restore_lines(
    body: str,
    lines: Sequence[SeenLine],
    headline: SeenLine | None,
    notes: Mapping[SeenLine, str],
    posts: Collection[str],
) -> str:
    """Returns the body with its lead, its further blocks, a log's `posts` and the editor's `notes`."""
    all_read = letters(body)
    missed = {line: note for line, note in notes.items() if letters(note) not in all_read}
    if headline and body:
        below = lines[lines.index(headline) + 1 :]
        paragraphs = [line for line in below if line.is_prose or line is below[0]]
        read = {line for line in paragraphs if _is_within(letters(line.text), all_read)}
        further = [*_lead(below, read, headline), *_further_blocks(paragraphs, read, headline, posts)]
        holders = {box for line in (headline, *read) for box in line.ancestors}
        missed = {line: line.text for line in further if not _is_furniture(line, holders)} | missed
    return _in_the_pages_order(body.splitlines(), missed, lines) if missed else body


def _is_within(paragraph: str, text: str) -> bool:
    return paragraph[:OPENING] in text or paragraph[-OPENING:] in text


def _lead(below: Sequence[SeenLine], read: set[SeenLine], headline: SeenLine) -> list[SeenLine]:
    """Returns the unread paragraphs between the headline and the second paragraph that was read."""
    top = [line for line in below[:LINES_TO_THE_TEXT] if line.is_prose and line.element.tag != "li"]
    if not (first_read := [line for line in top if line in read][:2]):
        return []
    # A standfirst often has no full stop.
    standfirst = [below[0]] if _could_be_a_standfirst(below[0], headline) else []
    return [line for line in (*standfirst, *top[: top.index(first_read[-1])]) if line not in read]


def _could_be_a_standfirst(line: SeenLine, headline: SeenLine) -> bool:
    is_a_byline = WRITTEN_DATE.search(line.text) or line.linked or line.text.startswith("By ")
    long_enough = word_count(line.text) >= LEAST_PROSE_WORDS
    return long_enough and not is_a_byline and not tells_title(line.text, headline.text)


def _further_blocks(
    paragraphs: Sequence[SeenLine], read: set[SeenLine], headline: SeenLine, posts: Collection[str]
) -> list[SeenLine]:
    """Returns the unread posts of a log of which some were read, and the unread twins of a block that was."""
    article, main = (_innermost(headline, tag) for tag in ("article", "main"))
    prose = [line for line in paragraphs if line.is_prose]
    further = [line for line in prose if line.text in posts]
    if not any(line in read or line.is_in(article) or line.is_in(main) for line in further):
        further = []
    for block_of in (_section, _parent):
        blocks = {line: box for line in prose if (box := block_of(line)) is not None}
        begun = {box for line, box in blocks.items() if line in read}
        kinds = set(map(_kind, begun))
        further += [line for line, box in blocks.items() if box not in begun and _kind(box) in kinds]
    return [line for line in further if line not in read]


def _innermost(line: SeenLine, *tags: str) -> HtmlElement | None:
    return next((box for box in line.ancestors if box.tag in tags), None)


def _section(line: SeenLine) -> HtmlElement | None:
    return _innermost(line, "article", "section")


def _parent(line: SeenLine) -> HtmlElement | None:
    """Returns the element that holds a paragraph, if it has a class to know its twins by."""
    return next((box for box in line.ancestors[1:2] if box.get("class")), None)


def _kind(block: HtmlElement) -> tuple[object, ...]:
    return block.getparent(), block.tag, *block.get("class", "").split()[: 1 if block.tag != "div" else None]


def _is_furniture(line: SeenLine, holders: set[HtmlElement]) -> bool:
    """Tells a caption, a byline, an offer or another story's teaser from a paragraph of the article.

    The `holders` of the headline and of what was read are beyond doubt.
    """
    for box in takewhile(lambda box: box not in holders, line.ancestors):
        names, small = names_of(box), len(box.text_content()) < LONGEST_FURNITURE
        if box.tag in _BOXES or FURNITURE.search(names) or (small and HOLDS_A_TEASER(box)):
            return True
        doubtful = box.tag == "aside" or _NOT_TEXT.search(names) or (small and _HAS_MORE_THAN_TEXT(box))
        if doubtful and not (_LEAD_NAME.search(names) and "related" not in names):
            return True
    return False


def _in_the_pages_order(kept: list[str], missed: Mapping[SeenLine, str], lines: Sequence[SeenLine]) -> str:
    """Sets each missed line after the kept one that it follows on the page, or in place of a part of it."""
    places = {letters(text)[:OPENING]: place for place, text in enumerate(kept)}
    after: defaultdict[int, list[str]] = defaultdict(list)
    place = -1
    for line in (line for line in lines if line.is_prose or line in missed):
        own = places.get(letters(line.text)[:OPENING])
        place = place if own is None else own
        if line in missed:
            after[place].append(one_line(missed[line]))
            if own is not None:
                kept[own] = ""
    parts = (text for place, own in enumerate(["", *kept], -1) for text in (own, *after[place]))
    return "\n".join(dict.fromkeys(filter(None, parts)))
