"""Finds the headline and date of a PDF or Word file. What it prints counts for more than its properties."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from newsroom.gather.dates import read_date
from newsroom.gather.documents import Page, Unreadable
from newsroom.gather.notes import LONGEST_HEADLINE, opening_words
from newsroom.language.wordlists import word_list
from newsroom.records import Article, Published, Source
from newsroom.text import one_line, shorten

OPENING_LINES = 15
HEADLINE_WORDS = 3
_LABELS = word_list("manuscripts_labels")
_FIELDS = {"subject": "title", "re": "title", "betreff": "title", "objet": "title", "from": "author"}
_FIELDS |= {"by": "author", "datum": "date", "published": "date", "posted": "date", "source": "outlet"}
_FIELDS |= {name: name for name in ("title", "author", "date", "outlet", "to", "cc")}
_FIELD = re.compile(rf"(?i)({'|'.join(_FIELDS)}) ?(?::(?: \|)?| \|) (.+)|(?-i:(By) ([A-Z][^.]{{3,60}}))")
_DATE = re.compile(
    r"\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}年\d\d?月\d\d?日"
    r"|\d\d?(?:st|nd|rd|th|er|\.)? (?:de |of )?[^\W\d]{3,10}\.?,? (?:de )?\d{4}"
    r"|[^\W\d]{3,10}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})(?!\d)"
)
_AFTER_A_DATELINE = re.compile(r"\)?\.? ?(?:[–—―:/]|--?\s|\([A-Z])")
_SMALL_WORD = re.compile(r"\b(?!(?:den|am|le|el|il|on|at|by|de|pm)\b)[a-z]{2,}\b")
_SENTENCE_END = re.compile(r"(?:[^\W\d]{4}|\d|\W)[.。][\"”’]?$")
_NO_TITLE = re.compile(
    r"(?i)\.[a-z]{2,5}$|^(?:microsoft \w+ - |untitled|(?:word )?document\d*$|about:)|^\S*$"
)


class TypesetParagraph(NamedTuple):
    text: str
    prominence: float = 1.0
    """1 for the body's type, and more for larger or bolder."""
    is_row: bool = False
    """Whether it is a table's row."""


def read_manuscript(
    paragraphs: Sequence[TypesetParagraph],
    url: str,
    *,
    title: str,
    author: str,
    created: Published | None,
    links: Sequence[str] = (),
) -> Page | Unreadable:
    """`title`, `author` and `created` are the file's properties."""
    fields: dict[str, str] = {}
    opening: list[TypesetParagraph] = []
    rest, published = list(paragraphs), None
    for _ in range(min(OPENING_LINES, len(rest) - 1)):
        text = rest[0].text
        if rest[0].is_row and "; " in text:
            # Its first column may be called "Date" or "From", but it does not describe the document.
            break
        if field := _FIELD.fullmatch(text) if len(text) <= LONGEST_HEADLINE else None:
            fields.setdefault(_FIELDS[(field[1] or field[3]).lower()], field[2] or field[4])
        elif text == author:
            fields.setdefault("author", text)
        elif date := _date_alone(text):
            published = published or date
        elif len(text) > 2 * LONGEST_HEADLINE or (_SENTENCE_END.search(text) and rest[0].prominence <= 1):
            break
        else:
            opening.append(rest[0])
        del rest[0]
    title = "" if _NO_TITLE.search(title := one_line(title)) else title
    headline = fields.get("title") or _headline(opening, title)
    lines = [one.text for one in opening if one.text != headline] + [one.text for one in rest]
    if not lines:
        return Unreadable("empty")
    label, _, first = lines[0].partition(". ")
    if first and label.lower() in _LABELS:
        # "FOR IMMEDIATE RELEASE." would hide the dateline that follows it.
        lines[:1] = [f"{label}.", first]
    body = "\n".join(lines)
    datelines = map(_in_a_dateline, lines[: len(opening) + 2])
    published = _first_date(fields.get("date", "")) or published or next(filter(None, datelines), None)
    source = Source(
        url,
        shorten(headline or title, 2 * LONGEST_HEADLINE) or opening_words(body),
        fields.get("outlet", ""),
        published or created,
    )
    article = Article(source, body, byline=one_line(fields.get("author") or author), links=tuple(links))
    return Page(article, date_is_a_guess=published is None)


def _headline(opening: Sequence[TypesetParagraph], title: str) -> str:
    """A letterhead or "Press release" may be larger, but a headline has more words."""
    lines = [one for one in opening if one.text.lower().strip(" .:") not in _LABELS and " | " not in one.text]
    wordy = [one for one in lines if len(one.text.split()) >= HEADLINE_WORDS or not one.text.isascii()]
    if named := [one.text for one in wordy if title.casefold().startswith(one.text.casefold())]:
        return max(named, key=len)
    marked = [one for one in wordy if one.prominence > 1] or [one for one in lines if one.prominence > 1]
    if title and not marked:
        return ""
    return max(marked or wordy or lines, key=lambda one: one.prominence, default=TypesetParagraph("")).text


def _first_date(text: str) -> Published | None:
    return read_date(found[0]) if (found := _DATE.search(text)) else read_date(text)


def _date_alone(text: str) -> Published | None:
    """Perhaps with a place, a weekday or a label, but not in a phrase such as "Results to 31 March 2026"."""
    if len(text) > LONGEST_HEADLINE // 2 or not (found := _DATE.search(text)):
        return None
    before, after = text[: found.start()], text[found.end() :]
    apart = not before or re.search(r"(?i)(?:[,|·•–—(-]|day|release:?|published(?: on)?|den|le) ?$", before)
    return (
        read_date(found[0]) if apart and not _SMALL_WORD.search(after) and len(before.split()) < 6 else None
    )


def _in_a_dateline(paragraph: str) -> Published | None:
    """As in "AVALON, January 1, 2027 — Tern Robotics said"."""
    if not (found := _DATE.search(paragraph[:120])) or _SMALL_WORD.search(paragraph, 0, found.start()):
        return None
    return read_date(found[0]) if _AFTER_A_DATELINE.match(paragraph, found.end()) else None
