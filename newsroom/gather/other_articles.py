"""Takes off a page the other articles that it has loaded for the reader to scroll on to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice, takewhile

from lxml.html import HtmlElement

from newsroom.gather.addresses import web_address, without_fragment
from newsroom.gather.dates import WRITTEN_DATE
from newsroom.gather.page_lines import SeenLine, names_of, tells_title
from newsroom.gather.publisher_labels import label_key
from newsroom.language.wordlists import word_list
from newsroom.language.words import stem_list, terms, word_count

LEAST_HEADLINE_WORDS = 4
SIGNS_NEEDED = 2
RELATED_SHARE = 0.12
"""A further part of an article has at least this share of its telling words from the parts before it."""
POST_PARAGRAPHS = 2
MOST_HEADINGS = 100
LINES_OVER_HEADING = 3

_EVERYDAY = stem_list("everyday_words")
_UP_NEXT = word_list("up_next_labels")
_NEXT_NAME = re.compile(
    r"next[-_]*(?:up|article|story|post|read)|(?:up|read|article|story|post)[-_]*next|preloaded|autoload",
    re.I,
)
_HEADLINE_NAME = re.compile(r"headline|(?:article|entry|post|story)[-_]*title", re.I)
_BYLINE_NAME = re.compile(r"byline|author", re.I)
_BYLINE = re.compile(r"(?:By|Von|Par|Por|Di|Door) [A-ZÀ-Þ]")
_CLOCK = re.compile(r"\d:\d\d")
_LIVE_TITLE = re.compile(
    r"\blive(?: ?(?:blog|updates?|ticker)|:| [|–—-]|$)|as it happened|en direct|ticker", re.I
)
_LIVE_NAME = re.compile(r"live[-_]?(?:blog|post|update|ticker|feed|entry)", re.I)


@dataclass
class _HeadedPart:
    """A heading below the headline, with the text that it stands over."""

    heading: SeenLine
    elements: list[HtmlElement]
    lines: list[SeenLine]

    @property
    def top(self) -> list[SeenLine]:
        """Its lines above its first paragraph, where a byline would be."""
        return list(takewhile(lambda line: not line.is_prose, self.lines))

    @property
    def is_timed(self) -> bool:
        return self.heading.element.tag != "h1" and any(_CLOCK.search(line.text) for line in self.top)


def drop_other_articles(lines: list[SeenLine], headline: SeenLine, address: str, *, live: bool) -> None:
    """Removes every other article from the page's tree and from `lines`.

    No one sign tells another article from a further part of this one, so it takes two, or the page's own
    word that this comes next. On a `live` page, posts have bylines and subjects of their own.
    """
    below = lines[lines.index(headline) + 1 :]
    if not (paragraphs := [line for line in below if line.is_prose]):
        return
    home = _home(headline, paragraphs)
    parts = list(_parts(lines, headline, paragraphs[0]))
    live = live or bool(_LIVE_TITLE.search(headline.text)) or _are_posts(parts, headline, paragraphs)
    others = _named_next(headline, paragraphs)
    for part in parts:
        if any(part.heading.is_in(other) for other in others):
            continue
        apart, same_rank = not part.heading.is_in(home), part.heading.element.tag == "h1"
        if live or any(_LIVE_NAME.search(names_of(box)) for box in part.heading.ancestors):
            signs = apart + same_rank
        else:
            signs = apart + same_rank + _has_byline(part) + _has_address(part, address)
            if signs == SIGNS_NEEDED - 1 and sum(line.is_prose for line in part.lines) > 1:
                signs += _is_unrelated(part, headline, paragraphs)
        label = _announcement(part, lines)
        if label or signs >= SIGNS_NEEDED:
            others += [*part.elements, *label]
    dropped = set(others)
    lines[:] = [line for line in lines if dropped.isdisjoint(line.ancestors)] if dropped else lines
    for element in dropped:
        element.drop_tree()


def _home(headline: SeenLine, paragraphs: Sequence[SeenLine]) -> HtmlElement:
    """Returns the innermost element that holds the headline and more of its text than a standfirst."""
    for box in headline.ancestors:
        if paragraphs[0].is_in(box) and (box.tag == "article" or any(p.is_in(box) for p in paragraphs[1:2])):
            return box
    return headline.ancestors[-1]


def _parts(lines: Sequence[SeenLine], headline: SeenLine, opening: SeenLine) -> Iterator[_HeadedPart]:
    """Yields each part of the page that has a heading like a headline, and paragraphs under it."""
    places = [place for place, line in enumerate(lines) if _could_be_a_headline(line, headline)]
    for place in places[:MOST_HEADINGS]:
        if elements := _elements_under(lines, place, headline):
            own = _lines_of(set(elements), lines[max(0, place - LINES_OVER_HEADING) :])
            # A page may show its headline twice, the second time over the text.
            headed = any(line.text == headline.text and not line.is_link for line in own)
            if any(line.is_prose for line in own) and not headed and opening not in own:
                yield _HeadedPart(lines[place], elements, own)


def _elements_under(lines: Sequence[SeenLine], place: int, headline: SeenLine) -> list[HtmlElement]:
    """Returns the widest element that a heading opens or, if that holds no paragraph, it and its siblings."""
    heading = lines[place]
    above = next((line for line in reversed(lines[:place]) if line.is_prose or line is headline), headline)
    boxes = [box for box in heading.ancestors if not above.is_in(box) and not headline.is_in(box)]
    if not boxes:
        return []
    widest = boxes[-1]
    if any(line.is_prose for line in takewhile(lambda line: line.is_in(widest), lines[place:])):
        return [widest]
    ends = ("h1", heading.element.tag)
    return [widest, *takewhile(lambda one: one.tag not in ends, widest.itersiblings())]


def _lines_of(elements: set[HtmlElement], lines: Sequence[SeenLine]) -> list[SeenLine]:
    start = dropwhile(lambda line: elements.isdisjoint(line.ancestors), lines)
    return list(takewhile(lambda line: not elements.isdisjoint(line.ancestors), start))


def _could_be_a_headline(line: SeenLine, headline: SeenLine) -> bool:
    element = line.element
    styled = element.tag in ("h1", "h2", "h3") or _HEADLINE_NAME.search(element.get("class", ""))
    least = 2 if element.tag == "h1" else LEAST_HEADLINE_WORDS
    if not styled or element is headline.element or word_count(line.text) < least:
        return False
    return not tells_title(line.text, headline.text)


def _named_next(headline: SeenLine, paragraphs: Sequence[SeenLine]) -> list[HtmlElement]:
    """Returns the elements whose class or id says that their paragraphs are the next article's."""
    boxes = {box for line in paragraphs for box in line.ancestors}
    others = boxes.difference(headline.ancestors, paragraphs[0].ancestors)
    return [box for box in others if _NEXT_NAME.search(names_of(box))]


def _are_posts(parts: Sequence[_HeadedPart], headline: SeenLine, paragraphs: Sequence[SeenLine]) -> bool:
    """Tells whether several parts are the posts of a live page: timed, and short or else on its subject."""
    posts = (
        sum(line.is_prose for line in part.lines) <= POST_PARAGRAPHS
        or not _is_unrelated(part, headline, paragraphs)
        for part in parts
        if part.is_timed
    )
    return len(list(islice(filter(None, posts), 2))) > 1


def _announcement(part: _HeadedPart, lines: Sequence[SeenLine]) -> list[HtmlElement]:
    """Returns the "Next article" that stands over it, if any. Inside a text, that only leads to a link."""
    over = lines[lines.index(part.heading) - 1]
    alone = not part.heading.is_in(over.element) and not part.heading.is_link
    return [over.element] if alone and label_key(over.text) in _UP_NEXT else []


def _has_byline(part: _HeadedPart) -> bool:
    def is_byline(line: SeenLine) -> bool:
        dated = line.element.find("time") is not None or WRITTEN_DATE.fullmatch(line.text)
        signed = _BYLINE.match(line.text) or _BYLINE_NAME.search(names_of(line.element))
        return bool(signed or (dated and not part.is_timed))

    return any(is_byline(line) for line in part.top if line is not part.heading)


def _has_address(part: _HeadedPart, address: str) -> bool:
    """Tells whether the part names another page as its own, as a script needs to rewrite the address bar."""
    boxes = [box for box in part.heading.ancestors if box is part.elements[0] or box.tag == "article"][:1]
    links = (box.get(name) for box in boxes for name in ("data-url", "data-href", "data-permalink"))
    return any(without_fragment(web_address(link, address)) != address for link in links if link)


def _is_unrelated(part: _HeadedPart, headline: SeenLine, paragraphs: Sequence[SeenLine]) -> bool:
    def telling(lines: Sequence[SeenLine]) -> set[str]:
        return set(terms(" ".join(line.text for line in lines))) - _EVERYDAY

    own, theirs = (
        telling([headline, *takewhile(lambda line: line not in part.lines, paragraphs[:20])]),
        telling(part.lines),
    )
    names_the_subject = len(telling([headline]) & theirs) > 0
    return not names_the_subject and len(own & theirs) < RELATED_SHARE * min(len(own), len(theirs))
