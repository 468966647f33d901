"""Parts a newsletter into its items, and leaves out its sponsors'. Any other message is one item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import sqrt
from statistics import mean

from newsroom.gather.mail_lines import BOLD_LEAD, BULLET, NUMBERED, RULED, SHORT_LINE, Line
from newsroom.gather.mail_sponsors import without_sponsors
from newsroom.gather.mail_text import HEADING_WORDS, is_sentence, only_points
from newsroom.gather.notes import opening_words
from newsroom.language.lexicon import CALENDAR
from newsroom.language.names import possible_names
from newsroom.language.sentences import split_sentences
from newsroom.language.wordlists import any_of, word_list
from newsroom.language.words import terms, word_count

HEADLINE_WORDS = 4
ITEM_WORDS = 8
LEAD_WORDS = 20
COMPARED_WORDS = 60
MAX_COMPARED = 30
# The share of sections that must bring a subject of their own, and how alike their words may be.
OWN_SUBJECTS = 0.65
LIKENESS = 0.08
LIKENESS_UNDER_HEADLINES = 0.2
_NUMBER = re.compile(r"\d{1,2}(?:[.)]| big thing:|\ufe0f?\u20e3) ")
_BULLET = re.compile(r"[-*+•▪►→] ")
_DECORATION = re.compile(r"^[^\w\"“‘'¿¡$€£(\[−-]+|\s*\(\d+[ -]min\w* \w+\)$|[ :|—–-]+$", re.I)
_RELEASE = re.compile(rf"(?i)(?:{any_of(word_list('mail_release_marks'))})\b")
_WELCOME = re.compile(rf"(?i)\W*(?:{any_of(word_list('mail_greetings') | word_list('mail_welcomes'))})\b")
_NO_SUBJECT = frozenset(terms(" ".join([*CALENDAR, "said says year new week percent million"])))


@dataclass(frozen=True, slots=True)
class Item:
    title: str
    """Empty if the message's subject is its title."""
    text: str


@dataclass(frozen=True, slots=True)
class _Section:
    headings: tuple[Line, ...]
    body: tuple[Line, ...]

    @property
    def text(self) -> str:
        return _text(self.body)

    @property
    def heading(self) -> Line | None:
        """The first heading that is long enough for a headline, else the one nearest to the text."""
        long = (one for one in self.headings if word_count(one.text) >= HEADLINE_WORDS)
        rank = self.headings[-1].rank if self.headings else 0
        # Of two that are set alike, the first is the name of a department.
        alike = [one for one in self.headings if one.rank == rank]
        return self.headings[-1] if alike[1:] else next(long, self.headings[-1] if self.headings else None)


def items_in(paragraphs: Sequence[Line], subject: str) -> list[Item]:
    """Returns a newsletter's items, or the message as one item if its sections tell one story."""
    ranked = _with_starts_ranked(paragraphs)
    is_release = any(_RELEASE.match(one.text) for one in [Line(subject), *ranked[:3]])
    sections = [] if is_release else _parted(without_sponsors(ranked, in_newsletter=True))
    if not sections:
        text = _text(without_sponsors(ranked, in_newsletter=False))
        return [Item("", text)] if text else []
    introduction, *rest = sections
    items = [item for section in rest if (item := _item(section)).text]
    own = _text([one for one in introduction.body if not _only_introduces(one.text, items)])
    return [Item(opening_words(own), own), *items] if not only_points(own) else items


def _text(paragraphs: Sequence[Line]) -> str:
    marks = (
        (one.text, _BULLET.match(one.text) or _NUMBER.match(one.text))
        for one in paragraphs
        if not one.is_rule
    )
    return "\n".join(text[mark.end() if mark else 0 :] for text, mark in marks)


def _with_starts_ranked(paragraphs: Sequence[Line]) -> list[Line]:
    """Returns the paragraphs with a rank on each that could start an item."""
    ranked = []
    for one, following in zip(paragraphs, [*paragraphs[1:], Line()], strict=False):
        length = word_count(one.text)
        is_short = length <= HEADING_WORDS and not (is_sentence(one.text.rstrip("?")) or "://" in one.text)
        heads_text = is_sentence(following.text) and word_count(following.text) >= ITEM_WORDS
        ways = {
            RULED: one.is_rule,
            SHORT_LINE: is_short
            and heads_text
            and not (one.text.endswith((":", ",")) or _BULLET.match(one.text)),
            NUMBERED: _NUMBER.match(one.text),
            BOLD_LEAD: one.lead and length > ITEM_WORDS,
            BULLET: _BULLET.match(one.text),
        }
        rank = 0 if one.is_rule else one.rank
        ranked.append(replace(one, rank=rank or next((way for way, fits in ways.items() if fits), 0)))
    return ranked


def _parted(paragraphs: Sequence[Line]) -> list[_Section]:
    """Returns what precedes the first item and then each item, or nothing if there are not several."""
    for rank in sorted({one.rank for one in paragraphs} - {0}):
        introduction, *sections = _cut(paragraphs, rank)
        if _are_separate(introduction, sections, rank):
            return [introduction, *(part for section in sections for part in _parts_of(section))]
    return []


def _parts_of(section: _Section) -> list[_Section]:
    """Returns the items of a department such as "In brief", or else the section itself."""
    if _has_headline(section) or not (parts := _parted(section.body)):
        return [section]
    return [replace(parts[0], headings=section.headings), *parts[1:]] if parts[0].body else parts[1:]


def _cut(paragraphs: Sequence[Line], rank: int) -> list[_Section]:
    """Returns the sections that start at this rank or a higher one, after whatever precedes the first."""
    is_ruled = rank >= RULED and any(one.is_rule for one in paragraphs)
    cut: list[tuple[list[Line], list[Line]]] = [([], []), *([([], [])] if is_ruled and rank == RULED else [])]
    for one in paragraphs:
        headings, body = cut[-1]
        is_heading = 0 < one.rank <= SHORT_LINE
        # In a list of links, each headline is a whole item.
        listed = (
            is_heading and headings and one.linked and headings[-1].linked and headings[-1].rank == one.rank
        )
        if 0 < one.rank <= rank and (body or listed or len(cut) == 1):
            cut.append(([], []))
            headings, body = cut[-1]
        if is_heading and not body and len(cut) > 1:
            headings.append(one)
        elif body or not one.is_rule:
            body.append(one)
    return [_Section(tuple(headings), tuple(body)) for headings, body in cut]


def _are_separate(introduction: _Section, sections: Sequence[_Section], rank: int) -> bool:
    """Tells whether the sections are on different subjects, and not the parts of one piece."""
    sections = [one for one in sections if word_count(one.text) >= ITEM_WORDS][:MAX_COMPARED]
    if len(sections) < 2:
        return False
    has_lead = word_count(introduction.text) >= LEAD_WORDS and not _WELCOME.match(introduction.text)
    headlined = [_has_headline(one) for one in sections]
    # Bold words and lists are common inside one piece, where they follow its lead.
    if rank > RULED and not all(headlined) and (len(sections) < 3 or (has_lead and not _are_named(sections))):
        return False
    named: set[str] = set()
    own_subjects = 0
    for section, has_headline in zip(sections, headlined, strict=True):
        opening = _names(split_sentences(section.text)[0])
        own_subjects += has_headline or len(opening - named) > len(opening & named)
        named |= _names(section.text)
    subjects = [_subject(one) for one in sections]
    likeness = mean(len(a & b) / sqrt(len(a) * len(b) or 1) for a, b in combinations(subjects, 2))
    is_linked = all(one.heading and one.heading.linked for one in sections)
    bound = LIKENESS_UNDER_HEADLINES if all(headlined) and (is_linked or not has_lead) else LIKENESS
    return own_subjects >= OWN_SUBJECTS * len(sections) and likeness <= bound


def _are_named(sections: Sequence[_Section]) -> bool:
    return all(_names(split_sentences(one.text)[0]) for one in sections)


def _has_headline(section: _Section) -> bool:
    """Tells whether the section's title is a link, or sums up its opening as a subheading seldom does."""
    title, text = _title_and_text(section)
    if word_count(title) < HEADLINE_WORDS:
        return False
    echoed = set(terms(title)) & set(terms(" ".join(text.split()[:COMPARED_WORDS])))
    return len(echoed) >= 2 or bool(section.heading and section.heading.linked)


def _names(text: str) -> set[str]:
    return set(terms(" ".join(possible_names(text)))) - _NO_SUBJECT


def _subject(section: _Section) -> set[str]:
    opening = _text([*section.headings, *section.body]).split()[:COMPARED_WORDS]
    return set(terms(" ".join(opening))) - _NO_SUBJECT


def _title_and_text(section: _Section) -> tuple[str, str]:
    """Returns the section's heading or bold lead, if it has either, and its text without that."""
    if heading := section.heading:
        below = section.headings[section.headings.index(heading) + 1 :]
        return _DECORATION.sub("", _text([heading])), _text([*below, *section.body])
    text = section.text
    lead = _text([Line(section.body[0].lead)]).strip() if section.body else ""
    rest = text.removeprefix(lead).lstrip()
    if lead and rest != text and (lead.endswith((".", ":", "?", "!")) or rest[:1] in ":—–"):
        return _DECORATION.sub("", lead).rstrip("."), text if is_sentence(lead) else rest.lstrip(":—– ")
    return "", text


def _item(section: _Section) -> Item:
    title, text = _title_and_text(section)
    if not text:
        return Item(title, title if word_count(title) >= HEADLINE_WORDS else "")
    if word_count(title) < HEADLINE_WORDS - 1:
        # A label such as "Markets" is no headline, but may say what the text is about.
        text = text if section.heading else section.text
        title = opening_words(text)
    # A long heading above the headline may be news in itself.
    above = section.headings[: section.headings.index(section.heading)] if section.heading else ()
    return Item(title, "\n".join([text, *(one.text for one in above if word_count(one.text) > ITEM_WORDS)]))


def _only_introduces(text: str, items: Sequence[Item]) -> bool:
    """Tells whether a paragraph above the items is only a masthead, a welcome or a list of contents."""
    said, told = set(terms(text)), [set(terms(f"{item.title} {item.text}")) for item in items]
    if not is_sentence(text) and word_count(text) <= ITEM_WORDS:
        return True
    if _WELCOME.match(text):
        return word_count(text) <= 2 * LEAD_WORDS and len(_names(text).difference(*told)) < 3
    return 2 * len(said.difference(*told)) < len(said) and not _names(text).difference(*told)
