"""Leaves out the parts of a mail that it labels as a sponsor's."""

import re
from collections.abc import Sequence
from typing import Literal, TypeAlias

from newsroom.gather.mail_lines import BOLD_LEAD, BULLET, NUMBERED, SHORT_LINE, Line
from newsroom.gather.mail_text import is_sentence
from newsroom.language.wordlists import any_of, word_groups
from newsroom.language.words import STOP_WORDS, word_count, words

Genre: TypeAlias = Literal["newsletter", "essay", "letter"]
"""Several items; one piece that is sent to subscribers; or any other mail."""

MAX_AD_PARAGRAPHS = 20
FEW_HEADINGS = 3
LONGEST_LABEL = 300
LONGEST_TAG = 70
NAME_WORDS = 5
PROSE_WORDS = 12
_PAID, _PAID_BY, _WITH = map(any_of, word_groups("mail_sponsor_labels"))
_TAG = rf"[(\[](?:{_PAID}|(?:{_PAID_BY}) [^()\[\]]{{1,40}})[)\]]"
_TAG_BEFORE = re.compile(rf"(?i)\W{{0,4}}(?:\d+[.)] )?(?:{_TAG}|(?:{_PAID})(?: ?[:|]| [—–-]) )")
_TAG_AFTER = re.compile(rf"(?i)(?:{_TAG}| [|—–-] (?:{_PAID}))\W*$")
_TAG_INSIDE = re.compile(_TAG, re.I)
_ALONE = re.compile(rf"(?i)\W*(?:{_PAID})\W*")
_NAMED = re.compile(
    rf"(?i)\W*(?:\d+[.)] )?(?P<issue>(?:this|today.s) (?:week.s )?(?:issue|edition|newsletter|e-?mail) is )?"
    rf"(?:(?P<paid>{_PAID_BY})|(?P<with>{_WITH}))\b[:,]? ?"
    r"(?P<name>[^:]{0,60}?)\W*(?:$|(?(issue)[.,:]|:) (?P<copy>.+))"
)


def without_sponsors(paragraphs: Sequence[Line], genre: Genre) -> list[Line]:
    """Returns all but the sponsors' labels and copy."""
    # Where items have no headings, a bold lead starts the next one and ends an ad.
    has_headings = sum(map(_is_heading, paragraphs)) > FEW_HEADINGS
    ends = {NUMBERED} if has_headings else {NUMBERED, BOLD_LEAD, BULLET}
    kept: list[Line] = []
    place, under_way = 0, False
    while place < len(paragraphs):
        if length := _ad_length(
            paragraphs[place : place + MAX_AD_PARAGRAPHS], genre, ends, under_way=under_way
        ):
            place += length
        else:
            kept.append(paragraphs[place])
            under_way = under_way or word_count(paragraphs[place].text) >= PROSE_WORDS
            place += 1
    return kept


def _ad_length(paragraphs: Sequence[Line], genre: Genre, ends: set[int], *, under_way: bool) -> int:
    """Returns how many of the first paragraphs are an ad and its label, which is 0 if they are no ad."""
    label = paragraphs[0]
    is_short = _is_heading(label) or word_count(label.text) < PROSE_WORDS
    named = _NAMED.fullmatch(label.text[:LONGEST_LABEL])
    named = named if named and _names_a_sponsor(named, genre) else None
    tagged = _is_tagged(label.text, label.text if is_short else label.lead, genre)
    alone = is_short and _ALONE.fullmatch(label.text) is not None
    if not (named or tagged or alone):
        return 0
    if (named and named["copy"] and is_sentence(label.text)) or (tagged and not is_short):
        return 1
    headings, body, is_ruled_off = _section_below(paragraphs, ends, headed=tagged, named=not alone)
    name = set(words(named["name"])[:1]) if named else set()
    mentions = [place for place, one in enumerate([*headings, *body], 1) if name & set(words(one.text))]
    if named and not mentions and (not under_way or (name and headings) or genre != "newsletter"):
        # It credits the sponsor of the whole issue or department, and news follows.
        return int(genre != "letter")
    if genre == "newsletter" or is_ruled_off:
        return 1 + len(headings) + len(body)
    # One piece goes on after its ad with no heading.
    return 1 + max([len(headings) + len(body[:1]), *mentions])


def _is_tagged(text: str, headline: str, genre: Genre) -> bool:
    """Tells whether a paragraph or its headline has a tag such as "(Sponsor)" or "Ad:"."""
    if genre == "letter" and text.lower().startswith("sponsor:"):
        return False
    edges = (_TAG_BEFORE.match(text[:LONGEST_LABEL]), _TAG_AFTER.search(text[-LONGEST_TAG:]))
    return any(edges) or _TAG_INSIDE.search(headline) is not None


def _names_a_sponsor(label: re.Match[str], genre: Genre) -> bool:
    """Tells "Presented by Acme" from a talk's "Presented by Ann Lee" and "A message from the mayor"."""
    name = label["name"].split()
    if label["paid"] or label["issue"]:
        return len(name) <= NAME_WORDS
    if genre == "letter" or (name and (name[0].islower() or name[0].lower() in STOP_WORDS)):
        return False
    may_be_a_person = genre == "essay" or "from" in label["with"].lower()
    return len(name) <= (1 if may_be_a_person else NAME_WORDS)


def _is_heading(paragraph: Line) -> bool:
    return 0 < paragraph.rank <= SHORT_LINE


def _section_below(
    paragraphs: Sequence[Line], ends: set[int], *, headed: bool, named: bool
) -> tuple[list[Line], list[Line], bool]:
    """Returns the headings and the text below the label that comes first, and whether a rule ends them."""
    label, *below = paragraphs
    headings: list[Line] = []
    body: list[Line] = []
    for one in below:
        # A bare "Advertisement" above a rule labels a picture.
        if one.is_rule and (body or headings or not named):
            return headings, body, True
        if (body and one.rank in ends) or (
            _is_heading(one) and (body or (headed and one.rank <= label.rank))
        ):
            break
        (headings if _is_heading(one) or one.is_rule else body).append(one)
    return headings, body, False
