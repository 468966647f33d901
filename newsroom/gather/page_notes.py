"""Finds the labels and editor's notes that belong to a page's article, and not to the boxes around it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from newsroom.gather.bylines import SURROUNDING_NAME, is_in_surroundings
from newsroom.gather.dates import WRITTEN_DATE, YEAR
from newsroom.gather.editors_notes import LONGEST_NOTE, heads_a_correction, is_correction
from newsroom.gather.page_lines import HEADINGS, SeenLine, lines_in, names_of
from newsroom.gather.publisher_labels import (
    ADVERT_WORDS,
    LONGEST_LABEL,
    PAID,
    SATIRE,
    is_subject,
    label_in_disclaimer,
    label_in_names,
    label_in_types,
    label_key,
    label_parts,
)
from newsroom.language.words import word_count
from newsroom.records import Published

LINES_OVER_HEADLINE = 4
LINES_UNDER_HEADLINE = 12
LEAST_COPY_WORDS = 4

_SLOT_NAME = re.compile(r"(?<![a-z])(?:ads?|dfp|gpt)(?![a-z])|advert(?!orial)|banner|slot", re.I)
_AD_NAME = re.compile(rf"{_SLOT_NAME.pattern}|promo|sponsor|native", re.I)
_CORRECTION_NAME = re.compile(r"correction|retraction|erratum|editors?[-_]?note|update[-_]?note", re.I)
# "Spotted an error? Please write to us", under the same label as a note.
_INVITES = re.compile(
    r"(?!.*(?:version|was )).*\b(?:please|bitte|veuillez|por favor|(?:contact|email) us)\b", re.I
)
_PUBLISHED = re.compile(r"pub+li[scéq]|posted|veröffentlicht|опубликов|公開|发布", re.I)
_SLOT_TAGS = ("div", "iframe", "ins", "script", "img", "a", "amp-ad")


def page_label(lines: Sequence[SeenLine], headline: SeenLine | None, outlet: str) -> str:
    """Returns why the page is not news, by the label at its headline or by its disclaimer, or ""."""
    for line in lines:
        label = label_in_disclaimer(line.text, outlet)
        # A satirical site says so in its footer.
        if label == SATIRE and not _is_about_another(line):
            return label
        if label and headline and _is_the_articles(line, headline, lines):
            return label
    if not headline:
        return ""
    for line in _by_the_headline(lines, headline):
        if (label := _kicker_label(line, headline)) and _is_the_articles(line, headline, lines):
            return label
    holders = [element for element in headline.ancestors if element.tag in ("article", "body")]
    sections = re.findall(r"(?<!\S)category-(\S+)", " ".join(map(names_of, holders)))
    types = (element.get("itemtype", "") for element in headline.ancestors)
    return label_in_types(types) or label_in_names(sections, headline.text)


def dated_lines(lines: Sequence[SeenLine]) -> Iterator[str]:
    """Yields the lines that give a year, less links, comments and other stories' teasers."""
    return (line.text for line in lines if re.search(YEAR, line.text) and not _is_about_another(line))


def shows_another_day(lines: Sequence[SeenLine], headline: SeenLine | None, stated: Published) -> bool:
    """Tells whether the page says by its headline that it was published on a day other than `stated`.

    It compares only figures, since dates in words are slow to read.
    """
    near = (line.text for line in _by_the_headline(lines, headline) if not line.is_prose) if headline else ()
    written = (date[0] for text in near if _PUBLISHED.search(text) and (date := WRITTEN_DATE.search(text)))
    figures = {stated.day.day, stated.day.year}
    return any(not figures <= set(map(int, re.findall(r"\d+", date))) for date in written)


def corrections(lines: Sequence[SeenLine]) -> dict[SeenLine, str]:
    """Returns each note that corrects, updates or withdraws the article, with the label over it, if any."""
    notes = {line: line.text for line in lines if is_correction(line.text) or _is_named_a_correction(line)}
    for label, line in pairwise(lines):
        if _stands_over(label, line):
            notes[line] = f"{label.text.rstrip(':.')}: {line.text}"
    return {
        line: note for line, note in notes.items() if not (_is_about_another(line) or _INVITES.match(note))
    }


def _stands_over(label: SeenLine, note: SeenLine) -> bool:
    """Tells whether "Correction" heads this paragraph. "Update" also heads the posts of any log."""
    if label.is_link or not heads_a_correction(label.text) or label_key(label.text) == "update":
        return False
    return note.is_prose and len(note.text) <= LONGEST_NOTE


def _is_named_a_correction(line: SeenLine) -> bool:
    """A box so named that holds a link or a form invites corrections, and is none."""
    if not line.is_prose or line.linked or len(line.text) > LONGEST_NOTE:
        return False
    named = (box for box in line.ancestors[:2] if _CORRECTION_NAME.search(box.get("class", "")))
    return any(
        len(box.text_content()) < LONGEST_NOTE and not box.xpath(".//a|.//form|.//h1") for box in named
    )


def _is_about_another(line: SeenLine) -> bool:
    boxes = takewhile(
        lambda box: box.tag not in ("body", "main") and box.find(".//h1") is None, line.ancestors
    )
    return line.is_link or any(SURROUNDING_NAME.search(names_of(box)) for box in boxes)


def _by_the_headline(lines: Sequence[SeenLine], headline: SeenLine) -> Iterator[SeenLine]:
    """Yields the lines just over the headline, and those under it as far as the second paragraph."""
    place, paragraphs = lines.index(headline), 0
    yield from lines[max(0, place - LINES_OVER_HEADLINE) : place]
    for line in lines[place + 1 :][:LINES_UNDER_HEADLINE]:
        if (paragraphs := paragraphs + line.is_prose) > 1:
            return
        yield line


def _kicker_label(line: SeenLine, headline: SeenLine) -> str:
    if len(line.text) > LONGEST_LABEL or line.element.tag == "figcaption":
        return ""
    # In a sentence, a word in italics is no label.
    parts = label_parts([line.text] if line.is_prose else [line.text, *line.pieces])
    plain = [part for part in parts if label_key(part) not in ADVERT_WORDS]
    marked = any(not is_subject(label_key(part), headline.text) for part in parts if part not in plain)
    return label_in_names(plain, headline.text) or (PAID if marked and _is_no_slot(line, headline) else "")


def _is_no_slot(line: SeenLine, headline: SeenLine) -> bool:
    """Tells "Advertisement" as an article's kicker from the same word over a slot for an advertisement."""
    boxes = list(takewhile(lambda box: not headline.is_in(box), line.ancestors))
    shared = line.ancestors[len(boxes)]
    in_the_article = shared.tag == "header" or any(box.tag == "article" for box in line.ancestors)
    if not boxes or not in_the_article:
        return False
    following = boxes[-1].getnext()
    parts = [*boxes[-1].iterdescendants(*_SLOT_TAGS), *([] if following is None else [following])]
    has_a_slot = any(part.tag in _SLOT_TAGS and not part.text_content().strip() for part in parts)
    # Straight over the headline, the label's own class says no more than the label does.
    wrappers = boxes[1:] or ([] if headline.is_in(following) else boxes)
    named = any(_SLOT_NAME.search(names_of(box)) for box in wrappers)
    return not has_a_slot and not named


def _is_the_articles(line: SeenLine, headline: SeenLine, lines: Sequence[SeenLine]) -> bool:
    """Tells a label on the article from one in a menu, or on a box that has copy or a headline of its own."""
    boxes = list(takewhile(lambda box: not headline.is_in(box), line.ancestors))
    in_the_article = any(box.tag == "article" for box in line.ancestors[len(boxes) :])
    if _is_about_another(line) and not line.is_link:
        return False
    if not in_the_article and is_in_surroundings(line.element):
        return False
    for box in boxes:
        others = [one for one in lines_in(box, lines) if one is not line]
        if sum(one.is_prose for one in others) > 2:
            return True
        is_a_menu = box.tag in ("ul", "ol") and len(others) > 1 and "crumb" not in names_of(box)
        if box.tag == "article" or is_a_menu:
            return False
        if any(map(_is_copy, others)):
            promotes = any(one.linked or one.element.tag in HEADINGS for one in others)
            named = box.tag == "aside" or _AD_NAME.search(names_of(box))
            return not (promotes or (named and not label_in_disclaimer(line.text)))
    return True


def _is_copy(line: SeenLine) -> bool:
    is_a_byline = WRITTEN_DATE.search(line.text) or line.text.startswith("By ")
    return (
        word_count(line.text) >= LEAST_COPY_WORDS and not is_a_byline and not label_in_disclaimer(line.text)
    )
