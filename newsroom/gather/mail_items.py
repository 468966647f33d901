"""Parts a newsletter into its items, and leaves out its sponsors'. Any other message is one item."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise, takewhile
from math import sqrt
from statistics import mean

from newsroom.gather.mail_lines import BOLD_LEAD, BOLD_LINE, BULLET, NUMBERED, RULED, SHORT_LINE, Line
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
OPENING_PARAGRAPHS = 3
NAME_FIRST_WORDS = 6
# The share of sections that must bring a subject of their own, and how alike their words may be.
OWN_SUBJECTS = 0.65
LIKENESS = 0.08
LIKENESS_IN_A_DIGEST = 0.3
_NUMBER = re.compile(r"\d{1,2}(?:[.)]| big thing:|\ufe0f?\u20e3) ")
_BULLET = re.compile(r"[-*+•▪►→] ")
_DECORATION = re.compile(r"^[^\w\"“‘'¿¡$€£(\[−-]+|\s*\(\d+[ -]min\w* \w+\)$|[ :|—–-]+$", re.I)
_RELEASE = re.compile(rf"(?i)(?:{any_of(word_list('mail_release_marks'))})\b")
_WELCOME = re.compile(rf"(?i)\W*(?:{any_of(word_list('mail_greetings') | word_list('mail_welcomes'))})\b")
_DIGEST = re.compile(rf"(?i)\b(?:{any_of(word_list('mail_digest_names'))})\b")
_I = re.compile(r"\b(?:I|[Mm]y)\b")
_NO_SUBJECT = frozenset(terms(" ".join([*CALENDAR, "said says year new week percent million"])))


@dataclass(frozen=True, slots=True)
class Item:
    title: str
    """Empty if the message's subject is its title."""
    text: str


@dataclass(frozen=True)
class _HeadedText:
    headings: tuple[Line, ...]
    body: tuple[Line, ...]

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.headings + self.body

    @cached_property
    def opening(self) -> str:
        """Its first sentence of any length, if that comes early. It is empty in a menu or a signature."""
        paragraphs = [one.text for one in self.body if not one.is_rule][:OPENING_PARAGRAPHS]
        sentences = (sentence for text in paragraphs for sentence in split_sentences(text[:1_000]))
        return next((one for one in sentences if is_sentence(one) and word_count(one) >= ITEM_WORDS), "")

    @cached_property
    def text(self) -> str:
        return _text(self.body)

    @cached_property
    def heading(self) -> Line | None:
        """The last of its headings, unless that is a byline or a summary below the headline."""
        if self.headings[1:]:
            upper, last = self.headings[-2:]
            echoed = set(terms(upper.text)).intersection(terms(self.text))
            is_headline = word_count(upper.text) >= HEADLINE_WORDS and len(echoed) >= 2
            if is_headline and (last.rank >= BOLD_LINE > upper.rank or last.rank == SHORT_LINE > upper.rank):
                return upper
        return self.headings[-1] if self.headings else None


def items_in(paragraphs: Sequence[Line], subject: str, *, is_reply: bool, is_bulk: bool) -> list[Item]:
    """Returns a newsletter's items, or the message as one item if its sections tell one story."""
    ranked = _with_starts_ranked(paragraphs)
    is_one = is_reply or _is_a_release(ranked, subject)
    is_a_digest = _DIGEST.search(subject) is not None
    sections = [] if is_one else _parted(without_sponsors(ranked, "newsletter"), subject, is_a_digest)
    if not sections:
        text = _text(without_sponsors(ranked, "essay" if is_bulk and not is_one else "letter"))
        return [Item("", text)] if text else []
    introduction, *rest = sections
    items = [item for section in rest if (item := _item(section)).text]
    own = _text([one for one in introduction.body if not _only_introduces(one.text, items)])
    return items if only_points(own) else [Item(opening_words(own), own), *items]


def _is_a_release(paragraphs: Sequence[Line], subject: str) -> bool:
    """Tells whether it calls itself a press release, or has a section "About" a firm in its subject."""
    abouts = (one.text[6:] for one in paragraphs if one.rank and one.text.lower().startswith("about "))
    firms = (set(terms(about)[:1]) - _NO_SUBJECT for about in abouts if word_count(about) <= HEADLINE_WORDS)
    is_about = not _DIGEST.search(subject) and any(firm.intersection(terms(subject)) for firm in firms)
    return is_about or any(_RELEASE.match(one.text) for one in [Line(subject), *paragraphs[:3]])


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
        heads_text = word_count(following.text) >= (
            ITEM_WORDS if is_sentence(following.text) else length + ITEM_WORDS
        )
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


def _parted(paragraphs: Sequence[Line], subject: str, is_a_digest: bool) -> list[_HeadedText]:
    """Returns what precedes the first item and then each item, or nothing if there are not several."""
    lead = ""
    for rank in sorted({one.rank for one in paragraphs} - {0}):
        introduction, *sections = _without_fragments(_cut(paragraphs, rank))
        if (
            sections[1:]
            and not any(one.headings for one in sections[1:])
            and all(map(_is_label, sections[0].headings))
        ):
            # A short heading that no other section has is the newsletter's name.
            sections[0] = replace(sections[0], headings=())
        if len(reports := [one for one in sections if one.opening][:MAX_COMPARED]) < 2:
            continue
        lead = lead or _lead(introduction, reports, subject)
        if _are_separate(reports, rank, subject, "" if _lists(lead, reports) else lead, is_a_digest):
            return [introduction, *(part for section in sections for part in _parts_of(section))]
    return []


def _parts_of(section: _HeadedText) -> list[_HeadedText]:
    """Returns the items of a department such as "In brief", or else the section itself."""
    is_a_list = bool(section.body and section.body[0].rank)
    if (_has_headline(section) and not is_a_list) or not (parts := _parted(section.body, "", is_a_list)):
        return [section]
    return [replace(parts[0], headings=section.headings), *parts[1:]] if parts[0].text else parts[1:]


def _cut(paragraphs: Sequence[Line], rank: int) -> list[_HeadedText]:
    """Returns the sections that start at this rank or a higher one, after whatever precedes the first."""
    is_ruled = rank >= RULED and any(one.is_rule for one in paragraphs)
    cut: list[tuple[list[Line], list[Line]]] = [([], []), *([([], [])] if is_ruled and rank == RULED else [])]
    # What is set like the labels above headlines also starts a department that has none.
    labels = {
        one.rank
        for one, below in pairwise(paragraphs)
        if _is_label(one) and 0 < below.rank <= rank < BOLD_LINE
    }
    for one in paragraphs:
        headings, body = cut[-1]
        is_heading = 0 < one.rank <= SHORT_LINE
        # In a list of links, each headline is a whole item.
        listed = (
            is_heading and headings and one.linked and headings[-1].linked and headings[-1].rank == one.rank
        )
        starts = 0 < one.rank <= rank or (one.rank in labels and one.text.isupper())
        if starts and (body or listed or len(cut) == 1):
            cut.append(([], []))
            # The name of a department is no text of the item above it.
            while is_heading and body and (body[-1].is_rule or _is_label(body[-1])):
                body.pop()
            headings, body = cut[-1]
        if is_heading and not body and len(cut) > 1:
            headings.append(one)
        elif body or not one.is_rule:
            body.append(one)
    return [_HeadedText(tuple(headings), tuple(body)) for headings, body in cut]


def _is_label(paragraph: Line) -> bool:
    """Tells whether the paragraph is set as a heading and is as short as the name of a department."""
    is_short = word_count(paragraph.text) <= HEADLINE_WORDS and not any(map(str.isdigit, paragraph.text))
    return 0 < paragraph.rank <= SHORT_LINE and is_short


def _without_fragments(cut: Sequence[_HeadedText]) -> list[_HeadedText]:
    """Returns the sections with each that reports nothing, such as a menu, joined to the one before it."""
    groups = [[cut[0]]]
    for section in cut[1:]:
        heading = section.heading
        is_link = heading is not None and heading.linked and word_count(heading.text) > HEADLINE_WORDS + 1
        welcomes = not groups[1:] and _WELCOME.match(section.text)
        if (section.opening and not welcomes) or is_link or (section.text and _has_headline(section)):
            groups.append([section])
        else:
            groups[-1].append(section)
    # A department's name is left over where all of its items were sponsors'.
    return [
        _HeadedText(
            first.headings,
            first.body + tuple(line for one in rest for line in one.lines if one.body or not _is_label(line)),
        )
        for first, *rest in groups
    ]


def _are_separate(
    sections: Sequence[_HeadedText], rank: int, subject: str, lead: str, is_a_digest: bool
) -> bool:
    """Tells whether the sections are on different subjects, and not the parts of one piece."""
    headlined = [_has_headline(one) for one in sections]
    is_linked = all(one.heading and one.heading.linked for one in sections)
    if not (is_linked or is_a_digest) and _tells(lead, subject):
        return False
    is_led = word_count(lead) >= LEAD_WORDS
    # The name of a town's weekly is in all of its items.
    words = [_words_of(one).difference(terms(subject) if is_a_digest else ()) for one in sections]
    likeness = mean(len(a & b) / sqrt(len(a) * len(b) or 1) for a, b in combinations(words, 2))
    if mean(headlined) > OWN_SUBJECTS and (is_linked or is_a_digest or not is_led):
        return likeness <= (LIKENESS_IN_A_DIGEST if sections[2:] or is_a_digest else LIKENESS)
    if likeness > (LIKENESS_IN_A_DIGEST if is_a_digest and not is_led else LIKENESS):
        return False
    if not is_a_digest and (len(sections) < 3 or _share_a_theme(sections, subject)):
        return False
    # Rules, lists and bold words are common inside one piece, so every such section must stand alone.
    share = OWN_SUBJECTS if (rank <= SHORT_LINE and not is_led) or sum(headlined) > 1 else 1
    return _count_own_subjects(sections, lead if is_led else "") >= share * len(sections)


def _count_own_subjects(sections: Sequence[_HeadedText], lead: str) -> int:
    """Counts the sections that have a headline, or open by naming someone new: at once, after a lead."""
    named, count = _names(lead), 0
    for section in sections:
        opening = _names(" ".join(section.opening.split()[: NAME_FIRST_WORDS if lead else None]))
        is_new = len(opening - named) > (len(opening & named) if lead else 0)
        count += _has_headline(section) or (is_new and not _I.search(section.opening))
        named |= _names(section.text)
    return count


def _lead(introduction: _HeadedText, sections: Sequence[_HeadedText], subject: str) -> str:
    """Returns the prose that opens the text as it would one piece: above the subheadings, and no welcome."""
    if introduction.opening:
        return "" if any(_WELCOME.match(one.text) for one in introduction.body) else introduction.text
    first, second = (one.headings[-1].rank if one.headings else BULLET for one in sections[:2])
    is_titled = _title_and_text(sections[0])[0].lower() == subject.lower() != ""
    # A newsletter may take its subject from its first item, but then the next is on another matter.
    is_followed_up = is_titled and _share_a_theme(sections[1:], subject)
    return _text(sections[0].lines) if first < second or is_followed_up else ""


def _tells(lead: str, subject: str) -> bool:
    """Tells whether the lead reports what the subject announces."""
    theme = set(terms(subject))
    return len(theme.intersection(terms(lead))) >= max(2, len(theme) / 2)


def _lists(lead: str, sections: Sequence[_HeadedText]) -> bool:
    """Tells whether the text is a list of contents, which has words of nearly every section."""
    said, words = set(terms(lead)), [_words_of(one) for one in sections]
    counts = Counter(term for own in words for term in own)
    listed = [sum(counts[term] == 1 for term in own & said) >= 2 for own in words]
    return (
        len(listed) > 2
        and mean(listed) > OWN_SUBJECTS
        and _only_introduces(lead, [_item(one) for one in sections])
    )


def _share_a_theme(sections: Sequence[_HeadedText], subject: str) -> bool:
    """Tells whether some word of the subject runs through most of the sections."""
    theme = set(terms(subject)) - _NO_SUBJECT
    counts = Counter(term for one in sections for term in theme.intersection(terms(_text(one.lines))))
    return max(counts.values(), default=0) >= OWN_SUBJECTS * len(sections)


def _has_headline(section: _HeadedText) -> bool:
    """Tells whether the section's title is a link, or sums up its opening as a subheading seldom does."""
    title, text = _title_and_text(section)
    echoed = set(terms(title)) & set(terms(" ".join(text.split()[:COMPARED_WORDS])))
    is_link = section.heading is not None and section.heading.linked and word_count(title) >= HEADLINE_WORDS
    return len(echoed) >= 2 or is_link


def _names(text: str) -> set[str]:
    return set(terms(" ".join(possible_names(text)))) - _NO_SUBJECT


def _words_of(section: _HeadedText) -> set[str]:
    """Returns the words that open a section, above any subheading that every item may repeat."""
    body = takewhile(lambda one: not 0 < one.rank <= SHORT_LINE, section.body)
    return set(terms(" ".join(_text([*section.headings, *body]).split()[:COMPARED_WORDS]))) - _NO_SUBJECT


def _title_and_text(section: _HeadedText) -> tuple[str, str]:
    """Returns the section's heading or bold lead, if it has either, and its text without that."""
    text, heading = section.text, section.heading
    lead = _text([Line(section.body[0].lead)]).strip() if section.body else ""
    rest = text.removeprefix(lead).lstrip()
    is_set_apart = rest != text and (
        lead.endswith((".", ":", "?", "!")) or rest.startswith((":", "—", "–", "- "))
    )
    if is_set_apart and (not heading or (_is_label(heading) and word_count(lead) >= HEADLINE_WORDS)):
        return _DECORATION.sub("", lead).rstrip("."), text if is_sentence(lead) else rest.lstrip(
            ":—– "
        ).removeprefix("- ")
    if not heading:
        return "", text
    below = section.headings[section.headings.index(heading) + 1 :]
    return _DECORATION.sub("", _text([heading])), _text([*below, *section.body])


def _item(section: _HeadedText) -> Item:
    title, text = _title_and_text(section)
    if not text:
        return Item(title, title if word_count(title) >= HEADLINE_WORDS else "")
    if word_count(title) < 2:
        # A label such as "Markets" is no headline, but may say what the text is about.
        text = text if section.heading else section.text
        title = opening_words(text)
    # A long heading or a line in bold above the headline may be news in itself.
    above = section.headings[: section.headings.index(section.heading)] if section.heading else ()
    notices = [
        one
        for one in above
        if word_count(one.text) > ITEM_WORDS or (one.rank == BOLD_LINE and not _is_label(one))
    ]
    return Item(title, "\n".join([text, *(one.text for one in notices)]))


def _only_introduces(text: str, items: Sequence[Item]) -> bool:
    """Tells whether a paragraph above the items is only a masthead, a welcome or a list of contents."""
    said, told = set(terms(text)), [set(terms(f"{item.title} {item.text}")) for item in items]
    if not is_sentence(text) and word_count(text) <= ITEM_WORDS:
        return True
    if _WELCOME.match(text):
        return word_count(text) <= 2 * LEAD_WORDS and len(_names(text).difference(*told)) < 3
    counts = Counter(term for own in told for term in own)
    listed = sum(any(counts[term] == 1 for term in own & said) for own in told)
    return listed >= 2 and 2 * len(said.difference(*told)) < len(said) and not _names(text).difference(*told)
